"""The parts of a file that stnl owns: marker, owner, revision and Local Notes."""

import re
from typing import NamedTuple

from stnl.text.markers import FILE_MARKER
from stnl.workspace.checksum import Text

NOTES_HEADING = "\n## Local Notes\n"

_MARKER = re.compile(rf"^(?:(#|//) {FILE_MARKER}|managed_artifact: true)[ \t]*\n", re.MULTILINE)
_OWNER = re.compile(r"^[ \t]*(?:#|//) stnl owner: (\S+).*\n", re.MULTILINE)
_INLINE_CHECKSUM = re.compile(r"^[ \t]*# stnl checksum:(?: +(\w+) +\((\S+)\))?.*\n", re.MULTILINE)
_REVISION = re.compile(r"^specialization_revision: *[\"']?(\d{0,9}).*\n", re.MULTILINE)
_NOTES = re.compile(r"\n## Local Notes[ \t]*(?:\n|\Z)")
_FRONTMATTER = re.compile(r"\s*(?:<<<<<<< .*\n)?---[ \t]*\n(?:.*\n)*?---[ \t]*\n")
_TOML_HEADER = re.compile(r"(?:[^\n]*\n)*?(?=[ \t]*developer_instructions)|(?s:.*)")
_COMMENTS = re.compile(r"(?:[ \t]*(?://.*)?\n)*")
_HEADERS = {"toml": _TOML_HEADER, "js": _COMMENTS}


class ManagedFile(NamedTuple):
    """`text` is all that stnl wrote, less the owner and the revision. Format 1 has a checksum beside the owner."""

    text: Text
    notes: str
    owner: str | None
    revision: int
    inline_checksum: str | None


def parse(text: str, path: str, has_notes: bool) -> ManagedFile | None:
    """Take an LF text apart, or return None if its header has no marker."""
    found = _HEADERS.get(path.rpartition(".")[2], _FRONTMATTER).match(text)
    if not found or not _MARKER.search(header := found[0]):
        return None
    owner, inline, revision = _OWNER.search(header), _INLINE_CHECKSUM.search(header), _REVISION.search(header)
    body = text[len(header) :]
    body, notes = _split_notes(body, path.endswith(".toml")) if has_notes else (body, "")
    return ManagedFile(
        text=Text(path, _OWNER.sub("", _REVISION.sub("", _INLINE_CHECKSUM.sub("", header))), body, has_notes),
        notes=notes,
        owner=owner[1] if owner else inline and inline[2],
        revision=int(revision[1] or 0) if revision else 0,
        inline_checksum=inline and inline[1],
    )


def with_owner(rendered: str, owner: str) -> str:
    """Name the owner under the marker of a freshly rendered file."""
    line = f"stnl owner: {owner} (generated; edit the docs)"
    return _MARKER.sub(lambda marker: f"{marker[0]}{marker[1] or '#'} {line}\n", rendered, count=1)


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
