"""One run's view of the repository: the files that may be evidence, each read at most once."""

import os
import stat
from functools import cached_property

from stnl.evidence.filenames import from_system, to_system

MAX_BYTES = 5_000_000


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
        full = to_system(self.root, path)
        try:
            info = os.lstat(full)
            if stat.S_ISLNK(info.st_mode):
                target = from_system(self.root, os.path.realpath(full))
                return self.read(target) if target in self.file_set and os.path.isfile(full) else b""
            if not stat.S_ISREG(info.st_mode):
                return b""
            with open(full, "rb", buffering=0) as file:
                return file.read() if info.st_size <= MAX_BYTES else file.read(MAX_BYTES + 1)
        except (FileNotFoundError, NotADirectoryError):
            return b""
