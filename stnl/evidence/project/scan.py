"""Scans manifests, task runners, CI and the file tree for the product's parts and commands."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from stnl.evidence.programs.known import matching
from stnl.evidence.programs.task_names import name_kind
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.project.commands.declarations import dependents, pytest_markers
from stnl.evidence.project.commands.repeats import Likeness, likeness, moved
from stnl.evidence.project.commands.vetting import Origin, Vetter
from stnl.evidence.project.detection import Recipe, ScannedPart
from stnl.evidence.project.ecosystems import scan_ecosystems
from stnl.evidence.project.file_index import LAYOUT, FileIndex
from stnl.evidence.project.leftovers import find_leftovers
from stnl.evidence.project.parts import assign_owners, set_aside
from stnl.evidence.project.records import Candidate, Installation, Project
from stnl.evidence.project.runners import RUNNERS
from stnl.evidence.project.runners.ci import ci_steps
from stnl.evidence.project.task_effects import TaskReader
from stnl.repo.paths import basename, parent, upwards
from stnl.repo.tree import Tree
from stnl.shell.steps import Step
from stnl.text.secrets import find_secret
from stnl.text.wordlists import words

__all__ = ["Project", "scan_project"]

_NAME = re.compile(r"[\w:.@/+*-]{0,120}")
_FEW_FILES = 5


def scan_project(tree: Tree) -> Project:
    files, parts = _scan_parts(tree)
    sites = set_aside(parts)
    parts = [part for part in parts if set(sites).isdisjoint(upwards(part.folder))]
    for part in parts:
        part.name = part.name if _is_plain_name(part.name) else ""
    folders = sorted({".", *(part.folder for part in parts), *_top_folders(files, "product")} - set(sites))
    recipes = [recipe for part in parts for recipe in part.recipes]
    recipes += [recipe for scan in RUNNERS for recipe in scan(files, folders)]
    recipes = [each for each in recipes if _is_plain_name(each.name)]
    packages = _packages(parts)
    reader = TaskReader(tree, recipes, packages)
    for task in reader.tasks:
        reader.effect_of(task)
    settled = assign_owners(parts)
    all_in_ci = list(ci_steps(files))
    in_ci = [each for each in all_in_ci if not each[2].needs_ci]
    project = Project(
        parts=settled,
        leftovers=find_leftovers(files, settled, sites),
        aside=sorted({*sites, *_aside_folders(files)}),
        packages=packages,
        tasks=reader.tasks,
        candidates=[],
        markers=pytest_markers(parts),
        dependents=dependents(parts),
        only_in_ci=[],
        installations=_installations(parts, in_ci),
        design_system=_design_system(files, parts),
        findings=files.findings,
    )
    vetter = Vetter(reader, project)
    of_tasks = list(_of_tasks(vetter, recipes))
    project["candidates"] = of_tasks + _candidates(vetter, [*_implied(parts, recipes, of_tasks), *in_ci])
    supplied = _candidates(vetter, (each for each in all_in_ci if each[2].needs_ci))
    plain = {each["key"] for each in project["candidates"] if each["source"] == "ci"}
    project["only_in_ci"] = sorted({each["key"] for each in supplied if each["is_suite"]} - plain)
    return project


@lru_cache(maxsize=4096)
def _is_plain_name(name: str) -> bool:
    """Whether a package's or task's name can stand in a command without quoting, and is no secret."""
    return bool(_NAME.fullmatch(name)) and find_secret(name) is None


def _scan_parts(tree: Tree) -> tuple[FileIndex, list[ScannedPart]]:
    """Where nothing else is the product, as in a starter kit, a folder of templates or examples is."""
    files = FileIndex(tree)
    parts = list(scan_ecosystems(files))
    count = sum(len(part.code.sources) for part in parts)
    admitted = [name for name in _top_folders(files, "aside") if name.lower() not in words(LAYOUT, "never_product")]
    if count:
        is_bare = count < _FEW_FILES and not any(part.code.tests or part.surfaces for part in parts)
        admitted = [name for name in admitted if is_bare and name.lower() in words(LAYOUT, "starters")]
    else:
        admitted += [folder for folder in tree.folders if basename(folder).startswith("{{")]
    if not admitted:
        return files, parts
    files = FileIndex(tree, admitted)
    return files, list(scan_ecosystems(files))


def _top_folders(files: FileIndex, zone: str) -> list[str]:
    return sorted(folder for folder in files.tree.folders if "/" not in folder and files.zone(folder) == zone)


def _aside_folders(files: FileIndex) -> set[str]:
    """The outermost folders whose commands are not the product's."""
    outside = ("aside", "foreign")
    folders = files.tree.folders
    return {each for each in folders if files.zone(parent(each)) not in outside and files.zone(each) in outside}


