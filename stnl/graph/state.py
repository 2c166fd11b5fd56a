"""doit's state for our tasks. Losing it costs a rebuild and nothing else, so it is never a reason to fail."""

import contextlib
import os
import sqlite3
from typing import Any, ClassVar

from doit.dependency import DatabaseException, MD5Checker, SqliteDB

from stnl.graph.cache import Cache
from stnl.result import Stop

_IN_MEMORY = ":memory:"


def state_file(root: str) -> str:
    """Where the state is kept. If the cache cannot be made it is kept nowhere, and the lock task says why."""
    cache = Cache(root)
    try:
        cache.prepare()
    except (Stop, OSError):
        return _IN_MEMORY
    return cache.path("doit.sqlite3")


class StateFile(SqliteDB):  # type: ignore[misc]
    """SQLite, which survives a kill; discarded if it is damaged, and written only when something changed."""

    desc = "stnl's SQLite state"
    # `doit ignore` has no effect on these, since a skipped stage would let stale agents pass the gate.
    own_tasks: ClassVar[set[str]] = set()

    def _sqlite3(self, name: str) -> Any:
        for _ in range(2):
            with contextlib.suppress(sqlite3.Error, DatabaseException, UnicodeError):
                if not os.path.islink(name):
                    connection = super()._sqlite3(name)
                    connection.execute("pragma synchronous = off")
                    return connection
            with contextlib.suppress(OSError):
                os.unlink(name)
        return super()._sqlite3(_IN_MEMORY)

    def _get_task_data(self, task_id: str) -> Any:
        try:
            data = super()._get_task_data(task_id)
        except (sqlite3.Error, ValueError):
            return {}
        if not isinstance(data, dict):
            return {}
        if task_id in self.own_tasks:
            data.pop("ignore:", None)
        return data

    def set(self, task_id: str, dependency: str, value: Any) -> None:
        if self.get(task_id, dependency) != (list(value) if isinstance(value, tuple) else value):
            super().set(task_id, dependency, value)

    def dump(self) -> None:
        try:
            super().dump()
        except (sqlite3.Error, ValueError):
            self._conn.close()
            with contextlib.suppress(OSError):
                os.unlink(self.name)


class Guarded(str):
    """The path of a stage's input or output. The stage's guard hashes its content, so doit need not look at it."""

    __slots__ = ()


class Checker(MD5Checker):  # type: ignore[misc]
    """doit's usual check for the user's own tasks, and none for ours: it trusts an unchanged mtime."""

    def exists(self, file_path: str) -> bool:
        return isinstance(file_path, Guarded) or bool(super().exists(file_path))

    def info(self, file_path: str) -> os.stat_result | None:
        return None if isinstance(file_path, Guarded) else os.stat(file_path)

    def check_modified(self, file_path: str, file_stat: os.stat_result | None, state: Any) -> bool:
        return file_stat is not None and bool(super().check_modified(file_path, file_stat, state))

    def get_state(self, dep: str, current_state: Any) -> Any:
        return 1 if isinstance(dep, Guarded) else super().get_state(dep, current_state)
