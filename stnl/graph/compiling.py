"""The stages from docs to briefings. They write only in the cache, and import their libraries only when they run."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from stnl.digest import digest
from stnl.graph import outputs, shards
from stnl.graph.inputs import SHARDS
from stnl.graph.outputs import Outputs, briefing_file
from stnl.graph.stage import Stage
from stnl.repo.filenames import to_system
from stnl.repo.tree import Tree

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

    from stnl.facts.model import FactModel
    from stnl.team.records import Roster

# Lines are for `explain`, which builds the model afresh. Without them, moving a line stops at the docs stage.
_LINES = {"__all__": {"evidence_refs": {"__all__": {"line", "end_line"}}}}
_WITHOUT_LINES: Any = {"claims": _LINES, "commands": _LINES, "surfaces": _LINES}


class Compiler(Outputs):
    # The fact model on its way from one stage to the next, when both run.
    _merged: FactModel | None = None

    def evidence_stages(self) -> Iterator[Stage]:
        for number, docs in enumerate(self.docs):
            yield Stage(
                f"docs:{number:02}",
                partial(self._extract, number),
                key=partial(self._shard_key, number),
                writes=[shards.shard_file(number), shards.meaning_file(number)],
                sources=[to_system(self.root, path) for path in docs],
            )
        yield Stage(
            "project",
            self._scan_project,
            "Read manifests, task runners and workflows.",
            key=lambda: self._traced_key("project"),
            writes=[outputs.PROJECT],
            sources=[to_system(self.root, path) for path in self.traced("project") if self.tree.read(path)],
        )
        yield Stage(
            "facts",
            self._merge_facts,
            "Merge the evidence into the fact model, and choose the team.",
            key=self._facts_key,
            reads=[*map(shards.meaning_file, range(SHARDS)), outputs.PROJECT],
            writes=[outputs.FACTS, outputs.ROSTER],
        )
        yield Stage(
            "briefings",
            self._write_briefings,
            "Rank the facts for each agent.",
            key=lambda: (self.catalog, self.settings.prefix),
            reads=[outputs.FACTS, outputs.ROSTER],
            writes=[*map(briefing_file, self.catalog["roles"]), outputs.TEAM],
        )

    def traced(self, stage: str) -> list[str]:
        """The files that the stage last read. It can read others only if one of these, or the listing, changed."""
        return self.cache.recall(f"{stage}-reads") or []

    def build_facts(self, tree: Tree, limit: int | None) -> tuple[FactModel, Roster]:
        from stnl.team.compose import build_facts

        docs, unranked = shards.load_docs(self, limit)
        return build_facts(
            docs, unranked, self.cache.load(outputs.PROJECT), tree, self.catalog, self.settings.corrections
        )

    @cached_property
    def _helpers(self) -> dict[int, BaseProcess]:
        from stnl.graph import ahead

        return ahead.start(self)

    def _extract(self, number: int) -> None:
        if helper := self._helpers.get(number):
            helper.join()
            self.cache.reread(shards.shard_stem(number))
        shards.extract(self, number)

    def _shard_key(self, number: int) -> object:
        return self.docs[number]

    def _traced_key(self, stage: str) -> object:
        return self.listing_digest, {path: digest(self.tree.read(path)) for path in self.traced(stage)}

    def _scan_project(self) -> None:
        from stnl.evidence.project.scan import scan_project

        view = _TracingTree(self.tree)
        self.cache.store(outputs.PROJECT, scan_project(view))
        self.cache.keep("project-reads", sorted(view.paths_read))

    def _facts_key(self) -> object:
        return self._traced_key("facts"), self.catalog, self.settings.corrections

    def _merge_facts(self) -> None:
        view = _TracingTree(self.tree)
        self._merged, roster = self.build_facts(view, shards.MAX_STATEMENTS)
        self.cache.write(outputs.FACTS, self._merged.model_dump_json(exclude=_WITHOUT_LINES).encode())
        self.cache.store(outputs.ROSTER, roster)
        # A warning gives its line, so it depends on all of its doc.
        warned_of = {finding["path"] for finding in roster["findings"] if finding["line"]}
        # A finding may show a path in a safer form. Then its doc cannot be told, and all docs count.
        docs = warned_of if warned_of <= self.tree.file_set else {path for shard in self.docs for path in shard}
        self.cache.keep("facts-reads", sorted(view.paths_read | docs))

    def _write_briefings(self) -> None:
        from stnl.facts.model import FactModel
        from stnl.team.compose import build_specs

        facts, self._merged = self._merged or FactModel.model_validate(self.facts), None
        specs = build_specs(facts, self.roster, self.catalog, self.settings.prefix)
        for agent in self.catalog["roles"]:
            self.cache.store(briefing_file(agent), specs.get(agent))
        self.cache.store(outputs.TEAM, next(iter(specs.values()))["team"])


class _TracingTree(Tree):
    """A view of a tree that notes which files are asked for."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree.root, tree.files)
        self.contents = tree.contents
        self.paths_read: set[str] = set()

    def read(self, path: str) -> bytes:
        self.paths_read.add(path)
        return super().read(path)
