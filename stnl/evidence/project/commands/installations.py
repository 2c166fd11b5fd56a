"""What has to be installed in a Python project before each of its tools can run."""

import re
from collections.abc import Iterable

from stnl.evidence.programs.known import ENVIRONMENTS, packages_by_program
from stnl.evidence.programs.task_names import name_words
from stnl.evidence.project.ecosystems.python_commands import Environment
from stnl.evidence.project.ecosystems.python_requirements import Place, plain_requirements, preference, tools_in
from stnl.evidence.project.records import Installation, Supply
from stnl.shell.steps import Step
from stnl.text.secrets import find_secret
from stnl.text.wordlists import words

_MAX_PROJECTS = 30
_MAX_LENGTH = 120


def installations(environments: list[Environment], ci: Iterable[tuple[Step, str]]) -> list[Installation]:
    """For the largest of these Python projects. CI often names what nothing else declares."""
    projects = sorted(environments, key=lambda each: -len(each.part.code.sources))
    in_ci = [(folder, listed) for step, folder in ci if (listed := _installed_by(step))]
    return [_installation(each, in_ci) for each in projects[:_MAX_PROJECTS]]


def _installed_by(step: Step) -> list[str]:
    given = " ".join(step.words).partition("pip install ")[2].split()
    named = (word for before, word in zip(["", *given], given, strict=False) if before not in ("-r", "-e", "--group"))
    return [each for each in plain_requirements(named) if each not in ("pip", "wheel")]


def _installation(environment: Environment, in_ci: list[tuple[str, list[str]]]) -> Installation:
    part = environment.part
    of_ci = [Place("listed", "", listed) for folder, listed in in_ci if folder in (".", part.folder)]
    places = sorted(filter(_is_showable, [*environment.places, *of_ci]), key=preference)
    base = [each for each in places if each.form == "default" or each[:2] == ("file", "requirements.txt")]
    # An app with a requirements file is seldom fit to be installed itself.
    if environment.is_installable or ("project" in environment.config and base[-1].form != "file"):
        base.append(Place("project", ".", []))
    unplaced = set(packages_by_program().values()).difference(*map(tools_in, places))
    base.append(Place("default", "", list(filter(environment.is_locked, unplaced))))
    declared = [each for each in places if each.form != "listed" and each not in base]
    named = [each for each in declared if not words(ENVIRONMENTS, "for_tests").isdisjoint(name_words(each.name))]
    named.sort(key=lambda place: "pytest" not in tools_in(place))
    if environment.manager != "pip":
        named *= not any("pytest" in tools_in(each) for each in base)
    elif not any("pytest" in tools_in(each) for each in [*base, *declared]):
        named = [*named, *(each for each in places if each.form == "listed" and "pytest" in tools_in(each))]
    return Installation(
        folder=part.folder,
        path=part.manifest,
        manager=environment.manager,
        base=list(map(_supply, base)),
        for_tests=list(map(_supply, named[:1])),
        optional=[supply for supply in map(_supply, declared) if supply["tools"]],
    )


def _is_showable(place: Place) -> bool:
    if place.form == "default":
        return True
    text = " ".join(place.requirements) if place.form == "listed" else place.name
    return len(text) <= _MAX_LENGTH and bool(re.fullmatch(r"[\w./-]*", place.name)) and find_secret(text) is None


def _supply(place: Place) -> Supply:
    names = place.requirements if place.form == "listed" else [place.name]
    return Supply(form=place.form, names=names, tools=sorted(tools_in(place) & set(packages_by_program().values())))
