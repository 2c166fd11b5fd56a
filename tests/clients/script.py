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
    folder: str = ""  # from the repository's root; by default, wherever the client runs a command
    background: bool = False
    timeout: int = 0  # the seconds after which the client stops waiting; by default, its own


class Collect(NamedTuple):
    """Waits a few seconds for the last command that went to the background."""


class Say(NamedTuple):
    """Ends a turn. Later steps are taken if a hook sends it back. A conversation without one ends with "done"."""

    text: str


class Outcome(NamedTuple):
    repo: Path  # the copy in which the client ran
    home: Path
    exit_code: int
    stderr: str
    requests: dict[str, list[Request]]  # by agent name, or MAIN; an agent that never ran is absent
