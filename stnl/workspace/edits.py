"""Tells stnl's own text from text that a person has edited."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from stnl.workspace import checksum
from stnl.workspace.checksum import Text
from stnl.workspace.record import Record

# `current` text needs no rewriting. `unsure` text may hold an edit that no checksum shows, so a copy of it is saved.
State = Literal["current", "ours", "unsure", "edited"]


class Found(NamedTuple):
    """stnl's part of a file as it stands. `inline` is a checksum of format 1."""

    text: Text
    inline: str | None


def state_of(
    found: Found, wanted: Text | None, wanted_checksum: str, record: Record, parse: Callable[[str], Text | None]
) -> State:
    """`parse` takes stnl's part from another version of the file."""
    text = found.text
    if text == wanted:
        return "current" if found.inline is None else "ours"
    if found.inline is not None:
        same_wording, same_bytes = checksum.inline_halves(found.inline, text.header + text.body)
        return "ours" if same_bytes else "unsure" if same_wording else "edited"
    if record.wrote(text):
        return "ours"
    if wanted and text.wording() == checksum.halves(wanted_checksum)[0]:
        return "current" if record.holds(wanted_checksum) else "ours"
    return "ours" if record.checksum_of(text) else record.merged(text, parse)
