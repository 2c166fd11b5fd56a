"""Scores passages with a linear model: how likely each is to be a rule that binds a change to the code.

A score is a hundred times the log-odds, in integers, so that every machine gets the same. See training/README.md.
"""

import os
from functools import cache
from itertools import groupby, repeat
from operator import attrgetter

from stnl.evidence.docs.passages import Passage
from stnl.evidence.docs.ranking.features import Group, of_doc, of_passage, of_place

# Each line is a weight and the features that have it, with tabs between them.
WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "weights.txt")
# Even a list of rules holds introductions and remarks, so what a place adds beyond this counts for a third.
_GOOD_PLACE = 0


def model_scores(path: str, passages: list[Passage]) -> list[int]:
    found: list[int] = []
    table = weights()
    for_doc = total(of_doc(path, passages), table)
    for place, run in groupby(passages, attrgetter("headings", "lead")):
        around = tempered(for_doc + total(of_place(*place), table))
        found += [around + total(of_passage(passage), table) for passage in run]
    return found


def weightiest(passage: Passage, count: int) -> list[tuple[str, int]]:
    """The features of a passage and its headings that move its score most, with their part in it."""
    parts: dict[str, int] = {}
    for share, names in [*of_passage(passage), *of_place(passage.headings, passage.lead)]:
        for name in names:
            parts[name] = parts.get(name, 0) + weights().get(name, 0) * share
    best = sorted(parts, key=lambda name: (-abs(parts[name]), name))[:count]
    return [(name, round(parts[name] / 100)) for name in best]


def total(groups: list[Group], table: dict[str, int]) -> int:
    hundredths = 0
    for share, names in groups:
        hundredths += share * sum(map(table.get, names, repeat(0)))
    return hundredths // 100


def tempered(around: int) -> int:
    """What a passage's doc and headings add to its score."""
    return min(around, _GOOD_PLACE + (around - _GOOD_PLACE) // 3)


@cache
def weights() -> dict[str, int]:
    found: dict[str, int] = {}
    with open(WEIGHTS_FILE, encoding="utf-8") as file:
        for line in file:
            weight, *names = line[:-1].split("\t")
            found.update(zip(names, repeat(int(weight))))
    return found
