"""A finished run, in the same terms for every client.

A client's `log` module has `headers(path)`, the sessions in a file, and `read(path, header)`, which gives a Run.
"""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from stnl.guard.replies.events import Event
from stnl.result import UsageError, error

Record = dict[str, Any]


class Thread(NamedTuple):
    """One agent's part of a run. `agent` is its type, never its nickname; None for a client's default agent."""

    agent: str | None
    file: str
    events: list[Event]
    has_full_history: bool = False
    is_commanded: bool = False  # the person's slash command started it, and not a model


class Header(NamedTuple):
    """What a log's first lines say. A subagent's log gives the session that it belongs to."""

    session: str
    folder: str  # where the client ran, or "" if they don't say
    is_subagent: bool = False


class Run(NamedTuple):
    runtime: str
    session: str
    folder: str
    main: Thread
    subagents: list[Thread]


def unreadable(path: Path, message: str, remedy: str, line: int | None = None) -> UsageError:
    return UsageError(error("log-unreadable", path.name, message, remedy, line))


def missing_subagent(path: Path, where: str) -> UsageError:
    message = "The session started a subagent whose own log is missing, so the run cannot be judged."
    return unreadable(path, message, f"Audit the log where the client wrote it, or copy {where} along with it.")


def json_lines(path: Path) -> Iterator[tuple[int, Record]]:
    with path.open(encoding="utf-8-sig", errors="replace", newline="\n") as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                try:
                    yield number, json.loads(line)
                except json.JSONDecodeError:
                    remedy = "Wait for the session to end, or use an intact copy of the log."
                    raise unreadable(path, "This line of the log is not JSON.", remedy, number) from None


def first_record(path: Path) -> Record:
    return next(json_lines(path))[1]


def settle(events: list[Event], started: Event, at: float, line: int, exit_code: int, output: str = "") -> None:
    """Move a command that went to the background to where the agent learnt how it ended."""
    events.remove(started)
    events.append(started._replace(at=at, line=line, exit_code=exit_code, output=output))


def seconds(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()


def text_of(content: str | list[Record] | None) -> str:
    """The text of a message that is either a string or a list of parts."""
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if part.get("text"))
    return content or ""
