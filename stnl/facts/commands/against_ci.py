"""Holds what docs and manifests say against what CI runs, where the two are at odds."""

from stnl.evidence.programs.known import WORDS
from stnl.evidence.project.records import Candidate
from stnl.facts.commands.coverage import Coverage
from stnl.repo.paths import basename, join
from stnl.repo.tree import Tree
from stnl.text.wordlists import words


def held_against_ci(candidates: list[Candidate], coverage: Coverage, tree: Tree) -> list[Candidate]:
    formatters = [each for each in candidates if each["kind"] == "format"]
    selections = _selections(candidates, tree)

    def narrowed(each: Candidate) -> Candidate:
        ci = selections.get(each["key"]) if each["source"] not in ("kit", "ci") else None
        return {**ci, "source": each["source"], "suitability": each["suitability"]} if ci else each

    return [narrowed(each) for each in candidates if not _is_rival(each, formatters, coverage)]


def _is_rival(candidate: Candidate, formatters: list[Candidate], coverage: Coverage) -> bool:
    """It would undo what CI checks. CI may check only a corner, so a prescribed one stays unless a guide gives CI's."""
    rivals = words(WORDS, "programs_rivals")
    own = rivals.intersection(candidate["tools"]) if candidate["kind"] == "format" else ()
    there = [each for each in formatters if own and coverage.of(each) & coverage.of(candidate)]

    def tools_of(source: str) -> frozenset[str]:
        return rivals & {tool for each in there if each["source"] == source for tool in each["tools"]}

    checked = tools_of("ci") if candidate["source"] in ("doc", "implied") else tools_of("ci") & tools_of("guide")
    return bool(checked) and checked.isdisjoint(own) and candidate["source"] != "kit"


def _selections(candidates: list[Candidate], tree: Tree) -> dict[str, Candidate]:
    """By the key of a bare `pytest`, which would take in the suites beside it: CI's choice of the unit tests."""
    in_ci = [each for each in candidates if each["source"] == "ci" and not each["is_suite"]]
    found: dict[str, Candidate] = {}
    for cwd in {each["cwd"] for each in candidates if each["is_suite"] and each["tools"] == ["pytest"]}:
        runs = [each for each in in_ci if each["key"].startswith(f"{cwd} pytest")]
        args = runs[0]["run"].split(" ") if len({each["key"] for each in runs}) == 1 else []
        plain = [arg for arg in args if "=" not in arg or arg.split("=")[0] not in words(WORDS, "flag.for_ci")]
        has_units = any(basename(path := join(cwd, arg)).startswith("unit") and tree.has(path) for arg in plain)
        if has_units and words(WORDS, "flag.for_ci").isdisjoint(plain):
            found[f"{cwd} pytest"] = {**runs[0], "run": " ".join(plain)}
    return found
