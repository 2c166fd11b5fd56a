"""Fits the model that scores passages to the labels, and writes its weights. See README.md."""

import argparse
import json
import sys
import zlib
from collections import Counter
from pathlib import Path

from stnl.evidence.docs.ranking.features import of_doc, of_passage, of_place
from stnl.evidence.docs.ranking.model import WEIGHTS_FILE, tempered, total
from stnl.evidence.records import NOTED, QUOTED, SURE
from training.clones import Clone
from training.fitting import GRADES, Example, fit

LABELS = Path(__file__).with_name("labels.jsonl")
FOLDS = 5


def examples(clones: Path) -> list[Example]:
    found = []
    for label in map(json.loads, LABELS.read_text("utf-8").splitlines()):
        clone = Clone(clones, label["repo"], label["commit"])
        for path, graded in label["docs"].items():
            grades = dict(pair.split(":") for pair in graded.split())
            passages, singly = clone.passages(path)
            doc = of_doc(path, passages)
            for passage in (*passages, *singly):
                if grade := grades.pop(str(passage.line), None):
                    around = doc + of_place(passage.headings, passage.lead)
                    found.append(Example(label["repo"], around, of_passage(passage), grade))
    return found


def cross_validate(data: list[Example]) -> list[tuple[int, Example]]:
    """Each example's score from a model that saw nothing of its repository."""
    scored = []
    for fold in range(FOLDS):
        held = {each.repository for each in data if zlib.crc32(each.repository.encode()) % FOLDS == fold}
        weights = fit([each for each in data if each.repository not in held])
        for each in data:
            if each.repository in held:
                scored.append((tempered(total(each.around, weights)) + total(each.own, weights), each))
    return scored


def report(scored: list[tuple[int, Example]]) -> None:
    everything = Counter(each.grade for _, each in scored)
    print(f"{len(scored)} blocks of {len({each.repository for _, each in scored})} repositories")
    for least in (NOTED, QUOTED, SURE):
        passed = Counter(each.grade for points, each in scored if points >= least)
        counts = ", ".join(f"{passed[grade]}/{everything[grade]} of grade {grade}" for grade in GRADES)
        print(f"from {least}: {counts}; {(passed['2'] + passed['3']) / passed.total():.0%} are of grade 2 or 3")


def as_text(weights: dict[str, int]) -> str:
    names: dict[int, list[str]] = {}
    for name in sorted(weights):
        names.setdefault(weights[name], []).append(name)
    return "".join("\t".join([str(weight), *names[weight]]) + "\n" for weight in sorted(names))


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
    text = as_text(fit(data))
    if not args.check:
        Path(WEIGHTS_FILE).write_text(text, "utf-8", newline="\n")
    elif text != Path(WEIGHTS_FILE).read_text("utf-8"):
        sys.exit("The labels and features give other weights than those that are shipped.")


if __name__ == "__main__":
    main()
