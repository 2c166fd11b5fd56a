"""A backend for doit's state. Losing that costs a rebuild and nothing else, so it is never a reason to fail."""

import contextlib
import os
from typing import Any

from stnl.graph.cache import Cache
from stnl.result import Stop

_MEMO = "doit"


def state_file(root: str) -> str:
    return Cache(root).path(f"{_MEMO}.memo")


class StateFile:
    """One file that carries its own checksum, so that after a kill or damage it is discarded.

    doit's own backends stop with an error then. Two builds may overwrite each other's state: each entry stays true.
    """

    desc = "stnl's self-checking JSON file"

    def __init__(self, name: str, **_: object) -> None:
        self.name = name
        self._cache = Cache(os.path.dirname(os.path.dirname(name)))
        self._tasks: dict[str, dict[str, Any]] = self._cache.recall(_MEMO) or {}

    def get(self, task_id: str, dependency: str) -> Any:
        return self._tasks.get(task_id, {}).get(dependency)

    def set(self, task_id: str, dependency: str, value: Any) -> None:
        self._tasks.setdefault(task_id, {})[dependency] = value

    def in_(self, task_id: str) -> bool:
        return task_id in self._tasks

    def remove(self, task_id: str) -> None:
        self._tasks.pop(task_id, None)

    def remove_all(self) -> None:
        self._tasks.clear()

    def dump(self) -> None:
        with contextlib.suppress(OSError, Stop):
            self._cache.prepare()
            self._cache.keep(_MEMO, self._tasks)
