"""The kit's forms: the text that a blank one already holds, and the labelled entries that people fill in."""

import re
import zlib
from collections.abc import Iterator

from stnl.evidence.docs.blocks import Block
from stnl.evidence.docs.headings import plain_title
from stnl.evidence.docs.kit.declarations import QUESTION_ID, is_header, kit_tags, surface_named
from stnl.evidence.docs.mentions import Mention, find_mentions
from stnl.evidence.docs.passages import Passage, anchor_of
from stnl.evidence.docs.vocabulary import WORDS, tagged, words_of
from stnl.evidence.records import ClaimClass, CommandKind
from stnl.text import wordlists
from stnl.text.secrets import REDACTED

_MAX_ENTRY = 600
_COMMAND_KINDS: tuple[CommandKind, ...] = ("test", "lint", "build", "typecheck", "format")
_PROTOCOL_DOCS = (
    "/AGENT-CONTRACT-SHAPE.md",
    "/AGENT-SPECIALIZATION-QUALITY-GATE.md",
    "/EXECUTION-LIFECYCLE.md",
    "/STATUS-GATES.md",
)
_PLACEHOLDER = r"(?<![\w/-])<[^<>=/]*[ |][^<>=]*(?<!/)>|^(?:[^:]*: ?)?`?<[^<>]+>`?\.?$"
_OPTIONS = r"^(?:[^:|]*: ?)?`?[\w<>: -]+(?: \| [\w<>: -]+)+`?$"


def fingerprint(text: str) -> str:
    """Identifies a line of a blank form without holding its words."""
    return f"{zlib.crc32(' '.join(words_of(text.replace('`', ''))).encode()):08x}"


def is_blank_form(path: str) -> bool:
    """Whether a kit doc is a form to copy, or one of the protocol's own manuals that come with the forms."""
    return path.endswith(_PROTOCOL_DOCS) or bool(re.search(r"(?i)(?:^|/)_[\w-]*template/|[-_]template\.md$", path))


def template_text(blocks: list[Block]) -> set[int]:
    """The blocks that came with the form. Its default rules count as adopted once the doc has a rule of its own."""
    prints = {index: fingerprint(block.text) for index, block in enumerate(blocks) if block.kind != "heading"}
    skipped = marked_as_template(blocks) | {index for index in prints if prints[index] in _listed("lines")}
    defaults = {index for index in prints if prints[index] in _listed("defaults")}
    is_filled = any(blocks[index].kind == "item" for index in prints.keys() - skipped - defaults)
    return skipped if is_filled else skipped | defaults


def marked_as_template(blocks: list[Block]) -> set[int]:
    """The template text that its own structure gives away."""
    forms = {block.text for block in blocks if block.kind == "heading" and "form" in kit_tags(block.text)}
    unfilled = {block.headings for block in blocks if "unfilled" in kit_tags(block.text[:40])}
    return {
        index
        for index, block in enumerate(blocks)
        if (_is_in_form(block, forms) or block.headings in unfilled or _is_unfilled(block)) and not is_header(block)
    }


def as_filled_in(block: Block) -> Block:
    """The block without its unfilled cells. Prose typed between a placeholder's backticks comes out of them."""
    if block.kind == "row":
        cells = tuple("" if re.search(_PLACEHOLDER, cell) else _unquoted(cell) for cell in block.cells)
        return block._replace(cells=cells, text=" | ".join(cells))
    return block._replace(text=_unquoted(block.text)) if block.kind in ("item", "paragraph") else block


def _listed(key: str) -> frozenset[str]:
    return wordlists.words(f"{WORDS}/blank-forms", key)


def _unquoted(text: str) -> str:
    match = re.fullmatch(r"(.*(?::| —) )?`([^\W\d_][\w ,.;-]*)`", text) if text.endswith("`") else None
    words = words_of(match[2]) if match else []
    is_prose = len(words) > 2 and not _listed("glue").isdisjoint(words[1:]) and match and " -" not in match[2]
    is_command = any(tag.startswith("command:") for tag in kit_tags(text.partition(":")[0]))
    return f"{match[1] or ''}{match[2]}" if match and is_prose and not is_command else text


def _is_in_form(block: Block, forms: set[str]) -> bool:
    return any(heading in forms or re.fullmatch("`?<.*>`?", heading) for heading in block.headings)


def _is_unfilled(block: Block) -> bool:
    if block.kind == "code":
        return False
    if block.kind == "row":
        blank = [cell for cell in block.cells if re.search(_PLACEHOLDER, cell)]
        return len(blank) * 2 >= len(block.cells) - 1 and bool(blank)
    return len(block.text) < 1000 and bool(re.search(_PLACEHOLDER, block.text) or re.match(_OPTIONS, block.text))


