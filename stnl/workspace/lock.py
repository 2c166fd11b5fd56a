"""A lock between processes that the operating system releases when its holder dies."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator

from stnl.repo.listing import forget_ahead

_POLL_SECONDS = 0.01
# A lock belongs to its process.
_held: dict[str, sqlite3.Connection] = {}


def acquire(path: str) -> None:
    """Take the lock file at `path`, waiting as long as it takes. SQLite's own lock does this on every platform."""
    if os.path.islink(path):
        os.unlink(path)
    # The file is always empty. Opening it here reports a read-only folder as the OSError that it is.
    with open(path, "wb"):
        pass
    holder = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    while not _try_lock(holder):
        forget_ahead()  # That listing would be older than the build that we wait for.
        time.sleep(_POLL_SECONDS)
    _held[path] = holder


def release(path: str) -> None:
    if holder := _held.pop(path, None):
        holder.close()


@contextlib.contextmanager
def locked(path: str) -> Iterator[None]:
    acquire(path)
    try:
        yield
    finally:
        release(path)


def _try_lock(holder: sqlite3.Connection) -> bool:
    try:
        holder.execute("pragma journal_mode = off")
        holder.execute("begin exclusive")
    except sqlite3.OperationalError as problem:
        if problem.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise OSError(0, str(problem)) from None
        return False
    return True
