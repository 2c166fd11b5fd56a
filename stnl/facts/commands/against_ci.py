"""Holds what docs and manifests say against what CI runs, where the two are at odds."""

from stnl.evidence.programs.known import WORDS, packages_by_program
from stnl.evidence.project.records import Candidate
from stnl.facts.commands.coverage import Coverage
from stnl.repo.paths import join
from stnl.repo.tree import Tree
from stnl.text.wordlists import words


def held_against_ci(candidates: list[Candidate], coverage: Coverage, tree: Tree) -> list[Candidate]:
    in_ci = [each for each in candidates if each["source"] == "ci"]
    formatters = [each for each in in_ci if each["kind"] == "format"]
    tested = {index for each in in_ci if each["kind"] == "test" for index in coverage.of(each)}
    in_use = {tool for each in candidates if each["source"] in ("ci", "task", "guide") for tool in each["tools"]}
    in_use.add("ruff")  # A hook or an action often runs it, which no candidate shows.
    selections = _selections(candidates, in_ci, tree)

    def is_unused(each: Candidate) -> bool:
        """A package that CI tests, but that nothing runs this checker on, can't be expected to pass it."""
        is_optional = bool(packages_by_program().keys() & each["tools"]) and in_use.isdisjoint(each["tools"])
        return each["kind"] != "test" and each["cwd"] != "." and is_optional and bool(coverage.of(each) & tested)

    def as_in_ci(each: Candidate) -> Candidate:
        ci = selections.get(each["key"]) if each["source"] != "kit" else None
        return {**ci, "source": each["source"], "suitability": each["suitability"]} if ci else each

    return [
        as_in_ci(each)
        for each in candidates
        if each["source"] in ("kit", "ci") or not (is_unused(each) or _is_rival(each, formatters, coverage))
    ]


def _is_rival(candidate: Candidate, formatters: list[Candidate], coverage: Coverage) -> bool:
    own = words(WORDS, "programs_rivals").intersection(candidate["tools"] if candidate["kind"] == "format" else ())
    there = (each for each in formatters if own and coverage.of(each) & coverage.of(candidate))
    checked = words(WORDS, "programs_rivals") & {tool for each in there for tool in each["tools"]}
    return bool(checked) and checked.isdisjoint(own)


def _selections(candidates: list[Candidate], in_ci: list[Candidate], tree: Tree) -> dict[str, Candidate]:
    """By the key of a bare `pytest`, which would take in the suites beside it: CI's one choice of the other tests."""
    with_suites = {each["cwd"] for each in candidates if each["is_suite"] and each["tools"] == ["pytest"]}
    found: dict[str, Candidate] = {}
    for cwd in with_suites:
        runs = [each for each in in_ci if each["key"].startswith(f"{cwd} pytest") and not each["is_suite"]]
        args = runs[0]["run"].split(" ") if len({each["key"] for each in runs}) == 1 else []
        if any(tree.has(join(cwd, arg)) for arg in args):
            plain = (arg for arg in args if "=" not in arg or arg.split("=")[0] not in words(WORDS, "flag.for_ci"))
            found[f"{cwd} pytest"] = {**runs[0], "run": " ".join(plain)}
    return found
