"""Reads the tasks of a board."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from stnl.operate.words import vocabulary
from stnl.result import Finding, UsageError, error, warning
from stnl.text.invisible import visible
from stnl.text.phrases import fold, words_of

PLANNED, IN_PROGRESS, BLOCKED, COMPLETED, CANCELLED = "planned", "in-progress", "blocked", "completed", "cancelled"
IN_REVIEW = "in-review"  # done by an agent, and for the operator to close

TaskId = str | int

_PRIORITY_FIELD = re.compile(r"\[?p?(\d)\]?")
_PRIORITY_TAG = re.compile(r"\[p(\d)[\]/]")


class Task(NamedTuple):
    id: TaskId
    position: int
    description: str
    notes: str  # with its tags and labels
    status: str
    priority: int | None
    depends_on: list[str]
    files: list[str]
    requires_operator: bool
    claimed_by: str
    evidence: list[Any]
    unread_priority: str  # a `priority` that is no P0 to P9

    @property
    def key(self) -> str:
        """The id as `depends_on` holds it: 7 and "7" are the same task."""
        return key_of(self.id)

    @property
    def is_open(self) -> bool:
        return self.status not in (COMPLETED, CANCELLED)


def key_of(task_id: TaskId) -> str:
    return visible(str(task_id)).strip()


def merge_marker_line(text: str) -> int | None:
    marker = re.search(r"^(?:<{7}|={7}|>{7})", text, re.MULTILINE)
    return text.count("\n", 0, marker.start()) + 1 if marker else None


def parse_board(path: str, text: str) -> list[Task]:
    try:
        board = json.loads(text)
    except json.JSONDecodeError as failure:
        raise invalid(path, f"The board is not valid JSON: {failure.msg}.", failure.lineno) from None
    except (RecursionError, ValueError):
        raise invalid(path, "The board is nested too deeply, or holds a number that is too long.") from None
    if not isinstance(board, dict) or not isinstance(board.get("tasks"), list):
        raise invalid(path, 'The board must be an object with a "tasks" list.')
    tasks = [_task(path, position, entry) for position, entry in enumerate(board["tasks"])]
    seen: dict[str, Task] = {}
    for task in tasks:
        first = seen.setdefault(task.key, task)
        if first is not task and (task.is_open or first.is_open):
            raise invalid(path, f"Tasks {first.position + 1} and {task.position + 1} share the id {task.id}.")
    return tasks


def invalid(path: str, message: str, line: int | None = None) -> UsageError:
    return UsageError(error("board-invalid", path, message, f"Correct {path}, then run `stnl next` again.", line))


def _task(path: str, position: int, entry: Any) -> Task:
    if not isinstance(entry, dict) or type(entry.get("id")) not in (str, int) or entry["id"] == "":
        raise invalid(path, f'Task {position + 1} must be an object with an "id".')

    def field(name: str, kind: type, shape: str, default: Any = None) -> Any:
        value = default if entry.get(name) is None else entry[name]
        if not isinstance(value, kind) or (isinstance(value, list) and not all(type(v) in (str, int) for v in value)):
            raise invalid(path, f'"{name}" of task {entry["id"]} must be {shape}.')
        return value

    texts = (str(entry.get("title") or ""), field("description", str, "text", ""))
    description = "\n".join(filter(None, texts))
    status = "-".join(words_of(field("status", str, "text, such as planned")))
    stated = "" if entry.get("priority") is None else fold(str(entry["priority"])).strip()
    priority = _PRIORITY_FIELD.fullmatch(stated) or _PRIORITY_TAG.search(fold(description))
    needed = [key for name in vocabulary("board")["depends_on"] for key in field(name, list, "a list of ids", [])]
    flags = (fold(str(entry.get(name))).strip() for name in vocabulary("board")["operator_flags"])
    evidence = entry.get("evidence") or []
    return Task(
        id=entry["id"],
        position=position,
        description=description,
        notes="\n".join(str(entry.get(name) or "") for name in ("notes", "tags", "labels")),
        status=next((closed for closed in (COMPLETED, CANCELLED) if status in vocabulary("board")[closed]), status),
        priority=int(priority[1]) if priority else None,
        depends_on=list(dict.fromkeys(map(key_of, needed))),
        files=list(dict.fromkeys(map(str, field("files", list, "a list of paths", [])))),
        requires_operator=any(flag not in vocabulary("board")["unset"] for flag in flags),
        claimed_by=str(entry.get("claimed_by") or "").strip(),
        evidence=evidence if isinstance(evidence, list) else [evidence],
        unread_priority="" if priority else stated,
    )


def unread_values(path: str, tasks: list[Task]) -> Iterator[Finding]:
    """A warning for each status and priority of an open task that means nothing here, and so holds the task back."""
    known = (PLANNED, IN_PROGRESS, IN_REVIEW, BLOCKED, *vocabulary("board")["parked"])
    last_first = [task for task in reversed(tasks) if task.is_open]
    for status, task in {task.status: task for task in last_first if task.status not in known}.items():
        message = f"Task {task.id} has the unknown status `{status}`; no task with it is picked."
        yield warning("status-unknown", path, message, 'Set "status" to planned if the work may start.')
    for priority, task in {task.unread_priority: task for task in last_first if task.unread_priority}.items():
        message = f"Task {task.id} has the unknown priority `{priority}`; tasks with it sort last."
        yield warning("priority-unknown", path, message, 'Set "priority" to one of p0 to p4.')
