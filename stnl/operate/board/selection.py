"""Decides which task comes next, which ones wait, and which ones no agent can move."""

import re
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from stnl.operate.board.approvals import approval_needed
from stnl.operate.board.board_file import BLOCKED, CANCELLED, COMPLETED, IN_PROGRESS, IN_REVIEW, PLANNED, Task
from stnl.text.phrases import fold


class Hold(NamedTuple):
    """Why an open task cannot be started."""

    task: Task
    reason: str
    needs_operator: bool = False


class Selection(NamedTuple):
    eligible: list[Task]  # best first
    holds: list[Hold]
    cycle: list[str]
    stuck_p0: list[Task]  # every open P0 task, if no agent can move any of them


def select(tasks: list[Task]) -> Selection:
    by_key = {task.key: task for task in tasks}
    open_tasks = [task for task in tasks if task.is_open]
    holds = {task.key: hold for task in open_tasks if (hold := _own_hold(task) or _dependency_hold(task, by_key))}
    waiting_on = Counter(key for task in open_tasks for key in task.depends_on)
    eligible = sorted(
        (task for task in open_tasks if task.key not in holds),
        key=lambda task: (task.priority is None, task.priority or 0, -waiting_on[task.key], task.position),
    )
    movable, cycle = _movable(open_tasks, holds)
    urgent = [task for task in open_tasks if task.priority == 0 and not _tagged(task, "colony")]
    return Selection(eligible, list(holds.values()), cycle, [] if any(t.key in movable for t in urgent) else urgent)


def _tagged(task: Task, tag: str) -> bool:
    return bool(re.search(rf"\[{tag} ?[:\]]", fold(task.description)))


def _own_hold(task: Task) -> Hold | None:
    if _tagged(task, "colony"):
        return Hold(task, "it is a colony run, not backlog")
    if task.status == IN_PROGRESS:
        return Hold(task, "it is already in progress")
    if _tagged(task, "recovery"):
        return Hold(task, "it is a recovery task, which the operator reviews first", True)
    if task.status != PLANNED:
        return Hold(task, f"its status is {task.status}", task.status in (BLOCKED, IN_REVIEW))
    reason = approval_needed(task)
    return Hold(task, reason, True) if reason else None


def closed_by_operator(task: Task) -> str | None:
    """Why an agent may not close it, or None."""
    if task.priority == 0:
        return "it is P0"
    return next((f"it is a {tag} task" for tag in ("colony", "recovery") if _tagged(task, tag)), approval_needed(task))


def _dependency_hold(task: Task, by_key: dict[str, Task]) -> Hold | None:
    for key in task.depends_on:
        if key not in by_key or by_key[key].status == CANCELLED:
            state = "was cancelled" if key in by_key else "is not on the board"
            return Hold(task, f"it depends on {key}, which {state}", True)
    unmet = [key for key in task.depends_on if by_key[key].status != COMPLETED]
    return Hold(task, f"it depends on {', '.join(unmet)}, not yet completed") if unmet else None


def _movable(open_tasks: list[Task], holds: dict[str, Hold]) -> tuple[set[str], list[str]]:
    """The open tasks that agents could finish on their own, sooner or later; and one dependency cycle, if any."""
    by_key = {task.key: task for task in open_tasks}
    graph = TopologicalSorter({key: [d for d in task.depends_on if d in by_key] for key, task in by_key.items()})
    cycle: list[str] = []
    try:
        graph.prepare()
    except CycleError as failure:
        cycle = failure.args[1][::-1]

    def can_move(task: Task) -> bool:
        held = task.key in holds and holds[task.key].needs_operator
        return task.status == IN_PROGRESS or (task.status == PLANNED and not held and not _tagged(task, "colony"))

    movable = {task.key for task in open_tasks if task.status == IN_PROGRESS}
    while ready := [key for key in graph.get_ready() if can_move(by_key[key])]:
        movable.update(ready)
        graph.done(*ready)
    return movable, cycle
