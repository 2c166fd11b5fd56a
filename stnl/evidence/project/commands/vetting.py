"""Decides whether a command may be offered to an agent, wherever it was found."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from stnl.evidence.programs.known import HAZARDS, WORDS, ecosystem_of, listed, operands
from stnl.evidence.programs.task_names import name_hazard, name_limit, name_words
from stnl.evidence.project.commands.calls import Call, Interpreter
from stnl.evidence.project.commands.effects import with_arguments
from stnl.evidence.project.commands.spelling import launched, with_flag
from stnl.evidence.project.commands.suitability import (
    is_narrow,
    is_suite,
    is_variant,
    kind_of,
    measures,
    paths_given,
    picks_one_file,
    suitability_of,
)
from stnl.evidence.project.file_index import sources_of
from stnl.evidence.project.records import Candidate, Effect, Part, Project
from stnl.evidence.records import CommandKind
from stnl.repo.paths import join, parent, upwards, within
from stnl.shell.commands import TABLE
from stnl.shell.steps import Step
from stnl.shell.writes import is_dry_run
from stnl.text.invisible import find_invisible
from stnl.text.quoting import quotable
from stnl.text.secrets import REDACTED, find_secret
from stnl.text.wordlists import words

MAX_LENGTH = 240
_MAX_SETTINGS = 4
_OF_DOCS = ("guide", "doc", "passing")

# What a reader is to fill in: `<file>`, `[name]`, `{module}`, `path/to/x`, `TASK_KEY`.
_PLACEHOLDER = (
    r"<[^<>]+>|(?<= )\[[^\[\]]+\]|(?<!\$)\{[^{},]+\}|path/to|\bfoo\b|(?<=[ :/])[A-Z]{2,}(?:_[A-Z]+)+(?![=\w])"
)


class Origin(NamedTuple):
    """Where a command was found. `source` is one of kit, guide, doc, passing, ci, task, implied and script.

    `for_one_test` says that the text around it speaks of running a single test or package.
    `needs_ci` says that CI gives it a credential, or a server of its own.
    """

    source: str
    path: str
    line: int
    for_one_test: bool = False
    needs_ci: bool = False


class Refusal(NamedTuple):
    """`missing` is set where the command might exist in another folder."""

    reason: str
    missing: bool = False


class Vetter:
    def __init__(self, interpreter: Interpreter, project: Project) -> None:
        self.interpreter = interpreter
        self.aside = frozenset(project["aside"])
        self.homes = {(part["folder"], part["ecosystem"]): part for part in project["parts"]}
        self.markers, self.dependents = project["markers"], project["dependents"]

    def vet(
        self, step: Step, cwd: str, origin: Origin, label: CommandKind | None = None, planned: bool = False
    ) -> Candidate | Refusal | None:
        """None for a command that is no check at all.

        With a `label`, an unknown program is taken at its word. A `planned` command need not exist yet.
        """
        call = self.interpreter.call(step.words, cwd)
        call = call._replace(effect=with_arguments(call.effect, step.settings))
        kind = label or kind_of(call)
        if kind == "lint" and not label and (reporting := self._reporting(step, cwd, call)):
            return self.vet(reporting, cwd, origin)
        if kind == "lint" and call.effect["fixes"] and origin.source == "implied":
            return None
        is_example = not label and kind == "test" and _shows_one_test(step, call, origin)
        is_partial = not label and (_is_incomplete(step) or (picks_one_file(call) and origin.source != "implied"))
        only_lists = any(not set(options).isdisjoint(step.words) for options in listed(call.program, "idle"))
        is_idle = not label and kind in ("test", "build") and (only_lists or is_dry_run(step))
        if kind is None or is_idle or (is_partial and not is_example):
            return None
        if not label and _is_for_one_machine(step):
            return None
        refusal = self._refusal(step, cwd, call)
        if not refusal and (missing := call.missing or self._lacking(call, kind, origin, is_example)):
            refusal = Refusal(missing, missing=True)
        if not refusal and origin.source in _OF_DOCS and (missing := self._undeclared(step, call)):
            refusal = Refusal(missing, missing=True)
        if refusal and not (planned and refusal.missing):
            return refusal
        run = step.text if label else launched(step, call, self._launchers(call), in_ci=origin.source == "ci")
        blanks = self._blanks_for(call) if is_example else {}
        if is_example:
            run = " ".join(blanks.get(word.strip("'\""), word) for word in run.split(" ") if not _is_spare(word))
        if once := call.effect["once"]:
            run = with_flag(run, once, step, call)
        suitability = suitability_of(call, kind, step)
        works_on = call.effect["works_on"]
        if not works_on or (call.effect["opaque"] and ecosystem_of(call.program)):
            named = name_limit(" ".join(call.names), "ecosystem") if not works_on else ""
            ecosystem = ecosystem_of(call.program) or named * bool(self.part_at(call.folder, named))
            works_on = [*works_on, [call.folder, ecosystem]]
        return Candidate(
            kind=kind,
            run=run,
            cwd=cwd,
            key=key_of(call),
            source=origin.source,
            suitability=suitability,
            is_example=is_example,
            is_made_up=bool(blanks),
            is_suite=kind == "test" and is_suite(call),
            fixes=call.effect["fixes"] or (kind == "format" and call.effect["opaque"] and not only_checks(run)),
            tools=[tool for tool in call.effect["tools"] if listed(tool, kind)],
            works_on=works_on,
            side=name_limit(" ".join(call.names), "surface"),
            folder=_folder_checked(call, cwd),
            path=origin.path,
            line=origin.line,
        )

    def _reporting(self, step: Step, cwd: str, call: Call) -> Step | None:
        """A linter's command without the options that make it rewrite files, if it has any."""
        if not call.effect["fixes"]:
            return None
        options = words(TABLE, "fix_flags") | words(WORDS, "flag.with_fixes")
        text = " ".join(word for word in step.text.split(" ") if word not in options).removesuffix(" --")
        plain = step._replace(text=text, words=[word for word in step.words if word not in options])
        return None if self.interpreter.call(plain.words, cwd).effect["fixes"] else plain

    def _blanks_for(self, call: Call) -> dict[str, str]:
        """The blank that takes the place of each path that an example has made up."""
        endings, folders = tuple(words(WORDS, "files_one_test")), paths_given(call) * (not call.names)
        blanks = {}
        for arg in call.args:
            option, equals, value = arg.rpartition("=")
            path, colons, _ = value.partition("::")
            path = path.rstrip(":0123456789") if ":" in path else path
            is_file = path.endswith(endings) and "*" not in path
            is_path = (is_file or arg in folders) and not re.search(_PLACEHOLDER, f" {path}")
            if is_path and not self.interpreter.tree.has(join(call.folder, path.removesuffix("..."))):
                blank = "<file>" if is_file else "./<path>" if path.startswith("./") else "<path>"
                blanks[arg] = option + equals + blank + ("::<name>" if colons else value.removeprefix(path))
        return blanks

    def _has_loose(self, ecosystem: str) -> bool:
        """Whether the ecosystem has code but no manifest anywhere, as a folder of Python scripts does."""
        loose = self.homes.get((".", "other"))
        return bool(loose and loose["manifest"].endswith(sources_of(ecosystem))) and all(
            each != ecosystem for _, each in self.homes
        )

    def _launchers(self, call: Call) -> dict[str, str]:
        part = self.part_at(call.folder, ecosystem_of(call.program))
        return part["launchers"] if part else {}

    def part_at(self, folder: str, ecosystem: str) -> Part | None:
        return next((self.homes[home, ecosystem] for home in upwards(folder) if (home, ecosystem) in self.homes), None)

    def _refusal(self, step: Step, cwd: str, call: Call) -> Refusal | None:
        if holds_secret(step) or not _is_showable(cwd):
            return Refusal("it holds a secret or a character that cannot be shown")
        if len(step.text) > MAX_LENGTH:
            return Refusal(f"it is over {MAX_LENGTH} characters long")
        if not self.aside.isdisjoint([*upwards(cwd), *upwards(call.folder)]):
            return Refusal("it belongs to an example or to the docs site")
        hazard = call.effect["hazard"] or next(filter(None, map(name_hazard, call.names)), "")
        return Refusal(f"it {HAZARDS[hazard]}") if hazard else None

    def is_ordinary(self, folder: str) -> bool:
        """Whether no command is refused just for running there."""
        return _is_showable(folder) and self.aside.isdisjoint(upwards(folder))

    def _lacking(self, call: Call, kind: CommandKind, origin: Origin, is_example: bool) -> str:
        """What a tool that is called directly needs: its ecosystem's manifest, and the paths that it is given."""
        if listed(call.program, "needs_project") and not self.part_at(call.folder, ecosystem_of(call.program)):
            return f"there is no project for `{call.program}` there"
        if call.names or call.contained:
            return ""
        for options in listed(call.program, "needs_setup") if origin.source != "implied" else ():
            if origin.source == "ci" or set(options).isdisjoint(call.args):
                return "it needs a build folder that an earlier command sets up"
        if operands(call.program, call.args) in listed(call.program, "needs_sources"):
            own = (path for path in self.interpreter.tree.under(call.folder) if parent(path) == call.folder)
            if not any(path.endswith(sources_of(ecosystem_of(call.program))) for path in own):
                return "there is no source file in its folder"
        has_no_input = call.program == "tsc" and set(call.args) <= {"--noEmit"}
        if has_no_input and not any(
            self.interpreter.tree.has(join(up, "tsconfig.json")) for up in upwards(call.folder)
        ):
            return "there is no `tsconfig.json`"
        scripts = self.interpreter.tables.get("package", {}).get(call.folder, {})
        if has_no_input and any(_runs_below(task["effect"], "tsc", call.folder) for task in scripts.values()):
            return "each package is checked by itself"
        given = paths_given(call) if kind != "build" else []
        if is_example:
            # An example's file may be made up, but its top folder shows where it runs.
            given = [join(".", path).partition("/")[0] for path in given if not re.search(_PLACEHOLDER, f" {path}")]
        paths = [join(call.folder, path) for path in given]
        pairs = zip(call.args, call.args[1:], strict=False)
        paths += [join(call.folder, path) for option, path in pairs if option in words(WORDS, "flag.paths")]
        if absent := next((path for path in paths if not self.interpreter.tree.has(path)), ""):
            return f"there is no `{absent}`"
        # The value of `--bin api` is a name, even where a folder has it too.
        named = {arg for option, arg in pairwise(call.args) if option in words(WORDS, "flag.names")}
        places = [call.folder, *(join(call.folder, arg) for arg in call.args if arg[:1] != "/" and arg not in named)]
        for _, ecosystem in call.effect["works_on"]:
            if not any(self.part_at(place, ecosystem) for place in places) and not self._has_loose(ecosystem):
                return f"there is no project for `{call.program}` there"
        shadowed = scripts.get("".join(call.args[:1]))
        if shadowed and listed(call.program, "runner") and call.program not in shadowed["effect"]["tools"]:
            return f"it is not the `{shadowed['name']}` script, which `{shadowed['run']}` runs"
        return ""

    def _undeclared(self, step: Step, call: Call) -> str:
        """What a doc's command takes for granted: a marker of pytest's, or a tool that only other packages install."""
        if call.program == "pytest" and self.markers:
            chosen = (value for option, value in pairwise(call.args) if option == "-m" and value.isidentifier())
            return next((f"there is no marker `{each}`" for each in chosen if each not in self.markers), "")
        folders = self.dependents.get(call.program, [])
        goes_to_packages = not (words(WORDS, "flag.package") | words(WORDS, "flag.everywhere")).isdisjoint(
            word.partition("=")[0] for word in step.words
        )
        is_absent = folders and not goes_to_packages and set(upwards(call.folder)).isdisjoint(folders)
        return f"`{call.program}` is not installed there" if is_absent else ""


