"""Cuts a run into turns: one agent, from a message that it gets to its final reply."""

from collections.abc import Iterator
from typing import NamedTuple

from stnl.operate.audit.reply import Reply
from stnl.targets.log_records import Event, Run, Thread
from stnl.team.records import Role


class Turn(NamedTuple):
    thread: Thread
    role: Role | None  # None for an agent outside the catalog
    is_main: bool
    events: list[Event]
    reply: Reply

    @property
    def start(self) -> float:
        return self.events[0].at

    @property
    def end(self) -> float:
        return self.events[-1].at

    @property
    def role_class(self) -> str | None:
        return self.role["role_class"] if self.role else None

    def of_kind(self, kind: str) -> list[Event]:
        return [event for event in self.events if event.kind == kind]

    def questions(self) -> list[float]:
        """When the agent said that a person must decide."""
        return [event.at for event in self.of_kind("say") if Reply(event.text).awaits_decision]


def turns_of(run: Run, roles: dict[str, Role]) -> list[Turn]:
    """Every turn, by its start. `roles` holds each catalog role under its installed name."""
    found = [
        Turn(thread, roles.get(thread.agent or ""), thread is run.main, events, Reply(_final_words(events)))
        for thread in (run.main, *run.subagents)
        for events in _split(thread)
    ]
    return sorted(found, key=lambda turn: turn.start)


def _split(thread: Thread) -> Iterator[list[Event]]:
    """A message that arrives in the middle of the work belongs to the same turn."""
    events: list[Event] = []
    for event in thread.events:
        if event.kind == "prompt" and events and events[-1].kind == "say":
            yield events
            events = []
        events.append(event)
    if events:
        yield events


def _final_words(events: list[Event]) -> str:
    """What the agent said after its last action."""
    start = max((index + 1 for index, event in enumerate(events) if event.kind != "say"), default=0)
    return "\n".join(event.text for event in events[start:])
