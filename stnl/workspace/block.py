"""The one marked block that stnl owns in a file such as AGENTS.md. Every other byte is the user's."""

import re
from typing import NamedTuple

from stnl.text.markers import block_marker, block_markers, without_blocks

# Format 1 has one.
_CHECKSUM = r"<!-- stnl checksum: (\w*) -->"
# The original Sentinel skill owned the whole file, and said so in a comment under the title.
_WHOLE_FILE_MARKER = r"\ufeff?(?:#[^\n]*)?\s*<!--\s*(?:Sentinel )?managed[_ ]artifact: true\b"
_NOTES = r"(?m)^## Local Notes[ \t]*\r?$"


class Block(NamedTuple):
    start: int
    end: int
    inner: str
    inline_checksum: str | None


class BrokenMarkers(ValueError):
    """The markers don't pair up, so the block's extent is unknown."""

    def __init__(self, line: int) -> None:
        self.line = line


def wrap(inner: str, owner: str) -> str:
    return "\n\n".join([block_marker("begin", owner), inner.strip("\n"), block_marker("end", owner)])


def find(text: str, owner: str) -> Block | None:
    markers = block_markers(text, owner)
    if not markers:
        return None
    if [marker[2] for marker in markers] != ["begin", "end"]:
        raise BrokenMarkers(text.count("\n", 0, markers[0].start()) + 1)
    begin, end = markers
    inner = text[begin.end() : end.start()].replace("\r\n", "\n")
    recorded = re.search(_CHECKSUM, inner)
    return Block(begin.start(1), end.end(1), re.sub(_CHECKSUM, "", inner).strip("\n"), recorded and recorded[1])


def put(text: str | None, block: str, old: Block | None) -> str:
    """Replace `old` with `block`, or append it in a way that `remove` undoes exactly."""
    if text is None:
        return block + "\n"
    newline = newline_of(text)
    block = block.replace("\n", newline)
    return text[: old.start] + block + text[old.end :] if old else text + newline + block + newline


def remove(text: str, old: Block) -> str | None:
    """The text without the block; None if stnl made the file and nothing else is in it."""
    before, after = text[: old.start], _without_first_newline(text[old.end :])
    if not before:
        return _without_first_newline(after) or None
    shorter = before.removesuffix("\n").removesuffix("\r") if before.endswith("\n") else before
    joins_lines = after and after == _without_first_newline(after) and not shorter.endswith("\n")
    return before + after if joins_lines else shorter + after


def is_whole_file_managed(text: str) -> bool:
    return "artifact: true" in text and bool(re.match(_WHOLE_FILE_MARKER, text))


def notes_of(text: str) -> str | None:
    """The Local Notes section of a file that the original Sentinel skill wrote, with its heading."""
    heading = re.search(_NOTES, text)
    return text[heading.start() :] if heading and text[heading.end() :].strip() else None


def user_part(text: str) -> str:
    """What is left for evidence."""
    if is_whole_file_managed(text):
        return (notes_of(text) or "").rstrip()
    return without_blocks(text).rstrip() if "\0" not in text else text  # UTF-16 holds no block.


def newline_of(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def _without_first_newline(text: str) -> str:
    return text.removeprefix("\r\n" if text.startswith("\r\n") else "\n")
