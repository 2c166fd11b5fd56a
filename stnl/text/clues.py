"""Finds many literal clues in one pass, so that a slow pattern is tried only where it can match."""

from collections.abc import Iterable

from ahocorasick_rs import BytesAhoCorasick

Span = tuple[int, int]
Places = dict[str, list[Span]]


class Clues:
    """Each clue is ASCII."""

    def __init__(self, clues: Iterable[str]) -> None:
        self._clues = sorted(set(clues))
        self._searcher = BytesAhoCorasick([clue.encode("ascii") for clue in self._clues])

    def places(self, text: str) -> Places:
        """Of those that the text holds."""
        found: Places = {}
        for number, start, end in self._searcher.find_matches_as_indexes(text.encode("ascii", "replace"), True):
            found.setdefault(self._clues[number], []).append((start, end))
        return found
