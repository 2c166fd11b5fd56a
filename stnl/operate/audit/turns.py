"""Cuts a run into turns: one agent, from a message that it gets to its final reply."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from stnl.guard.replies.changes import absolute
from stnl.guard.replies.events import Event, Work
from stnl.guard.replies.handoffs import VERDICTS
from stnl.guard.replies.report import Report
from stnl.operate.project import Project
from stnl.repo.paths import relative, within
from stnl.result import Finding, error, warning
from stnl.targets.log_records import Run, Thread
from stnl.team.records import Role
from stnl.text.wordlists import load

REJECTIONS = ("CORRECTION PACK", "FAIL", "FAILED")


class Turn(NamedTuple):
    thread: Thread
    role: Role | None  # None for an agent outside the catalog
    is_main: bool
    root: str  # the repository, as the log spells it
    events: list[Event]
    report: Report

    @property
    def start(self) -> float:
        return self.events[0].at

    @property
    def end(self) -> float:
        return self.events[-1].at

    @property
    def role_class(self) -> str | None:
        return self.role["role_class"] if self.role else None

    @property
    def is_agent(self) -> bool:
        """Not so for a main session that runs as the client's default."""
        return bool(self.role) or not self.is_main

    @property
    def is_bound(self) -> bool:
        """Whether it was given the protocol. A hand-written member of the round was not."""
        return bool(self.role and not self.role["external"])

    @property
    def status(self) -> str | None:
        return self.report.reply.status if self.is_bound else None

    def of_kind(self, kind: str) -> list[Event]:
        return [event for event in self.events if event.kind == kind]

    def finding(self, rule: str, what: str, event: Event | None = None, is_error: bool = True) -> Finding:
        """It points at `event` in the log, or else at the reply, and never quotes it."""
        outsider = "The main session" if self.is_main else "An agent outside the catalog"
        who = f"`{self.role['id']}`" if self.role else outsider
        remedy = load("operate/audit/remedies")[rule]
        line = (event or self.events[-1]).line
        return (error if is_error else warning)(rule, self.thread.file, f"{who} {what}.", remedy, line)


def turns_of(run: Run, project: Project) -> list[Turn]:
    """Every turn, by its start."""
    folder = absolute(run.folder or project.root, "")
    root = _root_in_log(folder, project.root)
    turns: list[Turn] = []
    cuts = [(thread, events) for thread in (run.main, *run.subagents) for events in _split(thread, folder)]
    current = _Round()
    for thread, events in sorted(cuts, key=lambda cut: cut[1][0].at):
        role = project.roles_by_installed_name.get(thread.agent or "")
        current = _Round() if current.is_over(role) else current
        resumed = [turn for turn in turns if turn.thread is thread] if role else []
        work = Work(root, events, current.changed(role, resumed), current.verdict)
        reply = events[-1].text if events[-1].kind == "say" else ""
        turns.append(Turn(thread, role, thread is run.main, root, events, Report(reply, work)))
        current.add(turns[-1])
    return turns


class _Round:
    """What the turns of a round so far leave for the next one to answer to."""

    def __init__(self) -> None:
        self.coders: list[Turn] = []
        self.verdicts: dict[str | None, str | None] = {}  # by runner, since the last change
        self.is_settled = self.is_closed = False

    @property
    def verdict(self) -> str | None:
        """The worst. None if there was nothing to validate, or the runner's is not one of ours."""
        if self.coders and not self.verdicts:
            return "NOT-RUN"
        return next((verdict for verdict in VERDICTS if verdict in self.verdicts.values()), None)

    def is_over(self, role: Role | None) -> bool:
        """A quick round has no closure: it is over when new work starts after a pass."""
        starts_work = bool(role and role["role_class"] in ("planning", "executor"))
        return starts_work and (self.is_closed or self.is_settled)

    def changed(self, role: Role | None, resumed: list[Turn]) -> list[str]:
        """A coder answers for what it may have changed itself, and a runner for what any coder wrote or listed."""
        if role and role["role_class"] == "executor":
            return [path for coder in (*self.coders, *resumed) if coder.role is role for path in coder.report.reach]
        written = [change.path for coder in self.coders for change in coder.report.changes if change.is_exact]
        return written + [path for coder in self.coders for path in coder.report.reply.files if "." in path]

    def add(self, turn: Turn) -> None:
        if turn.role_class == "executor" and turn.report.reach:
            self.coders.append(turn)
            self.verdicts.clear()
        elif turn.role_class == "proof-execution":
            self.verdicts[turn.thread.agent] = turn.status
            self.is_settled = self.verdict == "PASS"
        elif turn.role_class == "closure":
            self.is_closed = True
        elif turn.status in REJECTIONS:
            self.is_settled = False


def _root_in_log(folder: str, root: str) -> str:
    """The repository as the log spells it. The session may have started in a subfolder, or in another checkout."""
    here, there = absolute(root, ""), absolute(os.path.realpath(folder), "")
    if within(there, here):
        return folder.removesuffix(f"/{relative(there, here)}")
    parts, name = folder.split("/"), os.path.basename(root)
    depths = (depth for depth in range(2, len(parts)) if os.path.isdir(os.path.join(root, *parts[depth:])))
    return folder if parts[-1] == name else "/".join(parts[: next(depths, None)])


def _split(thread: Thread, folder: str) -> Iterator[list[Event]]:
    """A message that arrives in the middle of the work belongs to the same turn."""
    events: list[Event] = []
    for event in thread.events:
        if event.kind == "prompt" and events and events[-1].kind == "say":
            yield events
            events = []
        events.append(event._replace(folder=absolute(event.folder, folder)))
    if events:
        yield events
