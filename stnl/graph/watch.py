"""Watch mode: a build for every save that can matter."""

import contextlib
import json
import os
import time
from collections.abc import Iterator
from typing import NamedTuple

from watchfiles import Change

from stnl import targets
from stnl.config.options import CONFIG_FILE, Options
from stnl.digest import digest
from stnl.graph import api
from stnl.graph.cache import CACHE_FOLDER, Cache
from stnl.graph.events import LOST, Batch, Events
from stnl.graph.evidence_tree import LISTING, tree_of
from stnl.graph.stages.publish import DELETIONS_HELD, RECEIPT
from stnl.graph.stages.sources import DOCS
from stnl.graph.tasks import Graph
from stnl.repo.filenames import from_system, to_system
from stnl.repo.listing import git_state_files
from stnl.repo.walk import list_folders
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
        config = self._absolute(CONFIG_FILE)
        self.index, exclude = self._git_files()
        self.settings_files = {config, os.path.realpath(config), exclude}
        self.inputs = set(self.settings_files)
        self.sites = tuple(self._absolute(site.path) for site in targets.sites())
        self.written: dict[str, str] = {}
        self.listed_folders: set[str] = set()
        self.bundle_folders: set[str] = set()

    def _git_files(self) -> list[str]:
        """If git fails, the build says so."""
        with contextlib.suppress(Stop):
            return git_state_files(self.root)
        return [self.root, self.root]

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
            run = api.Run(self.options._replace(hold_deletions=hold))
            outcome = run.outcome_of("cleanup")
            if outcome["blocked_reason"] != DELETIONS_HELD:
                self._learn(run.graph, published=outcome["status"].startswith("PASS"))
                return outcome, time.perf_counter() - started, paths
            more = self._collect(_SAVE_SECONDS)
            hold, paths = bool(more), paths | more

    def _learn(self, graph: Graph, published: bool) -> None:
        """Note what the build read and wrote. One that stopped early adds to what is known."""
        cache, read = Cache(self.root), set(self.settings_files)
        paths = [path for stage in graph.evidence_read.values() for path in stage]
        paths += graph.setup.settings.prompts if graph.setup else []
        if graph.setup and graph.setup.settings.reference:
            bundle = os.path.normpath(graph.setup.bundle_folder)
            # Its parent too, to see it come back after a move.
            self.bundle_folders = {os.path.dirname(bundle), *(folder for folder, _, _ in os.walk(bundle))}
            read |= {os.path.normpath(os.path.join(bundle, path)) for path in graph.setup.bundle}
        self.written = {}
        with contextlib.suppress(ValueError):  # The stage that writes one of these may not have run.
            folders = tree_of(self.root, cache.read(LISTING) or b"").folders
            self.listed_folders = set(filter(os.path.isdir, map(self._absolute, folders)))
            paths += [path for shard in json.loads(cache.read(DOCS) or b"") for path in shard]
            hashes = json.loads(cache.read(RECEIPT) or b"")["hashes"] if published else {}
            self.written = {os.path.realpath(self._absolute(path)): known for path, known in hashes.items()}
        read |= {*map(self._absolute, paths)}
        self.inputs = read if published else self.inputs | read

    def _absolute(self, path: str) -> str:
        return to_system(self.root, path)

    def _follow(self) -> bool:
        walked = map(self._absolute, list_folders(self.root))
        others = map(os.path.dirname, [*self.written, *self.settings_files, self.index])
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
        batch = {
            (kind, path)
            for kind, path in batch
            if path in self.inputs or path == self.index or not self._is_noise(path)
        }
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
        return in_bundle or path.endswith(".gitignore") or path in self.written or path.startswith(self.sites)

    def _is_as_written(self, path: str) -> bool:
        """The event is the echo of stnl's own write: of that file, or of a folder made for it."""
        if path not in self.written:
            below = [own for own in self.written if own.startswith(path + os.sep)]
            return bool(below) and all(map(self._is_as_written, below))
        with contextlib.suppress(OSError):
            return self.written[path] == digest(disk.read(path) or b"")
        return False
