"""Arithmetic on the repository's relative paths, where the root is `.`."""

import posixpath
import re
from collections.abc import Container, Iterator


def join(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "."


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def within(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(folder + "/")


def relative(path: str, folder: str) -> str:
    """`path`, which is within `folder`, as seen from there."""
    return path if folder == "." else path[len(folder) + 1 :] or "."


def upwards(folder: str) -> Iterator[str]:
    """`folder`, then each folder above it, ending with the root."""
    while folder != ".":
        yield folder
        folder = parent(folder)
    yield "."


def innermost(path: str, among: Container[str]) -> str:
    """The deepest of these that is the path or holds it, or ""."""
    return next((each for each in upwards(path) if each in among), "")


def as_glob(path: str) -> str:
    """A glob that matches the path. Clients share no way to escape a character, so `?` stands for it."""
    return re.sub(r"""[][{},*!\\"`#]""", "?", path)


def depth(folder: str) -> int:
    return 0 if folder == "." else folder.count("/") + 1
