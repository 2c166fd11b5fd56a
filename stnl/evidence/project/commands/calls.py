"""Follows a command through wrappers, task runners and scripts to what it does."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from stnl.evidence.programs.invocation import Invocation, parse_invocation
from stnl.evidence.programs.known import WORDS, Phrase, is_known, listed, matching, operands, program_of, valued_options
from stnl.evidence.programs.task_names import name_hazard, name_kind, task_words
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.project.commands.effects import by_name, combined, nothing, of_tool, run_by, with_arguments
from stnl.evidence.project.records import Effect, Task
from stnl.repo.paths import basename, join, within
from stnl.repo.tree import Tree
from stnl.text.wordlists import words

_MAX_WRAPPERS = 8


class Call(NamedTuple):
    """`names` are the tasks or the script called, in `folder`; a tool has none.

    `missing` says what the call needs and the repository lacks. `tasks` are those that were found.
    """

    effect: Effect
    program: str
    args: list[str]
    folder: str
    names: tuple[str, ...] = ()
    tasks: tuple[Task, ...] = ()
    missing: str = ""
    contained: bool = False


class Interpreter:
    def __init__(self, tree: Tree, tasks: Iterable[Task], packages: dict[str, str]) -> None:
        self.tree = tree
        self.packages = packages
        self.tables: dict[str, dict[str, dict[str, Task]]] = {}
        for task in tasks:
            self.tables.setdefault(task["runner"], {}).setdefault(task["folder"], {}).setdefault(task["name"], task)

    def effect_of(self, task: Task) -> Effect:
        return task["effect"]

    def call(self, command: list[str], folder: str, depth: int = 0) -> Call:
        """What the words of one simple command do when run in `folder`."""
        word, args = command[0], command[1:]
        program = program_of(word)
        if depth > _MAX_WRAPPERS:
            return Call(nothing(opaque=True), program, args, folder)
        if not is_known(program):
            return self._script(word, args, folder)
        call = self._known(program, args, folder, depth)
        call = call._replace(effect=run_by(command, call.effect, call.contained))
        is_ours = "/" in word or word in words(WORDS, "programs_in_repository")
        if is_ours and not _is_installed(word) and not self.tree.has(join(folder, word)):
            return call._replace(missing=f"there is no `{word}`")
        return call

    def _known(self, program: str, args: list[str], folder: str, depth: int) -> Call:
        found = matching(program, args)
        role = found[0].role if found else ""
        if listed(program, "parallel"):
            return Call(self._parallel(args, folder, depth), program, args, folder)
        if role == "named":
            names = tuple(operands(program, args)[len(found[0].words) :]) or (program,)
            return Call(with_arguments(combined(map(by_name, names)), args), program, [], folder, names)
        if role in ("wrapper", "interpreter", "container"):
            return self._wrapped(program, args, found[0], folder, depth)
        if not found and listed(program, "runner"):
            return self._runner(program, args, folder, depth)
        return Call(of_tool(program, args, folder), program, args, folder)

    def _wrapped(self, program: str, args: list[str], phrase: Phrase, folder: str, depth: int) -> Call:
        """The command that a wrapper runs starts at the first word that is a known program or a script."""
        contained = phrase.role == "container"
        free = operands(program, args)[len(phrase.words) :]
        for index, arg in enumerate(args):
            before = args[index - 1] if index else ""
            if before in words(WORDS, "flag.folder"):
                folder = join(folder, arg)
            elif before in ("-c", "-lc") and " " in arg:
                return Call(self._sequence(arg, folder, depth), program, args, folder, contained=contained)
            elif arg in free and before not in valued_options(program) and self._starts_command(arg, folder, contained):
                inner = self.call(args[index:], folder, depth + 1)
                if not contained:
                    return inner._replace(effect=with_arguments(inner.effect, args[:index]))
                return inner._replace(contained=True, missing="")
        is_shell = not args and program in words(WORDS, "programs_shells")
        return Call(nothing("interactive" if is_shell else "", opaque=True), program, args, folder)

    def _starts_command(self, word: str, folder: str, contained: bool) -> bool:
        program = program_of(word)
        if "=" in word or (contained and ":" in word):
            return False
        if is_known(program) and not listed(program, "inert"):
            return True
        return word.endswith(".sh") or join(folder, word) in self.tree.file_set

    def _sequence(self, text: str, folder: str, depth: int) -> Effect:
        return combined(
            self.call(step.words, join(folder, step.folder), depth + 1).effect for step in written_steps(text)
        )

    def _parallel(self, args: list[str], folder: str, depth: int) -> Effect:
        """Each argument is a command or a script's name. A server among them is stopped when the tests end."""
        scripts = self.tables.get("package", {}).get(folder, {})
        texts = (f"npm run {name}" if (name := arg.removeprefix("npm:")) in scripts else arg for arg in args)
        effects = [self._sequence(text, folder, depth) for text in texts if " " in text]
        whole = combined(effect for effect in effects if effect["hazard"] != "serves")
        return whole if whole["kinds"] else combined([*effects, nothing(opaque=True)])

    def _script(self, word: str, args: list[str], folder: str) -> Call:
        path = join(folder, word.replace("\\", "/"))
        task = self.tables.get("script", {}).get(".", {}).get(path)
        if task is None and "/" not in word and path not in self.tree.file_set and not word.endswith(".sh"):
            return Call(nothing(opaque=True), word, args, folder)
        effect = with_arguments(self.effect_of(task) if task else by_name(basename(path)), args)
        missing = "" if path in self.tree.file_set or _is_installed(word) else f"there is no `{word}`"
        if args and args[0] in words(WORDS, "name.usual") and len(task_words(path)) < 2 and not name_kind(path):
            verb, *args = args  # Of the project's own runner, as in `./x test`.
            return Call(with_arguments(by_name(verb), args), "script", args, folder, (path, verb), missing=missing)
        return Call(effect, "script", args, folder, (path,), (task,) if task else (), missing)

    def _runner(self, program: str, args: list[str], folder: str, depth: int) -> Call:
        wanted = parse_invocation(program, args)
        names, folder = wanted.names or [""], join(folder, wanted.folder)
        tables = self._tables_for(listed(program, "runner")[0][0], wanted, folder)
        if wanted.package and len(tables) == 1 and "<" not in wanted.package:
            folder = next(iter(tables))
        tasks = [task for name in names for table in tables.values() for task in _named(table, name)]
        verbless = listed(program, "verbless")
        needs_verb = verbless and not wanted.has_verb and names[0] not in verbless[0]
        if not tasks and listed(program, "runs_programs") and is_known(program_of(names[0])):
            return self.call([*names, *wanted.args], folder, depth + 1)
        for name in names:
            if needs_verb or not any(_named(table, name) for table in tables.values()):
                guess, missing = combined(map(by_name, names)), f"{program} has no task `{name}` there"
                return Call(guess, program, wanted.args, folder, tuple(names), missing=missing)
        effects = [self.effect_of(task) for task in tasks]
        if len(tables) > 1:
            effects = _fanned_out(effects, program)
        # A name is the only warning where the steps are not all known.
        is_opaque = any(each["opaque"] for each in effects)
        effect = combined([*effects, *(nothing(name_hazard(name)) for name in names if is_opaque)])
        if all(each["hazard"] == "stub" for each in effects):
            effect = nothing("stub")
        return Call(with_arguments(effect, wanted.args), program, wanted.args, folder, tuple(names), tuple(tasks))

    def _tables_for(self, runner: str, wanted: Invocation, folder: str) -> dict[str, dict[str, Task]]:
        tables = self.tables.get(runner, {})
        if wanted.package and not any(mark in wanted.package for mark in ("*", "!", "...", "{", "[", "<")):
            chosen = self.packages.get(wanted.package) or join(folder, wanted.package)
            return {chosen: tables[chosen]} if chosen in tables else {}
        if wanted.package or wanted.everywhere:
            return {home: table for home, table in tables.items() if home != folder and within(home, folder)}
        return {folder: tables[folder]} if folder in tables else {}


def _named(table: dict[str, Task], name: str) -> list[Task]:
    if name in table:
        return [table[name]]
    if "*" in (pattern := re.sub("<.*>", "*", name)):
        return [task for known, task in table.items() if fnmatchcase(known, pattern)]
    return [table["*"]] if "*" in table else []


def _fanned_out(effects: list[Effect], program: str) -> list[Effect]:
    """A runner that pipes its packages' output gives them no terminal, without which test runners don't watch."""
    if listed(program, "keeps_terminal"):
        return effects
    return [with_arguments(effect, ["CI=true"]) for effect in effects]


def _is_installed(word: str) -> bool:
    """Whether a path leads to something that installing dependencies creates."""
    return "$" in word or not words(WORDS, "installed").isdisjoint(word.split("/"))
