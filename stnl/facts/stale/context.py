"""What the lines above a citation say about where the reader stands."""

import re
from functools import cache, cached_property

from stnl.evidence.docs.citations import Citation
from stnl.facts.stale.names import WORDS
from stnl.repo.paths import basename
from stnl.repo.tree import Tree
from stnl.text.phrases import phrases, words_of
from stnl.text.wordlists import words

_MAX_SECTION, _README_TOP = 40, 1000
_REPOSITORY = (
    r"(?i)git clone .*?/([\w.-]+?)(?:\.git)?(?=[`\s]|$)(?! *\S*/)"
    r"|\b(?:in|of|from|to|clone) (?:the )?[`\[]{0,2}([\w/.-]+)`? repo(?:sitory)?\b|\bcheck out ([\w-]+) and\b"
)


class Context:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._lines = cache(lambda path: tree.text(path).split("\n"))

    def is_abroad(self, citation: Citation, doc_path: str, in_section: bool) -> bool:
        """Whether the doc, or only this section of it, has sent the reader to another repository."""
        above = self._section(citation, doc_path) if in_section else self._lines(doc_path)[: citation["end_line"]]
        named = (match[match.lastindex or 0] for line in above for match in re.finditer(_REPOSITORY, line))
        return any(not self._is_ours(basename(name).lower()) for name in named)

    def may_enter(self, folders: set[str], citation: Citation, doc_path: str) -> bool:
        """Whether the section may send the reader to one of these folders."""
        section = " ".join(self._section(citation, doc_path)).lower()
        said = set(re.findall(r"[\w-]+", section))
        is_named = any(basename(folder).lower() in said for folder in folders)
        return is_named or phrases(WORDS, "elsewhere").found_in(words_of(section))

    def defines(self, task: str, citation: Citation, doc_path: str) -> bool:
        """Whether the section shows the task, for the reader to add."""
        return any(line.lstrip().startswith((f'"{task}":', f"{task}:")) for line in self._section(citation, doc_path))

    def _section(self, citation: Citation, doc_path: str) -> list[str]:
        lines = self._lines(doc_path)[max(citation["line"] - _MAX_SECTION, 0) : citation["end_line"]]
        return lines[max((at for at, line in enumerate(lines) if line.startswith("##")), default=0) :]

    def _is_ours(self, name: str) -> bool:
        """The clone's own name differs between machines, so the README's title and badges must tell."""
        return name in words(WORDS, "this_repository") or "".join(words_of(name)) in self._readme_top

    @cached_property
    def _readme_top(self) -> str:
        readmes = (path for path in self._tree.files if path.lower().startswith("readme"))
        return "".join(word for path in readmes for word in words_of(self._tree.text(path)[:_README_TOP]))
