"""Diffs of planned changes, safe to print."""

import difflib
from collections.abc import Iterable, Iterator

from stnl.text.invisible import visible
from stnl.text.secrets import redact
from stnl.workspace import record
from stnl.workspace.change import Change


def planned(changes: Iterable[Change]) -> str:
    """From what is there to what stnl would write."""
    read = (change for change in changes if change.path not in record.PATHS)
    return "".join(line for change in read for line in _diff(change.path, change.before, change.after))


def hand_edits(changes: Iterable[Change]) -> str:
    """From today's build to the edited files."""
    edited = (change for change in changes if change.obstacle == "edited" and change.after)
    return "".join(line for change in edited for line in _diff(change.path, change.after, change.before))


def _diff(path: str, old: bytes | None, new: bytes | None) -> Iterator[str]:
    old_name, new_name = "/dev/null" if old is None else f"a/{path}", "/dev/null" if new is None else f"b/{path}"
    # No context lines: around stnl's own lines stand the user's, and a client's config may hold credentials.
    for line in difflib.unified_diff(_lines(old), _lines(new), old_name, new_name, n=0, lineterm=""):
        yield line + "\n"


def _lines(data: bytes | None) -> list[str]:
    return redact(visible((data or b"").decode("utf-8-sig", "replace"))).splitlines()
