"""What a test asks the mock model to do, whichever the client, and what comes back."""

from pathlib import Path
from typing import NamedTuple

from tests.clients.request import Request

MAIN = "main session"


class Spawn(NamedTuple):
    agent: str
    steps: tuple = ()


class Write(NamedTuple):
    path: str


class Read(NamedTuple):
    path: str


class Run(NamedTuple):
    command: str


class Say(NamedTuple):
    """Ends a conversation. One without it ends by saying "done"."""

    text: str


class Outcome(NamedTuple):
    repo: Path  # the copy in which the client ran
    home: Path
    exit_code: int
    stderr: str
    requests: dict[str, list[Request]]  # by agent name, or MAIN; an agent that never ran is absent
