"""Reads a task board, and changes one status in its text without touching any other byte."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from stnl.operate.words import fold, vocabulary, words_of
from stnl.result import Finding, UsageError, error, warning
from stnl.text.sanitize import visible

PLANNED, IN_PROGRESS, BLOCKED, COMPLETED, CANCELLED = "planned", "in-progress", "blocked", "completed", "cancelled"

TaskId = str | int

_PRIORITY_FIELD = re.compile(r"\[?p?(\d)\]?")
_PRIORITY_TAG = re.compile(r"\[p(\d)[\]/]")
_PUNCTUATION = re.compile(r"[\s,:]*")


class Task(NamedTuple):
    id: TaskId
    position: int
    description: str
    notes: str
    status: str
    priority: int | None
    depends_on: list[str]
    files: list[str]
    requires_operator: bool
    unread_priority: str  # a `priority` that is no P0 to P9

    @property
    def key(self) -> str:
        """The id as `depends_on` holds it: 7 and "7" are the same task."""
        return _key(self.id)

    @property
    def is_open(self) -> bool:
        return self.status not in (COMPLETED, CANCELLED)


def _key(task_id: TaskId) -> str:
    return visible(str(task_id)).strip()


def merge_marker_line(text: str) -> int | None:
    marker = re.search(r"^\ufeff?(?:<{7}|={7}|>{7})", text, re.MULTILINE)
    return text.count("\n", 0, marker.start()) + 1 if marker else None


def parse_board(path: str, text: str) -> list[Task]:
    try:
        board = json.loads(text.removeprefix("\ufeff"))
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

    description = field("description", str, "text", "")
    status = "-".join(words_of(field("status", str, "text, such as planned")))
    stated = "" if entry.get("priority") is None else fold(str(entry["priority"])).strip()
    priority = _PRIORITY_FIELD.fullmatch(stated) or _PRIORITY_TAG.search(fold(description))
    needed = [key for name in vocabulary("board")["depends_on"] for key in field(name, list, "a list of ids", [])]
    return Task(
        id=entry["id"],
        position=position,
        description=description,
        notes=str(entry.get("notes") or ""),
        status=next((closed for closed in (COMPLETED, CANCELLED) if status in vocabulary("board")[closed]), status),
        priority=int(priority[1]) if priority else None,
        depends_on=list(dict.fromkeys(map(_key, needed))),
        files=list(dict.fromkeys(map(str, field("files", list, "a list of paths", [])))),
        requires_operator=any(entry.get(name) is True for name in vocabulary("board")["operator_flags"]),
        unread_priority="" if priority else stated,
    )


def unread_values(path: str, tasks: list[Task]) -> Iterator[Finding]:
    """A warning for each status and priority of an open task that means nothing here, and so holds the task back."""
    known = (PLANNED, IN_PROGRESS, BLOCKED, *vocabulary("board")["parked"])
    last_first = [task for task in reversed(tasks) if task.is_open]
    for status, task in {task.status: task for task in last_first if task.status not in known}.items():
        message = f"Task {task.id} has the unknown status `{status}`; no task with it is picked."
        yield warning("status-unknown", path, message, 'Set "status" to planned if the work may start.')
    for priority, task in {task.unread_priority: task for task in last_first if task.unread_priority}.items():
        message = f"Task {task.id} has the unknown priority `{priority}`; tasks with it sort last."
        yield warning("priority-unknown", path, message, 'Set "priority" to one of p0 to p4.')


def with_task_claimed(text: str, task: Task) -> str:
    """The text of a valid board, with `task` in progress."""
    tasks_start, _ = _member(text, text.index("{"), "tasks")
    task_start, _ = list(_values(text, tasks_start))[task.position][1]
    start, end = _member(text, task_start, "status")
    return f'{text[:start]}"{IN_PROGRESS}"{text[end:]}'


def _member(text: str, opening: int, name: str) -> tuple[int, int]:
    """Where an object's member has its value. Of two with one name the last counts, as it does for `json`."""
    values = _values(text, opening)
    return {key: span for (key, _), (_, span) in zip(values, values, strict=True)}[name]


def _values(text: str, opening: int) -> Iterator[tuple[Any, tuple[int, int]]]:
    """Each key and value of the object or array that opens at `opening`, with its span."""
    decoder, end = json.JSONDecoder(), opening + 1
    while (gap := _PUNCTUATION.match(text, end)) and text[gap.end()] not in "]}":
        value, end = decoder.raw_decode(text, gap.end())
        yield value, (gap.end(), end)
