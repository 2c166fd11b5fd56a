"""A YAML file as a flat list of its values, each with its keys and line."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from stnl.evidence.project.file_index import FileIndex

_MAX_DEPTH = 40
_MAX_LEAVES = 50_000
_MAX_SLOW_LENGTH = 50_000


class Leaf(NamedTuple):
    """The keys of a list's items are their numbers, as text."""

    keys: tuple[str, ...]
    value: str
    line: int


def read_leaves(files: FileIndex, path: str) -> list[Leaf]:
    """Aliases and merge keys are followed, up to a limit. A broken file has no leaves."""
    from ruamel.yaml.error import YAMLError

    text, line = files.text(path), None
    # The quick parser knows only YAML 1.1, and so refuses a URL in a `[list]`.
    for pure in (False, True) if len(text) <= _MAX_SLOW_LENGTH else (False,):
        try:
            return _leaves(text, pure)
        except (YAMLError, ValueError, AssertionError) as problem:
            mark = getattr(problem, "problem_mark", None)
            line = mark and mark.line + 1
    files.unreadable(path, "YAML", line)
    return []


def _leaves(text: str, pure: bool) -> list[Leaf]:
    from ruamel.yaml import YAML, events

    leaves: list[Leaf] = []
    open_nodes: list[_Collection] = []
    anchors: dict[str, tuple[int, slice]] = {}  # How deep each lies, and which leaves are its own.
    for event in YAML(typ="safe", pure=pure).parse(text):
        if isinstance(event, events.CollectionEndEvent):
            closed = open_nodes.pop()
            anchors[closed.anchor] = len(_keys(open_nodes)), slice(closed.first_leaf, len(leaves))
        if not isinstance(event, events.NodeEvent):
            continue
        is_key = bool(open_nodes) and open_nodes[-1].add(getattr(event, "value", ""))
        if isinstance(event, events.CollectionStartEvent):
            open_nodes.append(_Collection(isinstance(event, events.MappingStartEvent), event.anchor, len(leaves)))
            if len(open_nodes) > _MAX_DEPTH:
                raise ValueError("nested too deeply")
        elif isinstance(event, events.AliasEvent):
            if event.anchor in anchors and not is_key and len(leaves) < _MAX_LEAVES:
                (depth, own), keys = anchors[event.anchor], _keys(open_nodes)
                leaves += [leaf._replace(keys=keys + leaf.keys[depth:]) for leaf in leaves[own]]
        elif isinstance(event, events.ScalarEvent) and not is_key:
            keys = _keys(open_nodes)
            anchors[event.anchor] = len(keys), slice(len(leaves), len(leaves) + 1)
            leaves.append(Leaf(keys, event.value, event.start_mark.line + 1 + (event.style in ("|", ">"))))
    return leaves


@dataclass(eq=False, repr=False)
class _Collection:
    """A mapping or list that is being read. `key` is that of its latest value."""

    is_mapping: bool
    anchor: str
    first_leaf: int
    key: str = ""
    count: int = 0

    def add(self, value: str) -> bool:
        """Count a node, and say whether it is a key."""
        is_key = self.is_mapping and self.count % 2 == 0
        self.key = value if is_key else self.key if self.is_mapping else str(self.count)
        self.count += 1
        return is_key


def _keys(open_nodes: list[_Collection]) -> tuple[str, ...]:
    """What `<<` merges, alone or in a list, counts as the mapping's own."""
    keys = [node.key for node in open_nodes]
    if "<<" not in keys:
        return tuple(keys)
    return tuple(key for before, key in pairwise(["", *keys]) if key != "<<" and not (before == "<<" and key.isdigit()))
