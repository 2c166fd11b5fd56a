"""reStructuredText, through docutils' parser. It opens no other file, and comments and raw markup are left out."""

import re
import textwrap
from collections.abc import Iterable

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from stnl.evidence.docs.blocks import Block
from stnl.evidence.docs.formats import Unreadable
from stnl.evidence.docs.formats.assembler import Assembler
from stnl.evidence.docs.formats.emphasis import is_literal
from stnl.text.quoting import code_span

# The parser takes some seconds for this much.
_MAX_CHARACTERS = 500_000
_MAX_SUBSTITUTION = 300
_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "syntax_highlight": "none",
    "tab_width": 4,
}
_LISTS = (nodes.bullet_list, nodes.enumerated_list, nodes.definition_list)
_UNSEEN = (nodes.Invisible, nodes.raw, nodes.image, nodes.figure, nodes.field_list, nodes.footnote, nodes.citation)
# Sphinx's roles and directives are errors to docutils, which keeps their source.
_ROLE = r"(?s):(?:\w+:)?([\w-]+):`[~!]?(.*?)(?:\s*<([^<>]*)>)?`"
_CODE_DIRECTIVE = r"\.\. (?:code|code-block|sourcecode)::[ \t]*(\S*)(?:\n +:.*)*\n+"
_PROSE_ROLES = frozenset({"ref", "doc", "term", "guilabel", "abbr", "dfn", "menuselection"})


def parse_blocks(text: str) -> list[Block]:
    if len(text) > _MAX_CHARACTERS:
        raise Unreadable(f"is over the limit of {_MAX_CHARACTERS:,} characters for reStructuredText")
    settings = frontend.get_default_settings(Parser)
    vars(settings).update(_SETTINGS)
    document = utils.new_document("", settings)
    reader = _Reader(text.split("\n"))
    try:
        Parser().parse(text, document)
        reader.read(document.children, 0)
    except (RecursionError, AssertionError, LookupError, ValueError) as problem:
        raise Unreadable("has markup that docutils cannot parse") from problem
    return reader.out.blocks


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self.out = Assembler()
        self.lines = lines
        self.line = 1  # Where the last block began.

    def read(self, children: Iterable[nodes.Node], level: int) -> None:
        for node in children:
            if not isinstance(node, nodes.Element) or isinstance(node, _UNSEEN):
                continue
            if isinstance(node, nodes.section):
                self.out.heading(_inline(node[0], []), self.find(node[0]), level + 1)
                self.read(node.children[1:], level + 1)
            elif isinstance(node, _LISTS):
                self.read_list(node, level)
            elif isinstance(node, nodes.table):
                self.read_table(node)
            elif isinstance(node, nodes.system_message):
                self.read_directive(node)
            elif isinstance(node, nodes.literal_block | nodes.doctest_block):
                language = "".join(node["classes"][1:2])
                self.out.code(node.astext(), self.find(node), language)
            elif isinstance(node, nodes.TextElement):
                links: list[tuple[str, str]] = []
                text, line = _inline(node, links), self.find(node)
                bold = text if len(node) == 1 and isinstance(node[0], nodes.strong) else ""
                self.out.text(text, line, line + node.astext().count("\n"), bold=bold, links=tuple(links))
            else:
                self.read(node.children, level)

    def read_list(self, node: nodes.Element, level: int) -> None:
        self.out.open_list(isinstance(node, nodes.enumerated_list))
        for item in node.children:
            self.out.open_item()
            self.read(item.children, level)
            self.out.close_item()
        self.out.close_list()

    def read_table(self, node: nodes.Element) -> None:
        columns: tuple[str, ...] = ()
        for row in node.findall(nodes.row):
            cells = tuple(_inline(cell, []) for cell in row.children)
            if isinstance(row.parent, nodes.thead):
                columns = cells
            else:
                self.out.row(cells, columns, self.find(next(row.findall(nodes.paragraph), row)))
        self.out.divide()

    def read_directive(self, message: nodes.Element) -> None:
        source = message[-1].astext()
        if opening := re.match(_CODE_DIRECTIVE, source):
            code = textwrap.dedent(source[opening.end() :])
            self.out.code(code, self.find(nodes.literal_block(code, code)), opening[1])

    def find(self, node: nodes.Node) -> int:
        """The line that the node starts on. Docutils' own numbers are missing or off in nested blocks."""
        written = node.astext() if isinstance(node, nodes.literal_block) else getattr(node, "rawsource", "")
        opening = written.strip().partition("\n")[0].rstrip(": ")
        ahead = range(self.line - 1, min(self.line + 400, len(self.lines)))
        own = (at + 1 for at in ahead if opening in self.lines[at] and not self.lines[at].startswith(".. _"))
        found = next(own, node.line or self.line)
        self.line = found + isinstance(node, nodes.title)
        return min(found, len(self.lines))


def _inline(node: nodes.Node, links: list[tuple[str, str]]) -> str:
    return " ".join(_words(node, links).split())


def _substituted(reference: nodes.Element, links: list[tuple[str, str]]) -> str:
    """It stays `|name|` if it is defined elsewhere or by another, or is today's date, which would change the output."""
    found = reference.document.substitution_defs.get(reference["refname"]) if reference.document else None
    is_plain = found and len(found.rawsource) <= _MAX_SUBSTITUTION and "date::" not in found.rawsource
    if not (found and is_plain) or found.next_node(nodes.substitution_reference):
        return f"|{reference.astext()}|"
    return "".join(_words(child, links) for child in found.children)


def _words(node: nodes.Node, links: list[tuple[str, str]]) -> str:
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, (*_UNSEEN, nodes.system_message, nodes.footnote_reference)):
        return ""
    if isinstance(node, nodes.substitution_reference):
        return _substituted(node, links)
    if isinstance(node, nodes.emphasis | nodes.strong) and is_literal(node.rawsource):
        return node.rawsource
    if isinstance(node, nodes.literal | nodes.title_reference):
        return code_span(node.astext())
    if isinstance(node, nodes.problematic) and (role := re.fullmatch(_ROLE, node.astext())):
        label = role[2] or role[3] or ""
        if role[1] == "doc":
            links.append((label, f"{role[3] or label}.rst"))
        return label if role[1] in _PROSE_ROLES else code_span(label)
    text = "".join(_words(child, links) for child in node.children)
    if isinstance(node, nodes.reference) and "refuri" in node:
        links.append((text, node["refuri"]))
    return f"{text} " if isinstance(node, nodes.paragraph) else text
