"""Who holds which task, and what the work tree has gained since it was claimed."""

import contextlib
import json
import re

from stnl.graph.cache import Cache
from stnl.operate.board.board_file import IN_PROGRESS, Task
from stnl.repo.git import git_at

_RECORD = "claims.json"


class Claims:
    """A named claimer stands on the board. One with no name is this checkout, whose cache lists the tasks that it took.

    The cache also has the commit at which each was taken. An entry counts only while its task is in progress.
    """

    def __init__(self, root: str, board: str) -> None:
        self._board, self._cache, self._git = board, Cache(root), git_at(root)
        self._taken_at: dict[str, str] = {}
        with contextlib.suppress(ValueError, AttributeError, TypeError):  # A damaged record counts for none.
            stored = json.loads(self._cache.read(_RECORD) or b"{}")
            self._taken_at = {name: commit for name, commit in stored.items() if re.fullmatch("[0-9a-f]*", commit)}

    def holder(self, task: Task) -> str | None:
        """Its claimer, which is "" if that has no name. None if it is not in progress, or was started by hand."""
        if task.status != IN_PROGRESS:
            return None
        return task.claimed_by or ("" if self._name(task) in self._taken_at else None)

    def record(self, task: Task) -> None:
        self._cache.store(_RECORD, self._taken_at | {self._name(task): self._commit("HEAD")})

    def uncommitted(self) -> list[str]:
        """The files that differ from the last commit, staged or not, and the untracked ones. The board is not one."""
        return self._changed_since(self._commit("HEAD"))

    def changed_for(self, task: Task) -> list[str]:
        """The same, and also what has been committed since `task` was claimed."""
        return self._changed_since(self._commit(self._taken_at.get(self._name(task), "")) or self._commit("HEAD"))

    def _name(self, task: Task) -> str:
        return f"{self._board}#{task.key}"

    def _commit(self, name: str) -> str:
        """The commit's id, or "" if there is none."""
        if not self._git:
            return ""
        return self._git.ask("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}", allowed=(0, 1)).strip()

    def _changed_since(self, commit: str) -> list[str]:
        if not self._git:
            return []
        difference = ("diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--")
        tracked = self._git.ask(*(difference if commit else ("ls-files", "-z")))
        untracked = self._git.ask("ls-files", "-z", "--others", "--exclude-standard")
        return sorted({*tracked.split("\0"), *untracked.split("\0")} - {"", self._board})
