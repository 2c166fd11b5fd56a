"""Groups blocks into passages that make sense alone: a paragraph or item with its sub-items and short code."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from stnl.evidence.docs.blocks import Block
from stnl.evidence.docs.headings import is_procedure
from stnl.evidence.docs.links import linked_path
from stnl.evidence.records import CUT
from stnl.text.quoting import code_span, quotable
from stnl.text.secrets import redact
from stnl.text.wordlists import words

Shape = Literal["paragraph", "item", "step", "task", "row", "list", "steps", "table"]

MAX_PASSAGE = 1500

_WORDS = "evidence/docs/words/passages"
_MAX_GROUP = 800
_MAX_STEPS = 1100
_MAX_CHOICES = 600
_MAX_CODE = 360
# An item of no more words than this is a fragment of its lead-in.
_FRAGMENT = 5
_OPENS_A_BLOCK = re.compile(r"(?:#+ |>|~~~+|`{3,}(?!.*```))[ >#]*")
_SHAPES: dict[str, Shape] = {"bullet": "item", "number": "step", "unchecked": "task", "checked": "task"}

# A block that stands in no list item, with those that stand in it.
_Node = list[Block]


class Passage(NamedTuple):
    """`text` is Markdown, to be shown as one list item under `lead`. CUT stands where long code or a list follows.

    `prose` is the same without its code blocks. `anchor` leads to the last of the `headings`.
    `listed` counts the passages under its `lead`, itself among them.
    """

    text: str
    prose: str
    shape: Shape
    lead: str
    headings: tuple[str, ...]
    anchor: str
    line: int
    end_line: int
    listed: int = 0


def passages_of(path: str, blocks: list[Block], singly: bool = False) -> list[Passage]:
    """With `singly`, as for a form, no list or table is kept together."""
    found: list[Passage] = []
    seen: Counter[str] = Counter()
    anchor = ""
    for is_heading, run in groupby(blocks, lambda block: block.kind == "heading"):
        if not is_heading:
            found += _Section(path, anchor, singly).passages(_nodes(list(run)))
            continue
        for heading in run:
            plain = anchor_of(heading.text)
            anchor = f"{plain}-{seen[plain]}" if seen[plain] else plain
            seen[plain] += 1
    return [passage for passage in found if any(map(str.isalnum, passage.text))]


def anchor_of(heading: str) -> str:
    """The heading's anchor, as GitHub makes it. It is too plain to act as a template or a marker."""
    return re.sub(r"[^\w -]", "", heading[:120].lower()).replace(" ", "-")


def inert(text: str) -> str:
    """Text that can't open a comment, a heading or a fence."""
    if "<!--" in text:
        text = re.sub(r"(?s)(`+).+?\1|<!--", lambda match: "`<!--`" if match[0] == "<!--" else match[0], text)
    return text[opening.end() :] if (opening := _OPENS_A_BLOCK.match(text)) else text


def _nodes(blocks: list[Block]) -> list[_Node]:
    """Bullets right under a numbered item are its own, though writers often indent them too little for that."""
    nodes: list[_Node] = []
    is_adopted = False
    for block in blocks:
        if not block.depth:
            follows = bool(nodes) and nodes[-1][0].marker == "number" and block.line <= nodes[-1][-1].end_line + 1
            is_adopted = block.marker == "bullet" and (follows or is_adopted)
        if nodes and (block.depth or is_adopted):
            nodes[-1].append(block._replace(depth=block.depth + 1) if is_adopted else block)
        else:
            nodes.append([block])
    return nodes


