"""Markdown, through pyromark.

Nothing that a reader of the rendered page would miss gets through: no comment, hidden element, struck-out text, image
or front matter. stnl's own block in a shared file is skipped.
"""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any

import pyromark

from stnl.evidence.docs.blocks import Block
from stnl.evidence.docs.formats.assembler import Assembler
from stnl.evidence.docs.formats.emphasis import is_literal
from stnl.evidence.docs.formats.hidden import without_hidden
from stnl.text.invisible import visible
from stnl.text.markers import without_blocks
from stnl.text.quoting import code_span
from stnl.text.secrets import find_secret

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
)
_FRONT_MATTER = r"""---[ \t]*\n((?:#.*\n)*["']?[\w-]+["']?[ \t]*:.*\n(?:.*\n){0,200}?)(?:---|\.\.\.)[ \t]*(?:\n|$)"""
_INLINE = frozenset({"Strong", "Emphasis", "Link", "Image", "Strikethrough"})
# A tag that is never closed is being talked about, as in "never use a <b>", and stays.
_CODE_TAGS = r"<(code|kbd|samp|tt)>(.{0,300}?)</\1>"
_STYLING_TAGS = r"<(a|abbr|b|cite|em|font|i|ins|mark|small|span|strong|u)(?: [^<>]*)?>(.{0,1000}?)</\1>"
# So does a <br> that stands as a word of its sentence.
_EMPTY_TAGS = r"""(?:(?<=[^\s("'/])|(?<=[.!?] ))<br ?/?>(?! (?:tag|element))|<br ?/?>(?=\w)|<img [^<>]*src=[^<>]*>"""
# The call-outs of MkDocs, whose indented text would pass for code, and those of Docusaurus and VitePress.
_INDENTED_CALLOUT = r"(?m)^(?:!!!|\?\?\?\+?) \w.*((?:\n+    .*)*)"
_CALLOUT_FENCE = r"(?m)^ *:::.*"


def parse_blocks(text: str) -> list[Block]:
    if "!!! " in text or "???" in text:
        text = re.sub(_INDENTED_CALLOUT, lambda callout: callout[1].replace("\n    ", "\n"), text)
    return _Reader(shown_source(re.sub(_CALLOUT_FENCE, "", text) if ":::" in text else text)).read()


def front_matter(text: str) -> str:
    """The YAML at the top of a doc, unparsed."""
    match = _front_matter(text)
    return match[1] if match else ""


def shown_source(text: str) -> bytes:
    """The source without front matter, stnl's blocks and hidden HTML. Every line keeps its number."""
    if match := _front_matter(text):
        text = "\n" * match[0].count("\n") + text[match.end() :]
    return without_hidden(without_blocks(text).encode(), code_edges)


def code_edges(source: bytes) -> list[int]:
    """Where each code span or fenced block starts and ends."""
    edges = []
    for event, span in events(source):
        if isinstance(event, dict) and ("Code" in event or "Fenced" in str(event.get("Start"))):
            edges += [span["start"], span["end"]]
    return edges


def events(source: bytes) -> Any:
    return pyromark.events_with_range(source.decode(), options=_OPTIONS)


def _front_matter(text: str) -> re.Match[str] | None:
    return re.match(_FRONT_MATTER, text) if text.startswith("---") else None


