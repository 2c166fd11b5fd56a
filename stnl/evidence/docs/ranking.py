"""Scores a passage with a linear model: how likely it is to be a rule that binds a change to the code.

A score is a hundred times the log-odds, in integers, so that every machine gets the same. See training/README.md.
"""

import json
import os
import re
from functools import cache
from itertools import groupby
from math import isqrt

from stnl.evidence.docs.features import Features, features_of
from stnl.evidence.docs.headings import heading_tags, is_aside
from stnl.evidence.docs.passages import CUT, Passage
from stnl.evidence.docs.sources import source_of
from stnl.evidence.records import QUOTED

WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "weights.json")

_ITEMS = ("item", "step", "task")
_FOR_CONTRIBUTORS = ("agent", "rules", "guide", "template")
_SHORT_DOC = 25
# In any other long doc where fewer than one passage in this many looks like a rule, those few are mostly mistakes.
_SPARSE, _STRAY = 8, 70
_DECLARED = 170
_MAX_PLAIN = 110
_PLAIN_ORDER = (
    r"(?i)(?!.*\b(?:you|your|você|seu|sua)\b)"
    r"(?:(?:never|always|do not|don't|nunca|sempre|não) |(?:[\w`][^\s.]*(?:\.\S+)? ){1,6}(?:must|devem?) "
    r"|.*\b(?:tests? (?:first|before)|failing test|testes? (?:primeiro|antes)))"
)


def scores(path: str, passages: list[Passage]) -> list[int]:
    """The model's scores, as the doc around each passage adjusts them."""
    points = _leaning_together(passages, [score(features_of(path, passage)) for passage in passages])
    is_short, genre = len(passages) <= _SHORT_DOC, source_of(path).genre
    if (
        not is_short
        and genre not in _FOR_CONTRIBUTORS
        and sum(each >= QUOTED for each in points) * _SPARSE < len(points)
    ):
        points = [each - _STRAY for each in points]
    takes_orders = is_short and genre not in ("manual", "record")
    return [_as_declared(passage, each, takes_orders) for passage, each in zip(passages, points, strict=True)]


def _leaning_together(passages: list[Passage], alone: list[int]) -> list[int]:
    """The items of one list are mostly of one kind, so each moves a quarter of the way to their mean."""

    def list_of(at: int) -> object:
        passage = passages[at]
        return (passage.anchor, passage.lead, passage.shape) if passage.shape in _ITEMS else at

    found: list[int] = []
    for _, run in groupby(range(len(passages)), list_of):
        together = [alone[at] for at in run]
        mean = sum(together) // len(together)
        found += [(3 * own + mean) // 4 for own in together]
    return found


def _as_declared(passage: Passage, points: int, takes_orders: bool) -> int:
    """Authors need a way in that they can foresee: a list under "Rules", or a plain order in a short doc."""
    tags = heading_tags(passage)
    if "aside" in tags or (passage.text.endswith(CUT) and not re.search(r"[.!] |\n", passage.prose)):
        return points - _DECLARED
    if "rules" in tags and passage.shape in (*_ITEMS, "list"):
        return max(points, min(points + _DECLARED, QUOTED + 100))
    is_plain = takes_orders and len(passage.text) <= _MAX_PLAIN and not passage.lead
    if is_plain and re.match(_PLAIN_ORDER, passage.text) and not any(map(is_aside, passage.headings)):
        return max(points, min(points + _DECLARED + 50, QUOTED))
    return points


def score(features: Features, weights: dict[str, int] | None = None) -> int:
    weights = weights or _weights()
    total = weights["(bias)"]
    for group, share in zip(features, shares(features), strict=True):
        total += sum([weights[name] for name in weights.keys() & group]) * share // 100
    return total


def shares(features: Features) -> tuple[int, int, int]:
    """How much each feature of each group counts, in hundredths."""
    return 60, 3300 // isqrt(100 * (len(features.words) + 20)), 700 // isqrt(100 * (len(features.place) + 4))


def weightiest(features: Features, count: int) -> list[tuple[str, int]]:
    """The features that move the score most, with their part in it."""
    parts = [
        (name, _weights().get(name, 0) * share // 100)
        for group, share in zip(features, shares(features), strict=True)
        for name in group
    ]
    return sorted(parts, key=lambda part: (-abs(part[1]), part[0]))[:count]


@cache
def _weights() -> dict[str, int]:
    with open(WEIGHTS_FILE, "rb") as file:
        weights: dict[str, int] = json.load(file)
    return weights
