"""Picks the next task from a board file, and claims it."""

import contextlib
import os

from stnl.graph.cache import Cache
from stnl.operate.board.board_file import (
    Task,
    invalid,
    merge_marker_line,
    parse_board,
    unread_values,
    with_task_claimed,
)
from stnl.operate.board.limits import Halt, State, board_halts, lane, run_halts
from stnl.operate.board.selection import Selection, select
from stnl.result import Result, UsageError, error, result
from stnl.workspace import disk
from stnl.workspace.lock import locked

MAX_BYTES = 50_000_000
_LOCK = "board.lock"


def next_task(root: str, path: str, state: State, claim: bool) -> Result:
    """`path` is relative to `root`. A claim holds the lock from reading the board to replacing it."""
    with contextlib.ExitStack() as held:
        if claim and os.path.exists(disk.locate(root, path)):
            cache = Cache(root)
            cache.prepare()
            held.enter_context(locked(cache.path(_LOCK)))
        text = _read(root, path)
        conflict = _conflict(path, text)
        tasks = [] if conflict else parse_board(path, text)
        selection = select(tasks)
        halts = [*conflict, *run_halts(state), *board_halts(selection, state)]
        task = None if halts else next(iter(selection.eligible), None)
        if task and claim:
            disk.apply(root, [disk.Edit(path, text.encode(), with_task_claimed(text, task).encode())])
    errors = [error(halt.code.lower().replace("_", "-"), path, halt.message, halt.remedy, halt.line) for halt in halts]
    return result(
        [*errors, *unread_values(path, tasks)],
        "BLOCKED" if halts else None,
        f"BLOCKED_{halts[0].code}" if halts else None,
        files=[{"path": path, "action": "updated"}] if task and claim else [],
        task=task.id if task else None,
        description=task.description if task else None,
        priority=f"P{task.priority}" if task and task.priority is not None else None,
        claimed=bool(task and claim),
        needs_operator=_for_the_operator(selection, task),
        skipped=[{"task": hold.task.id, "reason": hold.reason} for hold in selection.holds],
        stop=[halt.code for halt in halts],
        lane=lane(state, halts),
    )


def _read(root: str, path: str) -> str:
    location = os.path.join(root, path)
    if not os.path.isfile(location):
        raise UsageError(error("board-missing", path, "There is no task board here.", "Give one with `--board PATH`."))
    if os.path.getsize(location) > MAX_BYTES:
        raise invalid(path, f"The board is larger than {MAX_BYTES // 1_000_000} MB; archive its completed tasks.")
    try:
        return (disk.read(location) or b"").decode()
    except UnicodeDecodeError:
        raise invalid(path, "The board is not saved as UTF-8.") from None


def _conflict(path: str, text: str) -> list[Halt]:
    if line := merge_marker_line(text):
        return [Halt("MERGE_CONFLICT", "The board has merge markers.", f"Have the operator resolve {path}.", line)]
    return []


def _for_the_operator(selection: Selection, task: Task | None) -> list[dict[str, object]]:
    waiting = [(hold.task, hold.reason) for hold in selection.holds if hold.needs_operator]
    if task and task.priority == 0:
        waiting.insert(0, (task, "it is P0: an agent may work on it, but only the operator closes it"))
    return [{"task": held.id, "reason": reason} for held, reason in waiting]
