"""What an agent did, in the same terms for every client."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

# prompt: a message to the agent. instruction: the text of a skill or command that the client loaded for it.
# answer: a person's reply to a question that the agent put through a tool.
# say: the agent's own words. command: a shell command. write, delete: one path given to an editing tool.
EventKind = Literal["prompt", "instruction", "answer", "say", "command", "write", "delete"]

# Exit codes that no process has.
REFUSED = -1  # the client did not carry the call out
UNFINISHED = -2  # it started, and the agent was not told how it ended


class Event(NamedTuple):
    at: float
    line: int | None
    kind: EventKind
    text: str = ""
    exit_code: int = 0
    folder: str = ""  # where a command ran, or what a path is relative to; by default, the repository's root
    output: str = ""


class Work(NamedTuple):
    """One turn of an agent, and what came before it. What is None is not known, and nothing is held against it."""

    root: str  # the repository, as the events spell it
    events: Sequence[Event]
    changed_before: Sequence[str] | None = None  # by earlier turns of coders, from the root; "." if a program may have
    verdict: str | None = None  # the runner's last in this round, or "NOT-RUN"