def _packages(parts: list[ScannedPart]) -> dict[str, str]:
    """Workspace packages by name. pnpm also finds one by its name without the scope."""
    named = [part for part in parts if part.name and part.recipes]
    return {basename(part.name): part.folder for part in named} | {part.name: part.folder for part in named}


def _installations(parts: list[ScannedPart], in_ci: list[tuple[Step, str, Origin]]) -> list[Installation]:
    if not (in_python := [part.environment for part in parts if part.environment]):
        return []
    from stnl.evidence.project.commands.installations import installations

    return installations(in_python, ((step, folder) for step, folder, _ in in_ci))


def _of_tasks(vetter: Vetter, recipes: list[Recipe]) -> Iterator[Candidate]:
    """The tasks that are named like checks. Of two that one command would call, the first counts."""
    alike: dict[Likeness | None, list[Candidate]] = {}
    seen = set()
    for recipe in (recipe for recipe in recipes if name_kind(recipe.name)):
        source, cwd = ("script", recipe.cwd) if recipe.runner == "script" else ("task", recipe.folder)
        if (recipe.run, cwd) in seen:
            continue
        seen.add((recipe.run, cwd))
        key = likeness(recipe) if vetter.is_ordinary(cwd) else None
        if key and key in alike:
            yield from (_moved_to(each, recipe) for each in alike[key])
        else:
            origin = Origin(source, recipe.path, recipe.line)
            alike[key] = _candidates(vetter, [(step, cwd, origin) for step in written_steps(recipe.run)])
            yield from alike[key]


def _moved_to(candidate: Candidate, recipe: Recipe) -> Candidate:
    return {
        **candidate,
        "cwd": recipe.folder,
        "folder": recipe.folder,
        "key": recipe.folder + candidate["key"].removeprefix(candidate["cwd"]),
        "works_on": moved(candidate["works_on"], recipe.folder),
        "path": recipe.path,
        "line": recipe.line,
    }


def _implied(
    parts: list[ScannedPart], recipes: list[Recipe], of_tasks: list[Candidate]
) -> Iterator[tuple[Step, str, Origin]]:
    """A tool is not offered bare where a sound script of the same manifest runs it, unless that is to fix files."""
    fixing = {(each["run"], each["cwd"]) for each in of_tasks if each["kind"] == "lint" and each["fixes"]}
    for recipe in (each for each in recipes if each.name == "lint" and (each.run, each.folder) in fixing):
        if len(steps := written_steps("\n".join(recipe.body))) == 1:
            yield steps[0], recipe.cwd, Origin("implied", recipe.path, recipe.line)
    scripted = {
        (each["path"], tool, each["kind"]) for each in of_tasks if each["suitability"] > 0 for tool in each["tools"]
    }
    for part in parts:
        origin = Origin("implied", part.implied_by or part.manifest, 1)
        for run in part.implied:
            # The steps before the last only prepare for it.
            *_, last = written_steps(run)
            if scripted.isdisjoint(
                (part.manifest, last.words[0], each.role) for each in matching(last.words[0], last.words[1:])
            ):
                yield last._replace(text=run), part.folder, origin


def _candidates(vetter: Vetter, found: Iterable[tuple[Step, str, Origin]]) -> list[Candidate]:
    unique = {(step.text, cwd, origin.source): (step, cwd, origin) for step, cwd, origin in reversed(list(found))}
    vetted = (vetter.vet(*each) for each in reversed(unique.values()) if vetter.interpreter.tree.has(each[1]))
    return [each for each in vetted if isinstance(each, dict)]


def _design_system(files: FileIndex, parts: list[ScannedPart]) -> str | None:
    clients = [part for part in parts if part.mobile or "web_ui" in part.surfaces or "ios" in part.surfaces]
    if not clients:
        return None
    if reason := next((part.design_system for part in clients if part.design_system), ""):
        return reason
    named = (each for each in files.tree.folders if basename(each).lower() in words(LAYOUT, "design_system"))
    if folder := min((each for each in named if files.zone(parent(each)) == "product"), default=""):
        return f"{folder} holds a design system"
    apps = sorted({part.folder for part in clients if not part.is_shared and "server" not in part.surfaces})
    return f"{apps[0]} and {apps[1]} are separate frontends" if len(apps) > 1 else None
