"""The commands that a Python project implies, each with what puts its tool and the project's code on the path."""

import re
from typing import Any

from stnl.evidence.project.detection import ScannedPart
from stnl.evidence.project.file_index import strings, table
from stnl.repo.paths import basename, relative

_MAX_TESTS_READ = 10


def requirement_name(requirement: str) -> str:
    name = re.match(r"\s*([A-Za-z0-9][\w.-]*)", requirement)
    return name[1].lower().replace("_", "-") if name else ""


class Environment:
    """`runner` is the lock file's way to run a program, such as `uv run`, or ""."""

    def __init__(self, part: ScannedPart, config: dict[str, Any]) -> None:
        self.part, self.config = part, config
        locks = part.pairs("locks")
        self.lock = part.files.above(part.folder, *locks)
        configured = (f"{tool} run" for tool in ("poetry", "uv") if table(config, "tool", tool))
        self.runner = locks[basename(self.lock)] if self.lock else next(configured, "")

    def launchers(self) -> dict[str, str]:
        return {tool: self.launcher(tool) for tool in self.part.listed("tools") if self.runner}

    def launcher(self, package: str) -> str:
        """`uv run` installs only the default groups, so it must be told where else a package is."""
        if self.runner != "uv run":
            return self.runner
        uv, project = table(self.config, "tool", "uv"), table(self.config, "project")
        groups = {name: self._group(name) for name in table(self.config, "dependency-groups")}
        defaults = strings(uv.get("default-groups", "dev"))
        given = [*strings(project.get("dependencies")), *strings(uv.get("dev-dependencies"))]
        given += [each for name, group in groups.items() if name in defaults or defaults == ["all"] for each in group]
        places = {"": given} | {f" --group {name}": group for name, group in groups.items()}
        places |= {f" --extra {name}": strings(each) for name, each in table(project, "optional-dependencies").items()}
        holding = [option for option, listed in places.items() if self._holds(listed, package)]
        if holding:
            return "uv run" + min(holding, key=lambda option: (bool(option), not re.search("test|lint|dev", option)))
        return "uv run" if f'name = "{package}"' in self.part.files.source(self.lock) else f"uv run --with {package}"

    def _group(self, name: str) -> list[str]:
        groups, names, found = table(self.config, "dependency-groups"), [name], []
        for each in names:
            listed = groups.get(each)
            found += strings(listed)
            included = (table(entry).get("include-group") for entry in listed) if isinstance(listed, list) else ()
            names += [other for other in included if isinstance(other, str) and other not in names]
        return found

    def _holds(self, requirements: list[str], package: str) -> bool:
        """A plugin brings its tool, and a project may require extras of its own."""
        extras = table(self.config, "project", "optional-dependencies")
        own = (each.partition("[")[2] for each in requirements if requirement_name(each) == self.part.name)
        more = [each for named in own for extra in re.findall(r"[\w-]+", named) for each in strings(extras.get(extra))]
        names = map(requirement_name, [*requirements, *more])
        return any(name == package or (package == "pytest" and name.startswith("pytest-")) for name in names)

    def command(self, run: str, package: str = "") -> str:
        return f"{self.launcher(package) if package else self.runner} {run}".lstrip()


def implied_commands(environment: Environment, declared: set[str], configured: set[str]) -> list[str]:
    """Settings for a checker don't install it, as when only an editor or a hook runs it. uv can fetch it."""
    checks = environment.part.implies(declared | configured if environment.runner == "uv run" else declared)
    return [
        *_test_command(environment, declared | configured),
        *(environment.command(run, run.split()[0]) for run in checks),
    ]


def _test_command(environment: Environment, tools: set[str]) -> list[str]:
    part = environment.part
    files, tests = part.files, part.code.tests
    has_pytest = any(tool.startswith("pytest") for tool in tools) or files.has(
        part.folder, *part.listed("pytest_files")
    )
    if not has_pytest and not tests:
        return []
    if not has_pytest and files.has(part.folder, "manage.py"):
        return [environment.command("python manage.py test")]
    if has_pytest or not any("unittest" in files.source(path) for path in tests[:3]):
        missing = _missing_from_path(part, environment.config)
        run = environment.command("python -m pytest" if missing == "." else "pytest", "pytest")
        run += _test_folder(part)
        return [f"PYTHONPATH=src {run}" if missing == "src" else run]
    folder = files.has(part.folder, "tests", "test")
    is_package = not folder or files.has(folder, "__init__.py")
    return [environment.command("python -m unittest" + f" discover {basename(folder)}" * (not is_package))]


def _test_folder(part: ScannedPart) -> str:
    """An operand that keeps pytest out of folders of stray tests, whose imports the project need not install."""
    folder = basename(part.files.has(part.folder, "tests", "test"))
    tests, sources = (
        {relative(path, part.folder).partition("/")[0] for path in paths}
        for paths in (part.code.tests, part.code.sources)
    )
    others = {name for name in tests - {folder} if not name.endswith(".py")}
    is_stray = others and others.isdisjoint(sources) and not any("test" in name for name in others)
    return f" {folder}" if folder in tests and is_stray and "testpaths" not in _settings(part) else ""


def _settings(part: ScannedPart) -> str:
    return "".join(part.files.source(part.files.has(part.folder, name)) for name in part.listed("pytest_settings"))


def _missing_from_path(part: ScannedPart, config: dict[str, Any]) -> str:
    """The folder that the tests import from, if neither installing the project nor pytest puts it on the path."""
    files = part.files
    is_installed = "build-system" in config or table(config, "tool", "poetry") or files.has(part.folder, "setup.py")
    if is_installed or "pythonpath" in _settings(part):
        return ""
    text = "\n".join(map(files.source, part.code.tests[:_MAX_TESTS_READ]))
    imported = set(re.findall(r"(?m)^[ \t]*(?:from|import) (\w+)", text))
    inner = [relative(path, part.folder).removesuffix(".py").split("/") for path in part.code.sources]
    if any(names[0] in imported for names in inner):
        return "" if files.has(part.folder, "conftest.py", "tests/__init__.py", "test/__init__.py") else "."
    return "src" if any(names[0] == "src" and imported.intersection(names[1:2]) for names in inner) else ""
