"""The formats of docs. Each module has a `parse_blocks`, and is imported only when a doc needs it."""

from importlib import import_module

from stnl.evidence.docs.blocks import Block

_MODULES = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".mdc"), "markdown"),
    **dict.fromkeys((".rst", ".rest"), "restructured"),
    **dict.fromkeys((".adoc", ".asciidoc"), "asciidoc"),
}
SUFFIXES = tuple(_MODULES)


class Unreadable(ValueError):
    """The parser gave up. The argument completes the sentence "The doc ..."."""


def format_of(path: str) -> str:
    """Plain text, and a file with no suffix, pass for Markdown."""
    return _MODULES.get("." + path.rpartition(".")[2].lower(), "markdown")


def blocks_of(path: str, text: str) -> list[Block]:
    """What a reader of the rendered page sees, with no secret and no invisible character."""
    from stnl.text.invisible import visible
    from stnl.text.secrets import redact

    blocks: list[Block] = import_module(f"{__name__}.{format_of(path)}").parse_blocks(redact(visible(text)))
    return blocks
