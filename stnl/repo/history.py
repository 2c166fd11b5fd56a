"""What the last commits and the work tree have removed. Clones differ in this, so no generated file may rest on it."""

import os
from collections import Counter
from collections.abc import Callable, Container
from functools import cache, cached_property
from itertools import pairwise
from typing import TypedDict

from stnl.repo.filenames import to_system
from stnl.repo.git import Git
from stnl.repo.paths import basename, parent, within

MAX_COMMITS = 1000

_MAX_REMOVALS = 2
_CHANGES = ("-r", "-z", "--name-status", "--relative", "--ignore-submodules")
_RENAMES = ("-M", "-l100", "--no-rename-empty", "--diff-filter=R")
# A clone may lack any object, and a new repository has no HEAD. What git did print still holds.
_ANY_END = (0, 128)


class Log(TypedDict):
    """`commits` leads from HEAD back along first parents. The others give each file's ages, latest first."""

    commits: list[str]
    removed: dict[str, list[int]]
    edited: dict[str, list[int]]


def read_log(git: Git, watched: tuple[str, ...]) -> Log:
    """Edits are noted only for the files whose names end in `watched`."""
    commits = git.ask("rev-list", "--first-parent", f"-n{MAX_COMMITS + 1}", "HEAD", "--", allowed=_ANY_END).split()
    log = Log(commits=commits, removed={}, edited={})
    pairs = "".join(f"{new} {old}\n" for new, old in pairwise(commits))
    fields = iter(_changes(git, "diff-tree", "--stdin", "--diff-filter=DM", given=pairs))
    ages, age = {commit: place + 1 for place, commit in enumerate(commits)}, 0
    for field in fields:
        if field in ages:
            age = ages[field]
        elif (path := next(fields, "")) and (field == "D" or path.endswith(watched)):
            (log["removed"] if field == "D" else log["edited"]).setdefault(path, []).append(age)
    return log


class History:
    """A change has age 0 if it is not committed, 1 if HEAD made it, and so on. Git runs only once it is needed."""

    def __init__(self, git: Git, listed: Container[str], load_log: Callable[[], Log]) -> None:
        self._git, self._listed, self._load_log = git, listed, load_log
        self.text, self._renames = cache(self._text), cache(self._find_renames)

    def ending_in(self, tail: str, only_folders: bool = False) -> list[str]:
        """The removed files, and the folders that lost files, whose path ends so. The latest comes first."""
        found = [path for path in self._by_name.get(basename(tail), ()) if f"/{path}".endswith(f"/{tail}")]
        return [path for path in found if path not in self._log["removed"]] if only_folders else found

    def age_of(self, removed: str) -> int:
        return self._ages[removed]

    def may_return(self, removed: str) -> bool:
        """Whether it comes and goes, as a release note does, or a partial clone has yet to fetch it."""
        if len(self._log["removed"].get(removed, ())) > _MAX_REMOVALS:
            return True
        return not self._ages[removed] and self._blob("HEAD", removed) is None

    def edits_of(self, path: str) -> list[int]:
        """The ages at which a watched file may have changed."""
        return [0, *self._log["edited"].get(path, ())]

    def new_name(self, removed: str, exists: Callable[[str], bool]) -> str:
        """Where it is today, or "". A folder has gone where most of its files went."""
        age = self._ages[removed]
        moves = ((old[len(removed) :], new) for old, new in self._renames(age).items() if within(old, removed))
        for new, _ in Counter(new.removesuffix(rest) for rest, new in moves if new.endswith(rest)).most_common(1):
            if exists(new):
                return new
            if self._ages.get(new, age) < age:
                return self.new_name(new, exists)
        return ""

    def _text(self, path: str, age: int) -> str:
        """A file just before a change. It is empty where that commit or this clone lacks it."""
        commits = self._log["commits"]
        return ((commits and self._blob(commits[age], path)) or b"").decode("utf-8", "replace")

    def _blob(self, commit: str, path: str) -> bytes | None:
        return None if "\n" in path else self._git.blob(f"{commit}:./{path}")

    def _find_renames(self, age: int) -> dict[str, str]:
        commits = self._log["commits"]
        command, sides = (
            ("diff-tree", [commits[age], commits[age - 1]]) if age else ("diff-index", ["--cached", "HEAD"])
        )
        fields = _changes(self._git, command, *_RENAMES, *sides)
        return dict(zip(fields[1::3], fields[2::3], strict=False))

    @cached_property
    def _log(self) -> Log:
        return self._load_log()

    @cached_property
    def _ages(self) -> dict[str, int]:
        at_head = self._git.ask("ls-tree", "-rz", "--name-only", "HEAD", allowed=_ANY_END).split("\0")[:-1]
        unlisted = (path for path in at_head if path not in self._listed)
        removals = [(0, path) for path in unlisted if not os.path.lexists(to_system(self._git.root, path))]
        found: dict[str, int] = {}
        for age, path in removals + sorted((ages[0], path) for path, ages in self._log["removed"].items()):
            while path not in found:
                found[path], path = age, parent(path)
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._ages:
            found.setdefault(basename(path), []).append(path)
        return found


def _changes(git: Git, command: str, *args: str, given: str = "") -> list[str]:
    return git.ask(command, *_CHANGES, *args, "--", given=given, allowed=_ANY_END).split("\0")[:-1]
