"""Ends a process that has written and closed everything. Taking Python apart would add up to a tenth to a short run."""

import contextlib
import os
import sys
from typing import NoReturn


def leave(code: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError, OSError):
            stream.flush()
    os._exit(code)
