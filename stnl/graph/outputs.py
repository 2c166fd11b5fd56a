"""The names of the stages' outputs in the cache, and the team as those outputs describe it."""

from functools import cached_property
from typing import Any

from stnl import targets
from stnl.graph.inputs import Inputs
from stnl.targets.base import Target
from stnl.team.models import model_for
from stnl.team.records import AgentSpec, Decision, Roster
from stnl.workspace.plan import Change, Staged, plan

PROJECT = "project.json"
FACTS = "facts.json"
ROSTER = "roster.json"
TEAM = "team.json"
CHECK_REPORT = "check-report.json"
GATE_REPORT = "gate-report.json"
RECEIPT = "receipt.json"
BLOCK = "_block"


def briefing_file(agent: str) -> str:
    return f"briefing.{agent}.json"


def staged_file(target: str, agent: str) -> str:
    """Empty for a role that is not in the team."""
    return f"staged.{target}.{agent}.txt"


class Outputs(Inputs):
    """Each property may be used once the stage that writes its file has run."""

    @cached_property
    def clients(self) -> list[Target]:
        return [targets.target(name) for name in self.settings.targets]

    @cached_property
    def roster(self) -> Roster:
        roster: Roster = self.cache.load(ROSTER)
        return roster

    @property
    def decisions(self) -> list[Decision]:
        return self.roster["decisions"]

    @cached_property
    def members(self) -> list[str]:
        return [decision["id"] for decision in self.decisions if decision["included"]]

    @cached_property
    def facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = self.cache.load(FACTS)
        return facts

    @cached_property
    def specs(self) -> dict[str, AgentSpec]:
        """Without models, which need not be chosen yet."""
        return {agent: self.cache.load(briefing_file(agent)) for agent in self.members}

    def model(self, agent: str, target: str) -> str | None:
        return model_for(self.catalog["roles"][agent], self.settings.models[target], target)

    def full_spec(self, agent: str) -> AgentSpec:
        return {
            **self.specs[agent],
            "models": {name: self.model(agent, name) for name in self.settings.targets},
        }

    def agent_path(self, client: Target, agent: str) -> str:
        return client.path(self.settings.prefix + agent)

    @cached_property
    def staged(self) -> dict[Target, Staged]:
        def text(client: Target, agent: str) -> str:
            return (self.cache.read(staged_file(client.name, agent)) or b"").decode()

        wanted = {
            client: Staged(
                {self.agent_path(client, agent): text(client, agent) for agent in self.members},
                text(client, BLOCK) if client.block_file else "",
            )
            for client in self.clients
        }
        return wanted | {targets.target(name): Staged({}) for name in self.settings.retired}

    @cached_property
    def changes(self) -> list[Change]:
        """What a build would do before any repair."""
        return self.plan()

    def plan(self, rebuild: tuple[str, ...] = ()) -> list[Change]:
        return plan(self.inventory, self.staged, self.options.force, rebuild)
