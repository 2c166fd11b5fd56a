"""A status line on the terminal, for a build that takes more than a second."""

import sys
import threading

_DELAY_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_ERASE_LINE = "\r" + " " * 60 + "\r"


class Progress:
    def __init__(self) -> None:
        self.total = self.done = 0
        self._stage = ""
        self._hidden = threading.Event()
        self._painter = threading.Thread(target=self._paint, daemon=True)

    def __enter__(self) -> None:
        if sys.stderr.isatty():
            self._painter.start()

    def __exit__(self, *_: object) -> None:
        self.hide()

    def now(self, stage: str) -> None:
        self._stage = stage

    def hide(self) -> None:
        self._hidden.set()
        if self._painter.is_alive():
            self._painter.join()

    def _paint(self) -> None:
        if self._hidden.wait(_DELAY_SECONDS):
            return
        while not self._hidden.is_set():
            print(f"{_ERASE_LINE}[{self.done}/{self.total}] {self._stage}"[:120], end="", file=sys.stderr, flush=True)
            self._hidden.wait(_REDRAW_SECONDS)
        print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
