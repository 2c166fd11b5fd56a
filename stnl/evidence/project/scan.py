"""Scans manifests, task runners, CI and the file tree for the product's parts and commands."""

import re
from collections.abc import Iterator

from stnl.evidence.docs.sources import has_kit_path
from stnl.evidence.project.commands.vetting import Place, Vetter
from stnl.evidence.project.detection import Draft, Recipe
from stnl.evidence.project.ecosystems import ECOSYSTEMS
from stnl.evidence.project.file_index import Survey
from stnl.evidence.project.parts import assign_owners, set_aside
from stnl.evidence.project.records import Candidate, Project
from stnl.evidence.project.runners import RUNNERS
from stnl.evidence.project.runners.ci import ci_steps
from stnl.evidence.project.task_effects import TaskReader
from stnl.repo.paths import basename, parent, upwards
from stnl.repo.tree import Tree
from stnl.shell.names import name_kind
from stnl.shell.steps import Step, split_steps
from stnl.text.sanitize import find_secret
from stnl.text.wordlists import words

__all__ = ["Project", "scan_project"]

_NAME = re.compile(r"[\w:.@/+*-]{0,120}")
_FEW_FILES = 5


def scan_project(tree: Tree) -> Project:
    survey, drafts = _survey(tree)
    sites = set_aside(drafts)
    drafts = [draft for draft in drafts if set(sites).isdisjoint(upwards(draft.folder))]
    for draft in drafts:
        draft.name = draft.name if _is_plain_name(draft.name) else ""
    folders = sorted({".", *(draft.folder for draft in drafts), *_top_folders(survey, "product")} - set(sites))
    recipes = [recipe for draft in drafts for recipe in draft.recipes]
    recipes += [recipe for scan in RUNNERS for recipe in scan(survey, folders)]
    recipes = [each for each in recipes if _is_plain_name(each.name)]
    packages = _packages(drafts)
    reader = TaskReader(tree, recipes, packages)
    for task in reader.tasks:
        reader.effect_of(task)
    project = Project(
        parts=assign_owners(drafts),
        aside=sorted({*sites, *_aside_folders(survey)}),
        packages=packages,
        tasks=reader.tasks,
        candidates=[],
        design_system=_design_system(survey, drafts),
        folders=sorted(tree.folders) if any(map(has_kit_path, survey.ending(".md", ".MD"))) else [],
        findings=survey.findings,
    )
    project["candidates"] = _candidates(Vetter(reader, project), [*_offered(recipes, drafts), *ci_steps(survey)])
    return project


def _is_plain_name(name: str) -> bool:
    """Whether a package's or task's name can stand in a command without quoting, and is no secret."""
    return bool(_NAME.fullmatch(name)) and find_secret(name) is None


def _survey(tree: Tree) -> tuple[Survey, list[Draft]]:
    """Where nothing else is the product, as in a starter kit, a folder of templates or examples is."""
    survey = Survey(tree)
    drafts = [draft for scan in ECOSYSTEMS for draft in scan(survey)]
    count = sum(len(draft.code.sources) for draft in drafts)
    admitted = [name for name in _top_folders(survey, "aside") if name.lower() not in words("layout", "never_product")]
    if count:
        is_bare = count < _FEW_FILES and not any(draft.code.tests or draft.signs for draft in drafts)
        admitted = [name for name in admitted if is_bare and name.lower() in ("template", "boilerplate")]
    else:
        admitted += [folder for folder in tree.folders if basename(folder).startswith("{{")]
    if not admitted:
        return survey, drafts
    survey = Survey(tree, admitted)
    return survey, [draft for scan in ECOSYSTEMS for draft in scan(survey)]


def _top_folders(survey: Survey, zone: str) -> list[str]:
    return sorted(folder for folder in survey.tree.folders if "/" not in folder and survey.zone(folder) == zone)


def _aside_folders(survey: Survey) -> set[str]:
    """The outermost folders whose commands are not the product's."""
    outside = ("aside", "foreign")
    folders = survey.tree.folders
    return {each for each in folders if survey.zone(parent(each)) not in outside and survey.zone(each) in outside}


def _packages(drafts: list[Draft]) -> dict[str, str]:
    """Workspace packages by name. pnpm also finds one by its name without the scope."""
    named = [draft for draft in drafts if draft.name and draft.recipes]
    return {basename(draft.name): draft.folder for draft in named} | {draft.name: draft.folder for draft in named}


def _offered(recipes: list[Recipe], drafts: list[Draft]) -> Iterator[tuple[Step, str, Place]]:
    """The commands of tasks that are named like a check, and those that manifests imply."""
    for recipe in recipes:
        if name_kind(recipe.name):
            is_script = recipe.runner == "script"
            place = Place("script" if is_script else "task", recipe.path, recipe.line)
            yield from ((step, recipe.cwd if is_script else recipe.folder, place) for step in split_steps(recipe.run))
    for draft in drafts:
        place = Place("implied", draft.manifest, 1)
        yield from ((step, draft.folder, place) for run in draft.implied for step in split_steps(run))


def _candidates(vetter: Vetter, found: list[tuple[Step, str, Place]]) -> list[Candidate]:
    unique = {(step.text, cwd, place.source): (step, cwd, place) for step, cwd, place in reversed(found)}
    vetted = (vetter.vet(*each) for each in reversed(unique.values()) if vetter.interpreter.exists(each[1]))
    return [each for each in vetted if isinstance(each, dict)]


def _design_system(survey: Survey, drafts: list[Draft]) -> str | None:
    clients = [draft for draft in drafts if draft.mobile or "web_ui" in draft.signs or "ios" in draft.signs]
    if not clients:
        return None
    if reason := next((draft.design_system for draft in clients if draft.design_system), ""):
        return reason
    named = (each for each in survey.tree.folders if basename(each).lower() in words("layout", "design_system"))
    if folder := min((each for each in named if survey.zone(parent(each)) == "product"), default=""):
        return f"{folder} holds a design system"
    apps = sorted({draft.folder for draft in clients if not draft.is_shared and "server" not in draft.signs})
    return f"{apps[0]} and {apps[1]} are separate frontends" if len(apps) > 1 else None
