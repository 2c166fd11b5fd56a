"""A bare `pytest` takes in the end-to-end suites beside it. Where CI picks out the unit tests, so does the command."""

from stnl.evidence.programs.known import WORDS
from stnl.evidence.project.records import Candidate
from stnl.repo.paths import basename, join
from stnl.repo.tree import Tree
from stnl.text.wordlists import words


def narrowed_as_in_ci(candidates: list[Candidate], tree: Tree) -> list[Candidate]:
    selections = _selections(candidates, tree)

    def narrowed(each: Candidate) -> Candidate:
        ci = selections.get(each["key"]) if each["source"] not in ("kit", "ci") else None
        return {**ci, "source": each["source"], "suitability": each["suitability"]} if ci else each

    return list(map(narrowed, candidates))


def _selections(candidates: list[Candidate], tree: Tree) -> dict[str, Candidate]:
    """By the key of a bare `pytest`: CI's one choice of the other tests."""
    in_ci = [each for each in candidates if each["source"] == "ci" and not each["is_suite"]]
    found: dict[str, Candidate] = {}
    for cwd in {each["cwd"] for each in candidates if each["is_suite"] and each["tools"] == ["pytest"]}:
        runs = [each for each in in_ci if each["key"].startswith(f"{cwd} pytest")]
        args = runs[0]["run"].split(" ") if len({each["key"] for each in runs}) == 1 else []
        if any(basename(path := join(cwd, arg)).startswith("unit") and tree.has(path) for arg in args):
            plain = (arg for arg in args if "=" not in arg or arg.split("=")[0] not in words(WORDS, "flag.for_ci"))
            found[f"{cwd} pytest"] = {**runs[0], "run": " ".join(plain)}
    return found