def _runs_below(effect: Effect, tool: str, folder: str) -> bool:
    return effect["tools"] == [tool] and all(each != folder for each, _ in effect["works_on"])


def _is_showable(folder: str) -> bool:
    return quotable(folder) == folder and "{{" not in folder


def key_of(call: Call) -> str:
    """The same for every spelling of a command."""
    args = [arg for arg in call.args if arg not in words(WORDS, "flag.once")]
    runner = call.tasks[0]["runner"] if call.tasks else call.program
    home = "." if call.program == "script" else call.folder
    fanned = "*" if call.tasks and call.program != "script" and call.tasks[0]["folder"] != call.folder else ""
    return " ".join([home + fanned, runner, *call.names, *args])


def holds_secret(step: Step) -> bool:
    """Any value given to a variable or option with a secret's name counts, however harmless it looks."""
    given = (word.partition("=") for word in [*step.settings, *step.words] if "=" in word)
    named = any(
        value[:1] not in ("", "$") and not words(WORDS, "settings_secret").isdisjoint(name_words(name))
        for name, _, value in given
    )
    by_option = any(
        word[:2] == "--" and word.rpartition("-")[2] in words(WORDS, "settings_secret") for word in step.words
    )
    text = step.text
    return named or by_option or REDACTED in text or find_secret(text) is not None or find_invisible(text) is not None


