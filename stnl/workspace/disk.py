"""The only code that changes a user's file: atomically, inside the repository, keeping its mode."""

import contextlib
import errno
import itertools
import os
import stat
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from stnl.result import Blocked, error

BACKUP_FOLDER = ".stnl-backup"
TEMPORARY_SUFFIX = ".stnl-tmp"


class Edit(NamedTuple):
    """A file's bytes as they were read and as they should be. None is a file that doesn't exist."""

    path: str
    before: bytes | None
    after: bytes | None
    # It holds text that stnl cannot rebuild, so it must survive a power cut too.
    precious: bool = True


def locate(root: str, path: str) -> str:
    """Where `path` really is, links followed. Refuses a place outside the repository, or in git's own folder."""
    real = os.path.realpath(os.path.join(root, path))
    inside = real.removeprefix(os.path.join(root, ""))
    if inside == real or ".git" in inside.lower().split(os.sep):
        raise Blocked(
            "BLOCKED_OUTSIDE_REPOSITORY",
            error(
                "outside-repository",
                path,
                f"{path} leads out of the repository's files, and stnl writes nowhere else.",
                f"Replace the link at or above {path} with a real file or folder, or point it inside the repository.",
            ),
        )
    return real


def read(location: str) -> bytes | None:
    """The file's bytes, or None if there is none. A pipe or a device is refused, since reading it may never end."""
    try:
        if not stat.S_ISREG(mode := os.stat(location).st_mode) and not stat.S_ISDIR(mode):
            raise OSError(errno.EINVAL, "Not a regular file", location)
        with open(location, "rb", buffering=0) as file:
            return file.read()
    except FileNotFoundError:
        return None


def apply(root: str, edits: Sequence[Edit], announced: Sequence[Edit] = ()) -> None:
    """Make every edit or, if one cannot be made, none: all new content is on disk before the first file changes.

    The content of `announced` is only left beside its file, where it tells of this run if that is killed.
    """
    places = [(edit, locate(root, edit.path)) for edit in edits]
    with contextlib.ExitStack() as undo:
        for edit, location in [*places, *((edit, locate(root, edit.path)) for edit in announced)]:
            _prepare(edit, location, undo)
        for edit, location in places:
            _require_unchanged(edit, location)
        for done, (edit, location) in enumerate(places):
            try:
                _commit(edit, location)
            except OSError as failure:
                _take_back(places[:done], undo)
                raise OSError(failure.errno, failure.strerror, location) from None
        undo.pop_all()


def require_removable(location: str) -> None:
    if not os.access(os.path.dirname(location), os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), location)


def save_copies(root: str, originals: dict[str, bytes]) -> dict[str, str]:
    """Copy files into the backup folder, overwriting nothing. Returns where each copy is."""
    if not originals:
        return {}
    copies = {path: _free_name(root, path, content) for path, content in originals.items()}
    wanted = {f"{BACKUP_FOLDER}/.gitignore": b"*\n"} | {copies[path]: content for path, content in originals.items()}
    create_missing(root, wanted)
    return copies


def create_missing(root: str, files: dict[str, bytes]) -> list[str]:
    """Create those of `files` that don't exist, and return their paths."""
    missing = [path for path in files if not os.path.lexists(os.path.join(root, path))]
    apply(root, [Edit(path, None, files[path]) for path in missing])
    return missing


def sweep(locations: Iterable[str]) -> None:
    """Remove the temporary files that a killed run left beside these files."""
    for location in locations:
        if os.path.lexists(temporary(location)):
            os.unlink(temporary(location))


def interrupted(name: str) -> str | None:
    """The name of the file that a temporary file called `name` was to become."""
    return name[1 : -len(TEMPORARY_SUFFIX)] if name.startswith(".") and name.endswith(TEMPORARY_SUFFIX) else None


def remove_empty_folders(root: str, paths: Iterable[str]) -> None:
    """Remove the folders that deleting `paths` has emptied."""
    for path in paths:
        with contextlib.suppress(OSError):
            while path := os.path.dirname(path):
                os.rmdir(os.path.join(root, path))


def _commit(edit: Edit, location: str) -> None:
    if edit.after is None:
        os.unlink(location)
    else:
        os.replace(temporary(location), location)


def _take_back(done: list[tuple[Edit, str]], undo: contextlib.ExitStack) -> None:
    """Restore the files that were changed before a failure or, if that fails too, name them."""
    try:
        while done:
            edit, location = done[-1]
            back = edit._replace(before=edit.after, after=edit.before)
            _prepare(back, location, undo)
            _commit(back, location)
            done.pop()
    except OSError as failure:
        message = f"It was changed before the disk failed ({failure.strerror}), and could not be restored."
        findings = [error("io", edit.path, message, "Check the disk, then run the command again.") for edit, _ in done]
        raise Blocked("BLOCKED_IO", *findings) from None


def temporary(location: str) -> str:
    folder, name = os.path.split(location)
    return os.path.join(folder, f".{name}{TEMPORARY_SUFFIX}")


def _prepare(edit: Edit, location: str, undo: contextlib.ExitStack) -> None:
    if edit.after is None:
        require_removable(location)
        return
    _make_folder(os.path.dirname(location), undo)
    sweep([location])
    try:
        with open(temporary(location), "xb") as file:
            undo.callback(sweep, [location])
            if edit.before is not None:
                _copy_mode_and_owner(location, file.name)
            file.write(edit.after)
            if edit.precious:
                file.flush()
                os.fsync(file.fileno())
    except OSError as failure:
        raise OSError(failure.errno, failure.strerror, location) from None


def _make_folder(folder: str, undo: contextlib.ExitStack) -> None:
    if not os.path.isdir(folder):
        _make_folder(os.path.dirname(folder), undo)
        os.mkdir(folder)
        undo.callback(_remove_if_empty, folder)


def _remove_if_empty(folder: str) -> None:
    with contextlib.suppress(OSError):
        os.rmdir(folder)


def _copy_mode_and_owner(source: str, target: str) -> None:
    info = os.stat(source)
    if hasattr(os, "chown"):
        with contextlib.suppress(PermissionError):
            os.chown(target, info.st_uid, info.st_gid)
    os.chmod(target, stat.S_IMODE(info.st_mode))


def _require_unchanged(edit: Edit, location: str) -> None:
    if read(location) != edit.before:
        message = f"{edit.path} changed while stnl was working, so nothing was written."
        raise Blocked("BLOCKED_CONCURRENT_EDIT", error("concurrent-edit", edit.path, message, "Run the command again."))


def _free_name(root: str, path: str, content: bytes) -> str:
    """The first numbered name that is unused, or that holds this very content."""
    names = (f"{BACKUP_FOLDER}/{path}.{number}" for number in itertools.count(1))
    return next(name for name in names if read(locate(root, name)) in (None, content))
