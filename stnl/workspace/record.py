"""The record of what stnl wrote, by which any clone tells that text from a person's edit.

A checksum inside a file would conflict whenever two branches rebuilt it. Here a build's checksums take one line, under
whichever numbered line their digest picks, so two branches add different lines and a merge keeps both.
"""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Literal

from stnl import __version__
from stnl.digest import digest
from stnl.repo.filenames import from_system
from stnl.text.markers import MARKER_COMMENT
from stnl.workspace import checksum, disk, merges
from stnl.workspace.change import Change
from stnl.workspace.checksum import Text
from stnl.workspace.inventory import Inventory, plain_text

FOLDER = ".stnl"
PATH = f"{FOLDER}/checksums"
_ATTRIBUTES = f"{FOLDER}/.gitattributes"
PATHS = (PATH, _ATTRIBUTES)
# GitHub and GitLab then fold the record and the copies away in a pull request, as they do a lock file.
_FOLDED = f"""{MARKER_COMMENT}
/checksums linguist-generated gitlab-generated
/rules/from-* linguist-generated gitlab-generated
"""
_SLOTS = 512
_OPENING = f"""{MARKER_COMMENT}
# Commit this file. By these checksums stnl tells its own text from your edits.
# The numbered lines only keep two branches from changing the same line.
"""


class Record:
    """`builds` holds one line of checksums, or after a merge one from each side."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory, self.root, self.content = inventory, inventory.root, inventory.read(PATH)
        text = plain_text(self.content or b"")
        self._is_ours = not text.strip() or MARKER_COMMENT in text
        self.builds = _builds(text)
        self.version: str | None = next(iter(re.findall(r"(?m)^version (\S+)", text)), None)
        interrupted = plain_text(disk.read(disk.temporary(inventory.location(PATH))) or b"")
        self._sums = {each for build in _builds(text + interrupted) for each in build.split()}
        self._by_exact = {checksum.halves(each)[1]: each for each in self._sums}
        self._by_wording = {checksum.halves(each)[0]: each for each in self._sums}

    def holds(self, recorded: str) -> bool:
        return recorded in self._sums

    def covers(self, checksums: Iterable[str]) -> bool:
        """Whether it will do for this build. After a merge it cannot hold the merged files' checksums, and need not."""
        return len(self.builds) > 1 or all(map(self.holds, checksums))

    def wrote(self, text: Text) -> bool:
        """To the byte."""
        return text.exact() in self._by_exact

    def checksum_of(self, text: Text) -> str | None:
        """That of the build's text, if this is that text, as it was written or reformatted."""
        return self._by_exact.get(text.exact()) or self._by_wording.get(text.wording())

    def merged(self, text: Text, parse: Callable[[str], Text | None]) -> Literal["ours", "unsure", "edited"]:
        """What to make of text that no checksum fits, which another commit's build or a merge of two may have made.

        A squash, a rebase or a shallow clone loses a side. Then all that can be known is that it came with the merge.
        """
        if text.exact() in self._lately_recorded:
            return "ours"
        if len(self.builds) < 2:
            return "edited"
        path = from_system(self.root, self._inventory.location(text.path))  # Of a link, git has only where it leads.
        versions = {side for side in map(parse, merges.earlier_versions(self.root, path)) if side}
        lines, *sides = (
            set(merges.without_conflict_markers(each.header + each.body).split("\n"))
            for each in (text, *filter(self.checksum_of, versions))
        )
        if len(sides) > 1 and set.intersection(*sides) <= lines <= set.union(*sides):
            return "ours"
        is_as_merged = len(sides) < len(self.builds) and parse(merges.as_of(self.root, path, PATH)) == text
        return "unsure" if is_as_merged else "edited"

    @cached_property
    def _lately_recorded(self) -> set[str]:
        """A file that git ignores stays behind when a checkout or a pull replaces the record."""
        builds = _builds(merges.as_lately_checked_out(self.root, PATH))
        return {checksum.halves(each)[1] for build in builds for each in build.split()}

    def changes(self, checksums: Iterable[str]) -> list[Change]:
        """Attributes that differ from stnl's are the user's, and stay."""
        after = self._rewritten(" ".join(sorted(set(checksums))))
        if not self._is_ours:
            return [Change(PATH, self.content, after, "unmanaged")] if after else []
        changes = [Change(PATH, self.content, after)]
        attributes = self._inventory.read(_ATTRIBUTES)
        if attributes is None or plain_text(attributes) == _FOLDED:
            changes.append(Change(_ATTRIBUTES, attributes, (attributes or _FOLDED.encode()) if after else None))
        return [change for change in changes if change.before or change.after]

    def _rewritten(self, sums: str) -> bytes | None:
        if not sums:
            return None
        if (self.builds, self.version) == ([sums], __version__) and not merges.has_conflict(
            plain_text(self.content or b"")
        ):
            return self.content
        lines = [str(slot) for slot in range(_SLOTS)]
        lines.insert(1 + int(digest(sums), 16) % _SLOTS, f"sums {sums}")
        return "\n".join([f"{_OPENING}version {__version__}", *lines, ""]).encode()


def _builds(text: str) -> list[str]:
    return re.findall(r"(?m)^sums (.*)", text)
