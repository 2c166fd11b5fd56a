"""The plan stage: holds the staged artifacts against the repository's files."""

from __future__ import annotations

import marshal
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from stnl.digest import digest
from stnl.graph.stage import Files, Report, Stage
from stnl.graph.stages.listing import AT_SITES
from stnl.graph.stages.render import load_artifacts
from stnl.graph.stages.settings import FLAGS, load_flags
from stnl.graph.stages.sites import SITES, load_sites
from stnl.workspace.change import Change
from stnl.workspace.inventory import Inventory

if TYPE_CHECKING:
    from stnl.workspace.surroundings import Surroundings

PLAN = "plan.marshal"
# The files as they would be once published, which publishing them leaves the same.
PROPOSAL = "proposal.json"


def stage(staged: Sequence[str]) -> Stage:
    doc = "Compare the staged files with the repository's."
    return Stage("plan", partial(_write, staged), doc, inputs(staged), [PLAN, PROPOSAL])


def inputs(staged: Sequence[str]) -> list[str]:
    return [*staged, SITES, FLAGS, AT_SITES]


class Planner:
    """For a stage that declares `inputs`."""

    def __init__(self, files: Files, staged: Sequence[str]) -> None:
        self.inventory, self.artifacts = Inventory(files.root), load_artifacts(files, staged)
        self.listing = files.load(AT_SITES)
        self.sites, self.all_sites = load_sites(files, "built or retired"), load_sites(files, "any")
        self.force = load_flags(files).force

    def plan(self, rebuild: Sequence[str] = ()) -> list[Change]:
        from stnl.workspace.plan import plan

        return plan(self.inventory, self.artifacts, self.sites, self.all_sites, self.force, rebuild)

    def surroundings(self, changes: Sequence[Change]) -> Surroundings:
        from stnl.workspace import surroundings

        planned = {change.path: bool(change.after) for change in changes}
        return surroundings.look(self.inventory, self.artifacts, planned, self.listing)


def store_plan(files: Files, name: str, changes: Sequence[Change]) -> None:
    """Unlike `pack`, this holds an unchanged file's bytes only once."""
    files.write(name, marshal.dumps([*map(tuple, changes)]))


def load_plan(files: Files, name: str = PLAN) -> list[Change]:
    return [Change(*fields) for fields in marshal.loads(files.read(name))]


def _write(staged: Sequence[str], files: Files) -> Report:
    planner = Planner(files, staged)
    changes = planner.plan()
    store_plan(files, PLAN, changes)
    kept = [
        (change.path, change.obstacle, digest(change.after or b""))
        for change in changes
        if change.after or change.obstacle
    ]
    files.store(PROPOSAL, (kept, planner.surroundings(changes)))
    # Any other plan may depend on git's history or on its ignore files.
    listed = {*planner.listing["files"], *planner.listing["untracked"]}
    is_settled = all(change.action == "unchanged" and change.path in listed for change in changes)
    return {"seen": planner.inventory.seen() if is_settled else None}
