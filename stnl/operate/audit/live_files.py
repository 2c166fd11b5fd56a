"""Tells the files that steer agents today from those that only record or imitate them."""

import re
from typing import Literal, NamedTuple

from stnl.text.wordlists import load

Standing = Literal["live", "historical", "fixture"]


class Place(NamedTuple):
    standing: Standing
    is_instruction: bool  # a client acts on it, as opposed to a doc that people read


def place_of(path: str, bundle_folder: str | None) -> Place | None:
    """None for a file that is no part of the agent setup, such as the product's own code and config."""
    known = load("operate/audit/words")["files"]
    is_loaded = path.startswith((*known["instruction_roots"], *([bundle_folder] if bundle_folder else ())))
    if not path.lower().endswith((*known["prose"], *known["data"], *(known["scripts"] if is_loaded else ()))):
        return None
    *parents, name = path.lower().split("/")
    is_prose = name.endswith(tuple(known["prose"]))

    def under(folders: str) -> bool:
        return any(folder in known[folders] for folder in parents)

    if under("vendored_folders"):
        return None
    if under("fixture_folders") or (
        not is_loaded and (under("test_folders") or re.search(known["fixture_name"], name))
    ):
        return Place("fixture", False)
    if is_loaded:
        return Place("live", True)
    if under("historical_folders") or re.search(known["historical_name"], name):
        return Place("historical", False)
    if name in known["instruction_names"] or (is_prose and re.search(known["instruction_folder"], path.lower())):
        return Place("live", True)
    return Place("live", False) if is_prose else None
