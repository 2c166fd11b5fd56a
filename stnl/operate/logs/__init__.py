"""Reads the logs that clients write. A new client is one module with `recognises`, `read` and BUILT_IN_AGENTS."""

import sqlite3
from itertools import islice
from pathlib import Path

from stnl.operate.logs import claude, codex, copilot, gemini, opencode
from stnl.operate.logs.records import Run, json_lines, unreadable
from stnl.result import UsageError, error

BUILT_IN_AGENTS = {
    "claude": claude.BUILT_IN_AGENTS,
    "codex": codex.BUILT_IN_AGENTS,
    "vscode": copilot.BUILT_IN_AGENTS,
    "gemini": gemini.BUILT_IN_AGENTS,
    "opencode": opencode.BUILT_IN_AGENTS,
}

_JSON_READERS = (codex, copilot, gemini, claude)
_HEAD_RECORDS = 20


def read_runs(path: Path) -> list[Run]:
    """The sessions in a log: one, except in OpenCode's database. A log in which no prompt is found is an error."""
    if not path.is_file():
        problem = "is a folder" if path.is_dir() else "does not exist"
        raise unreadable(path, f"The log {problem}.", "Give a session's log file; `stnl audit --help` says where.")
    try:
        runs = [run for run in _read(path) if any(event.kind == "prompt" for event in run.main.events)]
        if runs and all(isinstance(e.text, str) for r in runs for t in (r.main, *r.subagents) for e in t.events):
            return runs
    except (LookupError, TypeError, AttributeError, ValueError, StopIteration, RecursionError, sqlite3.DatabaseError):
        pass  # it began like a known log and went on differently, as one from another version may
    raise UsageError(
        error(
            "log-unknown-format",
            path.name,
            "This is not a session log of Claude Code, Codex, Copilot CLI, Gemini CLI or OpenCode in a known format.",
            "Give the log that the client saved, not what it printed; `stnl audit --help` says where each keeps it.",
        )
    )


def _read(path: Path) -> list[Run]:
    with path.open("rb") as file:
        if file.read(len(opencode.SIGNATURE)) == opencode.SIGNATURE:
            return list(opencode.read(path))
    head = []
    try:
        for _, record in islice(json_lines(path), _HEAD_RECORDS):
            head.append(record)
    except UsageError:
        pass  # if the lines before it are recognised, their reader reports this one
    return next((reader.read(path) for reader in _JSON_READERS if head and reader.recognises(head)), [])
