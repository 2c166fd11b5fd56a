"""One run of the graph: the stages that judge, publish and report, on top of those that compile."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from stnl.digest import digest
from stnl.graph import outputs
from stnl.graph.compiling import Compiler
from stnl.graph.rendering import Renderer
from stnl.graph.stage import Stage
from stnl.result import Blocked, Finding, Result, Stop, result
from stnl.workspace import publish
from stnl.workspace.plan import Change
from stnl.workspace.reasons import why_changed

if TYPE_CHECKING:
    from stnl.gate.verdict import Judge

DELETIONS_HELD = "DELETIONS_HELD"


class Build(Compiler, Renderer):
    """`outcome` is the result of `cleanup` or `gate`, once that has run."""

    outcome: Result

    def final_stages(self) -> Iterator[Stage]:
        staged = [name for stage in self.render_stages() for name in stage.writes]
        yield Stage(
            "check",
            self._check,
            "Judge the files as they would be published.",
            key=self._check_key,
            reads=[*staged, outputs.FACTS],
            writes=[outputs.CHECK_REPORT],
        )
        yield Stage("publish", self._publish, "Write the files that changed.", reads=[outputs.CHECK_REPORT])
        yield Stage("cleanup", self._cleanup, "Publish, then delete stale agents.", ["publish"])
        yield Stage(
            "gate",
            self._gate,
            "Judge the agent files that are in the repository now.",
            reads=[*staged, outputs.FACTS],
            writes=[outputs.GATE_REPORT],
        )

    @cached_property
    def approved(self) -> list[Change]:
        """The plan that `check` passed."""
        rebuilt = tuple(self.cache.load(outputs.CHECK_REPORT)["rebuilt"])
        return self.plan(rebuilt) if rebuilt else self.changes

    def _check_key(self) -> object:
        """The files as they would be published, which publishing them leaves the same."""
        files = {change.path: (change.obstacle, digest(change.after)) for change in self.changes if change.after}
        blocked = [change.path for change in self.changes if change.obstacle]
        return files, blocked, self.settings.models, self.catalog, self._folder_listings()

    def _folder_listings(self) -> list[str]:
        planned = {change.path for change in self.changes}
        return [path for client in self.clients for path in self.inventory.paths_in(client) if path not in planned]

    def _check(self) -> None:
        from stnl.gate import verdict

        try:
            with self._judge() as judge:
                rebuilt, warnings = verdict.check(self.changes, self.plan, judge)
        except Stop as stop:
            self.cache.store(outputs.CHECK_REPORT, stop.result)
            raise
        self.cache.store(outputs.CHECK_REPORT, result([*warnings, *self._duplicates()], rebuilt=rebuilt))

    def _gate(self) -> None:
        from stnl.gate import verdict

        with self._judge() as judge:
            self.outcome = verdict.gate(self.changes, self.plan, judge, [*self._duplicates(), *self.roster["findings"]])
        self.outcome["rendered"] = self.rendered
        self.cache.store(outputs.GATE_REPORT, self.outcome)

    def _duplicates(self) -> list[Finding]:
        from stnl.gate.drift import duplicates

        return list(duplicates(self.inventory, self.staged))

    @contextlib.contextmanager
    def _judge(self) -> Iterator[Judge]:
        """The gate's rules, with the findings of unchanged files remembered between runs."""
        from stnl.gate.judge import Basis, judge

        basis: Basis = {
            "targets": list(self.settings.targets),
            "specs": {agent: self.full_spec(agent) for agent in self.members},
            "catalog": self.catalog,
            "facts": self.facts,
            "allowed_models": {name: choice.allowed for name, choice in self.settings.models.items()},
        }
        memo = self.cache.recall("findings") or {}
        yield lambda files: judge(files, basis, memo)
        self.cache.keep("findings", memo)

    def _publish(self) -> None:
        if self.options.hold_deletions and any(change.action == "deleted" for change in self.approved):
            raise Blocked(DELETIONS_HELD)
        self._copies = {} if self.options.dry_run else publish.publish(self.root, self.approved)

    def _cleanup(self) -> None:
        if not self.options.dry_run:
            publish.cleanup(self.inventory, self.approved, self.staged)
        self.outcome = result(
            [*self.cache.load(outputs.CHECK_REPORT)["findings"], *self.roster["findings"]],
            files=publish.listing(self.approved, self._copies, self._reason),
            rendered=self.rendered,
            dry_run=self.options.dry_run,
            start=self._start_hints(),
        )
        if self.options.dry_run:
            from stnl.workspace.diff import planned

            self.outcome["diff"] = planned(self.approved)
        else:
            hashes = {change.path: digest(change.after) for change in self.approved if change.after}
            self.cache.store(outputs.RECEIPT, {**self.outcome, "hashes": hashes})

    def _reason(self, change: Change) -> str:
        return why_changed(change, self.decisions, self.settings.prefix)

    def _start_hints(self) -> dict[str, str]:
        """How to start the team, on each client whose files this run wrote."""
        router = next(agent for agent in self.members if self.catalog["roles"][agent]["role_class"] == "router")
        written = {change.path for change in self.approved if change.action in ("created", "updated")}
        return {
            client.name: client.start_hint(self.settings.prefix + router)
            for client in self.clients
            if written.intersection(self.staged[client].agents)
        }