class Entries:
    """The labelled entries of a kit doc. `read` holds every block that they account for."""

    def __init__(self, blocks: list[Block], skipped: set[int]) -> None:
        self.blocks, self.skipped = blocks, skipped
        self.read: set[int] = set()
        self.mentions: list[Mention] = []
        self.passages: list[tuple[Passage, ClaimClass]] = []
        self.resolved: list[str] = []
        self._questions()
        for index, block in enumerate(blocks):
            if index in skipped or index in self.read or block.kind in ("heading", "code"):
                continue
            if (block.kind == "item" and self._labelled(block)) or is_header(block):
                self.read.add(index)

    def _add(self, text: str, claim_class: ClaimClass, first: Block, last: Block) -> None:
        text = text if len(text) <= _MAX_ENTRY else text[:_MAX_ENTRY].rpartition(" ")[0] + " …"
        headings = (*first.headings, first.text) if first.kind == "heading" else first.headings
        anchor = anchor_of(headings[-1]) if headings else ""
        self.passages.append(
            (Passage(text, text, "item", "", headings, anchor, first.line, last.end_line), claim_class)
        )

    def _questions(self) -> None:
        """`### TBD-001 - title`, with its description, unless its status is resolved."""
        entries: dict[str, list[int]] = {}
        for index, block in enumerate(self.blocks):
            title = block.text if block.kind == "heading" else block.headings[-1] if block.headings else ""
            if re.match(QUESTION_ID, title):
                entries.setdefault(title, []).append(index)
        for title, indexes in entries.items():
            self.read.update(indexes)
            blocks = [self.blocks[index] for index in indexes if index not in self.skipped]
            fields = {tag: _value(block) for block in blocks for tag in tagged("label:", kit_tags(_label(block)))}
            if "resolved" in kit_tags(fields.get("status", "")):
                self.resolved += re.findall(QUESTION_ID, title)[:1]
                continue
            if re.search(_PLACEHOLDER, title) or not blocks:
                continue
            described = f"{title}: {fields['description']}" if fields.get("description") else title
            self._add(described, "open_tbd", blocks[0], blocks[-1])

    def _labelled(self, block: Block) -> bool:
        """Read an item such as "lint: `ruff check`", or one listed under such a label."""
        label, value = _label(block), _value(block)
        tags = kit_tags(label)
        if not any(":" in tag for tag in tags) and block.lead_in.endswith(":"):
            outer = kit_tags(block.lead_in)
            if any(":" in tag for tag in outer):
                label, value, tags = block.lead_in.rstrip(":"), block.text, outer
        if label and (not value or "nothing" in kit_tags(value)):
            return bool(value) or any(":" in tag for tag in tags)
        if "label:manual" in tags or "label:gap" in tags:
            subject = f"{plain_title(block.headings[-1])}, " if block.headings else ""
            self._add(
                f"{subject}{label}: {value}", "manual_check" if "label:manual" in tags else "open_tbd", block, block
            )
            return True
        kind = next((kind for kind in _COMMAND_KINDS if f"command:{kind}" in tags), None)
        if kind and (found := list(_commands(kind, value, block))):
            self.mentions += found
            return True
        return False


def _label(block: Block) -> str:
    label, colon, _ = block.text.partition(":")
    return label.strip("` ") if colon and len(label) < 60 and label.count("`") != 1 else ""


def _value(block: Block) -> str:
    return block.text.partition(":")[2].strip()


def _commands(kind: CommandKind, value: str, block: Block) -> Iterator[Mention]:
    quoted = re.findall("`([^`]+)`", value)
    surface = next(filter(None, map(surface_named, map(plain_title, reversed(block.headings[1:])))), None)
    for run in quoted or [value]:
        is_path = " " not in run and not run.startswith("./") and not run.endswith(".sh") and ("/" in run or "." in run)
        if is_path or REDACTED in run or "nothing" in kit_tags(run) or not (quoted or _is_bare_command(run, block)):
            continue
        moved = re.match(r"cd ([^\s;&]+) *(?:&&|;) *", run)
        folder, command = (moved[1], run[moved.end() :]) if moved else (None, run)
        yield {"run": command, "cwd": folder, "kind": kind, "forbidden": False, "line": block.line, "surface": surface}


def _is_bare_command(text: str, block: Block) -> bool:
    """Without a code span, only a known program tells a command from a description."""
    return bool(find_mentions("", [block._replace(kind="code", text=text, lead_in="")]))
