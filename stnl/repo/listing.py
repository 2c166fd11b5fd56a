"""Lists a repository's files, leaving out those that git ignores."""

import os
import subprocess
from collections.abc import Iterator
from typing import Any

from stnl.repo.filenames import as_utf8, to_system
from stnl.result import Blocked, error

# The file monitor is off because a repository's config can name any program as one.
_GIT_LIST = ("git", "-c", "core.fsmonitor=false", "ls-files", "-z", "-t", "-cdo", "--exclude-standard")
GIT_EXCLUDE = ".git/info/exclude"
_NEVER_WALKED = frozenset(
    {".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv", ".stnl-cache", ".stnl-backup"}
)


def list_files(root: str) -> list[str]:
    """Sorted, relative, `/`-separated paths. Git decides where it knows the folder; elsewhere .gitignore files do."""
    return sorted(_ask_git(root) or _walk(root, "", _rules_in(root, "", GIT_EXCLUDE), files=True))


def list_folders(root: str) -> set[str]:
    """The folders that no .gitignore file excludes, empty ones too."""
    return set(_walk(root, "", _rules_in(root, "", GIT_EXCLUDE), files=False))


def _ask_git(root: str) -> list[str]:
    try:
        run = subprocess.run(_GIT_LIST, cwd=root, stdin=subprocess.DEVNULL, capture_output=True)
    except FileNotFoundError:
        return []
    if b"safe.directory" in run.stderr:
        message = "Git refuses this repository, which another user owns, so stnl cannot tell which files it ignores."
        remedy = 'If you trust it, run `git config --global --add safe.directory "$PWD"` in its top folder.'
        raise Blocked("BLOCKED_IO", error("io", ".", message, remedy))
    entries = run.stdout.decode("utf-8", "surrogateescape").split("\0")[:-1]
    removed = {entry[2:] for entry in entries if entry[0] == "R"}
    # Git's order is nearly sorted already. A file in a merge conflict is listed once for each side.
    return [path for path in dict.fromkeys(entry[2:] for entry in entries) if path not in removed]


def _rules_in(root: str, folder: str, name: str) -> list[tuple[str, Any]]:
    """The patterns of an ignore file, if it exists, with the folder that they are relative to."""
    location = to_system(root, folder + name)
    if not os.path.isfile(location):
        return []
    from stnl.repo.patterns import spec_of

    with open(location, encoding="utf-8-sig", errors="replace") as file:
        return [(folder, spec_of(file.read().splitlines()))]


def _walk(root: str, folder: str, rules: list[tuple[str, Any]], files: bool) -> Iterator[str]:
    """The files below `folder`, or else the folders."""
    try:
        with os.scandir(to_system(root, folder)) as found:
            entries = {as_utf8(entry.name): entry for entry in found if entry.name not in _NEVER_WALKED}
    except (FileNotFoundError, PermissionError):  # As git does, pass over a folder that is gone or closed.
        return
    if ".gitignore" in entries:
        rules = _rules_in(root, folder, ".gitignore") + rules
    for name, entry in entries.items():
        is_folder = entry.is_dir(follow_symlinks=False)
        if not (is_folder or files):
            continue
        path = f"{folder}{name}/" if is_folder else folder + name
        verdicts = (spec.check_file(path[len(base) :]).include for base, spec in rules)
        if next((verdict for verdict in verdicts if verdict is not None), False):
            continue
        if is_folder != files:
            yield path.rstrip("/")
        if is_folder:
            yield from _walk(root, path, rules, files)
