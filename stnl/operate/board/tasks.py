"""Reads a task board, and changes one status in its text without touching any other byte."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from stnl.operate.words import vocabulary
from stnl.result import UsageError, error

PLANNED, IN_PROGRESS, COMPLETED, CANCELLED = "planned", "in-progress", "completed", "cancelled"

TaskId = str | int

_PRIORITY_FIELD = re.compile(r"p?(\d)", re.IGNORECASE)
_PRIORITY_TAG = re.compile(r"\[p(\d)[\]/]", re.IGNORECASE)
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

    @property
    def key(self) -> str:
        """The id as `depends_on` holds it: 7 and "7" are the same task."""
        return str(self.id)

    @property
    def is_open(self) -> bool:
        return self.status not in (COMPLETED, CANCELLED)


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
    status = "-".join(field("status", str, "text, such as planned").lower().replace("_", " ").split())
    priority = _PRIORITY_FIELD.fullmatch(str(entry.get("priority")).strip()) or _PRIORITY_TAG.search(description)
    return Task(
        id=entry["id"],
        position=position,
        description=description,
        notes=str(entry.get("notes") or ""),
        status=next((closed for closed in (COMPLETED, CANCELLED) if status in vocabulary("board")[closed]), status),
        priority=int(priority[1]) if priority else None,
        depends_on=list(dict.fromkeys(map(str, field("depends_on", list, "a list of ids", [])))),
        files=list(dict.fromkeys(map(str, field("files", list, "a list of paths", [])))),
    )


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
