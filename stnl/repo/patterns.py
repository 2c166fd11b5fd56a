"""Gitignore-style patterns, alone and as the ignore files of a folder tree."""

import re
from collections.abc import Callable, Sequence

from pathspec import GitIgnoreSpec


def is_valid(pattern: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        return False
    return True


def spec_of(patterns: Sequence[str]) -> GitIgnoreSpec:
    """As in git, a malformed pattern matches nothing."""
    try:
        return GitIgnoreSpec.from_lines(patterns)
    except (ValueError, re.error):
        return GitIgnoreSpec.from_lines(filter(is_valid, patterns))


class IgnoreFiles:
    """`read` gives the text of a folder's `.gitignore`. A folder ends in `/`, and the top one is the empty string."""

    def __init__(self, read: Callable[[str], str]) -> None:
        self._read = read
        self._rules: dict[str, list[tuple[str, GitIgnoreSpec]]] = {}

    def ignore(self, path: str) -> bool:
        """Whether the path is ignored, by itself or with a folder above it. It need not exist."""
        folders = (path[: slash.end()] for slash in re.finditer("/(?=.)", path))
        return any(map(self.match, (*folders, path)))

    def match(self, path: str) -> bool:
        """Whether the nearest file that speaks of this path ignores it."""
        verdicts = (spec.check_file(path[len(base) :]).include for base, spec in self._rules_in(_above(path)))
        return next((verdict for verdict in verdicts if verdict is not None), False)

    def _rules_in(self, folder: str) -> list[tuple[str, GitIgnoreSpec]]:
        if folder not in self._rules:
            lines = self._read(folder).splitlines()
            inherited = self._rules_in(_above(folder)) if folder else []
            self._rules[folder] = [(folder, spec_of(lines)), *inherited] if lines else inherited
        return self._rules[folder]


def _above(path: str) -> str:
    return path[: path.rfind("/", 0, -1) + 1]
