"""Which subagents of a session are at work. Only they end with `complete_task`, so this may tell whose reply it is."""

import contextlib
import os
import time

from stnl.guard.scratch import place


def start(session: str, agent: str) -> None:
    os.makedirs(place(session), 0o700, exist_ok=True)
    os.mkdir(os.path.join(place(session), f"{agent.encode().hex()}-{time.time_ns()}-{os.getpid()}"))


def end(session: str, agent: str) -> None:
    ended = [run for run, name in _runs(session).items() if name == agent][:1]
    with contextlib.suppress(OSError):
        for path in (*(os.path.join(place(session), run) for run in ended), place(session)):
            os.rmdir(path)


def sole(session: str) -> tuple[str, str] | None:
    """A run and its agent, if no other agent is at work."""
    runs = _runs(session)
    return next(iter(runs.items())) if len(set(runs.values())) == 1 else None


def _runs(session: str) -> dict[str, str]:
    runs = sorted(os.listdir(place(session))) if os.path.isdir(place(session)) else []
    return {run: bytes.fromhex(run.partition("-")[0]).decode() for run in runs}
