"""A YAML file as a flat list of its values, each with its keys and line."""

from collections.abc import Iterator
from typing import NamedTuple

from stnl.evidence.project.file_index import FileIndex

_MAX_DEPTH = 40
_MAX_SLOW_LENGTH = 50_000


class Leaf(NamedTuple):
    """The keys of a list's items are their numbers, as text."""

    keys: tuple[str, ...]
    value: str
    line: int


def read_leaves(files: FileIndex, path: str) -> list[Leaf]:
    """Aliases are not followed, so no file can expand to more than its size. A broken file has no leaves."""
    from ruamel.yaml.error import YAMLError

    text, line = files.text(path), None
    # The quick parser knows only YAML 1.1, and so refuses a URL in a `[list]`.
    for pure in (False, True) if len(text) <= _MAX_SLOW_LENGTH else (False,):
        try:
            return list(_leaves(text, pure))
        except (YAMLError, ValueError, AssertionError) as problem:
            mark = getattr(problem, "problem_mark", None)
            line = mark and mark.line + 1
    files.unreadable(path, "YAML", line)
    return []


def _leaves(text: str, pure: bool) -> Iterator[Leaf]:
    from ruamel.yaml import YAML, events

    keys: list[str] = []
    counts: list[int] = []  # How many nodes each open collection has had; a mapping's keys count too.
    in_mapping: list[bool] = []
    for event in YAML(typ="safe", pure=pure).parse(text):
        if isinstance(event, events.CollectionEndEvent):
            del keys[-1], counts[-1], in_mapping[-1]
        if not isinstance(event, events.NodeEvent):
            continue
        value = event.value if isinstance(event, events.ScalarEvent) else None
        is_key = bool(keys) and in_mapping[-1] and counts[-1] % 2 == 0
        if keys:
            keys[-1] = (value or "") if is_key else keys[-1] if in_mapping[-1] else str(counts[-1])
            counts[-1] += 1
        if isinstance(event, events.CollectionStartEvent):
            keys.append("")
            counts.append(0)
            in_mapping.append(isinstance(event, events.MappingStartEvent))
            if len(keys) > _MAX_DEPTH:
                raise ValueError("nested too deeply")
        elif value is not None and not is_key:
            is_block = getattr(event, "style", "") in ("|", ">")
            yield Leaf(tuple(keys), value, event.start_mark.line + 1 + is_block)
