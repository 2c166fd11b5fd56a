"""What is in the places that stnl writes to, read once per run."""

import os
from collections import defaultdict
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar

from stnl.artifact import Artifact, Site
from stnl.digest import digest, packed
from stnl.repo.paths import basename, upwards
from stnl.result import Blocked, error
from stnl.workspace import disk, managed_file
from stnl.workspace.managed_file import ManagedFile

Answer = TypeVar("Answer")
# The paths that each method was asked about, and a digest of the answers.
Seen = tuple[dict[str, list[str]], str]


def exact_text(data: bytes) -> str:
    """Text that `exact_bytes` turns back into the same bytes, whatever they are."""
    return data.decode("utf-8", "surrogateescape")


def exact_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def plain_text(data: bytes, errors: str = "surrogateescape") -> str:
    """Text as a client reads it: no BOM, LF line ends."""
    text = data.decode("utf-8-sig", errors)
    return text.replace("\r\n", "\n") if "\r" in text else text


def _asked_once(question: Callable[["Inventory", str], Answer]) -> Callable[["Inventory", str], Answer]:
    @wraps(question)
    def ask(inventory: "Inventory", path: str) -> Answer:
        answers: dict[str, Answer] = inventory._answers[question.__name__]
        if path not in answers:
            answers[path] = question(inventory, path)
        return answers[path]

    return ask


class Inventory:
    def __init__(self, root: str) -> None:
        self.root = root
        self._answers: dict[str, dict[str, Any]] = defaultdict(dict)
        self._entries = cache(self._list)
        self._parts: dict[tuple[str, str], ManagedFile | None] = {}

    def seen(self) -> Seen:
        """All that it has looked at so far."""
        asked = {name: list(answers) for name, answers in self._answers.items()}
        return asked, self._digest(asked)

    def still_shows(self, seen: Seen) -> bool:
        return self._digest(seen[0]) == seen[1]

    def _digest(self, asked: dict[str, list[str]]) -> str:
        answers = [[*map(getattr(self, name), paths)] for name, paths in asked.items()]
        return digest(packed(answers))

    @_asked_once
    def location(self, path: str) -> str:
        """Where `path` really is. Two paths that are links to one file have one location."""
        folder, _, name = path.rpartition("/")
        if folder:
            real_folder, entries = self._entries(folder)
            if not entries.get(name):
                return f"{real_folder}{os.sep}{name}"
        return disk.locate(self.root, path)

    @_asked_once
    def read(self, path: str) -> bytes | None:
        try:
            return disk.read(self.location(path))
        except (IsADirectoryError, NotADirectoryError):
            raise self._in_the_way(path) from None

    def _in_the_way(self, path: str) -> Blocked:
        blocker = next((each for each in upwards(path) if os.path.isfile(os.path.join(self.root, each))), path)
        found, needed = ("folder", "file") if blocker == path else ("file", "folder")
        message = f"{blocker} is a {found}, and stnl needs a {needed} of that name."
        finding = error("unmanaged-conflict", blocker, message, f"Move, rename or delete {blocker}.")
        return Blocked("BLOCKED_UNMANAGED_CONFLICT", finding)

    def owned(self, place: Artifact | Site, path: str) -> ManagedFile | None:
        """The parts of a whole file, if it bears the marker of this owner."""
        if (place.owner, path) not in self._parts:
            parts = managed_file.parse(plain_text(self.read(path) or b""), path, place.owning == "noted-file")
            # Through a linked folder, one client can see another's files.
            self._parts[place.owner, path] = parts if parts and parts.owner in (None, place.owner) else None
        return self._parts[place.owner, path]

    @_asked_once
    def paths_in(self, folder: str) -> list[str]:
        """Everything in a folder. One that leads out of the repository holds nothing."""
        names = self._entries(folder)[1] if self.is_inside(f"{folder}/.") else ()
        return [f"{folder}/{name}" for name in sorted(names)]

    def candidates(self, site: Site) -> list[str]:
        return [path for path in self.paths_in(site.path) if path.endswith(site.suffix)] if site.suffix else [site.path]

    def managed(self, site: Site) -> list[str]:
        """The whole files that stnl owns there."""
        return [path for path in self.candidates(site) if self.is_file(path) and self.owned(site, path)]

    def leftovers(self, site: Site) -> list[str]:
        """The locations beside which a killed run may have left a temporary file."""
        paths = [site.path]
        if site.suffix:
            names = (disk.interrupted(basename(path)) for path in self.paths_in(site.path))
            paths = [f"{site.path}/{name}" for name in names if name]
        return [self.location(path) for path in paths if self.is_inside(path)]

    @_asked_once
    def is_real_folder(self, path: str) -> bool:
        location = os.path.join(self.root, path)
        return os.path.isdir(location) and not os.path.islink(location)

    @_asked_once
    def is_file(self, path: str) -> bool:
        """A regular file, inside the repository."""
        return self.is_inside(path) and os.path.isfile(self.location(path))

    def is_inside(self, path: str) -> bool:
        try:
            self.location(path)
        except Blocked:
            return False
        return True

    def _list(self, folder: str) -> tuple[str, dict[str, bool]]:
        """The folder's real location, and whether each entry is a link."""
        real_folder = disk.locate(self.root, folder)
        if not os.path.isdir(real_folder):
            return real_folder, {}
        with os.scandir(real_folder) as entries:
            return real_folder, {entry.name: entry.is_symlink() for entry in entries}
