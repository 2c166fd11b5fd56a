"""Decides what should happen to each file, and what stands in the way. It changes nothing."""

import tomllib
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from stnl.artifact import Artifact, Site
from stnl.workspace import block, checksum, keys, managed_file
from stnl.workspace.inventory import Inventory, exact_bytes, exact_text, plain_text
from stnl.workspace.managed_file import ManagedFile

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


def sealed(artifact: Artifact) -> Artifact:
    """The artifact with the marks by which a later run knows it."""
    path, content, owning, owner, *_ = artifact
    if owning == "block":
        content = block.wrap(content, owner)
    elif owning != "keys":
        content = managed_file.seal(content, path, owner, owning == "noted-file")
    return artifact._replace(content=content)


def plan(
    inventory: Inventory,
    wanted: Iterable[Artifact],
    sites: Iterable[Site],
    force: bool = False,
    rebuild: Collection[str] = (),
) -> list[Change]:
    """One change per file: each sealed artifact is put in place, and any other that stands at a site is removed.

    Files in `rebuild` are written afresh even if they seem merely reformatted.
    """
    artifacts = {(artifact.path, artifact.owner): artifact for artifact in wanted}
    steps = [(artifact, True) for artifact in artifacts.values()]
    steps += [(found, False) for found in _found(inventory, sites) if (found.path, found.owner) not in artifacts]
    changes: dict[str, Change] = {}
    for artifact, is_wanted in steps:
        path, location = artifact.path, inventory.location(artifact.path)
        if artifact.owning in ("block", "keys"):
            # Links may make one file of two, such as AGENTS.md and GEMINI.md; their edits then add up.
            content = inventory.read(path)
            so_far = changes.get(location, Change(path, content, content, has_user_text=True))
            edit = _block if artifact.owning == "block" else _keys
            change = edit(so_far, artifact, is_wanted, path in rebuild)
            if is_wanted or change != so_far:
                changes[location] = change
        elif is_wanted:
            change = _file(inventory, artifact, path in rebuild)
            changes[location] = change._replace(obstacle="link") if location in changes else change
        else:
            changes.setdefault(location, _stale_file(inventory, artifact))
    return sorted(_forced(change) if force else change for change in changes.values())


def _found(inventory: Inventory, sites: Iterable[Site]) -> list[Artifact]:
    """Whatever at these sites may hold something of stnl's."""
    return [
        Artifact(path, site.keys, site.owning, site.owner, site.kind)
        for site in dict.fromkeys(sites)
        for path in (inventory.files_at(site) if site.owning in ("block", "keys") else inventory.managed(site))
    ]


def _forced(change: Change) -> Change:
    overridable = change.obstacle in ("edited", "merge", "stale-edited")
    return change._replace(obstacle=None, save_copy=True) if overridable else change


def _stale_file(inventory: Inventory, artifact: Artifact) -> Change:
    path, old = artifact.path, inventory.owned(artifact, artifact.path)
    assert old, "only a managed file is stale"
    untouched = not old.notes.strip() and (not old.checksum or checksum.vouches_for(old.checksum, old.content))
    return Change(path, inventory.read(path), None, None if untouched else "stale-edited", save_copy=not old.checksum)


def _file(inventory: Inventory, artifact: Artifact, rebuild: bool) -> Change:
    path, content = artifact.path, artifact.content
    before, old = inventory.read(path), inventory.owned(artifact, path)
    if before is None or old is None:
        return Change(path, before, exact_bytes(content), None if before is None else "unmanaged")
    new = managed_file.parse(content, path, artifact.owning == "noted-file")
    assert new, "a staged file is sealed"
    change = Change(path, before, before, has_user_text=bool(old.notes.strip()))
    if not _is_utf8(before):
        return change._replace(obstacle="encoding")
    conflicted = checksum.has_merge_conflict(old.content + old.notes)
    if old.checksum == new.checksum and _is_intact(old, new) and not (rebuild or conflicted):
        return change
    same_content = old.checksum == new.checksum or old.content == new.content
    text = managed_file.with_revision(content, max(1, old.revision + (not same_content)))
    text = managed_file.with_notes(text, _carried_notes(before, old, path))
    change = change._replace(after=exact_bytes(text.replace("\n", block.newline_of(exact_text(before)))))
    if conflicted:
        return change._replace(obstacle="merge")
    if _is_intact(old, new):
        return change
    return change._replace(obstacle="edited") if old.checksum else change._replace(save_copy=True)


def _is_intact(old: ManagedFile, new: ManagedFile) -> bool:
    """Nobody edited it: it reads as it was written, or as today's build does."""
    if old.content == new.content:
        return True
    return any(recorded and checksum.vouches_for(recorded, old.content) for recorded in (old.checksum, new.checksum))


def _carried_notes(before: bytes, old: ManagedFile, path: str) -> str:
    """The notes, with both sides of a merge conflict kept, and escaped anew if they come from a literal string."""
    notes = checksum.without_conflict_markers(old.notes)
    if path.endswith(".toml") and managed_file.has_literal_string(plain_text(before)):
        return notes.replace("\\", "\\\\").replace('"""', '""\\"')
    return notes


def _is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode("utf-8", "ignore").encode() == data


def _block(change: Change, artifact: Artifact, is_wanted: bool, rebuild: bool) -> Change:
    text = None if change.after is None else exact_text(change.after)
    wanted = artifact.content if is_wanted else ""
    if text and "\0" in text:
        return change._replace(obstacle="encoding") if wanted else change
    if text and wanted and block.is_whole_file_managed(text):
        notes = block.notes_of(text)
        newline = block.newline_of(text)
        adopted = wanted.replace("\n", newline) + newline + (newline + notes if notes else "")
        return change._replace(after=exact_bytes(adopted), save_copy=True)
    try:
        old = block.find(text or "", artifact.owner)
    except block.BrokenMarkers as broken:
        return change._replace(obstacle="markers", line=broken.line)
    new = block.find(wanted, artifact.owner)
    intact = not old or any(checksum.vouches_for(found.checksum, old.inner) for found in (old, new) if found)
    if intact and (old and old.checksum) == (new and new.checksum) and not rebuild:
        return change
    edited = block.put(text, wanted, old) if new else block.remove(text, old) if text and old else text
    change = change._replace(after=None if edited is None else exact_bytes(edited))
    if intact or not old:
        return change
    return change._replace(obstacle="merge" if checksum.has_merge_conflict(old.inner) else "edited")


def _keys(change: Change, artifact: Artifact, is_wanted: bool, rebuild: bool) -> Change:
    text = None if change.after is None else exact_text(change.after)
    try:
        ours = tomllib.loads(artifact.content)
        edited = keys.add(text, ours) if is_wanted else text and keys.remove(text, ours)
    except (tomllib.TOMLDecodeError, RecursionError):
        return change._replace(obstacle="syntax")
    except keys.NoPlaceForKeys:
        return change._replace(obstacle="no-place")
    return change._replace(after=None if edited is None else exact_bytes(edited))
