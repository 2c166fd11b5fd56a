"""The commands that a Python project implies, each with what puts its tool and the project's code on the path."""

import re
from functools import cached_property
from shlex import quote
from typing import Any

from stnl.evidence.project.detection import ScannedPart
from stnl.evidence.project.ecosystems.python_requirements import Place, places, preference, tools_in
from stnl.evidence.project.file_index import table
from stnl.repo.paths import basename, parent, relative

_MAX_TESTS_READ = 10


class Environment:
    """`runner` is the lock file's way to run a program, such as `uv run`, or ""."""

    def __init__(self, part: ScannedPart, config: dict[str, Any]) -> None:
        self.part, self.config = part, config
        locks = part.pairs("locks")
        self.lock = part.files.above(part.folder, *locks)
        # uv's settings may be for `uv pip`, where a requirements file stands in for a lock file.
        tools = ["poetry", *["uv"] * (not part.files.has(part.folder, "requirements.txt"))]
        configured = (f"{tool} run" for tool in tools if table(config, "tool", tool))
        self.runner = locks[basename(self.lock)] if self.lock else next(configured, "")
        self.manager = self.runner.partition(" ")[0] or "pip"
        self.is_installable = bool(
            "build-system" in config or table(config, "tool", "poetry") or part.files.has(part.folder, "setup.py")
        )

    @cached_property
    def places(self) -> list[Place]:
        return places(self.part, self.config, self.manager)

    def launchers(self) -> dict[str, str]:
        return {tool: self.launcher(tool) for tool in self.part.listed("tools") if self.runner}

    def launcher(self, package: str) -> str:
        """`uv run` installs only the default groups, so it must be told where else a package is."""
        if self.manager != "uv":
            return self.runner
        if place := min((each for each in self.places if package in tools_in(each)), key=preference, default=None):
            return "uv run" + f" --{place.form} {place.name}" * (place.form != "default")
        return "uv run" if self.is_locked(package) else f"uv run --with {package}"

    def is_locked(self, package: str) -> bool:
        """Whether the lock file has it, as when the workspace's root or another tool requires it.

        What only another member of the workspace requires is not installed for this one.
        """
        files, root = self.part.files, parent(self.lock)
        is_shared = root == self.part.folder or package in files.source(files.has(root, "pyproject.toml"))
        return is_shared and f'name = "{package}"' in files.source(self.lock)

    def command(self, run: str, package: str = "") -> str:
        return f"{self.launcher(package) if package else self.runner} {run}".lstrip()


def implied_commands(environment: Environment, declared: set[str], configured: set[str]) -> list[str]:
    """A checker's settings may be for an editor alone. Ruff's count, as a hook or CI often runs it undeclared."""
    declared = declared.union(*(tools_in(place) for place in environment.places if place.form != "listed"))
    checks = environment.part.implies(declared | (configured if environment.manager == "uv" else configured & {"ruff"}))
    return [
        *_test_command(environment, declared | configured),
        *(environment.command(run, run.split()[0]) for run in checks),
    ]


def _test_command(environment: Environment, tools: set[str]) -> list[str]:
    part = environment.part
    files, tests = part.files, part.code.tests
    has_pytest = any(tool.startswith("pytest") for tool in tools) or files.above(
        part.folder, *part.listed("pytest_files")
    )
    if not has_pytest and not tests:
        return []
    if not has_pytest and files.has(part.folder, "manage.py"):
        return [environment.command("python manage.py test")]
    if has_pytest or not any("unittest" in files.source(path) for path in tests[:3]):
        missing = "" if environment.is_installable else _missing_from_path(part)
        run = environment.command("python -m pytest" if missing == "." else "pytest", "pytest")
        run += _oddly_named(part) or _test_folder(part)
        return [f"PYTHONPATH=src {run}" if missing == "src" else run]
    folder = files.has(part.folder, "tests", "test")
    is_package = not folder or files.has(folder, "__init__.py")
    options = f" {basename(folder)}" * (not is_package)
    options += " -p '*_test.py'" * all(path.endswith("_test.py") for path in tests)
    return [environment.command("python -m unittest" + f" discover{options}" * bool(options))]


def _oddly_named(part: ScannedPart) -> str:
    """The test file as an operand, if it is the only one and pytest would not find it by its name."""
    tests = [relative(path, part.folder) for path in part.code.tests]
    is_odd = len(tests) == 1 and basename(tests[0]) in ("test.py", "tests.py")
    return f" {quote(tests[0])}" if is_odd and "python_files" not in _settings(part) else ""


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


def _missing_from_path(part: ScannedPart) -> str:
    """The folder that the tests import from, unless pytest puts it on the path."""
    files = part.files
    if "pythonpath" in _settings(part):
        return ""
    text = "\n".join(map(files.source, part.code.tests[:_MAX_TESTS_READ]))
    imported = set(re.findall(r"(?m)^[ \t]*(?:from|import) (\w+)", text))
    inner = [relative(path, part.folder).removesuffix(".py").split("/") for path in part.code.sources]
    if any(names[0] in imported for names in inner):
        return "" if files.has(part.folder, "conftest.py", "tests/__init__.py", "test/__init__.py") else "."
    return "src" if any(names[0] == "src" and imported.intersection(names[1:2]) for names in inner) else ""
