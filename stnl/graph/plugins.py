"""Keeps pydantic's plugins away from our models. Finding them is slow, and one that logs would see the docs."""

import contextlib
import os
from collections.abc import Iterator

_SWITCH = "PYDANTIC_DISABLE_PLUGINS"


@contextlib.contextmanager
def without_plugins() -> Iterator[None]:
    """Only for the block, since a user's own doit tasks share the environment."""
    if _SWITCH in os.environ:
        yield
        return
    os.environ[_SWITCH] = "__all__"
    try:
        yield
    finally:
        del os.environ[_SWITCH]
