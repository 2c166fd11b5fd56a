"""A stage: a function from the files that it declares to the files that it declares."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypedDict

from stnl.digest import digest, packed
from stnl.graph.cache import Cache
from stnl.graph.evidence_tree import LISTING, EvidenceTree, tree_of
from stnl.repo.reading import read_bytes
from stnl.result import Result
from stnl.workspace.inventory import Seen


class Report(TypedDict, total=False):
    """What a stage tells the main process: the files that it rendered, or the result of a command.

    One that looks at the managed files says what it has `seen` there, or None if it must run again in any case.
    """

    rendered: list[str]
    outcome: Result
    seen: Seen | None


class Stage(NamedTuple):
    """All names are of files in the cache. `reads` become doit's `file_dep`, and `writes` its `targets`.

    `details` are read too, but a change to them matters only if it shows in one of `reads`.
    A stage that looks at the world outside the cache runs `always`.
    """

    name: str
    action: Callable[["Files"], Report | None]
    doc: str = ""
    reads: Sequence[str] = ()
    writes: Sequence[str] = ()
    details: Sequence[str] = ()
    always: bool = False


class Files:
    """All that one run of a stage may touch."""

    def __init__(self, root: str, stage: Stage) -> None:
        self.root, self.stage, self.cache = root, stage, Cache(root)

    def read(self, name: str) -> bytes:
        assert name in self.stage.reads or name in self.stage.details, f"{self.stage.name} does not declare {name}"
        return read_bytes(self.cache.path(name))

    def load(self, name: str) -> Any:
        return json.loads(self.read(name))

    def write(self, name: str, data: bytes) -> None:
        assert name in self.stage.writes, f"{self.stage.name} does not declare {name}"
        self.cache.write(name, data)

    def store(self, name: str, value: object) -> None:
        self.write(name, json.dumps(value, separators=(",", ":")).encode())

    def pack(self, name: str, records: Iterable[NamedTuple]) -> None:
        self.write(name, packed([*map(tuple, records)]))

    @cached_property
    def tree(self) -> EvidenceTree:
        """The repository. The stage runs again when a file that it read here has changed."""
        return tree_of(self.root, self.read(LISTING))

    def evidence_read(self) -> dict[str, str]:
        contents = self.tree.contents if "tree" in vars(self) and not self.stage.always else {}
        return {path: digest(data) for path, data in contents.items()}
