"""Picks the next task from a board, and claims it."""

from collections.abc import Iterator
from typing import NamedTuple

from stnl.operate.board.board_file import IN_PROGRESS, Task, unread_values
from stnl.operate.board.claims import Claims
from stnl.operate.board.limits import Halt, State, board_halts, run_halts
from stnl.operate.board.outcome import outcome
from stnl.operate.board.selection import Selection, select
from stnl.operate.board.store import opened
from stnl.result import Result
from stnl.text.terminal import count


class Claimer(NamedTuple):
    name: str  # "" for one that gives none
    allow_dirty: bool


def next_task(root: str, path: str, state: State, claimer: Claimer | None) -> Result:
    with opened(root, path, to_change=bool(claimer)) as board:
        selection = select(board.tasks)
        halts = [*board.conflict, *run_halts(state), *board_halts(selection, state)]
        task = next(iter(selection.eligible), None)
        if claimer:
            claims = Claims(root, path)
            halts += _claimer_halts(claims, board.tasks, claimer, task)
            if task and not halts:
                claims.record(task)
                naming = {"claimed_by": claimer.name or None} if claimer.name != task.claimed_by else {}
                board.update(task, {"status": IN_PROGRESS, **naming})
    task = None if halts else task
    is_claimed = bool(task and claimer)
    return outcome(
        path,
        state,
        halts,
        task,
        is_written=is_claimed,
        warnings=unread_values(path, board.tasks),
        claimed=is_claimed,
        needs_operator=_for_the_operator(selection, task),
        skipped=[{"task": hold.task.id, "reason": hold.reason} for hold in selection.holds],
    )


def _claimer_halts(claims: Claims, tasks: list[Task], claimer: Claimer, wanted: Task | None) -> Iterator[Halt]:
    if held := next((task for task in tasks if claims.holder(task) == claimer.name), None):
        message = f"{claimer.name or 'This checkout'} already holds task {held.id}, and takes one task at a time."
        remedy = f"Close it with `stnl next --done {held.id} --validation RESULT`."
        remedy += " Workers in parallel each need their own `--claimer NAME`."
        yield Halt("TASK_IN_PROGRESS", message, remedy)
    if wanted and not claimer.allow_dirty and (dirty := claims.uncommitted()):
        message = f"The work tree has {count(len(dirty), 'uncommitted file')}, such as {dirty[0]}."
        yield Halt("DIRTY_TREE", message, "Commit or stash the changes, or have the operator confirm `--allow-dirty`.")


def _for_the_operator(selection: Selection, task: Task | None) -> list[dict[str, object]]:
    waiting = [(hold.task, hold.reason) for hold in selection.holds if hold.needs_operator]
    if task and task.priority == 0:
        waiting.insert(0, (task, "it is P0: an agent may work on it, but only the operator closes it"))
    return [{"task": held.id, "reason": reason} for held, reason in waiting]
