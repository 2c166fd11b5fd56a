"""The board's file: read whole, and replaced atomically under a lock."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

from stnl.graph.cache import Cache
from stnl.operate.board.board_file import Task, invalid, merge_marker_line, parse_board
from stnl.operate.board.board_text import with_fields
from stnl.operate.board.limits import Halt
from stnl.result import UsageError, error
from stnl.workspace import disk
from stnl.workspace.lock import locked

MAX_BYTES = 50_000_000
_LOCK = "board.lock"


class Board:
    def __init__(self, root: str, path: str) -> None:
        self.root, self.path = root, path
        self._data = _read(root, path)
        self._encoding = json.detect_encoding(self._data)
        try:
            self._text = self._data.decode(self._encoding)
        except UnicodeDecodeError:
            raise invalid(path, "The board is saved neither as UTF-8 nor as UTF-16.") from None
        line = merge_marker_line(self._text)
        halt = Halt("MERGE_CONFLICT", "The board has merge markers.", f"Have the operator resolve {path}.", line)
        self.conflict = [halt] if line else []
        self.tasks = [] if line else parse_board(path, self._text)

    def update(self, task: Task, fields: Mapping[str, Any]) -> None:
        text = with_fields(self._text, task.position, fields)
        disk.apply(self.root, [disk.Edit(self.path, self._data, text.encode(self._encoding, "backslashreplace"))])


@contextlib.contextmanager
def opened(root: str, path: str, to_change: bool) -> Iterator[Board]:
    """`path` is relative to `root`. To change the board, the lock is held from reading it to replacing it."""
    with contextlib.ExitStack() as held:
        if to_change and os.path.exists(disk.locate(root, path)):
            cache = Cache(root)
            cache.prepare()
            held.enter_context(locked(cache.path(_LOCK)))
        yield Board(root, path)


def _read(root: str, path: str) -> bytes:
    location = os.path.join(root, path)
    if not os.path.isfile(location):
        raise UsageError(error("board-missing", path, "There is no task board here.", "Give one with `--board PATH`."))
    if os.path.getsize(location) > MAX_BYTES:
        raise invalid(path, f"The board is larger than {MAX_BYTES // 1_000_000} MB; archive its completed tasks.")
    return disk.read(location) or b""
