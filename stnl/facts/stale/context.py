"""What the lines above a citation say about where the reader stands."""

import re
from functools import cache, cached_property

from stnl.facts.stale.names import WORDS
from stnl.repo.paths import basename
from stnl.repo.tree import Tree
from stnl.text.phrases import words_of
from stnl.text.wordlists import words

_MAX_SECTION, _README_TOP = 40, 1000
_REPOSITORY = (
    r"(?i)git clone .*?/([\w.-]+?)(?:\.git)?(?=[`\s]|$)(?! *\S*/)"
    r"|\b(?:in|of|from|to|clone) (?:the )?[`\[]{0,2}([\w/.-]+)`? repo(?:sitory)?\b|\bcheck out ([\w-]+) and\b"
    r"|\b(?:npx|bunx|dlx|create|new|init) (?:\S+ )?(my-[\w-]+)"
)


class Context:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._lines = cache(lambda path: tree.text(path).split("\n"))

    def is_abroad(self, doc_path: str, line: int, end_line: int, in_section: bool) -> bool:
        """Whether the doc, or only this section of it, has sent the reader to another repository."""
        above = self._section(doc_path, line, end_line) if in_section else self._lines(doc_path)[:end_line]
        named = (match[match.lastindex or 0] for each in above for match in re.finditer(_REPOSITORY, each))
        return any(not self._is_ours(basename(name).lower()) for name in named)

    def may_enter(self, folders: set[str], doc_path: str, line: int) -> bool:
        """Whether the line names one of the folders, or its section has a `cd` to one."""
        section = self._section(doc_path, line, line)
        entered = re.findall(r"\bcd (\S+)", " ".join(section))
        said = re.findall(r"[\w-]+", " ".join([*entered, section[-1]]))
        return not {*map(basename, folders)}.isdisjoint(said)

    def defines(self, task: str, doc_path: str, line: int, end_line: int) -> bool:
        """Whether the section shows the task, for the reader to add."""
        return any(
            each.lstrip().startswith((f'"{task}":', f"{task}:")) for each in self._section(doc_path, line, end_line)
        )

    def _section(self, doc_path: str, line: int, end_line: int) -> list[str]:
        lines = self._lines(doc_path)[max(line - _MAX_SECTION, 0) : end_line]
        return lines[max((at for at, each in enumerate(lines) if each.startswith("##")), default=0) :]

    def _is_ours(self, name: str) -> bool:
        """The clone's own name differs between machines, so the README's title and badges must tell."""
        return name in words(WORDS, "this_repository") or "".join(words_of(name)) in self._readme_top

    @cached_property
    def _readme_top(self) -> str:
        readmes = (path for path in self._tree.files if path.lower().startswith("readme"))
        return "".join(word for path in readmes for word in words_of(self._tree.text(path)[:_README_TOP]))
