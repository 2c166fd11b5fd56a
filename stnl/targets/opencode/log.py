"""OpenCode: one SQLite database for every session of every project."""

import contextlib
import json
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from stnl.guard.replies.events import REFUSED, UNFINISHED, Event
from stnl.targets.log_records import Header, Record, Run, Thread

_SIGNATURE = b"SQLite format 3\0"

_SESSIONS = "select id, directory from session where parent_id is null order by time_created desc, id desc"
_DESCENDANTS = """
    with recursive family(id, agent) as (
        select id, agent from session where parent_id = ?
        union select session.id, session.agent from session join family on session.parent_id = family.id
    ) select id, agent from family order by id
"""
_PARTS = """
    select part.time_created, json_extract(message.data, '$.role'), part.data
    from part join message on message.id = part.message_id
    where part.session_id = ? and json_extract(part.data, '$.type') in ('text', 'tool', 'subtask')
    order by part.time_created, part.id
"""


def headers(path: Path) -> list[Header]:
    """The database's sessions, latest first."""
    with path.open("rb") as file:
        if file.read(len(_SIGNATURE)) != _SIGNATURE:
            return []
    with _opened(path) as database:
        return [Header(*row) for row in database.execute(_SESSIONS)]


def read(path: Path, head: Header) -> Run:
    with _opened(path) as database:

        def thread(session: str, agent: str | None) -> Thread:
            parts = database.execute(_PARTS, [session])
            events = [event for at, role, data in parts for event in _events(at / 1000, role, json.loads(data))]
            return Thread(agent, path.name, events)

        (agent,) = database.execute("select agent from session where id = ?", [head.session]).fetchone()
        subagents = [thread(*row) for row in database.execute(_DESCENDANTS, [head.session]).fetchall()]
        main = thread(head.session, agent)
        return Run("opencode", head.session, head.folder, main, subagents)


def _opened(path: Path) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def _events(at: float, role: str, part: Record) -> Iterator[Event]:
    if part["type"] == "tool":
        yield from _tool_events(at, part["tool"], part["state"])
    elif part["type"] == "subtask":  # a slash command that names its agent
        yield Event(at, None, "prompt", f"Use the {part['agent']} agent.")
    elif role == "assistant" and part["text"]:
        yield Event(at, None, "say", part["text"])
    elif role == "user" and not part.get("synthetic"):
        # `opencode run` stores an argument that has spaces between quotation marks.
        quoted = re.fullmatch(r'"((?:[^"\\]|\\.)*)"', part["text"], re.DOTALL)
        yield Event(at, None, "prompt", quoted[1].replace('\\"', '"') if quoted else part["text"])


def _tool_events(at: float, tool: str, state: Record) -> Iterator[Event]:
    given, metadata = state.get("input", {}), state.get("metadata", {})
    code = 0 if state["status"] == "completed" else REFUSED
    if tool == "bash":
        # A command that was started has output. If it was stopped, as at its timeout, it has no exit code.
        code = UNFINISHED if "output" in metadata and metadata.get("exit") is None else metadata.get("exit", code)
        command, folder = given.get("command", ""), given.get("workdir", "")
        yield Event(at, None, "command", command, code, folder, state.get("output", ""))
    elif tool in ("write", "edit", "multiedit"):
        yield Event(at, None, "write", given.get("filePath", ""), code)
    elif tool == "apply_patch":
        for change in metadata.get("files", ()):
            yield Event(at, None, "delete" if change["type"] == "delete" else "write", change["filePath"], code)
    elif tool == "skill" and not code:
        yield Event(at, None, "instruction", state["output"])
    elif tool == "question" and not code:
        yield Event(state["time"]["end"] / 1000, None, "answer")
