"""Word lists, which are arrays of strings in TOML files inside the package."""

import os
from functools import cache
from typing import Any

import rtoml  # Six times as fast as tomllib, and most edits load a few dozen lists.

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


@cache
def load(name: str) -> dict[str, Any]:
    """A whole file. Its name is its path from the package without the suffix, such as `gate/words`."""
    with open(f"{_PACKAGE}/{name}.toml", "rb", buffering=0) as file:
        return rtoml.loads(file.read().decode())


def names_in(folder: str) -> list[str]:
    files = sorted(os.listdir(os.path.join(_PACKAGE, folder)))
    return [f"{folder}/{file.removesuffix('.toml')}" for file in files if file.endswith(".toml")]


@cache
def entries(name: str, key: str) -> list[str]:
    """The list at a dotted key, in order. It is empty if the file has none."""
    *tables, last = key.split(".")
    table = load(name)
    for each in tables:
        table = table.get(each, {})
    return list(table.get(last, ()))


@cache
def words(name: str, key: str) -> frozenset[str]:
    return frozenset(entries(name, key))


def fits(word: str, pattern: str) -> bool:
    """Equality, except that a `*` at either end of the pattern stands for any text."""
    if pattern[-1] == "*":
        return pattern[1:-1] in word if pattern[0] == "*" else word.startswith(pattern[:-1])
    return word.endswith(pattern[1:]) if pattern[0] == "*" else word == pattern
