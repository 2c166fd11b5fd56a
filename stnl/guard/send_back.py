"""Sends a reply back to its agent, at most twice, since some clients would do so without end."""

import contextlib
import os
import time
from collections.abc import Callable, Sequence

from stnl.guard.calls import Call
from stnl.guard.replies.contracts import faults
from stnl.guard.replies.events import Event, Work
from stnl.guard.scratch import place

TRIES = 2
_OPENING = "stnl guard: your reply is not accepted."
_WAITS = (0, 0.05, 0.1, 0.2, 0.4, 0.8)
_MAX_FAULTS = 5
_MAX_SUBJECT = 120


def logged(reply: str, read: Callable[[], Sequence[Event]]) -> Sequence[Event]:
    """What the agent did, once the client's log has caught up with its reply. If it doesn't, nothing is known."""
    for seconds in _WAITS:
        time.sleep(seconds)
        with contextlib.suppress(Exception):  # It may not exist yet, end in half a line, or be of a newer form.
            events = read()
            if events[-1].kind == "say" and reply.strip().endswith(events[-1].text.strip()):
                return events
    return ()


def objection(role_class: str, root: str, call: Call, events: Sequence[Event]) -> str | None:
    """What is wrong with a reply. Without `events`, only its text is judged."""
    done = [each._replace(folder=each.folder or call.folder) for each in _last_task(events)]
    every = faults(role_class, call.text, Work(root, done) if done else None)
    found = [fault for fault in every if fault.is_error or fault.rule == "handoff-invalid"]
    said = [fault.what + (f" (`{fault.subject[:_MAX_SUBJECT]}`)" if fault.subject else "") for fault in found]
    return f"`{call.agent}` {'; '.join(said[:_MAX_FAULTS])}." if said else None


def _last_task(events: Sequence[Event]) -> Sequence[Event]:
    """From the last message that set the agent to work. Ours doesn't, nor does one that only asks it to restate."""
    end = max((index for index, each in enumerate(events) if each.kind not in ("prompt", "say")), default=0)
    prompts = (index for index in range(1, end) if (events[index - 1].kind, events[index].kind) == ("say", "prompt"))
    return events[max((index for index in prompts if _OPENING not in events[index].text), default=0) :]


def sent_back(client: str, root: str, call: Call, fault: str | None) -> str | None:
    """What to tell the agent, if it has a try left. A try is an empty file, so where none can be made it has none."""
    for number in range(TRIES):
        mark = place(client, root, call.agent, call.thread, number)
        with contextlib.suppress(OSError):
            if not fault:
                os.unlink(mark)
            else:
                os.close(os.open(mark, os.O_CREAT | os.O_EXCL, 0o600))
                return (
                    f"{_OPENING} {fault} Send your whole reply again, in the form that "
                    "your instructions give, and report what really happened."
                )
    return None
