"""Watch mode: a build for every save that can matter."""

import contextlib
import os
import time
from collections.abc import Iterator
from typing import NamedTuple

from watchfiles import Change

from stnl.config.options import CONFIG_FILE, Options
from stnl.digest import digest
from stnl.graph import api
from stnl.graph.build import DELETIONS_HELD, Build
from stnl.graph.cache import CACHE_FOLDER
from stnl.graph.events import LOST, Batch, Events
from stnl.repo.filenames import from_system, to_system
from stnl.repo.listing import GIT_EXCLUDE, list_folders
from stnl.result import Result, Stop
from stnl.workspace import disk

# Many editors save by emptying or moving a file first. What looks like a removal is believed only after this long.
_SAVE_SECONDS = 1.0
_NEVER_MATTERS = {".git", CACHE_FOLDER, disk.BACKUP_FOLDER, "__pycache__"}


class Rebuild(NamedTuple):
    """`saved` holds the changed inputs: docs, manifests, config, templates or managed files."""

    saved: list[str]
    outcome: Result
    seconds: float


class Watcher:
    def __init__(self, options: Options) -> None:
        self.options = options._replace(force=False, dry_run=False)
        self.root = options.root
        self.events = Events()
        self.inputs = set(self.settings_files)
        self.written: dict[str, str] = {}
        self.listed_folders: set[str] = set()
        self.bundle_folders: set[str] = set()

    @property
    def settings_files(self) -> set[str]:
        """The config, what it links to, and git's private ignore file."""
        config = self._absolute(CONFIG_FILE)
        return {config, os.path.realpath(config), self._absolute(GIT_EXCLUDE)}

    def rebuilds(self) -> Iterator[Rebuild]:
        """The first build, then one for each change. It ends only with KeyboardInterrupt."""
        self._follow()
        paths: set[str] = set()
        while True:
            known = set(self.inputs)
            outcome, seconds, paths = self._build(paths)
            saved = paths & (known | self.inputs | self.written.keys())
            yield Rebuild(sorted(from_system(self.root, path) for path in saved), outcome, seconds)
            # Files may have appeared in a new folder before it was watched, so a new watcher means another build.
            unwatched = not self.events.folders >= self.listed_folders | self.bundle_folders
            paths = set() if unwatched and self._follow() else self._wait_for_change()

    def _build(self, paths: set[str]) -> tuple[Result, float, set[str]]:
        hold = True
        while True:
            started = time.perf_counter()
            graph = api.new_graph(self.options._replace(hold_deletions=hold))
            try:
                outcome = api.run(graph, ["cleanup"]).outcome
            except Stop as stop:
                outcome = stop.result
            if outcome["blocked_reason"] != DELETIONS_HELD:
                self._learn(graph.build, published=outcome["status"].startswith("PASS"))
                return outcome, time.perf_counter() - started, paths
            more = self._collect(_SAVE_SECONDS)
            hold, paths = bool(more), paths | more

    def _learn(self, build: Build, published: bool) -> None:
        """Note what the build read and wrote. One that stopped early adds to what is known."""
        read = set(self.settings_files)
        with contextlib.suppress(Stop, OSError):
            bundle = os.path.normpath(build.bundle_folder)
            if build.settings.reference:
                # Its parent too, to see it come back after a move.
                self.bundle_folders = {os.path.dirname(bundle), *(folder for folder, _, _ in os.walk(bundle))}
                self.bundle_folders = set(filter(os.path.isdir, self.bundle_folders))
            self.listed_folders = set(filter(os.path.isdir, map(self._absolute, build.tree.folders)))
            read |= {*map(self._absolute, [*build.tree.contents, *build.inventory.contents])}
            read |= {os.path.normpath(os.path.join(bundle, path)) for path in build.bundle}
        self.inputs = read if published else self.inputs | read
        changes = build.approved if published else []
        self.written = {build.inventory.location(c.path): digest(c.after or b"") for c in changes}

    def _absolute(self, path: str) -> str:
        return to_system(self.root, path)

    def _follow(self) -> bool:
        walked = map(self._absolute, list_folders(self.root))
        others = map(os.path.dirname, [*self.written, *self.settings_files])
        return self.events.follow({self.root, *walked, *others, *self.listed_folders, *self.bundle_folders})

    def _wait_for_change(self) -> set[str]:
        while not (paths := self._that_matter(self.events.next())):
            pass
        while any(self._looks_removed(path) for path in paths) and (more := self._collect(_SAVE_SECONDS)):
            paths |= more
        return paths

    def _collect(self, seconds: float) -> set[str]:
        """The first changes within that time."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if paths := self._that_matter(self.events.next()):
                return paths
        return set()

    def _looks_removed(self, path: str) -> bool:
        return path in self.inputs and not (os.path.isfile(path) and os.path.getsize(path))

    def _that_matter(self, batch: Batch) -> set[str]:
        batch = {(kind, path) for kind, path in batch if path in self.inputs or not self._is_noise(path)}
        moved = {path for kind, path in batch if kind != Change.modified}
        folders = {path for path in moved if path in self.events.folders or os.path.isdir(path)}
        recheck = folders or any(
            path in (LOST, *self.settings_files) or path.endswith(".gitignore") for _, path in batch
        )
        if recheck and not self._follow() and folders & self.events.folders:
            self.events.restart()
        ours = {path for _, path in batch if self._is_as_written(path)}
        edited = {path for _, path in batch if path in self.inputs or self._may_be_input(path)}
        return (moved | edited) - ours

    def _is_noise(self, path: str) -> bool:
        parts = path.removeprefix(self.root).split(os.sep)
        return not _NEVER_MATTERS.isdisjoint(parts) or path.endswith(disk.TEMPORARY_SUFFIX)

    def _may_be_input(self, path: str) -> bool:
        """Read by no build, yet it can change the next one."""
        in_bundle = os.path.dirname(path) in self.bundle_folders and path.endswith((".md", ".toml"))
        return in_bundle or path.endswith(".gitignore") or path in self.written

    def _is_as_written(self, path: str) -> bool:
        """The event is the echo of stnl's own write: of that file, or of a folder made for it."""
        if path not in self.written:
            below = [own for own in self.written if own.startswith(path + os.sep)]
            return bool(below) and all(map(self._is_as_written, below))
        with contextlib.suppress(OSError):
            return self.written[path] == digest(disk.read(path) or b"")
        return False
