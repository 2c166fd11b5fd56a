"""Instructions cut into sections and paragraphs, alike before and after a Markdown formatter.

A model reads the source, comments and all, so the gate reads the source too and not the rendered page. Most sections
recur in every target, and many in every agent, so whatever is worked out from a section's text is cached by that text.
"""

import re
from functools import lru_cache
from typing import NamedTuple

per_text = lru_cache(maxsize=1024)

_LANDMARK = re.compile(r"\n(?: {0,3}(#{1,6})[ \t]+(.*)|[ \t]*(```+|~~~+)(.*)|(---+|===+)[ \t]*(?=\n))")
_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)])[ \t]+")


class Section(NamedTuple):
    """A heading and the text up to the next one. What comes before the first heading has level 0."""

    level: int
    title: str
    text: str
    line: int

    def line_of(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)


class Paragraph(NamedTuple):
    """A paragraph, heading, table row or list item without its bullet. `offset` counts lines."""

    text: str
    offset: int
    is_item: bool


def sections(body: str, line: int) -> list[Section]:
    """`body`, which starts on `line`, cut at each heading outside a code fence."""
    return [Section(level, title, text, line + offset) for level, title, text, offset in _sections(body)]


@per_text
def _sections(body: str) -> list[tuple[int, str, str, int]]:
    found = []
    level, title, start, line, fence, in_list = 0, "", 0, 0, "", False
    for mark in _LANDMARK.finditer(f"\n{body}"):
        hashes, words, ticks, rest, underline = mark.groups()
        if in_list and mark[0][1] == "#":
            fence = ""  # An indented fence ends with its list item, closed or not.
        if fence or ticks:
            in_list = in_list if fence else mark[0].startswith("\n  ")
            fence = _next_fence(fence, ticks, rest)
            continue
        at = mark.start()
        if underline:
            at = body.rfind("\n", 0, max(at - 1, 0)) + 1
            words, hashes = body[at : mark.start()].strip(), "#" if underline[0] == "=" else "##"
            if not words[:1].isalpha() or at < start:
                continue
        found.append((level, title, body[start:at], line))
        level, title, start, line = len(hashes), plain(words.rstrip("# \t")), at, line + body.count("\n", start, at)
    return [*found, (level, title, body[start:], line)]


def _next_fence(fence: str, ticks: str | None, rest: str) -> str:
    if not ticks:
        return fence
    if fence:
        return "" if ticks.startswith(fence) and not rest.strip() else fence
    return "" if "`" in rest else ticks


@per_text
def paragraphs(text: str) -> list[Paragraph]:
    found: list[tuple[list[str], int, bool]] = []
    is_open = False
    for offset, raw in enumerate(text.split("\n")):
        line = raw.strip()
        bullet = _ITEM.match(line)
        stands_alone = line.startswith(("# ", "## ", "### ", "#### ")) or (raw[:1] == "|" == line[-1:])
        if is_open and line and not bullet and not stands_alone:
            found[-1][0].append(line)
        elif line:
            found.append(([line[bullet.end() :] if bullet else line], offset, bool(bullet)))
        is_open = bool(line) and not stands_alone
    return [Paragraph("\n".join(lines), offset, is_item) for lines, offset, is_item in found]


def unstyled(text: str) -> str:
    """`text` without the characters that a formatter adds, drops or swaps: escapes, emphasis and code marks."""
    return text.replace("\\", "").replace("*", "").replace("_", "").replace("`", "")


@per_text
def plain(text: str) -> str:
    """`text` unstyled and on one line."""
    return " ".join(unstyled(text).split())


@per_text
def folded(text: str) -> str:
    return plain(text).lower()


@per_text
def code_words(text: str) -> frozenset[str]:
    """Each name that stands alone in code font."""
    return frozenset(re.findall(r"`[ @]?([\w./-]+) ?`", text))
