"""Scores a passage with a linear model: how likely it is to be a rule that binds a change to the code.

A score is a hundred times the log-odds, in integers, so that every machine gets the same. See training/README.md.
"""

import json
import os
from functools import cache
from itertools import repeat
from math import isqrt

from stnl.evidence.docs.ranking.features import Features

WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "weights.json")


def score(features: Features, weights: dict[str, int] | None = None) -> int:
    weights = weights or _weights()
    total = weights["(bias)"]
    for group, share in zip(features, shares(features), strict=True):
        total += sum(map(weights.get, group, repeat(0))) * share // 100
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
