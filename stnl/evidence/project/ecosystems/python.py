"""Python: pyproject.toml, requirements files, Pipfile and setup.py, under uv, Poetry, PDM or plain pip."""

import re
from collections.abc import Iterator
from typing import Any

from stnl.evidence.project.detection import Draft, Recipe, drafts_for, line_of
from stnl.evidence.project.file_index import Survey, strings, table
from stnl.repo.paths import basename, parent, relative

_MANIFESTS = ("pyproject.toml", "setup.py", "Pipfile", "requirements.txt", "setup.cfg", "manage.py")
_FEW_TESTS = 20


def scan(survey: Survey) -> Iterator[Draft]:
    manifests = [path for name in _MANIFESTS for path in survey.named(name)]
    declared: dict[str, tuple[list[str], list[str]]] = {}
    for draft in drafts_for(survey, "python", manifests):
        config = survey.toml(draft.manifest) if draft.manifest.endswith(".toml") else {}
        poetry = table(config, "tool", "poetry")
        draft.name = _normal("".join(strings((table(config, "project") or poetry).get("name"))))
        declared[draft.folder] = _requirements(draft, config)
        if draft.manifest.endswith("manage.py"):
            # A Django project often lies one folder below the manifest that lists its dependencies.
            runtime, development = declared.get(parent(draft.folder), ([], []))
            declared[draft.folder] = ["django", *runtime], development
        draft.needs, development = declared[draft.folder]
        draft.standalone = "scripts" in table(config, "project") or "scripts" in poetry
        draft.stack = ["Python"]
        if len(draft.code.tests) <= _FEW_TESTS:
            draft.code.tests = [path for path in draft.code.tests if re.search("def test|assert", survey.text(path))]
        if draft.code.sources:
            _show_surfaces(draft, is_published="classifiers" in survey.text(draft.manifest))
        prefix = _prefix(draft, config)
        tools = {*draft.needs, *development, *table(config, "tool")}
        draft.implied = [prefix + command for command in (*_test_command(draft, tools), *draft.implies(tools))]
        draft.recipes = list(_tasks(draft, config, prefix))
        yield draft


def _show_surfaces(draft: Draft, is_published: bool) -> None:
    """A published package that merely builds on a framework is no server, unless it is also deployed as one."""
    framework = draft.uses("server")
    is_site = draft.survey.has(draft.folder, "manage.py") and any(
        path.endswith("sgi.py") for path in draft.code.sources
    )
    is_service = not is_published or is_site or draft.is_deployed()
    if framework and is_service and (draft.uses("server.process") or draft.find_in_code("server")):
        draft.show_dependency("server", framework)
    if not is_published:
        draft.show_dependency("web_ui", draft.uses("web"))
    draft.show_pages()
    draft.show_storage()


def _requirements(draft: Draft, config: dict[str, Any]) -> tuple[list[str], list[str]]:
    """The names that the product needs, and those that only its development does."""
    survey, poetry = draft.survey, table(config, "tool", "poetry")
    runtime = [*strings(table(config, "project").get("dependencies")), *table(poetry, "dependencies")]
    groups = [*table(config, "project", "optional-dependencies").values(), *table(config, "dependency-groups").values()]
    development = [
        each for group in [*groups, table(config, "tool", "uv").get("dev-dependencies")] for each in strings(group)
    ]
    development += [name for group in table(poetry, "group").values() for name in table(group, "dependencies")]
    development += table(poetry, "dev-dependencies")
    if pipfile := survey.has(draft.folder, "Pipfile"):
        runtime += table(survey.toml(pipfile), "packages")
        development += table(survey.toml(pipfile), "dev-packages")
    if setup := survey.has(draft.folder, "setup.py"):
        listed = re.search(
            r"(?is)(?:install_)?requires\w* ?= ?\[(.{0,5000}?)\]\s*[,)\n]\s*[^\s'\"]", survey.text(setup)[:50_000]
        )
        runtime += re.findall(r"""["']([^"']+)["']""", listed[1]) if listed else []
    is_declared = bool(runtime) or "dependencies" in table(config, "project")
    for path in _requirement_files(draft):
        is_development = is_declared or re.search("dev|test|lint|doc|local|ci", basename(path))
        (development if is_development else runtime).extend(survey.text(path).split("\n"))
    return [*filter(None, map(_normal, runtime))], [*filter(None, map(_normal, development))]


def _requirement_files(draft: Draft) -> list[str]:
    paths = (path for path in draft.survey.under(draft.folder) if path.endswith((".txt", ".in")))
    return [path for path in paths if re.fullmatch(r"[\w-]*requirements[^/]*(/[^/]+)?", relative(path, draft.folder))]


def _normal(requirement: str) -> str:
    name = re.match(r"\s*([A-Za-z0-9][\w.-]*)", requirement)
    return name[1].lower().replace("_", "-") if name else ""


def _prefix(draft: Draft, config: dict[str, Any]) -> str:
    """What puts the project's own environment on the path."""
    locks = dict(entry.split(" ", 1) for entry in draft.listed("locks"))
    lock = draft.survey.above(draft.folder, *locks)
    prefix = locks[basename(lock)] if lock else "poetry run" if table(config, "tool", "poetry") else ""
    draft.stack += prefix.split()[:1]
    return prefix and f"{prefix} "


def _test_command(draft: Draft, tools: set[str]) -> list[str]:
    survey, tests = draft.survey, draft.code.tests
    has_pytest = any(tool.startswith("pytest") for tool in tools) or survey.has(
        draft.folder, *draft.listed("pytest_files")
    )
    if not has_pytest and not tests:
        return []
    if not has_pytest and survey.has(draft.folder, "manage.py"):
        return ["python manage.py test"]
    if has_pytest or not any("unittest" in survey.text(path) for path in tests[:3]):
        return ["pytest"]
    folder = survey.has(draft.folder, "tests", "test")
    is_package = not folder or survey.has(folder, "__init__.py")
    return ["python -m unittest" if is_package else f"python -m unittest discover {basename(folder)}"]


def _tasks(draft: Draft, config: dict[str, Any], prefix: str) -> Iterator[Recipe]:
    runners = (
        ("poe", table(config, "tool", "poe", "tasks"), f"{prefix}poe"),
        ("pdm", table(config, "tool", "pdm", "scripts"), "pdm run"),
        ("task", table(config, "tool", "taskipy", "tasks"), f"{prefix}task"),
    )
    for runner, tasks, call in runners:
        for name, task in tasks.items():
            values = [task.get(key) for key in draft.listed("task_keys")] if isinstance(task, dict) else [task]
            steps = [step for value in values for step in strings(value)]
            body = [f"{call} {step}" if step in tasks and step != name else step for step in steps]
            line = line_of(draft.survey.text(draft.manifest)[:50_000], f".{name}]", f"{name} =")
            yield Recipe(runner, draft.folder, name, f"{call} {name}", body, draft.manifest, line, draft.folder)
