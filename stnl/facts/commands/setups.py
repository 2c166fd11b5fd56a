"""The install step that a Python project's commands need. A manager's plain one goes unsaid."""

import shlex
from collections.abc import Iterable, Iterator

from stnl.evidence.programs.known import ACTIVATE, ENVIRONMENTS, WORDS, packages_by_program
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.project.commands.calls import Interpreter
from stnl.evidence.project.records import Installation, Supply
from stnl.evidence.records import SurfaceName
from stnl.facts.commands.coverage import Coverage
from stnl.facts.model import Command
from stnl.facts.surface_set import ref_to
from stnl.repo.paths import innermost, join
from stnl.text.wordlists import load, words

_MAX_COMMANDS = 60


def setups(
    commands: list[Command], installations: list[Installation], interpreter: Interpreter, coverage: Coverage
) -> list[Command]:
    """One line for each project, which serves all of its checks."""
    by_folder = {each["folder"]: each for each in installations}
    checks = [each for each in commands if each.scope not in ("one", "each") and each.kind != "build"]
    needed: dict[str, list[tuple[Command, list[str]]]] = {}
    for command in checks[:_MAX_COMMANDS] if by_folder else ():
        for folder, programs in _programs(command, interpreter):
            if home := innermost(folder, by_folder):
                needed.setdefault(home, []).append((command, programs))
    runs = {home: _install_line(by_folder[home], own) for home, own in sorted(needed.items())}
    return [
        Command(
            kind="setup",
            run=run,
            cwd=home,
            path=home,
            writes=False,
            surfaces=coverage.around(home) or _served([command for command, _ in needed[home]]),
            evidence_refs=[ref_to(by_folder[home]["path"])],
        )
        for home, run in runs.items()
        if run
    ]


def _served(commands: list[Command]) -> list[SurfaceName]:
    """The surfaces that need a set-up at the root. As in a command, none stands for all."""
    is_for_all = not all(each.surfaces for each in commands)
    return [] if is_for_all else sorted({name for each in commands for name in each.surfaces})


def _programs(command: Command, interpreter: Interpreter) -> Iterator[tuple[str, list[str]]]:
    """The Python programs that each step needs, with the folder where they work."""
    for step in written_steps(command.run):
        call = interpreter.call(step.words, join(command.cwd, step.folder))
        folders = (folder for folder, ecosystem in call.effect["works_on"] if ecosystem == "python")
        if call.effect["needs"]:
            yield next(folders, call.folder), call.effect["needs"]


def _install_line(installation: Installation, needed: list[tuple[Command, list[str]]]) -> str:
    manager = installation["manager"]
    # A command that goes through another manager than the project's, or names what uv is to install, sees to itself.
    others = set(load(ENVIRONMENTS)["managers"]) - {manager}
    needed = [each for each in needed if others.isdisjoint(each[1]) and not each[0].run.startswith("uv run --")]
    isolating = words(ENVIRONMENTS, "isolating")
    inside = [(command, own) for command, own in needed if not isolating.issuperset(own)]
    tools = {packages_by_program().get(program, "") for _, own in needed for program in own} - {""}
    if not inside:
        return _with_pip([("listed", tool) for tool in sorted(tools)])
    has_tests = any(command.kind == "test" for command, _ in inside)
    sources = _sources(tools, installation["base"] + installation["for_tests"] * has_tests, installation["optional"])
    if manager == "pip":
        line = _with_pip(sources)
        return line and _own_environment(program for _, own in inside for program in own) + line
    return _with_manager(manager, sources, is_bare=any(manager not in own for _, own in needed))


def _sources(tools: set[str], taken: list[Supply], optional: list[Supply]) -> list[tuple[str, str]]:
    """As few further supplies as bring the tools, and by name those that none does."""
    while missing := tools.difference(*(each["tools"] for each in taken)):
        best = max(optional, key=lambda each: len(missing.intersection(each["tools"])), default=None)
        if best is None or missing.isdisjoint(best["tools"]):
            best = Supply(form="listed", names=sorted(missing), tools=sorted(missing))
        taken = [*taken, best]
    return [(each["form"], name) for each in taken for name in each["names"]]


def _own_environment(needs: Iterable[str]) -> str:
    """What makes and enters the virtual environment that a task expects in the project."""
    folders = (each.removesuffix(ACTIVATE) for each in needs if each.endswith(ACTIVATE))
    folder = next((each for each in folders if each.removeprefix("./") in words(WORDS, "installed")), "")
    return f"python -m venv {folder} && . {folder}{ACTIVATE} && " if folder else ""


def _with_pip(sources: list[tuple[str, str]]) -> str:
    """Only a recent pip knows groups."""
    extras = ",".join(name for form, name in sources if form == "extra")
    args = ["-e", f".[{extras}]" if extras else "."] if extras or ("project", ".") in sources else []
    for wanted, option in (("group", ["--group"]), ("file", ["-r"]), ("listed", [])):
        args += [arg for form, name in sources if form == wanted for arg in (*option, name)]
    return f"{'pip install -U pip && ' * ('--group' in args)}pip install {shlex.join(args)}" if args else ""


def _with_manager(manager: str, sources: list[tuple[str, str]], is_bare: bool) -> str:
    """A command that doesn't go through the manager finds its tool only inside the environment."""
    forms = load(ENVIRONMENTS)["managers"][manager]
    options = "".join(f" {forms[form]} {name}" for form, name in sources if form in forms)
    undeclared = [name for form, name in sources if form == "listed"]
    later = [f"{forms['add']} {shlex.join(undeclared)}"] * bool(undeclared) + [forms["enter"]] * is_bare
    return " && ".join([forms["install"] + options, *later]) if options or later else ""
