"""What one run was asked to do, and in which repository."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from stnl import targets
from stnl.result import UsageError, did_you_mean, error

CONFIG_FILE = "stnl.toml"
OUTPUTS = ("agents", "rules", "guard")
SCRATCH = os.path.join(".scratch", "shop")
_EXAMPLE = os.path.join("examples", "shop")


class Options(NamedTuple):
    root: str
    targets: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    force: bool = False
    dry_run: bool = False
    strict: bool = False
    # Stop before a build that would delete a file. Watch mode first makes sure that the save is over.
    hold_deletions: bool = False


def find_root(repo: str | None, start: str) -> str:
    """`repo` if given; else the nearest folder at or above `start` with a stnl.toml or a .git; else `start`."""
    if repo is not None:
        root = os.path.realpath(os.path.join(start, os.path.expanduser(repo)))
        if not os.path.isdir(root):
            raise UsageError(error("usage", repo, f"{repo} is not a folder.", "Give the path of a repository."))
        return root
    root = folder = os.path.realpath(start)
    while not _is_root(folder):
        if folder == (folder := os.path.dirname(folder)):
            folder = root
            break
    return _scratch_copy(folder) if _is_own_checkout(folder) else folder


def split_names(values: Iterable[str]) -> tuple[str, ...]:
    """Repeated and comma-separated values as one list, in order, each once."""
    return tuple(dict.fromkeys(name for value in values for part in value.split(",") if (name := part.strip())))


def target_names(values: Iterable[str]) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(targets.ALIASES.get(name, name) for name in split_names(values)))
    for name in names:
        if name not in targets.NAMES:
            remedy = did_you_mean(name, [*targets.NAMES, *targets.ALIASES])
            raise UsageError(error("unknown-target", "", f"There is no target `{name}`.", remedy))
    return names


def _is_root(folder: str) -> bool:
    """In a linked worktree `.git` is a file. An empty folder of that name, as sandboxes leave, is no repository."""
    git = os.path.join(folder, ".git")
    return os.path.lexists(os.path.join(folder, CONFIG_FILE)) or os.path.isfile(git) or os.path.lexists(f"{git}/HEAD")


def _is_own_checkout(folder: str) -> bool:
    return all(os.path.exists(os.path.join(folder, sign)) for sign in (".stnl-cache-gitignore", _EXAMPLE))


def _scratch_copy(checkout: str) -> str:
    """Agents never land in stnl's own tree, so there the commands work on an ignored copy of the example."""
    scratch = os.path.join(checkout, SCRATCH)
    if not os.path.isdir(scratch):
        import shutil

        shutil.copytree(os.path.join(checkout, _EXAMPLE), scratch)
    return scratch
