"""Spells a command so that it runs as it stands, and ends."""

import re

from stnl.evidence.programs.known import WORDS, listed
from stnl.evidence.project.commands.calls import Call
from stnl.shell.steps import Step
from stnl.text.wordlists import words


def launched(step: Step, call: Call, launchers: dict[str, str], in_ci: bool) -> str:
    """A bare `vitest` is found only through the package manager, and `gradlew` only by its path.

    In CI, an earlier step has entered a Python environment or installed uv's extras, which a doc would tell of.
    """
    first, tool = step.words[0], call.program
    if first in words(WORDS, "programs_launchers"):
        return _replaced(step.text, first, f"./{first}")
    if first in words(WORDS, "programs_coverage"):
        if call.tasks and step.words[1] == tool:
            return step.text.replace(f"{first} ", "", 1)
        tool = first
    if in_ci and tool in launchers:
        program = step.words[2] if step.words[:2] == ["uv", "run"] else first
        if program == tool or listed(program, "interpreter"):
            return _replaced(step.text.replace("uv run ", "", 1), program, f"{launchers[tool]} {program}")
    if not (launcher := launchers.get("")) or first != tool or tool in words(WORDS, "on_path"):
        return step.text
    return _replaced(step.text, tool, launcher + tool if launcher.endswith(":") else f"{launcher} {tool}")


def with_flag(run: str, flag: str, step: Step, call: Call) -> str:
    """Add a flag so that it reaches the tool, past the runner."""
    if call.tasks and listed(call.program, "separator") and "--" not in step.words:
        return f"{run} -- {flag}"
    if call.tasks and [call.names[0]] in listed(call.program, "takes_options") and "run" not in step.words:
        run = _replaced(run, call.names[0], f"run {call.names[0]}")
    return f"{run} {flag}"


def _replaced(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<!\S){re.escape(old)}(?!\S)", new, text, count=1)
