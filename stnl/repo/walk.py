"""Walks a folder without git's help, leaving out what its `.gitignore` files do."""

import os
from collections.abc import Callable, Iterator
from functools import partial

from stnl.repo.filenames import as_utf8, to_system
from stnl.text.decoding import decode

NEVER_WALKED = (".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv", ".stnl-cache", ".stnl-backup")
GIT_EXCLUDE = ".git/info/exclude"


def walk_files(root: str) -> list[str]:
    return sorted(_walk(root, "", _Ignores(root), files=True))


def list_folders(root: str) -> set[str]:
    """The folders that are not ignored, empty ones too."""
    return set(_walk(root, "", _Ignores(root), files=False))


class _Ignores:
    """Imports the matcher, which is slow, only once an ignore file turns up."""

    def __init__(self, root: str) -> None:
        self._read = partial(_ignore_text, root)
        self.match: Callable[[str], bool] | None = None

    def enter(self, folder: str, names: "dict[str, os.DirEntry[str]]") -> None:
        if self.match is None and (".gitignore" in names or not folder) and self._read(folder):
            from stnl.repo.patterns import IgnoreFiles

            self.match = IgnoreFiles(self._read).match


def file_text(root: str, path: str) -> str:
    """An ignore file's text; empty if there is none."""
    if not os.path.isfile(location := to_system(root, path)):
        return ""
    with open(location, "rb") as file:
        data = file.read()
    return decode(data) or data.decode("utf-8", "surrogateescape")


def _ignore_text(root: str, folder: str) -> str:
    private = "" if folder else file_text(root, GIT_EXCLUDE)
    return f"{private}\n{file_text(root, f'{folder}.gitignore')}".lstrip("\n")


def _walk(root: str, folder: str, ignores: _Ignores, files: bool) -> Iterator[str]:
    """The files below `folder`, or else the folders."""
    try:
        with os.scandir(to_system(root, folder)) as found:
            entries = {as_utf8(entry.name): entry for entry in found if entry.name not in NEVER_WALKED}
    except (FileNotFoundError, PermissionError):  # As git does, pass over a folder that is gone or closed.
        return
    ignores.enter(folder, entries)
    for name, entry in entries.items():
        is_folder = entry.is_dir(follow_symlinks=False)
        path = f"{folder}{name}/" if is_folder else folder + name
        if not (is_folder or files) or (ignores.match and ignores.match(path)):
            continue
        if is_folder != files:
            yield path.rstrip("/")
        if is_folder:
            yield from _walk(root, path, ignores, files)
