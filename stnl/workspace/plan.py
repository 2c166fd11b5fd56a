"""Decides what should happen to each file, and what stands in the way. It changes nothing."""

import tomllib
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from stnl.targets.base import Target
from stnl.workspace import agent_file, block, checksum, keys
from stnl.workspace.agent_file import AgentFile
from stnl.workspace.inventory import Inventory, exact_bytes, exact_text, is_toml, plain_text

Action = Literal["created", "updated", "unchanged", "deleted", "kept"]
Obstacle = Literal["unmanaged", "edited", "merge", "stale-edited", "markers", "encoding", "syntax", "no-place", "link"]


class Change(NamedTuple):
    """One file. With an obstacle, `after` is what stnl would have written."""

    path: str
    before: bytes | None
    after: bytes | None
    obstacle: Obstacle | None = None
    line: int | None = None
    save_copy: bool = False
    has_user_text: bool = False

    @property
    def action(self) -> Action:
        if self.obstacle:
            return "kept"
        if self.before == self.after:
            return "unchanged"
        return "created" if self.before is None else "deleted" if self.after is None else "updated"


class Staged(NamedTuple):
    """What a target should hold: sealed agent files by path, and its wrapped block. Both are empty to remove it."""

    agents: Mapping[str, str]
    block: str = ""


def plan(
    inventory: Inventory, wanted: Mapping[Target, Staged], force: bool = False, rebuild: Collection[str] = ()
) -> list[Change]:
    """One change per file. Files in `rebuild` are written afresh even if they seem merely reformatted."""
    changes: dict[str, Change] = {}
    for target, staged in wanted.items():
        for path in sorted({*staged.agents, *inventory.managed(target)}):
            change = _agent(inventory, target, path, staged.agents.get(path), path in rebuild)
            location = inventory.location(path)
            if location in changes:
                change = change._replace(obstacle="link") if change.after and changes[location].after else change
            if change.after or location not in changes:
                changes[location] = change
        for shared, edit in ((target.block_file, _block), (target.config_file, _keys)):
            if shared and (staged.agents or inventory.is_file(shared)):
                # Links may make one file of two, such as AGENTS.md and GEMINI.md; their edits then add up.
                location, content = inventory.location(shared), inventory.read(shared)
                so_far = changes.get(location, Change(shared, content, content, has_user_text=True))
                change = edit(so_far, target, staged, shared in rebuild)
                if staged.agents or change != so_far:
                    changes[location] = change
    return sorted(_forced(change) if force else change for change in changes.values())


def _forced(change: Change) -> Change:
    overridable = change.obstacle in ("edited", "merge", "stale-edited")
    return change._replace(obstacle=None, save_copy=True) if overridable else change


def _agent(inventory: Inventory, target: Target, path: str, sealed: str | None, rebuild: bool) -> Change:
    before, old = inventory.read(path), inventory.agent(target, path)
    if sealed is None:
        assert old, "a path is either wanted or managed"
        untouched = not old.notes.strip() and (not old.checksum or checksum.vouches_for(old.checksum, old.content))
        return Change(path, before, None, None if untouched else "stale-edited", save_copy=not old.checksum)
    if before is None or old is None:
        return Change(path, before, exact_bytes(sealed), None if before is None else "unmanaged")
    new = agent_file.parse(sealed, is_toml(target))
    assert new, "a staged file is sealed"
    change = Change(path, before, before, has_user_text=bool(old.notes.strip()))
    if not _is_utf8(before):
        return change._replace(obstacle="encoding")
    conflicted = checksum.has_merge_conflict(old.content + old.notes)
    if old.checksum == new.checksum and _is_intact(old, new) and not (rebuild or conflicted):
        return change
    same_content = old.checksum == new.checksum or old.content == new.content
    text = agent_file.with_revision(sealed, max(1, old.revision + (not same_content)))
    text = agent_file.with_notes(text, _carried_notes(before, old, target))
    change = change._replace(after=exact_bytes(text.replace("\n", block.newline_of(exact_text(before)))))
    if conflicted:
        return change._replace(obstacle="merge")
    if _is_intact(old, new):
        return change
    return change._replace(obstacle="edited") if old.checksum else change._replace(save_copy=True)


def _is_intact(old: AgentFile, new: AgentFile) -> bool:
    """Nobody edited it: it reads as it was written, or as today's build does."""
    if old.content == new.content:
        return True
    return any(recorded and checksum.vouches_for(recorded, old.content) for recorded in (old.checksum, new.checksum))


def _carried_notes(before: bytes, old: AgentFile, target: Target) -> str:
    """The notes, with both sides of a merge conflict kept, and escaped anew if they come from a literal string."""
    notes = checksum.without_conflict_markers(old.notes)
    if is_toml(target) and agent_file.has_literal_string(plain_text(before)):
        return notes.replace("\\", "\\\\").replace('"""', '""\\"')
    return notes


def _is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode("utf-8", "ignore").encode() == data


def _block(change: Change, target: Target, staged: Staged, rebuild: bool) -> Change:
    text = None if change.after is None else exact_text(change.after)
    if text and "\0" in text:
        return change._replace(obstacle="encoding") if staged.block else change
    if text and staged.block and block.is_whole_file_managed(text):
        notes = block.notes_of(text)
        newline = block.newline_of(text)
        adopted = staged.block.replace("\n", newline) + newline + (newline + notes if notes else "")
        return change._replace(after=exact_bytes(adopted), save_copy=True)
    try:
        old = block.find(text or "", target.name)
    except block.BrokenMarkers as broken:
        return change._replace(obstacle="markers", line=broken.line)
    new = block.find(staged.block, target.name)
    intact = not old or any(checksum.vouches_for(found.checksum, old.inner) for found in (old, new) if found)
    if intact and (old and old.checksum) == (new and new.checksum) and not rebuild:
        return change
    edited = block.put(text, staged.block, old) if new else block.remove(text, old) if text and old else text
    change = change._replace(after=None if edited is None else exact_bytes(edited))
    if intact or not old:
        return change
    return change._replace(obstacle="merge" if checksum.has_merge_conflict(old.inner) else "edited")


def _keys(change: Change, target: Target, staged: Staged, rebuild: bool) -> Change:
    text = None if change.after is None else exact_text(change.after)
    try:
        edited = keys.add(text, target.config_keys) if staged.agents else text and keys.remove(text, target.config_keys)
    except (tomllib.TOMLDecodeError, RecursionError):
        return change._replace(obstacle="syntax")
    except keys.NoPlaceForKeys:
        return change._replace(obstacle="no-place")
    return change._replace(after=None if edited is None else exact_bytes(edited))
