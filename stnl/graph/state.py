"""doit's state for our tasks. Losing it costs a rebuild and nothing else, so it is never a reason to fail."""

import contextlib
import os
import sqlite3
from typing import Any

from doit.dependency import DatabaseException, FileChangedChecker, SqliteDB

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
        return data if isinstance(data, dict) else {}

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


class GuardDecides(FileChangedChecker):  # type: ignore[misc]
    """Leaves `file_dep` and `targets` to each stage's guard, which hashes their content. doit's own trusts mtimes."""

    def exists(self, file_path: str) -> bool:
        return True

    def info(self, file_path: str) -> None:
        return None

    def check_modified(self, file_path: str, file_stat: None, state: int) -> bool:
        return False

    def get_state(self, dep: str, current_state: int | None) -> int:
        return 1
