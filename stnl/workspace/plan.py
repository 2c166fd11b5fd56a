"""Decides what should happen to each file, and what stands in the way. It changes nothing."""

import contextlib
import json
import re
import tomllib
from collections.abc import Collection, Container, Iterable, Iterator
from functools import partial

from stnl.artifact import Artifact, Site
from stnl.text.markers import FACTS_HEADING
from stnl.workspace import block, edits, json_keys, keys, managed_file, merges
from stnl.workspace.change import Change, Obstacle
from stnl.workspace.checksum import Text
from stnl.workspace.edits import Found, State
from stnl.workspace.inventory import Inventory, exact_bytes, exact_text, plain_text
from stnl.workspace.managed_file import ManagedFile
from stnl.workspace.record import Record

# Where a formatter checks JSON, this file shows the indent that it wants.
_FORMATTED = "package.json"
_VALUE = r'"[^"]*"|\w+'


def sealed(artifact: Artifact) -> Artifact:
    """The artifact with the marks and the checksum by which a later run knows it."""
    if artifact.owning == "keys":
        return artifact
    if artifact.owning == "block":
        artifact = artifact._replace(content=block.wrap(artifact.content, artifact.owner))
    else:
        artifact = artifact._replace(content=managed_file.with_owner(artifact.content, artifact.owner))
    text = _our_part(artifact, artifact.content)
    assert text, "every target writes the marker"
    return artifact._replace(checksum=text.checksum())


def plan(
    inventory: Inventory,
    wanted: Iterable[Artifact],
    sites: Collection[Site],
    other_sites: Collection[Site],
    force: bool = False,
    rebuild: Collection[str] = (),
) -> list[Change]:
    """One change per file: each sealed artifact is put in place, and any other that stands at one of `sites` goes.

    What stands at `other_sites` stays. Files in `rebuild` are written afresh even if they seem merely reformatted.
    """
    known = Record(inventory)
    artifacts = {(artifact.path, artifact.owner): artifact for artifact in wanted}
    stale = [*_found(inventory, sites, artifacts)]
    changes: dict[str, Change] = {}
    for artifact in [*artifacts.values(), *stale]:
        path, location = artifact.path, inventory.location(artifact.path)
        is_wanted = (path, artifact.owner) in artifacts
        if artifact.owning in ("block", "keys"):
            # Links may make one file of two, such as AGENTS.md and GEMINI.md; their edits then add up.
            content = inventory.read(path)
            so_far = changes.get(location, Change(path, content, content, has_user_text=content is not None))
            if artifact.owning == "block":
                change = _block(so_far, artifact, known, path in rebuild)
            else:
                change = _keys(so_far, artifact, is_wanted, inventory)
            if is_wanted or change != so_far:
                changes[location] = change
        elif is_wanted:
            change = _file(inventory, artifact, known, path in rebuild)
            changes[location] = change._replace(obstacle="link") if location in changes else change
        else:
            changes.setdefault(location, _stale_file(inventory, artifact, known))
    planned = sorted(_forced(change) if force else change for change in changes.values())
    kept = {change.path for change in planned if change.obstacle}
    staying = [
        *_found(inventory, set(other_sites) - set(sites), artifacts),
        *(found for found in stale if found.path in kept),
    ]
    sums = [artifact.checksum for artifact in artifacts.values()] + [*_checksums(inventory, staying, known)]
    return known.changes(filter(None, sums)) + planned


def _found(inventory: Inventory, sites: Iterable[Site], wanted: Container[tuple[str, str]]) -> Iterator[Artifact]:
    """Whatever else at these sites may hold something of stnl's."""
    for site in dict.fromkeys(sites):
        for path in inventory.candidates(site):
            is_shared = site.owning in ("block", "keys")
            if (
                (path, site.owner) not in wanted
                and inventory.is_file(path)
                and (is_shared or inventory.owned(site, path))
            ):
                yield Artifact(path, site.keys, site.owning, site.owner, site.kind)


def _checksums(inventory: Inventory, staying: Iterable[Artifact], known: Record) -> Iterator[str]:
    """What the record must go on holding for files that this run leaves alone."""
    for artifact in (each for each in staying if each.owning != "keys"):
        parse = partial(_our_part, artifact)
        if text := parse(plain_text(inventory.read(artifact.path) or b"")):
            yield known.checksum_of(text) or (text.checksum() if known.merged(text, parse) == "ours" else "")


def _our_part(artifact: Artifact, content: str) -> Text | None:
    if artifact.owning != "block":
        parts = managed_file.parse(content, artifact.path, artifact.owning == "noted-file")
        return parts and parts.text
    with contextlib.suppress(block.BrokenMarkers):
        found = block.find(content, artifact.owner)
        return found and Text(artifact.path, "", found.inner)
    return None


def _state(artifact: Artifact, found: Found, known: Record) -> State:
    parse = partial(_our_part, artifact)
    return edits.state_of(found, parse(artifact.content), artifact.checksum, known, parse)