class _Section:
    def __init__(self, path: str, anchor: str, singly: bool) -> None:
        self.path, self.anchor, self.singly = path, anchor, singly

    def passages(self, nodes: list[_Node]) -> Iterator[Passage]:
        runs = [list(run) for _, run in groupby(nodes, lambda node: node[0].kind in ("item", "row") and node[0].kind)]
        lead: list[Block] = []
        for run, following in zip(runs, [*runs[1:], []], strict=True):
            if run[0][0].kind in ("item", "row"):
                yield from self._listed(lead, run)
                lead = []
                continue
            thoughts = _thoughts([block for node in run for block in node])
            lead = thoughts.pop() if following and thoughts and _introduces(thoughts[-1][-1]) else []
            yield from (self._passage(thought, "paragraph") for thought in filter(_says_something, thoughts))

    def _listed(self, lead: list[Block], nodes: list[_Node]) -> Iterator[Passage]:
        first, blocks = nodes[0][0], [block for node in nodes for block in node]
        fragments = sum(node[0].text.count(" ") < _FRAGMENT and len(node) == 1 for node in nodes)
        is_whole = first.kind == "row" or first.marker == "number" or fragments * 2 > len(nodes)
        size = sum(len(block.text) for block in (*lead, *blocks))
        # The few items that complete a sentence are choices or conditions, and a part of them would mislead.
        is_whole |= bool(lead) and lead[-1].text.count(" ") > 1 and size <= _MAX_CHOICES
        is_whole &= bool(lead) and size <= _MAX_GROUP
        introduction = self._text(lead[-1]) if lead else ""
        is_whole |= first.marker == "number" and size <= _MAX_STEPS and is_procedure(first.headings, introduction)
        if is_whole and not self.singly:
            shape: Shape = "table" if first.kind == "row" else "steps" if first.marker == "number" else "list"
            yield self._passage([*lead, *blocks], shape)
            return
        if lead and (len(lead) > 1 or ". " in introduction):
            yield self._passage(lead, "paragraph")
        nodes = [*filter(_says_something, nodes)]
        for node in nodes:
            passage = self._passage(node, _SHAPES.get(node[0].marker, "row"), introduction)
            yield passage._replace(listed=len(nodes)) if introduction else passage

    def _passage(self, blocks: list[Block], shape: Shape, lead: str = "") -> Passage:
        first = blocks[0]
        if len(blocks) == 1:
            text = prose = self._text(first)
        else:
            text, prose = self._joined(blocks, is_a_list=shape in ("list", "steps", "table"))
        if text != first.text:  # Putting a name beside a value can make a secret of it.
            text = redact(text)
        if text.endswith(":"):
            text = f"{text} {CUT}"
        return Passage(text, prose, shape, lead, first.headings, self.anchor, first.line, blocks[-1].end_line)

    def _joined(self, blocks: list[Block], is_a_list: bool) -> tuple[str, str]:
        with_code = sum(len(block.text) for block in blocks if block.kind == "code") <= _MAX_CODE
        lines: list[str] = []
        prose: list[str] = []
        widths: list[int] = []  # Of the markers of the items that are open.
        numbers: Counter[int] = Counter()
        for at, block in enumerate(blocks):
            del widths[max(block.depth - (not is_a_list), 0) :]
            indent = " " * sum(widths)
            if block.kind == "code":
                if with_code:
                    lines += [indent + line if line else "" for line in _fenced(block)]
                elif lines and lines[-1].endswith(":"):
                    lines[-1] += f" {CUT}"
                continue
            prose.append(self._text(block))
            numbers[block.parent] += block.marker == "number"
            marker = f"{numbers[block.parent]}. " if block.marker == "number" else "- "
            marker = marker if (at or is_a_list) and block.kind in ("item", "row") else ""
            lines.append(indent + marker + prose[-1])
            widths += [len(marker)] if marker else []
        return "\n".join(lines), "\n".join(prose)

    def _text(self, block: Block) -> str:
        """With the path after each link to a file of the repository, which an agent can't click."""
        text = _row_text(block) if block.kind == "row" else block.text
        for label, target in block.links[:8]:
            path = quotable(linked_path(target, self.path))
            before, found, after = text.partition(label) if label and path and path not in text else ("", "", "")
            if found and before.count("`") % 2 == 0:
                text = f"{before}{label} ({code_span(path)}){after}"
        return text


def _thoughts(blocks: list[Block]) -> list[list[Block]]:
    """Each paragraph with its code, and with the paragraphs that only carry on from it."""
    thoughts: list[list[Block]] = []
    size = 0
    for block in blocks:
        if thoughts and block.kind == "code":
            thoughts[-1].append(block)
        elif thoughts and size + len(block.text) <= _MAX_GROUP and carries_on(block.text):
            thoughts[-1].append(block)
            size += len(block.text)
        elif block.kind != "code":
            thoughts.append([block])
            size = len(block.text)
    return thoughts


def carries_on(text: str) -> bool:
    """As "However, ..." does, or the "Bad:" above a sample."""
    first, *rest = re.findall(r"\w+", text[:40].lower()) or [""]
    is_caption = len(rest) < 3 and len(text) < 30 and first in words(_WORDS, "captions")
    return is_caption or (first in words(_WORDS, "connectives") and rest[:1] != ["of"])


def _says_something(blocks: list[Block]) -> bool:
    """A link alone is a title, and words in brackets alone are a blank to fill in."""
    text = blocks[0].text
    is_blank = text[:1] == "[" and text.find("]") == len(text) - 1
    return len(blocks) > 1 or not (is_blank or any(label == text.rstrip(".") for label, _ in blocks[0].links))


def _introduces(block: Block) -> bool:
    is_label = block.bold == block.text or (bool(block.bold) and len(block.text) < 100)
    is_label = is_label or (len(block.text) < 60 and block.text[-1] not in ".!?")
    last, pointers = block.text.rpartition(". ")[2].lower(), words(_WORDS, "pointers")
    points_on = any(map(last.__contains__, pointers)) and not pointers.isdisjoint(re.findall(r"\w+", last))
    return block.kind == "paragraph" and (block.text.endswith(":") or is_label or points_on)


def _fenced(block: Block) -> list[str]:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", block.text))])
    language = block.language if block.language.isalnum() else ""
    return [fence + language, *(line.rstrip() for line in block.text.split("\n")), fence]


def _row_text(row: Block) -> str:
    columns = [*row.columns, *[""] * len(row.cells)]
    cells = [(column, cell) for column, cell in zip(columns, row.cells, strict=False) if cell.strip("-—")]
    named = [f"{column}: {cell}" if column else cell for column, cell in cells]
    return f"{cells[0][1]} — {'; '.join(named[1:])}" if len(cells) > 2 else "; ".join(named)
