"""`publish` writes what `check` has passed, and `cleanup` deletes what is stale."""

from collections.abc import Iterator, Sequence
from functools import partial

from stnl.digest import digest
from stnl.graph.stage import Files, Report, Stage
from stnl.graph.stages import plan
from stnl.graph.stages.briefings import TEAM
from stnl.graph.stages.facts import ROSTER
from stnl.graph.stages.history import WARNINGS
from stnl.graph.stages.judge import CHECK_REPORT
from stnl.graph.stages.settings import FLAGS, PREFIX, TARGETS, load_flags, load_targets
from stnl.graph.stages.sites import SITES, load_sites
from stnl.result import Blocked, result
from stnl.team.records import Roster
from stnl.workspace import publish
from stnl.workspace.change import Change
from stnl.workspace.inventory import Inventory

DELETIONS_HELD = "DELETIONS_HELD"
RECEIPT = "receipt.json"
# The plan that `check` passed in place of the plan stage's, or else none.
_REPAIRED = "repaired.marshal"
_COPIES = "copies.json"


def stages(staged: Sequence[str]) -> Iterator[Stage]:
    yield Stage(
        "publish",
        partial(_publish, staged),
        "Write the files that changed.",
        reads=[CHECK_REPORT, plan.PLAN],
        details=plan.inputs(staged),
        writes=[_REPAIRED, _COPIES],
        always=True,
    )
    reads = [plan.PLAN, _REPAIRED, _COPIES, CHECK_REPORT, ROSTER, WARNINGS, TEAM, PREFIX, TARGETS, SITES, FLAGS]
    yield Stage("cleanup", _cleanup, "Publish, then delete what is stale.", reads, [RECEIPT], always=True)


def _publish(staged: Sequence[str], files: Files) -> None:
    rebuilt, flags = files.load(CHECK_REPORT)["rebuilt"], load_flags(files)
    changes = plan.Planner(files, staged).plan(rebuilt) if rebuilt else plan.load_plan(files)
    if flags.hold_deletions and any(change.action == "deleted" for change in changes):
        raise Blocked(DELETIONS_HELD)
    plan.store_plan(files, _REPAIRED, changes if rebuilt else [])
    files.store(_COPIES, {} if flags.dry_run else publish.publish(files.root, changes))


def _cleanup(files: Files) -> Report:
    changes = plan.load_plan(files, _REPAIRED) or plan.load_plan(files)
    roster, dry_run = files.load(ROSTER), load_flags(files).dry_run
    if not dry_run:
        publish.cleanup(Inventory(files.root), changes, load_sites(files, "built or retired"))
    outcome = result(
        [*files.load(CHECK_REPORT)["findings"], *files.load(WARNINGS)],
        files=publish.listing(changes, files.load(_COPIES), partial(_reason, roster, files.load(PREFIX))),
        rules=_review(changes),
        dry_run=dry_run,
        start=_start_hints(files, changes),
    )
    if dry_run:
        from stnl.workspace.diff import planned

        outcome["diff"] = planned(changes)
    else:
        files.store(RECEIPT, {**outcome, "hashes": {c.path: digest(c.after) for c in changes if c.after}})
    return {"outcome": outcome}


def _reason(roster: Roster, prefix: str, change: Change) -> str:
    from stnl.graph.reasons import why_changed

    return why_changed(change, roster["decisions"], prefix)


def _review(changes: Sequence[Change]) -> object:
    if all(change.action == "unchanged" for change in changes):
        return {"gained": [], "lost": []}
    from stnl.graph.review import review

    return review(changes)


def _start_hints(files: Files, changes: Sequence[Change]) -> dict[str, str]:
    """How to start the team, on each client for which this run created an agent."""
    written = {change.path.rpartition("/")[0] for change in changes if change.action == "created"}
    clients = [client for client in load_targets(files) if client.folder in written] if written else []
    members = files.load(TEAM).values() if clients else ()
    routers = [member["name"] for member in members if member["role_class"] == "router"]
    return {client.name: client.start_hint(name) for client in clients for name in routers}
