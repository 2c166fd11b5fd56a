"""Which files the repository has: those that git tracks, so that one commit gives one answer on every machine."""

import contextlib
import os
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import NamedTuple, NotRequired, TypedDict

from stnl.repo.filenames import from_system, to_system
from stnl.repo.git import Git, git_at
from stnl.repo.paths import basename, join, parent, upwards, within
from stnl.repo.walk import GIT_EXCLUDE, NEVER_WALKED, file_text, walk_files
from stnl.result import Blocked, error

_LIST = ("ls-files", "-z", "-v", "--stage", "-cdo", "--exclude-standard", *(f"-x{name}/" for name in NEVER_WALKED))
_SUBMODULE, _LINK = "160000", "120000"
_ORDINARY = "H 100"


class Listing(TypedDict):
    """Sorted, relative, `/`-separated paths. It can be stored as JSON.

    `files` are the evidence: what is in git's index and not deleted, even if a pattern ignores it or it was added with
    `git add -N`. Where nothing is tracked, they are all that is not ignored. `untracked` are the other files that are
    not ignored. `stored` gives the mode and object of each file whose working copy git does not follow: a sparse
    checkout lacks it, its local edits are hidden from git, or it is a link on a system without links. `in_git` is false
    where no work tree holds the folder.
    `prefix` leads from the top of the work tree to the root, and `ignores_above` holds each `.gitignore` on the way.
    `aliases` gives the real path of each file that is listed through a linked folder.
    """

    files: list[str]
    untracked: list[str]
    submodules: list[str]
    stored: dict[str, str]
    in_git: bool
    prefix: str
    ignores_above: dict[str, str]
    aliases: NotRequired[dict[str, str]]


class Ignore(NamedTuple):
    """A line of an ignore file."""

    pattern: str
    source: str
    line: int


# By process, since a worker cannot take over its parent's call of git; and by root.
_ahead: dict[tuple[int, str], Callable[[], Listing]] = {}


def list_ahead(root: str) -> None:
    """Git searches a large tree for untracked files in about the time that our libraries take to load.

    Until `forget_ahead`, this one listing answers all who ask.
    """
    with contextlib.suppress(Blocked, OSError):  # The listing meets the same fault, and reports it.
        if git := git_at(root):
            answer = git.begin(*_LIST)
            _ahead[os.getpid(), root] = lambda: _without_twins(_list(root, git, answer()))


def forget_ahead() -> None:
    _ahead.clear()


def list_repository(root: str) -> Listing:
    """One call of git, unless nothing is tracked."""
    if ahead := _ahead.pop((os.getpid(), root), None):
        listing = ahead()
        _ahead[os.getpid(), root] = lambda: listing
        return listing
    git = git_at(root)
    return _without_twins(_list(root, git, git.ask(*_LIST) if git else ""))


def _without_twins(listing: Listing) -> Listing:
    """macOS keeps a file's attributes in a binary twin, such as `._README.md`, and these get committed."""
    twins = {path for path in listing["files"] + listing["untracked"] if "._" in path and basename(path)[:2] == "._"}
    return without(listing, (), twins) if twins else listing


def _list(root: str, git: Git | None, printed: str) -> Listing:
    if git:
        listing = _parse(git, printed)
        if listing["files"] or listing["submodules"]:
            return listing
        _refuse_lost_index(git)
        if listing["untracked"] or not _disowns_root(git):
            return {**listing, "files": listing["untracked"], "untracked": []}
    return Listing(
        files=walk_files(root), untracked=[], submodules=[], stored={}, in_git=False, prefix="", ignores_above={}
    )


def without(listing: Listing, prefixes: tuple[str, ...], paths: Collection[str]) -> Listing:
    """The listing as if these files were not there, whether or not git tracks them."""

    def kept(files: Iterable[str]) -> list[str]:
        return [path for path in files if not path.startswith(prefixes) and path not in paths]

    stored = {path: listing["stored"][path] for path in kept(listing["stored"])}
    return {**listing, "files": kept(listing["files"]), "untracked": kept(listing["untracked"]), "stored": stored}


def require_on_disk(root: str, listing: Listing, prefixes: tuple[str, ...], paths: Collection[str]) -> None:
    """Block if a sparse checkout lacks one of these tracked files, which would otherwise be taken for deleted."""
    for path in listing["stored"]:
        if (path.startswith(prefixes) or path in paths) and not os.path.lexists(to_system(root, path)):
            raise not_checked_out(path)


def not_checked_out(path: str) -> Blocked:
    message = "Git tracks this file, but the sparse checkout leaves it out."
    remedy = f"Run `git sparse-checkout add {parent(path) if '/' in path else '/' + path}`."
    return Blocked("BLOCKED_IO", error("sparse-checkout", path, message, remedy))


