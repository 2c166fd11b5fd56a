"""What a cited name may have become, and which names are only made up."""

from collections.abc import Iterable
from difflib import get_close_matches

from stnl.evidence.programs.task_names import name_words
from stnl.text.wordlists import words

WORDS = "facts/stale/words"

_MAX_COMPARED, _MAX_ADDED_WORDS = 500, 2


def successor(name: str, names: Iterable[str]) -> str:
    """A name with the same words and at most two more, or one that is spelled almost the same; or ""."""
    old = set(name_words(name)) if len(name) > 1 else set()
    others = sorted(other for other in names if other[:1].isalnum() == name[:1].isalnum())[:_MAX_COMPARED]
    added = {other: len(new - old) for other in others if old and old <= (new := set(name_words(other)))}
    grown = sorted((other for other in added if added[other] <= _MAX_ADDED_WORDS), key=added.__getitem__)
    return "".join((get_close_matches(name, others, 1, 0.88) or grown)[:1])


def is_made_up(name: str) -> bool:
    return not words(WORDS, "made_up").isdisjoint(name_words(name))
