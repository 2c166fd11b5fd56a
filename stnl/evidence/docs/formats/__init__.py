"""The formats of docs. Each module has a `parse_blocks`, and is imported only when a doc needs it."""

from importlib import import_module

from stnl.evidence.docs.blocks import Block
from stnl.text.invisible import visible
from stnl.text.secrets import find_secret, redact

_MODULES = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".mdc"), "markdown"),
    **dict.fromkeys((".rst", ".rest"), "restructured"),
    **dict.fromkeys((".adoc", ".asciidoc"), "asciidoc"),
}
SUFFIXES = tuple(_MODULES)


class Unreadable(ValueError):
    """The parser gave up. The argument completes the sentence "The doc ..."."""


def _format_of(path: str) -> str:
    """Plain text, and a file with no suffix, pass for Markdown."""
    return _MODULES.get("." + path.rpartition(".")[2].lower(), "markdown")


def blocks_of(path: str, text: str) -> list[Block]:
    """What a reader of the rendered page sees, with no secret and no invisible character."""
    text = redact(visible(text))
    blocks: list[Block] = import_module(f"{__name__}.{_format_of(path)}").parse_blocks(text)
    # Markup can split a secret, so what no longer reads as its source does is searched again.
    lines = text.split("\n")
    changed = [block.text for block in blocks if block.text not in "".join(lines[block.line - 1 : block.line])]
    return [_redacted(block) for block in blocks] if find_secret("\n".join(changed)) is not None else blocks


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