def ignoring(root: str, listing: Listing, paths: Iterable[str]) -> dict[str, Ignore]:
    """The line that keeps each path out of commits, where one does. Git is not asked about a path that is listed."""
    real_root, listed = os.path.realpath(root), {*listing["files"], *listing["untracked"]}

    @cache
    def resolved(path: str) -> str:
        return from_system(real_root, os.path.realpath(to_system(root, path)))

    real = {
        path: resolved(path) if os.path.islink(to_system(root, path)) else join(resolved(parent(path)), basename(path))
        for path in set(paths) - listed
    }
    elsewhere = ["..", *listing["submodules"]]
    asked = {path for path in real.values() if path not in listed and not any(within(path, e) for e in elsewhere)}
    git = git_at(root) if asked and listing["in_git"] else None
    found = _check_ignore(git, asked) if git else {}
    return {path: found[target] for path, target in sorted(real.items()) if target in found}


def git_state_files(root: str) -> list[str]:
    """Where git keeps the index and its private ignore file. They need not exist, and git replaces the index whole."""
    git = git_at(root)
    asked = ("rev-parse", "--git-path", "index", "--git-path", "info/exclude")
    paths = git.ask(*asked).splitlines() if git else [".git/index", GIT_EXCLUDE]
    return [os.path.realpath(os.path.join(root, path)) for path in paths]


def _parse(git: Git, printed: str) -> Listing:
    """An entry is `? path`, or `tag mode object stage<tab>path`. A deleted or conflicted file has several."""
    files: dict[str, None] = {}
    untracked, submodules, stored, flat_links = [], set(), {}, {}
    for entry in printed.split("\0")[:-1]:
        if entry.startswith(_ORDINARY):
            files[entry.partition("\t")[2]] = None
            continue
        tag = entry[0]
        if tag == "?":
            if entry[-1] != "/":  # Another repository.
                untracked.append(entry[2:])
            continue
        about, _, path = entry.partition("\t")
        if about.startswith(_SUBMODULE, 2):
            submodules.add(path)
        elif tag in "HM":
            files[path] = None
            if about.startswith(_LINK, 2) and not os.path.islink(to_system(git.root, path)):
                flat_links[path] = about[2:-2]
        elif tag == "R":
            files.pop(path, None)
        else:
            files[path], stored[path] = None, about[2:-2]
    if flat_links and git.ask("config", "--type=bool", "core.symlinks", allowed=(0, 1)).strip() == "false":
        stored |= {path: link for path, link in flat_links.items() if path in files}
    below = from_system(git.top, git.root)
    above = [f"{folder}/".removeprefix("./") for folder in upwards(below)]
    return Listing(
        files=_not_behind(untracked, sorted(files)),
        untracked=sorted(untracked),
        submodules=sorted(submodules),
        stored=stored,
        in_git=True,
        prefix=above[0],
        ignores_above={folder: file_text(git.top, f"{folder}.gitignore") for folder in above[1:]},
    )


def _not_behind(untracked: list[str], files: list[str]) -> list[str]:
    """A link that stands in place of a tracked folder leads to other files of the same names."""
    for path in untracked:
        del files[bisect_left(files, f"{path}/") : bisect_left(files, f"{path}0")]  # `0` comes after `/`.
    return files


def _refuse_lost_index(git: Git) -> None:
    if git.ask("ls-tree", "HEAD", allowed=(0, 128)):
        message = "The last commit has files here, but git's index or the folder has none of them."
        remedy = "Run `git status`. If the index was lost, `git reset` rebuilds it."
        raise Blocked("BLOCKED_IO", error("io", ".", message, remedy))


def _disowns_root(git: Git) -> bool:
    """A folder that the work tree around it ignores is a project of its own."""
    return git.root != git.top and bool(_check_ignore(git, [f"../{os.path.basename(git.root)}"]))


def _check_ignore(git: Git, paths: Iterable[str]) -> dict[str, Ignore]:
    given = "".join(f"./{path}\0" for path in paths)
    fields = git.ask("check-ignore", "-z", "-v", "--stdin", given=given, allowed=(0, 1)).split("\0")
    rows = (fields[start : start + 4] for start in range(0, len(fields) - 1, 4))
    return {
        path[2:]: Ignore(pattern, _as_seen_from_root(git, source), int(line))
        for source, line, pattern, path in rows
        if not pattern.startswith("!")
    }


def _as_seen_from_root(git: Git, source: str) -> str:
    return source if os.path.isabs(source) else from_system(git.root, to_system(git.top, source))
