"""A finished run, in the same terms for every client."""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from stnl.result import UsageError, error

Record = dict[str, Any]

# prompt: a message to the thread's agent. answer: a person's reply to a question that the agent put through a tool.
# say: the agent's own words. command: a shell command. write: one path given to an editing tool.
EventKind = Literal["prompt", "answer", "say", "command", "write"]


class Event(NamedTuple):
    at: float
    line: int | None
    kind: EventKind
    text: str = ""
    exit_code: int = 0  # not 0 if a command or write failed


REFUSED = -1  # the exit code of a call that failed without giving one


class Thread(NamedTuple):
    """One agent's part of a run. `agent` is its type, never its nickname; None for a client's default agent."""

    agent: str | None
    file: str
    events: list[Event]
    has_full_history: bool = False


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


def seconds(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()


def text_of(content: str | list[Record] | None) -> str:
    """The text of a message that is either a string or a list of parts."""
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if part.get("text"))
    return content or ""
