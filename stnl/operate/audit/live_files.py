"""Tells the files that steer agents today from those that only describe, record or imitate them."""

import re
from typing import Literal, NamedTuple

from stnl.operate.audit import WORDS
from stnl.operate.audit.surroundings import everywhere
from stnl.repo.paths import basename
from stnl.text.wordlists import load

Standing = Literal["live", "historical", "fixture"]
# A client reads the header of an agent or prompt, and its settings. Agents follow instructions. People read a doc.
Use = Literal["agent", "prompt", "settings", "bundle", "instruction", "doc"]


class Place(NamedTuple):
    standing: Standing
    use: Use


def place_of(path: str, bundle_folder: str | None) -> Place | None:
    """None for a file that is no part of the agent setup, such as the product's own code, config and data."""
    known = load(WORDS)["files"]
    *parents, name = path.lower().split("/")

    def under(folders: str) -> bool:
        return any(folder in known[folders] for folder in parents)

    if not name.endswith((*known["prose"], *known["data"], *known["scripts"], "rules")) or under("vendored_folders"):
        return None
    use = "bundle" if bundle_folder and path.startswith(bundle_folder) else _use(path)
    is_loaded_here = use == "bundle" or (use is not None and path.startswith("."))
    is_fixture = under("test_folders") or re.search(known["fixture_name"], name)
    if under("fixture_folders") or (is_fixture and not is_loaded_here):
        return Place("fixture", use or "doc") if use or name.endswith(".jsonl") else None
    if use and not is_loaded_here and (under("historical_folders") or re.search(known["historical_name"], name)):
        return Place("historical", use)
    return Place("live", use) if use else None


def _use(path: str) -> Use | None:
    """A package of a monorepo may have client folders of its own."""
    known, rooted = load(WORDS)["files"], f"/{path}"
    is_definition = path.endswith((".md", ".mdc", ".toml"))
    if any(f"/{folder}/" in rooted for folder in everywhere("agent_folders")):
        return "agent" if is_definition else None
    if any(f"/{folder}/" in rooted for folder in everywhere("prompt_folders")):
        if is_definition:
            return "prompt"
        return "instruction" if path.endswith(tuple(known["scripts"])) else None
    if any(rooted.endswith(f"/{file}") for file in everywhere("settings_files")):
        return "settings"
    if any(rooted.endswith(f"/{file}") for file in everywhere("instruction_files")):
        return "instruction"
    if not path.lower().endswith(tuple(known["prose"])):
        return None
    is_followed = basename(path).lower() in known["followed_names"] or re.search(known["followed_folder"], path)
    return "instruction" if is_followed else "doc"
