"""Carries a plan out: `publish` writes, `cleanup` deletes, and `clean` removes all that stnl owns."""

from collections.abc import Callable, Iterable, Sequence

from stnl import targets
from stnl.artifact import Site
from stnl.result import Finding, Result, result
from stnl.workspace import disk, record
from stnl.workspace.change import Change
from stnl.workspace.inventory import Inventory


def publish(root: str, changes: Sequence[Change]) -> dict[str, str]:
    """Save the copies that the plan asks for, then create and update files. Returns where each copy is."""
    for edit in _edits(changes, "deleted"):
        disk.require_removable(disk.locate(root, edit.path))
    copies = disk.save_copies(root, {c.path: c.before for c in changes if c.save_copy and c.before and not c.obstacle})
    now, last = _in_order(changes)
    disk.apply(root, now, announced=[edit for edit in last if edit.after])
    return copies


def cleanup(inventory: Inventory, changes: Sequence[Change], sites: Iterable[Site]) -> None:
    deletions = _in_order(changes)[1]
    disk.apply(inventory.root, deletions)
    disk.sweep(map(inventory.location, record.PATHS))
    disk.sweep(location for site in sites for location in inventory.leftovers(site))
    disk.remove_empty_folders(inventory.root, (edit.path for edit in deletions))


def clean(root: str, sites: Sequence[Site], force: bool, dry_run: bool) -> Result:
    """Remove managed files, blocks and keys. Those with edits or notes stay, unless forced."""
    from stnl.workspace import obstacles
    from stnl.workspace.plan import plan

    inventory = Inventory(root)
    changes = plan(inventory, (), sites, targets.sites(), force)
    copies = {} if dry_run else publish(root, changes)
    if not dry_run:
        cleanup(inventory, changes, sites)
    kept: list[Finding] = [{**found, "severity": "warning"} for found in obstacles.findings(changes, "clean")]
    return result(kept, files=listing(changes, copies), dry_run=dry_run)


def listing(
    changes: Iterable[Change], copies: dict[str, str], reason: Callable[[Change], str] | None = None
) -> list[dict[str, str]]:
    """The `files` of a result."""
    files = []
    for change in changes:
        entry = {"path": change.path, "action": change.action}
        if reason and change.action != "unchanged":
            entry["reason"] = reason(change)
        if change.path in copies:
            entry["backup"] = copies[change.path]
        files.append(entry)
    return files


def _in_order(changes: Sequence[Change]) -> tuple[list[disk.Edit], list[disk.Edit]]:
    """What `publish` does, and `cleanup`. The old record vouches for the old files, so it goes last of all."""
    files = [change for change in changes if change.path != record.PATH]
    writes, deletions = _edits(files, "created", "updated"), _edits(files, "deleted")
    recording = _edits([change for change in changes if change.path == record.PATH], "created", "updated", "deleted")
    return (writes, deletions + recording) if deletions or not writes else (writes + recording, [])


def _edits(changes: Iterable[Change], *actions: str) -> list[disk.Edit]:
    return [disk.Edit(c.path, c.before, c.after, c.has_user_text) for c in changes if c.action in actions]
