"""Managed text after git has merged two branches that each rebuilt it, or has switched between them."""

import re
from collections.abc import Iterator

from stnl.repo.git import Git, git_at

_CONFLICT = r"(?ms)^<{7} [^\n]*\n(.*?)^>{7} [^\n]*\n?"
_DIVIDER = r"(?m)^={7}\n"
_MAX_VERSIONS = "--max-count=20"
_MAX_CHECKOUTS = "--max-count=100"


def has_conflict(text: str) -> bool:
    return "\n<<<<<<< " in f"\n{text}" and "\n>>>>>>> " in text


def without_conflict_markers(text: str) -> str:
    """Both sides of each conflict, one after the other. Where the divider could be a heading's underline, both stay."""

    def both_sides(conflict: re.Match[str]) -> str:
        sides = re.sub(r"(?m)^\|{7} .*\n", "", conflict[1])
        return re.sub(_DIVIDER, "", sides) if len(re.findall(_DIVIDER, sides)) == 1 else sides

    return re.sub(_CONFLICT, both_sides, text)


def earlier_versions(root: str, path: str) -> Iterator[str]:
    """The file's latest committed texts, on both sides of a merge, finished or not."""
    if git := git_at(root):
        tips = ("--ignore-missing", "HEAD", "MERGE_HEAD", "REBASE_HEAD", "ORIG_HEAD")
        for commit in git.ask("rev-list", _MAX_VERSIONS, "--full-history", *tips, "--", path).split():
            yield _shown(git, commit, path)


def as_lately_checked_out(root: str, path: str) -> str:
    """The lines that the file has in the commits of this clone's reflog."""
    git = git_at(root)
    commits = git.ask("rev-list", "--walk-reflogs", _MAX_CHECKOUTS, "HEAD", "--", allowed=(0, 128)) if git else ""
    plainly = ("--no-color", "--no-line-number", "--no-column", "-h")
    return (
        git.ask("grep", *plainly, "", *{*commits.split()}, "--", path, allowed=(0, 1, 128)) if git and commits else ""
    )


def as_of(root: str, path: str, other: str) -> str:
    """The file's text when `other` last changed: in that commit, or in the index if that is yet to be made."""
    if not (git := git_at(root)):
        return ""
    is_staged = git.ask("diff", "--cached", "--name-only", "--", other)
    return _shown(
        git, "" if is_staged else git.ask("rev-list", "-1", "--ignore-missing", "HEAD", "--", other).strip(), path
    )


def _shown(git: Git, commit: str, path: str) -> str:
    return git.ask("show", f"{commit}:./{path}", allowed=(0, 128)).replace("\r\n", "\n")
