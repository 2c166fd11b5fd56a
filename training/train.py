"""Fits the model that scores passages to the labels, and writes its weights. See README.md."""

import argparse
import json
import sys
import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy

from stnl.evidence.docs.ranking.features import Features, features_of
from stnl.evidence.docs.ranking.model import WEIGHTS_FILE, score, shares
from stnl.evidence.records import QUOTED
from training.clones import Clone

LABELS = Path(__file__).with_name("labels.jsonl")
# For each grade: the chance to aim for, and how much the example counts.
GRADES = {"0": (0.0, 1.0), "1": (0.1, 1.2), "2": (0.8, 1.0), "3": (1.0, 1.8)}
# A word that fewer repositories use would only teach the model who they are.
LEAST_REPOSITORIES = 4
PENALTY = 3.0
STEPS = 600
FOLDS = 5


class Example(NamedTuple):
    repository: str
    features: Features
    grade: str


def examples(clones: Path) -> list[Example]:
    found = []
    for label in map(json.loads, LABELS.read_text("utf-8").splitlines()):
        clone = Clone(clones, label["repo"], label["commit"])
        for path, graded in label["docs"].items():
            grades = dict(pair.split(":") for pair in graded.split())
            for passage in clone.passages(path):
                if grade := grades.pop(str(passage.line), None):
                    found.append(Example(label["repo"], features_of(path, passage), grade))
    return found


def fit(data: list[Example]) -> dict[str, int]:
    """Logistic regression with a quadratic penalty, by accelerated gradient descent."""
    users = Counter(name for _, name in {(each.repository, n) for each in data for g in each.features for n in g})
    names = ["(bias)", *sorted(name for name, count in users.items() if count >= LEAST_REPOSITORIES)]
    column = {name: at for at, name in enumerate(names)}
    cells = [(row, 0, 1.0) for row in range(len(data))] + [
        (row, column[name], share / 100)
        for row, each in enumerate(data)
        for group, share in zip(each.features, shares(each.features), strict=True)
        for name in sorted(group & column.keys())
    ]
    rows, columns, values = (numpy.array(part) for part in zip(*cells, strict=True))
    truth, importance = (numpy.array(part) for part in zip(*(GRADES[each.grade] for each in data), strict=True))
    # An upper bound on the loss's curvature along each weight, which makes its inverse a safe step.
    sizes = numpy.bincount(rows, values)
    curvature = numpy.bincount(columns, values * (importance * sizes / 4)[rows]) + PENALTY
    weights = ahead = numpy.zeros(len(names))
    for step in range(STEPS):
        chance = 1 / (1 + numpy.exp(-numpy.bincount(rows, values * ahead[columns])))
        slope = numpy.bincount(columns, values * (importance * (chance - truth))[rows]) + PENALTY * ahead
        weights, last = ahead - slope / curvature, weights
        ahead = weights + (weights - last) * step / (step + 3)
    rounded = {name: round(100 * weight) for name, weight in zip(names, weights.tolist(), strict=True)}
    return {name: weight for name, weight in rounded.items() if abs(weight) > 2 or name == "(bias)"}


def cross_validate(data: list[Example]) -> list[tuple[int, Example]]:
    """Each example's score from a model that saw nothing of its repository."""
    scored = []
    for fold in range(FOLDS):
        held = {each.repository for each in data if zlib.crc32(each.repository.encode()) % FOLDS == fold}
        weights = fit([each for each in data if each.repository not in held])
        scored += [(score(each.features, weights), each) for each in data if each.repository in held]
    return scored


def report(scored: list[tuple[int, Example]]) -> None:
    everything = Counter(each.grade for _, each in scored)
    quoted = Counter(each.grade for points, each in scored if points >= QUOTED)
    print(f"{len(scored)} blocks of {len({each.repository for _, each in scored})} repositories")
    for grade in GRADES:
        print(f"grade {grade}: {quoted[grade]} of {everything[grade]} pass the threshold")
    print(f"precision, as grade 2 or 3: {(quoted['2'] + quoted['3']) / quoted.total():.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder of git directories, named OWNER+NAME")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the weights would change")
    parser.add_argument("--cross-validate", action="store_true", help="write nothing, and print the held-out figures")
    args = parser.parse_args()
    data = examples(args.clones)
    if args.cross_validate:
        report(cross_validate(data))
        return
    text = json.dumps(fit(data), indent=0, ensure_ascii=False) + "\n"
    if not args.check:
        Path(WEIGHTS_FILE).write_text(text, "utf-8", newline="\n")
    elif text != Path(WEIGHTS_FILE).read_text("utf-8"):
        sys.exit("The labels and features give other weights than those that are shipped.")


if __name__ == "__main__":
    main()
