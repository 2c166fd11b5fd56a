"""The programs that a turn ran: what a report would call each, what it is for, and how it ended."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from stnl.evidence.programs import known
from stnl.evidence.programs.task_names import name_kind
from stnl.guard.replies import WORDS
from stnl.guard.replies.events import REFUSED, UNFINISHED, Event
from stnl.repo.paths import basename
from stnl.shell.commands import commands_in, operands, program_name, subcommand
from stnl.shell.steps import Step, located
from stnl.shell.writes import is_dry_run, is_reader, is_search, rewrites_sources, written
from stnl.text.wordlists import load, words

Name = tuple[str, ...]
Outcome = Literal["passed", "failed", "unknown"]

_OUTPUT_TAIL = 4000
# A shell's exit codes for a program that it could not start.
_NOT_EXECUTABLE, _NOT_FOUND = 126, 127


class Call(NamedTuple):
    """`kind` is that of a check, such as "test"; "other" for a program that may be one; "" for one that is not.

    A failure `is_shared` if another program of the same command may be the one that failed.
    """

    event: Event
    step: Step
    name: Name
    kind: str
    outcome: Outcome
    is_shared: bool
    folder: str
    scopes: list[str]  # the operands that may narrow it, such as one test file

    @property
    def is_known_check(self) -> bool:
        return self.kind not in ("", "other")

    @property
    def never_started(self) -> bool:
        return self.event.exit_code in (REFUSED, _NOT_EXECUTABLE, _NOT_FOUND)

    @property
    def may_write(self) -> bool:
        """Whether it ran, and may have changed files that it doesn't name."""
        is_idle = is_reader(self.step) or is_dry_run(self.step) or self.name[0] in words(WORDS, "commands.chores")
        return self.event.exit_code != REFUSED and not is_idle and not written(self.step._replace(outputs=[]))

    def covers(self, other: "Call") -> bool:
        """Whether this runs at least what `other` did, in the same place."""
        if self.name != other.name or self.folder != other.folder:
            return False
        held = [scope for scope in self.scopes if any(theirs.startswith(scope) for theirs in other.scopes)]
        more = [scope for scope in self.scopes if scope not in held]
        # A further file widens a run that named some. Any other operand may be a filter.
        is_wider = all(theirs.startswith(tuple(held)) for theirs in other.scopes) and all("." in each for each in more)
        return not more or bool(held and is_wider)


def calls_in(events: Iterable[Event]) -> list[Call]:
    """Of each command its real programs, not the `echo` before or the `tail` after them, unless it has no others."""
    found = []
    for event in (event for event in events if event.kind == "command"):
        steps = [step for step in commands_in(event.text) if step.words]
        real = [step for step in steps if not is_reader(step)]
        if not real and event.exit_code > 0:
            real = [step for step in steps if _only_fails(step)]
        if real or event.exit_code != 1 or not any(map(is_search, steps)):  # 1 is a search's way to say no
            is_shared = sum(not step.masked for step in real) > 1
            output = _without_echoes(event.output, steps)
            found += [_call(event, step, is_shared, output) for step in real or steps]
    return found


def _without_echoes(output: str, steps: list[Step]) -> str:
    """What `pytest; echo passed` prints in any case shows nothing."""
    echoed = {" ".join(step.words[1:]) for step in steps if program_name(step) == "echo" and not step.conditional}
    return "\n".join(line for line in output[-_OUTPUT_TAIL:].splitlines() if line not in echoed)


def _call(event: Event, step: Step, is_shared: bool, output: str) -> Call:
    kind = "other" if event.exit_code > 0 and _only_fails(step) else _kind(step)
    if kind == "test" and not event.exit_code and _ran_no_test(event.output):
        kind = ""
    name, folder = _name(step), located(step.folder or ".", event.folder)
    given = [arg for arg in operands(step.words[1:]) if arg not in words(WORDS, "commands.verbs")]
    given += [arg for arg in step.words if "=" in arg and arg.partition("=")[0] in words(WORDS, "commands.filters")]
    scopes = [scope for arg in given if basename(arg) not in name and (scope := arg.removeprefix("./").rstrip("./"))]
    return Call(event, step, name, kind, _outcome(event, step, kind, output), is_shared, folder, scopes)


def _name(step: Step) -> Name:
    """`uv run pytest -q tests/a.py` is pytest, `npm run lint` is npm lint, and `sh bin/check.sh` is check.sh."""
    program, *args = subcommand(step)
    if program in words(WORDS, "commands.interpreters") and args and not args[0].startswith("-"):
        program, *args = basename(args[0]), *args[1:]
    if program not in words(WORDS, "commands.task_runners"):
        return (program,)
    tasks = [
        arg for arg in known.operands(known.program_of(program), args) if arg not in words(WORDS, "commands.verbs")
    ]
    return (program, *tasks[:1])


def _only_fails(step: Step) -> bool:
    """Among readers, this is how a check written in the shell itself says no."""
    return program_name(step) in ("exit", "false")


def _kind(step: Step) -> str:
    if is_reader(step) or is_dry_run(step) or program_name(step) in words(WORDS, "commands.chores"):
        return ""
    is_plain_write = written(step._replace(outputs=[])) and not rewrites_sources(step)
    asks_version = program_name(step) in words(WORDS, "commands.interpreters") and step.words[1:] in (["-v"], ["-V"])
    if is_plain_write or asks_version or not words(WORDS, "commands.idle_flags").isdisjoint(step.words):
        return ""
    roles = [phrase.role for phrase in known.matching(known.program_of(step.words[0]), step.words[1:])]
    if kind := next((role for role in roles if role in known.KINDS), None) or name_kind(_name(step)[-1]):
        return kind
    return "" if {"chore", "inert", "serves", "watches"}.intersection(roles) else "other"


def _ran_no_test(output: str) -> bool:
    """Of a long output the client may have cut the part that shows some."""
    return len(output) < _OUTPUT_TAIL and _shows(output, "no_tests") and not _shows(output, "some_tests")


def _shows(output: str, sign: str) -> bool:
    return bool(re.search(load(WORDS)["output"][sign], output))


def _outcome(event: Event, step: Step, kind: str, output: str) -> Outcome:
    if event.exit_code:
        return "unknown" if event.exit_code == UNFINISHED else "failed"
    if not (step.masked and kind):
        return "passed"
    if _shows(output, "failed") or (_shows(output, "error") and not _shows(output, "all_passed")):
        return "failed"
    return "passed" if _shows(output, "passed") else "unknown"
