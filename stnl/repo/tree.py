"""One run's view of the repository: the files that may be evidence, each read at most once."""

import os
from bisect import bisect_left
from functools import cached_property
from typing import TYPE_CHECKING, Self

from stnl.repo.filenames import from_system, to_system
from stnl.repo.git import Git, git_at
from stnl.repo.listing import Listing, not_checked_out
from stnl.repo.paths import join, parent, within
from stnl.repo.reading import read_bytes
from stnl.result import Blocked
from stnl.text.decoding import MAX_BYTES, decode, read_text

if TYPE_CHECKING:
    from stnl.repo.patterns import IgnoreFiles

_LINK_MODE = "120000"
_NO_LINKS = getattr(os, "O_NOFOLLOW", 0)


class Tree:
    """`files` holds sorted, relative, `/`-separated paths: tracked files, and none of stnl's own output."""

    def __init__(self, root: str, files: list[str]) -> None:
        self.root = root
        self.files = files
        self.submodules: list[str] = []
        self.contents: dict[str, bytes] = {}
        self._stored: dict[str, str] = {}
        self._above: dict[str, str] = {}
        self._aliases: dict[str, str] = {}
        self._prefix = ""

    @classmethod
    def of(cls, root: str, listing: Listing) -> Self:
        tree = cls(root, listing["files"])
        tree.submodules, tree._stored = listing["submodules"], listing["stored"]
        tree._prefix, tree._above = listing["prefix"], listing["ignores_above"]
        tree._aliases = listing.get("aliases", {})
        return tree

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

    def has(self, path: str) -> bool:
        """Whether it is a listed file, a folder of one, or the root."""
        return path == "." or path in self.file_set or path in self.folders

    def under(self, folder: str) -> list[str]:
        """The files below a folder. In their order, `0` comes right after `/`."""
        files = self.files
        return files if folder == "." else files[bisect_left(files, f"{folder}/") : bisect_left(files, f"{folder}0")]

    def read(self, path: str) -> bytes:
        """A listed file's bytes, cut one byte past MAX_BYTES; empty if it is gone or links to an unlisted file."""
        if path not in self.contents:
            self.contents[path] = self._load(path) if path in self.file_set else b""
        return self.contents[path]

    def text(self, path: str) -> str:
        """A source file as text, to search in. Whatever its encoding, the ASCII in it can be found."""
        data = self.read(path)
        return decode(data) or data.decode("utf-8", "replace")

    def manifest(self, path: str) -> str:
        """A manifest, task file or workflow as text. One that cannot be read whole blocks the build."""
        text = read_text(path, self.read(path), "manifest")
        if isinstance(text, str):
            return text
        raise Blocked("BLOCKED_UNREADABLE_EVIDENCE", text)

    def behind(self, link: str) -> dict[str, str]:
        """If it is a link to a folder: each listed file there, by its path through the link."""
        if self._stored.get(link, "").startswith(_LINK_MODE):
            folder = self._stored_target(link)
        elif os.path.islink(location := to_system(self.root, link)):
            folder = from_system(self.root, os.path.realpath(location))
        else:
            return {}
        inside = () if within(link, folder) else self.under(folder)
        return {link + path[len(folder) :]: path for path in inside}

    def ignores(self, path: str) -> bool:
        """Whether every clone would ignore a file there. One machine's own ignore files do not count."""
        return self._ignore_files.ignore(self._prefix + path)

    @cached_property
    def _ignore_files(self) -> "IgnoreFiles":
        from stnl.repo.patterns import IgnoreFiles

        def read(folder: str) -> str:
            path = f"{folder.removeprefix(self._prefix)}.gitignore"
            return (
                self._above.get(folder, "") if folder in self._above or path not in self.file_set else self.text(path)
            )

        return IgnoreFiles(read)

    @cached_property
    def _git(self) -> Git | None:
        return git_at(self.root)

    def _load(self, path: str) -> bytes:
        if path in self._aliases:
            return self.read(self._aliases[path])
        return self._from_git(path) if path in self._stored else self._from_disk(path)

    def _from_git(self, path: str) -> bytes:
        if not self._stored[path].startswith(_LINK_MODE):
            return self._blob(path)[: MAX_BYTES + 1]
        self.contents[path] = b""  # Ends a circle of links.
        return self.read(self._stored_target(path))

    def _stored_target(self, link: str) -> str:
        return join(parent(link), self._blob(link).decode("utf-8", "surrogateescape"))

    def _blob(self, path: str) -> bytes:
        data = self._git.blob(self._stored[path].split()[1]) if self._git else None
        if data is None:
            raise not_checked_out(path)
        return data

    def _from_disk(self, path: str) -> bytes:
        location = to_system(self.root, path)
        try:
            if _NO_LINKS or not os.path.islink(location):
                return read_bytes(location, _NO_LINKS, MAX_BYTES + 1)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return b""
        except OSError:
            if not os.path.islink(location):
                raise
        target = from_system(self.root, os.path.realpath(location))
        return self.read(target) if os.path.isfile(location) or target in self._stored else b""
