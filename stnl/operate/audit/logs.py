"""Finds a session among the logs that clients write, and has its client's `log` module read it."""

import contextlib
import os
import sqlite3
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from stnl import targets
from stnl.guard.replies.events import Event
from stnl.operate.audit.surroundings import surroundings
from stnl.result import UsageError, error
from stnl.targets.log_records import Header, Run, unreadable

_CLIENTS = [name for name in targets.NAMES if surroundings(name).log]
# What a log raises that begins like a known one and goes on differently, as one from another version may.
_ODD_SHAPE = (LookupError, TypeError, AttributeError, ValueError, StopIteration, RecursionError, sqlite3.DatabaseError)


class _Session(NamedTuple):
    log: Path
    head: Header
    read: Callable[[Path, Header], Run]


def read_run(path: Path, root: str, session: str | None = None) -> Run:
    """The session in a log. Of several in a folder or database, the one asked for, or else the latest in `root`."""
    if not (path.is_file() or path.is_dir()):
        raise unreadable(path, "The log does not exist.", "Give a session's log; `stnl audit --help` says where.")
    path = path.resolve()
    names = {f"*{Path(surroundings(name).log).suffix}" for name in _CLIENTS}
    found = _sessions_in(file for name in names for file in path.rglob(name)) if path.is_dir() else _sessions(path)
    mains = [entry for entry in found if not entry.head.is_subagent] or [_parent(entry) for entry in found[:1]]
    if not mains:
        raise _unknown_format(path)
    chosen = _chosen(mains, root, session, path)
    with contextlib.suppress(*_ODD_SHAPE):
        run = chosen.read(chosen.log, chosen.head)
        events = [event for thread in (run.main, *run.subagents) for event in thread.events]
        if any(event.kind == "prompt" for event in run.main.events) and all(map(_is_well_formed, events)):
            return run
    raise _unknown_format(chosen.log)


def _is_well_formed(event: Event) -> bool:
    texts = (event.text, event.folder, event.output)
    return isinstance(event.exit_code, int) and all(isinstance(text, str) for text in texts)


def _sessions(log: Path) -> list[_Session]:
    """No session, if the file is not a known log."""
    for reader in (import_module(f"stnl.targets.{name}.log") for name in _CLIENTS):
        with contextlib.suppress(UsageError, *_ODD_SHAPE):
            heads = reader.headers(log)
            if heads and all(isinstance(head.session, str) and isinstance(head.folder, str) for head in heads):
                return [_Session(log, head, reader.read) for head in heads]
    return []


def _sessions_in(files: Iterable[Path]) -> list[_Session]:
    """Latest first."""
    logs = sorted(filter(Path.is_file, files), key=lambda log: (log.stat().st_mtime_ns, log), reverse=True)
    return [entry for log in logs for entry in _sessions(log)]


def _parent(subagent: _Session) -> _Session:
    """The session that a subagent belongs to. Its log is in the same folder, or at most two above."""
    for folder in subagent.log.parents[:3]:
        for entry in _sessions_in(folder.glob("*.jsonl")):
            if entry.head.session == subagent.head.session and not entry.head.is_subagent:
                return entry
    raise unreadable(subagent.log, "This is the log of one subagent.", "Give the log of the session that started it.")


def _chosen(sessions: list[_Session], root: str, session: str | None, path: Path) -> _Session:
    if session:
        sessions = [entry for entry in sessions if entry.head.session == session]
    elif len(sessions) > 1:
        sessions = [entry for entry in sessions if _ran_in(entry.head.folder, root)]
    if not sessions:
        message = "It holds no session with that id." if session else "None of its sessions ran in this repository."
        raise UsageError(error("log-no-session", path.name, message, "Give `--session ID`, or the run's `--repo`."))
    return sessions[0]


def _ran_in(folder: str, root: str) -> bool:
    return bool(folder) and Path(os.path.realpath(folder)).is_relative_to(root)


def _unknown_format(path: Path) -> UsageError:
    message = "No prompt is found here in the log format of a known client."
    remedy = "Give the log that the client saved, not what it printed; `stnl audit --help` says where each keeps it."
    return UsageError(error("log-unknown-format", path.name, message, remedy))
