"""What a heading or a lead-in declares about the passages under it."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from stnl.evidence.docs.vocabulary import vocabulary, words_of

if TYPE_CHECKING:
    from stnl.evidence.docs.passages import Passage

_ORDER = r"(?i)(?:don['’]t|do not|never|always|avoid|prefer|nunca|sempre|não|evite|prefira) |use `"


def heading_tags(passage: "Passage") -> frozenset[str]:
    """What the nearest heading, or a short lead-in, declares."""
    return _heading_tags(passage.headings[-1] if passage.headings else "", passage.lead)


def permits(passage: "Passage") -> bool:
    """What tells an exception to a rule from advice on errors, which has the same heading."""
    return bool(re.search(r"\b(?:may|exempt|allowed|podem?|isent[ao]s?)\b", passage.prose))


def turns_around(heading: str) -> bool:
    """Whether it forbids or rules out what is listed under it."""
    return not _heading_tags(heading, "").isdisjoint({"ban", "non-goal"})


@lru_cache(maxsize=64)
def is_an_order(headings: tuple[str, ...]) -> bool:
    """The nearest one is itself a rule, as "Don't use mocks" is."""
    return bool(headings and re.match(_ORDER, plain_title(headings[-1])))


def is_aside(heading: str) -> bool:
    return "aside" in _heading_tags(heading, "")


@lru_cache(maxsize=64)
def is_off_topic(headings: tuple[str, ...]) -> bool:
    """One of them, however far up, opens a part that is not about changing the code."""
    return any("off-topic" in _heading_tags(heading, "") for heading in headings)


@lru_cache(maxsize=64)
def is_procedure(headings: tuple[str, ...], lead: str) -> bool:
    """Whether a numbered list in this place holds the steps of one task, and not rules that each stand alone."""
    return any("procedure" in _heading_tags(label, "") for label in (*headings[-1:], lead.rpartition(". ")[2]))


@lru_cache(maxsize=256)
def plain_title(heading: str) -> str:
    """A heading without its number and ornaments."""
    return re.sub(r"^[^\w`]*(?:\d+(?:\.\d+)*[.):]?\s+)?[^\w`]*|[^\w`)\]?]+$", "", heading[:200])


@lru_cache(maxsize=256)
def _heading_tags(heading: str, lead: str) -> frozenset[str]:
    labels = [heading, lead] if len(lead) < 40 else [heading]
    return frozenset().union(*(vocabulary("headings").tags(words_of(plain_title(label))) for label in labels))
