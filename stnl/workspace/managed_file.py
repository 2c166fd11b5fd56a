"""The parts of a file that stnl owns: marker, checksum, revision and Local Notes."""

import re
from typing import NamedTuple

from stnl.text.markers import FILE_MARKER
from stnl.workspace import checksum

NOTES_HEADING = "\n## Local Notes\n"

_MARKER = re.compile(rf"^(?:(?:#|//) {FILE_MARKER}|managed_artifact: true)[ \t]*\n", re.MULTILINE)
_CHECKSUM = re.compile(r"^[ \t]*(?:#|//) stnl checksum:(?: +(\w+) +\((\S+)\))?.*\n", re.MULTILINE)
_REVISION = re.compile(r"^specialization_revision: *[\"']?(\d{0,9}).*\n", re.MULTILINE)
_NOTES = re.compile(r"\n## Local Notes[ \t]*(?:\n|\Z)")
_FRONTMATTER = re.compile(r"\s*(?:<<<<<<< .*\n)?---[ \t]*\n(?:.*\n)*?---[ \t]*\n")
_TOML_HEADER = re.compile(r"(?:[^\n]*\n)*?(?=[ \t]*developer_instructions)|(?:[ \t]*(?:#.*)?\n)*")
_COMMENTS = re.compile(r"(?:[ \t]*(?://.*)?\n)*")
_HEADERS = {"toml": _TOML_HEADER, "js": _COMMENTS}


class ManagedFile(NamedTuple):
    """`content` is all that stnl wrote, less the checksum and the revision. An adopted file has no checksum yet."""

    content: str
    notes: str
    checksum: str | None
    owner: str | None
    revision: int


def parse(text: str, path: str, has_notes: bool) -> ManagedFile | None:
    """Take an LF text apart, or return None if its header has no marker."""
    found = _HEADERS.get(path.rpartition(".")[2], _FRONTMATTER).match(text)
    if not found or not _MARKER.search(header := found[0]):
        return None
    recorded, revision = _CHECKSUM.search(header), _REVISION.search(header)
    body, notes = _split_notes(text[len(header) :], path.endswith(".toml")) if has_notes else (text[len(header) :], "")
    return ManagedFile(
        content=_REVISION.sub("", _CHECKSUM.sub("", header)) + body,
        notes=notes,
        checksum=recorded and (recorded[1] or "damaged"),
        owner=recorded and recorded[2],
        revision=int(revision[1] or 0) if revision else 0,
    )


def seal(rendered: str, path: str, owner: str, has_notes: bool) -> str:
    """Put the checksum under the marker of a freshly rendered file."""
    parts = parse(rendered, path, has_notes)
    assert parts, "every target writes the marker"
    line = f"{'//' if path.endswith('.js') else '#'} stnl checksum: {checksum.checksum(parts.content)} ({owner})\n"
    return _MARKER.sub(lambda marker: marker[0] + line, rendered, count=1)


def with_revision(sealed: str, revision: int) -> str:
    return sealed.replace("\nspecialization_revision: 1\n", f"\nspecialization_revision: {revision}\n", 1)


def with_notes(sealed: str, notes: str) -> str:
    start, heading, end = sealed.rpartition(NOTES_HEADING)
    return start + heading + notes + end if notes else sealed


def has_literal_string(text: str) -> bool:
    """The TOML instructions are in a string that takes no escapes, as the original Sentinel skill may write them."""
    return text.partition("developer_instructions")[2].lstrip(" \t=").startswith("'''")


def _split_notes(body: str, is_toml: bool) -> tuple[str, str]:
    heading = _NOTES.search(body)
    if not heading:
        return body, ""
    # In TOML the notes end with their string. What follows it is not a note: it stays content, and shows as an edit.
    end = _string_end(body, heading.end()) if is_toml else len(body)
    return body[: heading.start()] + NOTES_HEADING + body[end:], body[heading.end() : end]


def _string_end(text: str, start: int) -> int:
    closing = r"'''(?!')" if has_literal_string(text) else r'\\.|"""(?!")'
    return next((found.start() for found in re.compile(closing).finditer(text, start) if len(found[0]) == 3), len(text))
