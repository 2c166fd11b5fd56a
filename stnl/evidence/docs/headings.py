"""What a heading or a lead-in declares about the passages under it."""

import re
from functools import lru_cache

from stnl.evidence.docs.passages import Passage
from stnl.evidence.docs.vocabulary import vocabulary, words_of


def heading_tags(passage: Passage) -> frozenset[str]:
    """What the nearest heading, or a short lead-in, declares."""
    return _heading_tags(passage.headings[-1] if passage.headings else "", passage.lead)


def permits(passage: Passage) -> bool:
    """What tells an exception to a rule from advice on errors, which has the same heading."""
    return bool(re.search(r"\b(?:may|exempt|allowed|podem?|isent[ao]s?)\b", passage.prose))


def turns_around(heading: str) -> bool:
    """Whether it forbids or rules out what is listed under it."""
    return not _heading_tags(heading, "").isdisjoint({"ban", "non-goal"})


def is_aside(heading: str) -> bool:
    return "aside" in _heading_tags(heading, "")


@lru_cache(maxsize=256)
def plain_title(heading: str) -> str:
    """A heading without its number and ornaments."""
    return re.sub(r"^[^\w`]*(?:\d+(?:\.\d+)*[.):]?\s+)?[^\w`]*|[^\w`)\]?]+$", "", heading[:200])


@lru_cache(maxsize=64)
def _heading_tags(heading: str, lead: str) -> frozenset[str]:
    labels = [heading, lead] if len(lead) < 40 else [heading]
    return frozenset().union(*(vocabulary("headings").tags(words_of(plain_title(label))) for label in labels))