def _is_incomplete(step: Step) -> bool:
    return step.words[0] == "xargs" or _has_blanks(step.text)


def _is_for_one_machine(step: Step) -> bool:
    """Whether it is spelled for Windows, or set up for one runner's folders or one cell of a CI matrix."""
    is_for_windows = step.words[0] == "py" or step.words[0].endswith((".ps1", ".bat", ".cmd", ".exe"))
    has_own_path = re.search(r"(?:^| )[\w.-]+\\\w|[ =]/(?:usr/lib|opt|home|Users)/", step.text)
    return bool(is_for_windows or has_own_path or len(step.settings) > _MAX_SETTINGS)


@lru_cache(maxsize=4096)
def _has_blanks(text: str) -> bool:
    """Whether the reader or a CI system is to fill something in."""
    return any(mark in text for mark in ("$", "`", " ...", "…", "%", "-*", ":*", "_#")) or bool(
        re.search(_PLACEHOLDER, text)
    )


def _shows_one_test(step: Step, call: Call, origin: Origin) -> bool:
    """Whether it is the way to run one test or one package, with a blank or an example in place of the name."""
    is_unfit = is_variant(step) or measures(call) or any(mark in step.text for mark in ("$", "`", " //"))
    if origin.source not in ("guide", "doc", "implied") or is_unfit:
        return False
    selectors = words(WORDS, "flag.narrows") | words(WORDS, "flag.package") | words(WORDS, "flag.selects")
    blanks = [
        (before, blank[0])
        for before, word in pairwise(step.words)
        if not _is_spare(word) and (blank := re.search(_PLACEHOLDER, f" {word}"))
    ]
    if not blanks:
        return "::" in step.text or (origin.for_one_test and (is_narrow(call) or picks_one_file(call)))
    return any(
        (before[:1] != "-" or before in selectors) and words(WORDS, "doc.any_arguments").isdisjoint(name_words(blank))
        for before, blank in blanks
    )


def _is_spare(word: str) -> bool:
    """An option that would test an old build, or that a usage line shows as optional."""
    return word in words(WORDS, "flag.stale") or (word.startswith("[-") and word.endswith("]"))


def only_checks(run: str) -> bool:
    return any(flag in run for flag in words(WORDS, "flag.checks"))


def _folder_checked(call: Call, cwd: str) -> str:
    """The one package below `cwd` that all of the command works in, as with `pnpm --filter web test`, or else `cwd`."""
    folders = {folder for folder, _ in call.effect["works_on"]}
    folder = folders.pop() if len(folders) == 1 and not call.effect["opaque"] else call.folder
    return folder if within(folder, cwd) else cwd
