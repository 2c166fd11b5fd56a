"""Tells the files that steer agents today from those that only describe, record or imitate them."""

import re
from functools import cache
from typing import Literal, NamedTuple

from stnl.operate.audit import WORDS
from stnl.operate.audit.surroundings import everywhere
from stnl.repo.paths import basename, parent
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
    use = "bundle" if bundle_folder and path.startswith(bundle_folder) else _use(path)
    if not use and not path.lower().endswith(".jsonl"):
        return None
    *parents, name = path.lower().split("/")

    def under(folders: str) -> bool:
        return any(folder in known[folders] for folder in parents)

    if not name.endswith((*known["prose"], *known["data"], *known["scripts"], "rules")) or under("vendored_folders"):
        return None
    is_loaded_here = use == "bundle" or (use is not None and path.startswith("."))
    is_fixture = under("test_folders") or re.search(known["fixture_name"], name)
    if under("fixture_folders") or (is_fixture and not is_loaded_here):
        return Place("fixture", use or "doc")
    if use and not is_loaded_here and (under("historical_folders") or re.search(known["historical_name"], name)):
        return Place("historical", use)
    return Place("live", use) if use else None


def _use(path: str) -> Use | None:
    """A package of a monorepo may have client folders of its own."""
    known, rooted = load(WORDS)["files"], f"/{path}"
    is_definition = path.endswith((".md", ".mdc", ".toml"))
    if _is_in(parent(path), "agent_folders"):
        return "agent" if is_definition else None
    if _is_in(parent(path), "prompt_folders"):
        if is_definition:
            return "prompt"
        return "instruction" if path.endswith(tuple(known["scripts"])) else None
    if rooted.endswith(_endings("settings_files")):
        return "settings"
    if rooted.endswith(_endings("instruction_files")):
        return "instruction"
    if not path.lower().endswith(tuple(known["prose"])):
        return None
    is_followed = basename(path).lower() in known["followed_names"] or re.search(known["followed_folder"], path)
    return "instruction" if is_followed else "doc"


@cache
def _is_in(folder: str, key: str) -> bool:
    return any(f"/{each}/" in f"/{folder}/" for each in everywhere(key))


@cache
def _endings(key: str) -> tuple[str, ...]:
    return tuple(f"/{file}" for file in everywhere(key))
