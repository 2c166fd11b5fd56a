"""A broken contract, and the turn in which the checks look for one."""

from functools import cached_property
from typing import NamedTuple

from stnl.guard.replies.calls import Call, Name, calls_in
from stnl.guard.replies.changes import Change, changes
from stnl.guard.replies.events import Event, Work
from stnl.guard.replies.reply import Reply, says


class Fault(NamedTuple):
    """`what` follows the agent's name, or "You", and quotes nothing. `subject` is the command or path in question."""

    rule: str
    what: str
    event: Event | None = None
    subject: str = ""
    is_error: bool = True


class Report:
    """A reply, beside what the turn did. Without `work`, the reply is only judged against itself."""

    def __init__(self, reply: str, work: Work | None) -> None:
        self.reply, self.work = Reply(reply), work
        self._passages: dict[Name, list[str]] = {}

    @cached_property
    def calls(self) -> list[Call]:
        return calls_in(self.work.events) if self.work else []

    @cached_property
    def changes(self) -> list[Change]:
        return changes(self.work) if self.work else []

    @cached_property
    def reach(self) -> list[str]:
        """Where it may have changed files. A generator or a formatter does so anywhere, without the log showing it."""
        checks = ("test", "lint", "typecheck", "check")
        is_unseen = any(call.may_write and (call.kind not in checks or "fix" in call.step.text) for call in self.calls)
        paths = [change.path for change in self.changes]
        return [*paths, "."] if is_unseen else paths

    def about(self, call: Call) -> list[str]:
        """What the reply says of a command."""
        if call.name not in self._passages:
            self._passages[call.name] = self.reply.about(call.name, {other.name for other in self.calls})
        return self._passages[call.name]

    def says_of(self, call: Call, meaning: str) -> bool:
        return says(self.about(call), meaning)
