"""A status line on the terminal, for a build that takes more than a second."""

import sys
import time

_DELAY_SECONDS = 1.0
_ERASE_LINE = "\r" + " " * 60 + "\r"


class Progress:
    def __init__(self, total: int) -> None:
        self._total, self._done = total, 0
        self._due = time.monotonic() + _DELAY_SECONDS if sys.stderr.isatty() else float("inf")

    def step(self, stage: str) -> None:
        self._done += 1
        self._show(f"[{self._done}/{self._total}] {stage}"[:60])

    def hide(self) -> None:
        self._show("")

    def _show(self, text: str) -> None:
        if time.monotonic() > self._due:
            print(_ERASE_LINE + text, end="", file=sys.stderr, flush=True)
