"""A lock between processes that the operating system releases when its holder dies."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator

_POLL_SECONDS = 0.01


@contextlib.contextmanager
def locked(path: str) -> Iterator[bool]:
    """Hold the lock file at `path`, waiting as long as it takes. Yields whether another process held it first.

    SQLite's own lock does this on every platform, and the build state has loaded it already.
    """
    if os.path.islink(path):
        os.unlink(path)
    # The file is always empty. Opening it here reports a read-only folder as the OSError that it is.
    with open(path, "wb"):
        pass
    waited = False
    with contextlib.closing(sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)) as holder:
        while not _try_lock(holder):
            waited = True
            time.sleep(_POLL_SECONDS)
        yield waited


def _try_lock(holder: sqlite3.Connection) -> bool:
    try:
        holder.execute("pragma journal_mode = off")
        holder.execute("begin exclusive")
    except sqlite3.OperationalError as problem:
        if problem.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise OSError(0, str(problem)) from None
        return False
    return True
