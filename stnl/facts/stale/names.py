"""What a cited name may have become, and which names are only made up."""

import re
from collections.abc import Iterable

from stnl.repo.paths import basename
from stnl.text.wordlists import words

WORDS = "facts/stale/words"

GUIDE, _LAST_CURRENT = 1, 3  # By Doc.rank.
_MAX_COMPARED = 500
_MADE_UP = r"my(?!sql|py|st)[a-z]+|yyyy\w*"


def successor(name: str, names: Iterable[str]) -> str:
    """A name with the same words and at most one more, or one that is spelled almost the same; or ""."""
    from difflib import get_close_matches

    old = set(_words(name)) if len(name) > 1 else set()
    others = sorted(other for other in names if other[:1].isalnum() == name[:1].isalnum())[:_MAX_COMPARED]
    grown = [other for other in others if old and old <= (new := set(_words(other))) and len(new - old) <= 1]
    return "".join((get_close_matches(name, others, 1, 0.88) or grown)[:1])


def is_local(path: str) -> bool:
    """Whether each developer makes such a file, or stnl keeps it out of the listing."""
    name = basename(path)
    is_private = (name.startswith(".env") or ".local." in name) and words(WORDS, "samples").isdisjoint(name.split("."))
    return is_private or name in words(WORDS, "set_aside")


def is_current(doc_path: str, rank: int) -> bool:
    """Decisions, plans and reports speak of their own day, and a copy of its source."""
    is_copy = any(f"/{folder}/" in f"/{doc_path}" for folder in words(WORDS, "copied"))
    return rank <= _LAST_CURRENT and not is_copy and words(WORDS, "dated").isdisjoint(doc_path.lower().split("/"))


def _words(name: str) -> tuple[str, ...]:
    from stnl.evidence.programs.task_names import name_words  # Slow to import, and an edit of prose never needs it.

    return name_words(name)


def is_made_up(name: str) -> bool:
    return any(word in words(WORDS, "made_up") or re.fullmatch(_MADE_UP, word) for word in _words(name))
