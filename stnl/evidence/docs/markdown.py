"""Markdown as a flat list of blocks. The only module that knows the parser.

Nothing that a reader of the rendered page would miss gets through: no comment, hidden element, struck-out text, image,
invisible character or front matter. Secrets are redacted, and stnl's own block in a shared file is skipped.
"""

import re
from typing import Any

import pyromark

from stnl.evidence.docs.blocks import Block, Kind, Marker
from stnl.evidence.docs.hidden import without_hidden
from stnl.evidence.docs.vocabulary import word_set
from stnl.text.markers import without_blocks
from stnl.text.sanitize import code_span, find_secret, redact, visible

__all__ = ["Block", "Marker", "front_matter", "parse_blocks"]

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
)
_FRONT_MATTER = r"""---[ \t]*\n((?:#.*\n)*["']?[\w-]+["']?[ \t]*:.*\n(?:.*\n){0,200}?)(?:---|\.\.\.)[ \t]*(?:\n|$)"""
_CODE_TAGS = frozenset({"code", "kbd", "samp", "tt"})


def parse_blocks(text: str) -> list[Block]:
    text = without_blocks(_tidy(text))
    if match := _front_matter(text):
        text = "\n" * match[0].count("\n") + text[match.end() :]
    blocks = _Reader(without_hidden(text.encode(), _code_edges)).read()
    if find_secret("\n".join(block.text for block in blocks)) is None:
        return blocks
    return [_redacted(block) for block in blocks]


def front_matter(text: str) -> str:
    """The YAML at the top of a doc, unparsed."""
    match = _front_matter(_tidy(text)) if "---" in text[:8] else None
    return redact(match[1]) if match else ""


def _front_matter(text: str) -> re.Match[str] | None:
    return re.match(_FRONT_MATTER, text) if text.startswith("---") else None


def _tidy(text: str) -> str:
    return visible(text.replace("\r\n", "\n").replace("\r", "\n"))


def _code_edges(source: bytes) -> list[int]:
    """Where each code span or fenced block starts and ends."""
    edges = []
    for event, span in _events(source):
        if isinstance(event, dict) and ("Code" in event or "Fenced" in str(event.get("Start"))):
            edges += [span["start"], span["end"]]
    return edges


def _events(source: bytes) -> Any:
    return pyromark.events_with_range(source.decode(), options=_OPTIONS)


def _redacted(block: Block) -> Block:
    return block._replace(
        text=redact(block.text),
        headings=tuple(map(redact, block.headings)),
        lead_in=redact(block.lead_in),
        cells=tuple(map(redact, block.cells)),
        columns=tuple(map(redact, block.columns)),
        bold=redact(block.bold),
        links=tuple((redact(text), target) for text, target in block.links),
    )


