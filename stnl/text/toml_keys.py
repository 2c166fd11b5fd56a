"""Points at a key in the text of a TOML file."""

from collections.abc import Sequence
from typing import NamedTuple


class Mistake(NamedTuple):
    message: str
    remedy: str
    line: int | None


def mistake(text: str, keys: Sequence[str], problem: str, remedy: str) -> Mistake:
    return Mistake(f"`{'.'.join(keys)}` {problem}", remedy, _line_of(text, keys))


def _line_of(text: str, keys: Sequence[str]) -> int | None:
    """The first line that sets the most of the dotted path `keys`. The TOML libraries keep no positions."""
    table: list[str] = []
    best, best_depth = None, 0
    for number, line in enumerate(text.split("\n"), 1):
        is_header = line.lstrip().startswith("[")
        name = line.strip().lstrip("[").partition("]" if is_header else "=")[0]
        path = [part.strip(" \t\"'") for part in name.split(".")]
        if is_header:
            table = path
        else:
            path = table + path
        depth = min(len(path), len(keys))
        if depth > best_depth and path[:depth] == list(keys[:depth]):
            best, best_depth = number, depth
    return best
