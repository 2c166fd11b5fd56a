"""What a client still lacks of the files that maintainers wrote for agents. Copies of one text count once."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from stnl.facts.globs import wider, without_braces
from stnl.facts.model import AgentFile
from stnl.facts.rules.wording import wording

# A shorter line, such as "- Tests", may mean something else in each place.
_LEAST_WORDS = 4
_ONLY_POINTS = r"(?i)\b(?:AGENTS|CLAUDE|GEMINI|copilot-instructions)\.md\b|^This file provides guidance"


class Known:
    """The lines that a client has, and where it has them."""

    def __init__(self, files: Iterable[AgentFile]) -> None:
        self._lines: dict[str, set[str]] = {}
        for file in files:
            self.add(file)

    def add(self, file: AgentFile) -> None:
        for glob in without_braces(file.globs) or ["**"]:
            self._lines.setdefault(glob, set()).update(_keys(file.text))

    def rest_of(self, file: AgentFile) -> str:
        """Its text without the sections and whole list items that the client has at all of the file's paths."""
        keys = set(_keys(file.text))
        globs = without_braces(file.globs) or ["**"]
        at_each = ([self._lines[each] & keys for each in wider(glob) if each in self._lines] for glob in globs)
        known = set.intersection(*(set[str]().union(*found) for found in at_each))
        lines = [line for section in _sections(file.text) for line in _rest_of_section(section, known)]
        says_more = any(wording(line) and line[0] != "#" and not re.search(_ONLY_POINTS, line) for line in lines)
        return "\n".join(lines).strip("\n") if says_more else ""


def _sections(text: str) -> Iterator[list[tuple[str, bool]]]:
    """Each line of each section, with whether it is in a code block."""
    section: list[tuple[str, bool]] = []
    fence = ""
    for line in text.split("\n"):
        if not fence and re.match(r"#{1,6} ", line):
            yield section
            section = []
        section.append((line, bool(fence)))
        if edge := re.match(r" *(`{3,}(?!.*`)|~{3,})", line):
            fence = edge[1] if not fence else "" if edge[1].startswith(fence) else fence
    yield section


def _rest_of_section(section: list[tuple[str, bool]], known: set[str]) -> list[str]:
    lines = [line for line, _ in section]
    body = {wording(line) for line in lines[lines[:1] != [] and lines[0].startswith("#") :]} - {""}
    if body and body <= known:
        return []
    return [
        line
        for (line, in_code), following in zip(section, [*lines[1:], ""], strict=False)
        if in_code or not (_is_whole_item(line, following) and wording(line) in known)
    ]


def _is_whole_item(line: str, following: str) -> bool:
    bullets = ("- ", "* ")
    stands_alone = not line.endswith(":") and (not following or following.startswith(bullets))
    return line.startswith(bullets) and stands_alone and line.count(" ") >= _LEAST_WORDS


@lru_cache(maxsize=512)
def _keys(text: str) -> frozenset[str]:
    return frozenset(map(wording, text.split("\n")))
