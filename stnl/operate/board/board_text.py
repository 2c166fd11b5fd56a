"""Changes one task in a board's text, and keeps every other byte."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

Span = tuple[int, int]

_PUNCTUATION = re.compile(r"[\s,:]*")


def with_fields(text: str, position: int, fields: Mapping[str, Any]) -> str:
    """The text of a valid board, with `fields` set in the task at `position`. A new one is laid out like `status`."""
    _, (tasks_start, _) = _members(text, text.index("{"))["tasks"]
    _, (task_start, _) = list(_values(text, tasks_start))[position]
    for name, value in fields.items():
        members, written = _members(text, task_start), json.dumps(value, ensure_ascii=False)
        if name in members:
            _, (start, end) = members[name]
        else:
            (key_start, key_end), (value_start, _) = members["status"]
            indent = text[len(text[:key_start].rstrip()) : key_start]
            start = end = max(value_end for _, (_, value_end) in members.values())
            written = f',{indent}"{name}"{text[key_end:value_start]}{written}'
        text = f"{text[:start]}{written}{text[end:]}"
    return text


def _members(text: str, opening: int) -> dict[str, tuple[Span, Span]]:
    """Where each member of an object has its key and its value. Of two with one name the last counts, as in `json`."""
    values = _values(text, opening)
    return {key: (key_span, span) for (key, key_span), (_, span) in zip(values, values, strict=True)}


def _values(text: str, opening: int) -> Iterator[tuple[Any, Span]]:
    """Each key and value of the object or array that opens at `opening`, with its span."""
    decoder, end = json.JSONDecoder(), opening + 1
    while (gap := _PUNCTUATION.match(text, end)) and text[gap.end()] not in "]}":
        value, end = decoder.raw_decode(text, gap.end())
        yield value, (gap.end(), end)
