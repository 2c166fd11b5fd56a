"""File events for watch mode, from the folders that matter."""

import os
import sys
from collections.abc import Iterable, Iterator

from watchfiles import Change, watch
from watchfiles._rust_notify import WatchfilesRustInternalError

# How long the disk must be quiet before a burst of events counts as over, and how often an idle watcher wakes.
_QUIET_MS = 6
_IDLE_MS = 100
# inotify needs a watch per folder, so ignored trees such as node_modules are left out. Elsewhere one watch covers all.
_PER_FOLDER = sys.platform == "linux"

# Stands for changes whose paths are unknown.
LOST = "?"

Batch = set[tuple[Change, str]]


class Events:
    def __init__(self) -> None:
        self.folders: set[str] = set()
        self._batches: Iterator[Batch] = iter(())
        self._early: Batch = set()
        self._interrupted = False

    def interrupt(self, *_: object) -> None:
        """A signal handler. The first signal lets a build finish, and ends the next wait; the second ends it now."""
        if self._interrupted:
            raise KeyboardInterrupt
        self._interrupted = True

    def follow(self, folders: Iterable[str]) -> bool:
        """Watch these folders, if they are not the ones being watched. Returns whether the watcher started anew."""
        wanted = {folder for folder in folders if os.path.isdir(folder) and _is_utf8(folder)}
        if wanted == self.folders:
            return False
        self.folders = wanted
        self.restart()
        return True

    def restart(self) -> None:
        """Needed too when a folder is replaced by another of its name, since a watch stays with the old one."""
        while True:
            self.folders = set(filter(os.path.isdir, self.folders))
            tops = {folder for folder in self.folders if os.path.dirname(folder) not in self.folders}
            batches = watch(
                *sorted(self.folders if _PER_FOLDER else tops),
                watch_filter=None,
                step=_QUIET_MS,
                rust_timeout=_IDLE_MS,
                yield_on_timeout=True,
                recursive=not _PER_FOLDER,
                ignore_permission_denied=True,
            )
            try:
                # The watcher starts on its first step. Only then may the old one go.
                self._early |= next(batches)
            except WatchfilesRustInternalError:
                self._early.add((Change.added, LOST))
                continue
            except FileNotFoundError:
                if all(map(os.path.isdir, self.folders)):
                    raise
                continue
            self._batches = batches
            return

    def next(self) -> Batch:
        """The next burst of events; empty if there was none for a short while."""
        if self._interrupted:
            raise KeyboardInterrupt
        early, self._early = self._early, set()
        return early or self._step()

    def _step(self) -> Batch:
        try:
            return next(self._batches)
        except WatchfilesRustInternalError:
            # A file name that is not UTF-8 ends the watcher, and the events around it are lost.
            self.restart()
            return {(Change.added, LOST)}


def _is_utf8(path: str) -> bool:
    return path.isascii() or path.encode("utf-8", "ignore").decode() == path
