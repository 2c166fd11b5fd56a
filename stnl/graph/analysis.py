"""What the stages up to `briefings` found, for the commands that only look."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stnl import targets
from stnl.graph.setup import Setup
from stnl.graph.stage import Files, Stage
from stnl.graph.stages import briefings, docs, facts, sources
from stnl.graph.stages.guard import POLICY
from stnl.graph.stages.history import WARNINGS
from stnl.team.models import model_for
from stnl.team.records import Member, Roster

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc
    from stnl.facts.model import FactModel
    from stnl.guard.policy import Policy
    from stnl.result import Finding


class _Snapshot(Files):
    """Read at once, since another build may write the cache as soon as the lock is released."""

    def __init__(self, root: str, names: list[str]) -> None:
        super().__init__(root, Stage("analysis", lambda _: None, reads=names))
        self._contents = dict(zip(names, map(super().read, names), strict=True))

    def read(self, name: str) -> bytes:
        return self._contents[name]


class Analysis:
    """`evidence_read` holds the repository's files that each stage read. `more` are further files of the cache.

    `policy` is the one that a build would install, if it is among them.
    """

    def __init__(self, setup: Setup, evidence_read: dict[str, list[str]], more: list[str]) -> None:
        self.root, self.settings, self.catalog = setup.root, setup.settings, setup.catalog
        self.evidence_read = evidence_read
        names = [*facts.STAGE.reads, *facts.STAGE.details, *facts.STAGE.writes, sources.DOCS, *more]
        self.files = _Snapshot(self.root, [*names, *briefings.outputs(self.catalog)])
        self.tree = self.files.tree
        self.clients = [targets.target(name) for name in self.settings.targets]
        self.roster: Roster = self.files.load(facts.ROSTER)
        self.warnings: list[Finding] = self.files.load(WARNINGS) if WARNINGS in more else self.roster["findings"]
        self.policy: Policy | None = self.files.load(POLICY)[0] if POLICY in more else None
        self.decisions = self.roster["decisions"]
        self.specs = briefings.load_specs(self.files)
        self.team: dict[str, Member] = self.files.load(briefings.TEAM)

    def doc_paths(self) -> list[str]:
        return [path for shard in self.files.load(sources.DOCS) for path in shard]

    def docs(self) -> list[Doc]:
        """Without their statements."""
        return docs.load_docs(self.files, 0)

    def whole_facts(self) -> FactModel:
        """With line numbers, and the claims that are withheld."""
        return facts.merge(self.files, withheld=True)[0]

    def model(self, agent: str, target: str) -> str | None:
        if target not in self.settings.models:
            return None
        return model_for(self.catalog["roles"][agent], self.settings.models[target], target)
