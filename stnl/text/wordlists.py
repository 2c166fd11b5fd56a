"""Word lists kept as data: `[section]` lines, each followed by entries that commas or line ends separate.

The format is this plain because the lists are loaded on every doc edit, where parsing them as TOML costs 15 ms.
"""

import os
from functools import cache

FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "evidence", "project")


@cache
def sections(name: str) -> dict[str, list[str]]:
    """The lists of `name`.txt, a path from this folder."""
    found: dict[str, list[str]] = {}
    entries: list[str] = []
    with open(os.path.join(FOLDER, f"{name}.txt"), encoding="utf-8") as file:
        for line in file.read().splitlines():
            if line.startswith("["):
                entries = found.setdefault(line[1:-1], [])
            elif line and line[0] != "#":
                entries += line.split(", ")
    return found


@cache
def words(name: str, section: str) -> frozenset[str]:
    return frozenset(sections(name).get(section, ()))


def fits(word: str, pattern: str) -> bool:
    """Equality, except that a `*` at either end of the pattern stands for any text."""
    if pattern[-1] == "*":
        return pattern[1:-1] in word if pattern[0] == "*" else word.startswith(pattern[:-1])
    return word.endswith(pattern[1:]) if pattern[0] == "*" else word == pattern