def _file_state(artifact: Artifact, old: ManagedFile, known: Record) -> State:
    """A file that names no owner is from the original Sentinel skill, and nothing says how it was written."""
    state = _state(artifact, Found(old.text, old.inline_checksum), known)
    return state if old.owner else "ours" if state == "current" else "unsure"


def _forced(change: Change) -> Change:
    overridable = change.obstacle in ("edited", "merge", "stale-edited")
    return change._replace(obstacle=None, save_copy=True) if overridable else change


def _stale_file(inventory: Inventory, artifact: Artifact, known: Record) -> Change:
    old = inventory.owned(artifact, artifact.path)
    assert old, "only a managed file is stale"
    state = _file_state(artifact, old, known)
    obstacle: Obstacle | None = "stale-edited" if old.notes.strip() or state == "edited" else None
    return Change(artifact.path, inventory.read(artifact.path), None, obstacle, save_copy=state == "unsure")


def _file(inventory: Inventory, artifact: Artifact, known: Record, rebuild: bool) -> Change:
    path, content = artifact.path, artifact.content
    before = inventory.read(path)
    if before == exact_bytes(content) and not rebuild:
        return Change(path, before, before)
    if before is None or (old := inventory.owned(artifact, path)) is None:
        return Change(path, before, exact_bytes(content), None if before is None else "unmanaged")
    change = Change(path, before, before, has_user_text=bool(old.notes.strip()))
    if not _is_utf8(before):
        return change._replace(obstacle="encoding")
    conflicted = merges.has_conflict(old.text.header + old.text.body + old.notes)
    state = _file_state(artifact, old, known)
    if state == "current" and not (rebuild or conflicted):
        return change
    text = managed_file.with_revision(content, max(1, old.revision + _is_revised(artifact, old)))
    text = managed_file.with_notes(text, _carried_notes(before, old))
    change = change._replace(after=exact_bytes(text.replace("\n", block.newline_of(exact_text(before)))))
    if state == "edited" or (conflicted and (state != "ours" or merges.has_conflict(old.notes))):
        return change._replace(obstacle="merge" if conflicted else "edited")
    return change._replace(save_copy=state == "unsure")


def _is_revised(artifact: Artifact, old: ManagedFile) -> bool:
    """The project's facts don't count: two branches that changed them unequally often would conflict on the number."""
    new = old.revision and _our_part(artifact, artifact.content)
    if not new:
        return False
    before, after = (text._replace(body=text.body.partition(f"\n## {FACTS_HEADING}")[0]) for text in (old.text, new))
    return before != after and before.wording() != after.wording()


def _carried_notes(before: bytes, old: ManagedFile) -> str:
    """The notes, with both sides of a merge conflict kept, and escaped anew if they come from a literal string."""
    notes = merges.without_conflict_markers(old.notes)
    if old.text.path.endswith(".toml") and managed_file.has_literal_string(plain_text(before)):
        return notes.replace("\\", "\\\\").replace('"""', '""\\"')
    return notes


def _is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode("utf-8", "ignore").encode() == data


def _block(change: Change, artifact: Artifact, known: Record, rebuild: bool) -> Change:
    text, wanted = None if change.after is None else exact_text(change.after), artifact.content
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
    if not (text and old):
        return change._replace(after=exact_bytes(block.put(text, wanted, None))) if wanted else change
    state = _state(artifact, Found(Text(artifact.path, "", old.inner), old.inline_checksum), known)
    if state == "current" and not rebuild:
        return change
    edited = block.put(text, wanted, old) if wanted else block.remove(text, old)
    change = change._replace(after=None if edited is None else exact_bytes(edited))
    if state == "edited":
        return change._replace(obstacle="merge" if merges.has_conflict(old.inner) else "edited")
    return change._replace(save_copy=change.save_copy or state == "unsure")


def _keys(change: Change, artifact: Artifact, is_wanted: bool, inventory: Inventory) -> Change:
    text = None if change.after is None else exact_text(change.after)
    try:
        editor, parse = (json_keys, json.loads) if artifact.path.endswith(".json") else (keys, tomllib.loads)
        if not is_wanted:
            edited = text and editor.remove(text, parse(artifact.content))
        elif text is None and editor is json_keys and inventory.is_file(_FORMATTED):
            edited = json_keys.add(text, parse(artifact.content), like=exact_text(inventory.read(_FORMATTED) or b""))
        else:
            edited = editor.add(text, parse(artifact.content))
    except json.JSONDecodeError as problem:
        return change._replace(obstacle="json", line=problem.lineno)
    except (tomllib.TOMLDecodeError, RecursionError):
        return change._replace(obstacle="json" if editor is json_keys else "syntax")
    except keys.NoPlaceForKeys:
        return change._replace(obstacle="json" if editor is json_keys else "no-place")
    # An entry of stnl's that a person has changed is renewed.
    loses_text = (
        is_wanted and text != edited and not {*re.findall(_VALUE, text or "")} <= {*re.findall(_VALUE, edited or "")}
    )
    return change._replace(after=None if edited is None else exact_bytes(edited), save_copy=loses_text)
