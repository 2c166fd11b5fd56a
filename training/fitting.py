"""Logistic regression from graded examples to the integer weights that stnl ships."""

import tomllib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy

from stnl.evidence.docs.ranking.features import STEM, Group

# For each grade: the chance to aim for, and how much the example counts.
GRADES = {"0": (0.0, 1.4), "1": (0.1, 1.0), "2": (0.8, 1.0), "3": (1.0, 2.6)}
# A word that fewer repositories use would only teach the model who they are.
LEAST_REPOSITORIES = 4
# Every build loads the weights, so only those are kept that move the scores of all examples most.
MOST_WEIGHTS = 11_000
# A word of a kind counts as if examples used it this much more, so that it stays even if none has it.
RARE = 20_000
PENALTY = 6.0
STEPS = 400
# Where a word shares a weight with the others of its kind, and how much that weight counts.
KIND_SHARES = {"": 0.7, "; ": 1.0, "heading:": 1.4, "lead:": 1.0, "path:": 1.4, "outline:": 1.0}


class Example(NamedTuple):
    repository: str
    around: list[Group]
    own: list[Group]
    grade: str


def fit(data: list[Example]) -> dict[str, int]:
    """A feature's weight is its own and those of its kinds, added up here so that scoring needs no kinds."""
    kinds = _kinds()
    used = {(each.repository, name) for each in data for _, names in each.around + each.own for name in names}
    common = {name for name, count in Counter(name for _, name in used).items() if count >= LEAST_REPOSITORIES}
    parts = {name: {name: 1.0} for name in common}
    for name, shares in kinds.items():
        parts.setdefault(name, {}).update(shares)
    column = {part: at for at, part in enumerate(sorted({part for each in parts.values() for part in each}))}
    cells: list[tuple[int, int, float]] = []
    use: Counter[str] = Counter()
    for row, each in enumerate(data):
        values: dict[int, float] = {}
        for share, names in each.around + each.own:
            for name in sorted(filter(parts.__contains__, names)):
                use[name] += share**2
                for part, times in parts[name].items():
                    values[column[part]] = values.get(column[part], 0) + share * times / 100
        cells += [(row, *cell) for cell in values.items()]
    solved = _solve(cells, [GRADES[each.grade] for each in data], len(column))
    weights = {
        name: round(100 * sum(solved[column[part]] * times for part, times in each.items()))
        for name, each in parts.items()
    }
    ranked = sorted(weights, key=lambda name: (-(weights[name] ** 2) * (use[name] + RARE * (name in kinds)), name))
    return {name: weights[name] for name in ranked[:MOST_WEIGHTS] if weights[name]}


def _kinds() -> dict[str, dict[str, float]]:
    """For each feature that a word of `kinds.toml` can be, the shared weights that it takes part in."""
    found: dict[str, dict[str, float]] = {}
    for kind, words in tomllib.loads(Path(__file__).with_name("kinds.toml").read_text("utf-8")).items():
        for word in words:
            for prefix, share in KIND_SHARES.items():
                found.setdefault(prefix + word[:STEM], {})[f"{prefix}<{kind}>"] = share
    return found


def _solve(cells: list[tuple[int, int, float]], targets: list[tuple[float, float]], size: int) -> list[float]:
    """With a quadratic penalty, by accelerated gradient descent."""
    rows, columns, values = (numpy.array(part) for part in zip(*cells, strict=True))
    truth, importance = (numpy.array(part) for part in zip(*targets, strict=True))
    # An upper bound on the loss's curvature along each weight, which makes its inverse a safe step.
    sizes = numpy.bincount(rows, values)
    curvature = numpy.bincount(columns, values * (importance * sizes / 4)[rows], size) + PENALTY
    weights = ahead = numpy.zeros(size)
    for step in range(STEPS):
        chance = 1 / (1 + numpy.exp(-numpy.bincount(rows, values * ahead[columns])))
        slope = numpy.bincount(columns, values * (importance * (chance - truth))[rows], size) + PENALTY * ahead
        weights, last = ahead - slope / curvature, weights
        ahead = weights + (weights - last) * step / (step + 3)
    return [*map(float, weights)]
