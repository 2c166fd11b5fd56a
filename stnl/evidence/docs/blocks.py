"""A doc of any format as a flat list of blocks."""

from typing import Literal, NamedTuple

Kind = Literal["heading", "paragraph", "item", "row", "code"]
Marker = Literal["", "bullet", "number", "unchecked", "checked"]


class Block(NamedTuple):
    """`text` is one clean line with its code spans; for code, the raw lines, of which the first is at `line`.

    `headings` are those above the block, outermost first; a heading's own text is not among them. `lead_in` is the
    text that introduces the block, and `parent` that text's index in the list: for an item, row or code block, the
    enclosing item or the paragraph just before. A row's text is its `cells` joined by " | ".
    """

    kind: Kind
    text: str
    line: int
    end_line: int
    headings: tuple[str, ...] = ()
    lead_in: str = ""
    language: str = ""
    parent: int = -1
    marker: Marker = ""
    cells: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    bold: str = ""  # The strong text that the block opens with.
    links: tuple[tuple[str, str], ...] = ()  # (text, destination); a destination is not redacted
    level: int = 0  # Of a heading.
    depth: int = 0  # How many list items it stands in, not counting itself.
