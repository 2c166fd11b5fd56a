"""One run's view of the repository: the files that may be evidence, each read at most once."""

import os
from functools import cached_property

from stnl.repo.filenames import from_system, to_system

MAX_BYTES = 5_000_000

_FIRST_READ = 65_536
_NO_LINKS = getattr(os, "O_NOFOLLOW", 0)
_READ_ONLY = os.O_RDONLY | _NO_LINKS | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Tree:
    """`files` holds sorted, relative, `/`-separated paths, with no git-ignored file and none of stnl's own output."""

    def __init__(self, root: str, files: list[str]) -> None:
        self.root = root
        self.files = files
        self.contents: dict[str, bytes] = {}

    @cached_property
    def file_set(self) -> frozenset[str]:
        return frozenset(self.files)

    @cached_property
    def folders(self) -> frozenset[str]:
        """Every folder that holds a listed file at any depth, without the root."""
        found: set[str] = set()
        for folder in {path.rpartition("/")[0] for path in self.files}:
            while folder and folder not in found:
                found.add(folder)
                folder = folder.rpartition("/")[0]
        return frozenset(found)

    def read(self, path: str) -> bytes:
        """A listed file's bytes, cut one byte past MAX_BYTES; empty if it is gone or links to an unlisted file."""
        if path not in self.contents:
            self.contents[path] = self._load(path) if path in self.file_set else b""
        return self.contents[path]

    def text(self, path: str) -> str:
        """A manifest or source file as text. Docs go through `read`, because a wrong encoding is a finding there."""
        return self.read(path).decode("utf-8-sig", "replace").replace("\r\n", "\n")

    def _load(self, path: str) -> bytes:
        location = to_system(self.root, path)
        try:
            if _NO_LINKS or not os.path.islink(location):
                return _head(location)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return b""
        except OSError:
            if not os.path.islink(location):
                raise
        target = from_system(self.root, os.path.realpath(location))
        return self.read(target) if os.path.isfile(location) else b""


def _head(location: str) -> bytes:
    """Three system calls for a small file. `open` and a check for links take seven, which doubles a large no-op."""
    descriptor = os.open(location, _READ_ONLY)
    try:
        data = os.read(descriptor, _FIRST_READ)
        if len(data) < _FIRST_READ:
            return data
        with open(descriptor, "rb", closefd=False) as rest:
            return data + rest.read(MAX_BYTES + 1 - _FIRST_READ)
    finally:
        os.close(descriptor)