class _Reader:
    """Folds the parser's events into blocks."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.entities = b"&" in source
        self.offset, self.line = 0, 1
        self.blocks: list[Block] = []
        self.levels: list[str] = []
        self.headings: tuple[str, ...] = ()
        self.lists: list[tuple[Marker, int]] = []  # Each open list's marker and lead-in.
        self.items: list[int] = []  # Each open item's block, or -1 before its first text.
        self.previous = -1  # The text just before, while it can still introduce something.
        self.quotes = 0  # A heading inside a quote or an item opens no section.
        self.marker: Marker = ""
        self.cells: list[str] = []
        self.columns: tuple[str, ...] = ()
        self.parts: list[str] = []
        self.opened: list[tuple[int, str]] = []  # Each open inline element's first part, and its destination.
        self.links: list[tuple[str, str]] = []
        self.bold = self.language = ""
        self.start = self.end = -1

    def read(self) -> list[Block]:
        parts = self.parts
        for event, span in _events(self.source):
            if event.__class__ is str:
                if event == "Rule":
                    self.previous = -1
                else:
                    parts.append(" ")
                continue
            ((name, value),) = event.items()
            if name == "Text" or name == "Code" or name == "InlineHtml":
                if self.start < 0:
                    self.start = span["start"]
                self.end = span["end"]
                parts.append(value if name == "Text" else code_span(value) if name == "Code" else _tag(value))
            elif name == "Start" or name == "End":
                tag, detail = (value, None) if value.__class__ is str else value.popitem()
                if tag in ("Strong", "Emphasis", "Link", "Image", "Strikethrough"):
                    self.inline(name == "Start", tag, detail, span["start"], span["end"])
                elif name == "Start":
                    self.open(tag, detail)
                else:
                    self.close(tag, detail)
            elif name == "TaskListMarker":
                self.marker = "checked" if value else "unchecked"
        return self.blocks

    def inline(self, opens: bool, tag: str, detail: Any, start: int, end: int) -> None:
        if opens:
            self.opened.append((len(self.parts), detail["dest_url"] if detail else ""))
            return
        first, target = self.opened.pop()
        text = "".join(self.parts[first:])
        raw = self.source[start:end]
        if tag == "Image" or tag == "Strikethrough":
            text = ""
        elif tag == "Link":
            self.links.append((visible(text), visible(target)))
        elif self.source[start - 1 : start] == b"/" or (raw[:2] == b"__" and text.isidentifier() and text.islower()):
            text = raw.decode()  # A glob or a dunder name that was not put in a code span.
        elif tag == "Strong" and not any(map(str.isalnum, "".join(self.parts[:first]))):
            self.bold = " ".join(visible(text).split())
        self.parts[first:] = [text]

    def open(self, tag: str, detail: Any) -> None:
        if tag == "TableCell" or tag == "TableRow":
            return
        self.flush()
        if tag == "List":
            self.lists.append(("bullet" if detail is None else "number", self.introduction()))
        elif tag == "Item":
            self.items.append(-1)
            self.marker, self.previous = self.lists[-1][0], -1
        elif tag == "BlockQuote":
            self.quotes += 1
        elif tag == "CodeBlock":
            words = detail["Fenced"].split() if isinstance(detail, dict) else []
            self.language = redact(visible(words[0])).lower() if words else ""

    def close(self, tag: str, detail: Any) -> None:
        if tag == "TableCell":
            self.cells.append(self.take())
        elif tag == "TableHead":
            self.columns = tuple(self.cells)
            self.reset()
        elif tag == "TableRow":
            self.add("row", " | ".join(self.cells) if any(self.cells) else "", self.introduction())
        elif tag == "CodeBlock":
            code = "".join(self.parts).rstrip("\n")
            self.add("code", code, self.introduction())
        elif tag == "Heading" and not (self.quotes or self.items):
            self.heading(detail)
        else:
            self.flush()
            if tag == "BlockQuote":
                self.quotes -= 1
            elif tag == "Item":
                self.items.pop()
            elif tag == "List":
                self.lists.pop()
            if tag in ("List", "Table"):
                self.previous = -1

    def heading(self, level: str) -> None:
        text = self.take()
        if text.endswith("}"):
            text = re.sub(r" ?\{ ?[#:][^{}]*\}$", "", text)
        while self.levels and self.levels[-1] >= level:
            self.levels.pop()
        self.headings = self.headings[: len(self.levels)]
        self.add("heading", text, -1, int(level[1]))
        self.levels.append(level)
        self.headings += (text,)
        self.previous = -1

    def flush(self) -> None:
        """End the running text. An item's first text is the item; any later text in it is a paragraph under it."""
        if not self.parts:
            return
        text = self.take()
        if self.items and self.items[-1] < 0:
            self.add("item", text, self.lists[-1][1])
            self.items[-1] = len(self.blocks) - 1 if text else -1
        else:
            self.add("paragraph", text, self.items[-1] if self.items else -1)
        if text:
            self.previous = len(self.blocks) - 1

    def introduction(self) -> int:
        return self.previous if self.previous >= 0 or not self.items else self.items[-1]

    def take(self) -> str:
        text = "".join(self.parts)
        self.parts.clear()
        return " ".join((visible(text) if self.entities else text).split())

    def add(self, kind: Kind, text: str, parent: int, level: int = 0) -> None:
        if text and self.start >= 0:
            self.line += self.source.count(b"\n", self.offset, self.start)
            self.offset = self.start
            self.blocks.append(
                Block(
                    kind,
                    text,
                    self.line,
                    self.line + self.source.count(b"\n", self.start, self.end - 1),
                    self.headings,
                    self.blocks[parent].text if parent >= 0 else "",
                    self.language,
                    parent,
                    self.marker if kind == "item" else "",
                    tuple(self.cells),
                    self.columns if kind == "row" else (),
                    self.bold,
                    tuple(self.links),
                    level,
                    len(self.items) - (kind == "item"),
                )
            )
        self.reset()

    def reset(self) -> None:
        self.parts.clear()
        self.cells.clear()
        self.links.clear()
        self.bold = self.language = ""
        self.start = -1


def _tag(html: str) -> str:
    name = html.strip("</>").split(maxsplit=1)[0] if html[1] not in "!?" else "br"
    if name in _CODE_TAGS:
        return "`"
    return " " if name.lower() == "br" else "" if name in word_set("html") or "=" in html else html
