"""Which globs of a kind of file, such as tests or Python, a folder has any use for."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property

from stnl.facts.globs import below
from stnl.repo.tree import Tree
from stnl.text.wordlists import entries

_SUBJECTS = "facts/rules/subjects"
_MAIN_SHARE = 0.1


class FileKinds:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._lines = cache(self._listed)

    @cached_property
    def main_languages(self) -> set[str]:
        suffixes = Counter([path.rpartition(".")[2] for path in self._tree.files])
        counts = {
            language: sum(suffixes[glob.rpartition(".")[2]] for glob in entries(_SUBJECTS, language))
            for language in entries(_SUBJECTS, "languages")
        }
        return {language for language, count in counts.items() if count > _MAIN_SHARE * sum(counts.values())}

    def globs(self, folder: str, kinds: tuple[str, ...]) -> list[str]:
        """Each that matches a file below the folder which those before it don't."""
        if "tests" in kinds and "rust" in self.main_languages:  # It keeps its tests in the file that they test.
            kinds += ("rust",)
        found: list[str] = []
        for pattern in (pattern for kind in kinds for pattern in entries(_SUBJECTS, kind)):
            paths = (path for path in _candidates(self._lines(folder), pattern) if _matches(pattern, path))
            if any(not any(_matches(earlier, path) for earlier in found) for path in paths):
                found.append(pattern)
        return [below(folder).removesuffix("**") + pattern for pattern in found]

    def _listed(self, folder: str) -> str:
        """One text is searched many times as fast as a list. Each line is a path from the folder, after a slash."""
        lines = "\n".join(["", *self._tree.under(folder), ""])
        return lines.replace("\n" if folder == "." else f"\n{folder}/", "\n/")


def _candidates(lines: str, pattern: str) -> Iterator[str]:
    clue = max(pattern[2:].split("*"), key=len)
    clue += "\n" * pattern.endswith(clue)
    end = 0
    while (at := lines.find(clue, end)) >= 0:
        end = lines.index("\n", at)
        yield lines[lines.rfind("\n", 0, at) + 1 : end]


def _matches(pattern: str, path: str) -> bool:
    """Most patterns have one fixed part, which needs no regular expression."""
    part = pattern[2:].removeprefix("/*").removesuffix("**")
    if "*" in part:
        return bool(_searcher(pattern).search(path))
    return path.endswith(part) if pattern.endswith(part) else part in path


@cache
def _searcher(pattern: str) -> re.Pattern[str]:
    return re.compile(re.escape(pattern[2:]).replace(r"\*\*", ".*").replace(r"\*", "[^/]*") + "$")
