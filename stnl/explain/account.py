"""The account of a team as data: what `explain --json` prints, and the other formats show."""

import os
from typing import Any

from stnl.explain.blocks import agent_file_claims
from stnl.facts.model import Claim
from stnl.graph.analysis import Analysis
from stnl.result import Blocked, result
from stnl.targets.base import Target, effort_or_default
from stnl.team.audience import address
from stnl.team.models import INHERIT
from stnl.team.records import Decision, installed_name
from stnl.text.quoting import quotable

Record = dict[str, Any]


class Account:
    """`whole` lacks the guard, whose list takes a look into every file."""

    def __init__(self, build: Analysis) -> None:
        self.build, self.policy, self.facts = build, build.policy, build.whole_facts()
        self._shown_in: dict[tuple[str, str], list[str]] = {}
        for agent, spec in build.specs.items():
            for briefed in spec["briefing"]["claims"]:
                self._shown_in.setdefault((briefed["text"], briefed["source"]), []).append(agent)
        written = agent_file_claims(self.facts, build.tree)
        address(written, {agent: spec["role"] for agent, spec in build.specs.items()}, self.facts)
        facts = self.facts.model_dump(include={"surfaces", "units", "commands"})
        self.whole = result(
            build.warnings,
            repository=os.path.basename(build.root),
            base=self.facts.base,
            project_type=self.facts.project_type,
            surfaces={name: surface["present"] for name, surface in facts["surfaces"].items()},
            surface_evidence=facts["surfaces"],
            units=facts["units"],
            commands=facts["commands"],
            risk_tracks=build.roster["risk_tracks"],
            clients={client.name: {"label": client.label, "note": client.enforces.note} for client in build.clients},
            agents=[_agent(build, decision) for decision in build.decisions],
            claims=[*map(self.record, [*written, *self.facts.claims])],
            rules=self._rules(),
        )

    def record(self, claim: Claim) -> Record:
        """What stands in a rule file reaches every agent that it concerns."""
        shown_in = claim.affected_agents if claim.rule_file else self._shown_in.get((claim.claim, claim.source), [])
        return claim.model_dump() | {"shown_in": shown_in}

    def _rules(self) -> list[Record]:
        """Each of the maintainers' agent files but its twins, then each scope's quotes and index."""
        first = {(file.text, *file.globs): file for file in reversed(self.facts.agent_files)}
        whole = [
            {"globs": file.globs, "agent_file": quotable(file.path), "name": None, "quotes": [], "index": []}
            for file in self.facts.agent_files
            if file.text and first[file.text, *file.globs] is file
        ]
        sets = [each.model_dump() for each in self.facts.rule_sets]
        return whole + [
            {"globs": s["globs"], "agent_file": None, "name": s["name"], "quotes": s["quotes"], "index": s["pointers"]}
            for s in sets
        ]


def _agent(build: Analysis, decision: Decision) -> Record:
    role = build.catalog["roles"][decision["id"]]
    record = {**decision, "name": installed_name(role, build.settings.prefix), "class": role["role_class"]}
    if not decision["included"]:
        return record
    if role["external"]:
        return record | {"external": True, "description": role["description"], "tools": role["tools"]}
    spec = build.specs[role["id"]]
    return record | {
        "description": role["description"],
        "tools": role["tools"],
        "mcp": role["mcp"],
        "paths": role["paths"],
        "effort": effort_or_default(spec),
        "guardrails": [guardrail["id"] for guardrail in spec["guardrails"]],
        "owned_paths": spec["briefing"]["owned_paths"],
        "commands": spec["briefing"]["commands"],
        "not_shown": spec["briefing"]["overflow"],
        "clients": {client.name: _on_client(build, role["id"], client) for client in build.clients},
    }


def _on_client(build: Analysis, agent: str, client: Target) -> Record:
    try:
        model: str | None = build.model(agent, client.name) or INHERIT
    except Blocked:
        model = None
    record = {"path": client.path(build.settings.prefix + agent), "model": model, "tools": _word(client.enforces.tools)}
    record["effort"] = client.effort(
        {**build.specs[agent], "models": {client.name: None if model == INHERIT else model}}
    )
    delegates = "agent" in build.catalog["roles"][agent]["tools"]
    return record | ({"agent_list": _word(client.enforces.fixed_list)} if delegates else {})


def _word(enforced: bool) -> str:
    return "enforced" if enforced else "advisory"
