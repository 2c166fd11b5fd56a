"""Python: pyproject.toml, requirements files, Pipfile and setup.py, under uv, Poetry, PDM or plain pip."""

import re
from collections.abc import Iterator
from typing import Any

from stnl.evidence.project.detection import Recipe, ScannedPart, line_of, parts_for
from stnl.evidence.project.ecosystems.python_commands import Environment, implied_commands
from stnl.evidence.project.ecosystems.python_requirements import requirement_files, requirement_name
from stnl.evidence.project.file_index import FileIndex, strings, table
from stnl.repo.paths import parent, relative, within

_FEW_TESTS = 20


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    manifests = [path for path in files.manifests("python") if not _is_module(files, path)]
    declared: dict[str, tuple[list[str], list[str]]] = {}
    for part in parts_for(files, "python", manifests):
        config = files.toml(part.manifest) if part.manifest.endswith(".toml") else {}
        poetry = table(config, "tool", "poetry")
        part.name = requirement_name("".join(strings((table(config, "project") or poetry).get("name"))))
        declared[part.folder] = _requirements(part, config)
        if part.manifest.endswith("manage.py"):
            # A Django project often lies one folder below the manifest that lists its dependencies.
            runtime, development = declared.get(parent(part.folder), ([], []))
            declared[part.folder] = ["django", *runtime], development
        part.needs, development = declared[part.folder]
        part.standalone = "scripts" in table(config, "project") or "scripts" in poetry
        part.stack = ["Python"]
        if len(part.code.tests) <= _FEW_TESTS:
            part.code.tests = [path for path in part.code.tests if re.search("def test|assert", files.source(path))]
        if part.code.sources:
            _detect_surfaces(part, is_published="classifiers" in files.text(part.manifest))
        part.environment = environment = Environment(part, config)
        part.stack += environment.runner.split()[:1]
        part.implied = implied_commands(environment, {*part.needs, *development}, set(table(config, "tool")))
        part.launchers = environment.launchers()
        part.recipes = list(_tasks(part, config, environment))
        yield part


def _is_module(files: FileIndex, path: str) -> bool:
    """Inside a package, a `setup.py` is one of its modules."""
    is_inner = files.above(parent(parent(path)), "pyproject.toml", "setup.py")
    return path.endswith("/setup.py") and bool(is_inner and files.has(parent(path), "__init__.py"))


def _detect_surfaces(part: ScannedPart, is_published: bool) -> None:
    """A published package that merely builds on a framework is no server, unless it is deployed or runs a database."""
    framework = part.uses("server")
    is_site = part.files.has(part.folder, "manage.py") and any(path.endswith("sgi.py") for path in part.code.sources)
    is_service = not is_published or is_site or part.is_deployed() or (part.standalone and part.uses("persistence"))
    is_hosted = part.uses("server_process") or any(within(path, part.folder) for path in part.files.ending(".wsgi"))
    if framework and is_service and (is_hosted or part.find_in_code("server")):
        part.add_surface_for("server", framework)
    if not is_published:
        part.add_surface_for("web_ui", part.uses("web"))
    part.detect_pages()
    part.detect_storage(is_library=is_published and not part.standalone)


def _requirements(part: ScannedPart, config: dict[str, Any]) -> tuple[list[str], list[str]]:
    """The names that the product needs, and those that only its development does."""
    files, poetry = part.files, table(config, "tool", "poetry")
    runtime = [*strings(table(config, "project").get("dependencies")), *table(poetry, "dependencies")]
    for name in part.listed("runtime_groups"):
        runtime += [
            *strings(table(config, "dependency-groups").get(name)),
            *table(poetry, "group", name, "dependencies"),
        ]
    groups = [*table(config, "project", "optional-dependencies").values(), *table(config, "dependency-groups").values()]
    development = [
        each for group in [*groups, table(config, "tool", "uv").get("dev-dependencies")] for each in strings(group)
    ]
    development += [name for group in table(poetry, "group").values() for name in table(group, "dependencies")]
    development += table(poetry, "dev-dependencies")
    if pipfile := files.has(part.folder, "Pipfile"):
        runtime += table(files.toml(pipfile), "packages")
        development += table(files.toml(pipfile), "dev-packages")
    if setup := files.has(part.folder, "setup.py"):
        listed = re.search(
            r"(?is)(?:install_)?requires\w* ?= ?\[(.{0,5000}?)\]\s*[,)\n]\s*[^\s'\"]", files.text(setup)[:50_000]
        )
        runtime += re.findall(r"""["']([^"']+)["']""", listed[1]) if listed else []
    is_declared = bool(runtime) or "dependencies" in table(config, "project")
    for path in requirement_files(part):
        is_development = is_declared or re.search("dev|test|lint|doc|local|ci", relative(path, part.folder))
        (development if is_development else runtime).extend(files.text(path).split("\n"))
    return [*filter(None, map(requirement_name, runtime))], [*filter(None, map(requirement_name, development))]


def _tasks(part: ScannedPart, config: dict[str, Any], environment: Environment) -> Iterator[Recipe]:
    runners = (
        (
            "poe",
            table(config, "tool", "poe", "tasks"),
            environment.command("poe", "poethepoet" * ("poe" in table(config, "tool"))),
        ),
        ("pdm", table(config, "tool", "pdm", "scripts"), "pdm run"),
        (
            "task",
            table(config, "tool", "taskipy", "tasks"),
            environment.command("task", "taskipy" * ("taskipy" in table(config, "tool"))),
        ),
    )
    for runner, tasks, call in runners:
        for name, task in tasks.items():
            body = [f"{call} {step}" if step in tasks and step != name else step for step in _steps(part, task)]
            line = line_of(part.files.text(part.manifest)[:50_000], f".{name}]", f"{name} =")
            yield Recipe(runner, part.folder, name, f"{call} {name}", body, part.manifest, line, part.folder)


def _steps(part: ScannedPart, task: Any) -> list[str]:
    """A task is a text, a table that holds it, or a list of those."""
    if isinstance(task, dict):
        task = [task.get(key) for key in part.listed("task_keys")]
    return [step for each in task for step in _steps(part, each)] if isinstance(task, list) else strings(task)
