"""Scores `stnl explain` on public repositories, against labels.jsonl, and prints the figures of docs/accuracy.md.

Each FOLDER holds checkouts named OWNER+NAME or OWNER+NAME@ANYTHING, at the commits that the labels give. The labels
are model-labelled. None of a repository's code is run.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
ALL, ALL_BUT_TUNING = "all sets", "all but tuning"
RUN_ONCE = (" -- --run", " --run", " -- --watch=false", " --watch=false")


def names_of(command: Json) -> set[str]:
    """A label may give a command with or without its folder and its run-once flag."""
    runs = {command["run"].removesuffix(flag) for flag in ("", *RUN_ONCE)}
    return runs | {f"cd {command['cwd']} && {run}" for run in runs}


def checks(label: Json, result: Json) -> Iterator[tuple[str, bool, object]]:
    """Each measure, whether stnl is right, and what it said."""
    for name, expected in label.get("surfaces", {}).items():
        yield "surfaces", result["surfaces"][name] == expected, name
    for kind in sorted({"test", "lint"} & label.keys(), reverse=True):
        first = next((names_of(command) for command in result["commands"] if command["kind"] == kind), set())
        yield (
            f"first {kind} command",
            bool(first & set(label[kind])) if first else not label[kind],
            min(first, key=len, default=""),
        )
    if "wrong" in label:
        offered = sorted({name for command in result["commands"] for name in names_of(command)} & set(label["wrong"]))
        yield "no wrong command", not offered, offered
    for path, line, expected in label.get("lines", ()):
        classes = sorted({claim["class"] for claim in result["claims"] if covers(claim, path, line)}) or ["none"]
        yield "claim class", expected in classes, f"{path}:{line} {classes}"
        if expected != "confirmed_fact":
            yield "no overclaim", classes != ["confirmed_fact"], f"{path}:{line}"


def covers(claim: Json, path: str, line: int) -> bool:
    refs = claim["evidence_refs"] if claim["affected_agents"] else ()
    return any(ref["path"] == path and ref["line"] <= line <= ref["end_line"] for ref in refs)


def explain(checkout: Path) -> Json:
    command = [sys.executable, "-m", "stnl", "explain", "--json", "--repo", str(checkout)]
    result: Json = json.loads(subprocess.run(command, capture_output=True).stdout)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", metavar="FOLDER", nargs="+", type=Path)
    checkouts = {
        path.name.partition("@")[0]: path for folder in parser.parse_args().folders for path in folder.iterdir()
    }
    right: Counter[tuple[str, str]] = Counter()
    total: Counter[tuple[str, str]] = Counter()
    for line in Path(__file__).with_name("labels.jsonl").read_text("utf-8").splitlines():
        label = json.loads(line)
        checkout = checkouts.get(label["repo"].replace("/", "+"))
        result = explain(checkout) if checkout else {"blocked_reason": f"no checkout of {label['commit']}"}
        if "surfaces" not in result:
            print(f"skipped {label['repo']}: {result['blocked_reason']}")
            continue
        for measure, is_right, said in checks(label, result):
            for group in (label["set"], ALL, *([] if label["set"] == "tuning" else [ALL_BUT_TUNING])):
                right[group, measure] += is_right
                total[group, measure] += 1
            if not is_right:
                print(f"miss {label['repo']}: {measure}: {said}")
    for key in sorted(total, key=lambda key: (key[0] == ALL, key[0] == ALL_BUT_TUNING)):
        print(f"{', '.join(key)}: {right[key]}/{total[key]}")


if __name__ == "__main__":
    main()