class _Reader:
    """Folds the parser's events into blocks."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.entities = b"&" in source
        self.line_ends = list(accumulate(len(line) + 1 for line in source.split(b"\n")))
        self.out = Assembler()
        self.quotes = 0  # A heading inside a quote or an item opens no section.
        self.cells: list[str] = []
        self.columns: tuple[str, ...] = ()
        self.parts: list[str] = []
        self.opened: list[tuple[int, str]] = []  # Each open inline element's first part, and its destination.
        self.links: list[tuple[str, str]] = []
        self.bold = self.language = ""
        self.has_html = self.has_marks = False
        self.start = self.end = -1

    def read(self) -> list[Block]:
        parts = self.parts
        for event, span in events(self.source):
            if event.__class__ is str:
                if event == "Rule":
                    self.out.divide()
                else:
                    parts.append(" ")
                continue
            ((name, value),) = event.items()
            if name == "Text" or name == "Code" or name == "InlineHtml":
                if self.start < 0:
                    self.start = span["start"]
                self.end = span["end"]
                self.has_html |= name == "InlineHtml"
                parts.append(code_span(value) if name == "Code" else value)
            elif name == "Start" or name == "End":
                tag, detail = (value, None) if value.__class__ is str else value.popitem()
                if tag in _INLINE:
                    self.inline(name == "Start", tag, detail, span["start"], span["end"])
                elif name == "Start":
                    self.open(tag, detail)
                else:
                    self.close(tag, detail)
            elif name == "TaskListMarker":
                self.out.marker = "checked" if value else "unchecked"
        return self.out.blocks

    def inline(self, opens: bool, tag: str, detail: Any, start: int, end: int) -> None:
        if opens:
            self.opened.append((len(self.parts), detail["dest_url"] if detail else ""))
            return
        first, target = self.opened.pop()
        text = "".join(self.parts[first:])
        mark = chr(self.source[start]) * (1 + (tag == "Strong"))
        before, after = self.source[start - 1 : start].decode("latin-1"), self.source[end : end + 2].decode("latin-1")
        if tag == "Image" or tag == "Strikethrough":
            text = ""
        elif tag == "Link":
            self.links.append((visible(text), visible(target)))
        elif is_literal(mark + text + mark, before, after):
            text, self.has_marks = mark + text + mark, True
        elif tag == "Strong" and first < 4 and not any(map(str.isalnum, "".join(self.parts[:first]))):
            self.bold = " ".join(visible(text).split())
        self.parts[first:] = [text]

    def open(self, tag: str, detail: Any) -> None:
        if tag == "TableCell" or tag == "TableRow":
            return
        self.flush()
        if tag == "List":
            self.out.open_list(detail is not None)
        elif tag == "Item":
            self.out.open_item()
        elif tag == "BlockQuote":
            self.quotes += 1
        elif tag == "CodeBlock":
            words = detail["Fenced"].split() if isinstance(detail, dict) else []
            self.language = visible(words[0]) if words else ""

    def close(self, tag: str, detail: Any) -> None:
        if tag == "TableCell":
            self.cells.append(self.take())
            return
        if tag == "TableHead":
            self.columns = tuple(self.cells)
        elif tag == "TableRow":
            self.out.row(tuple(self.cells), self.columns, self.line_at(self.start), links=tuple(self.links))
        elif tag == "CodeBlock":
            self.out.code("".join(self.parts), self.line_at(self.start), self.language)
        elif tag == "Heading" and not (self.quotes or self.out.in_item):
            text = self.take()
            text = re.sub(r" ?\{ ?[#:][^{}]*\}$", "", text) if text.endswith("}") else text
            self.out.heading(text, self.line_at(self.start), int(detail[1]))
        else:
            self.flush()
            if tag == "BlockQuote":
                self.quotes -= 1
            elif tag == "Item":
                self.out.close_item()
            elif tag == "List":
                self.out.close_list()
            elif tag == "Table":
                self.out.divide()
            return
        self.reset()

    def flush(self) -> None:
        if self.parts:
            first, last = self.line_at(self.start), self.line_at(self.end - 1)
            self.out.text(self.take(), first, last, self.bold, tuple(self.links))
            self.reset()

    def take(self) -> str:
        text = "".join(self.parts)
        self.parts.clear()
        if self.has_marks and find_secret(joined := text.replace("*", "")) is not None:
            text = joined  # Stars that split a secret would keep it from being redacted.
        self.has_marks = False
        if self.has_html:
            text, self.has_html = _without_styling(" ".join(text.split())), False
        text = visible(text) if self.entities else text
        is_tidy = "  " not in text and "\t" not in text and "\n" not in text and "\r" not in text
        return text.strip() if is_tidy else " ".join(text.split())

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_ends, offset) + 1

    def reset(self) -> None:
        self.parts.clear()
        self.cells.clear()
        self.links.clear()
        self.bold = self.language = ""
        self.start = -1


def _without_styling(text: str) -> str:
    """Tags in a code span are matched too, so that they can be left alone."""
    text = re.sub(f"`[^`]+`|{_STYLING_TAGS}", lambda match: match[2] if match[1] else match[0], text)
    text = re.sub(f"`[^`]+`|{_CODE_TAGS}", lambda match: code_span(match[2]) if match[1] else match[0], text)
    return re.sub(f"(`[^`]+`)|{_EMPTY_TAGS}", lambda match: match[1] or " ", text)
