"""Renders an agent's file from the bundle, with a slot for its project facts. It does not use the briefing."""

from stnl.artifact import Artifact
from stnl.render.agent import FACTS_SLOT
from stnl.render.templates import Templates
from stnl.render.values import OWN_PROMPT, agent_values, round_values, team_values, tool_values, with_prefix
from stnl.targets.base import Target
from stnl.team.records import AgentSpec

_FRAME = "protocol/agent.md"
_CONSISTENCY = "## Consistency without legacy propagation"
_LEGACY_CONSISTENCY = "Consistency without legacy propagation:"


def render_frames(
    specs: dict[str, AgentSpec], clients: list[Target], sources: dict[str, str]
) -> dict[str, list[Artifact]]:
    """For the members of one team."""
    sources, first = sources | {OWN_PROMPT: "{{ prompt }}"}, next(iter(specs.values()))
    render, frames = Templates(sources).render, {agent: list[Artifact]() for agent in specs}
    steps = round_values(first["round"], first["team"])
    own = {agent: steps | agent_values(spec, sources) for agent, spec in specs.items()}
    for target in clients:
        common = team_values(target, first["team"])
        for agent, spec in specs.items():
            text = _frame(spec, target, render(_FRAME, common | own[agent] | tool_values(spec, target)))
            frames[agent].append(target.agent_site.artifact(text, spec["name"], agent))
    return frames


def _frame(spec: AgentSpec, target: Target, text: str) -> str:
    protocol = with_prefix(_repair_heading(text), spec["team"])
    role = spec["role"].copy()
    role["description"] = with_prefix(role["description"], spec["team"])
    return target.write({**spec, "role": role}, f"{protocol}\n\n{FACTS_SLOT}\n\n## Local Notes\n")


def _repair_heading(text: str) -> str:
    """The legacy line becomes the heading, or goes if the heading is already there."""
    if _LEGACY_CONSISTENCY not in text:
        return text
    lines = text.split("\n")
    legacy = [number for number, line in enumerate(lines) if line.strip() == _LEGACY_CONSISTENCY]
    if legacy and _CONSISTENCY not in lines:
        lines[legacy.pop(0)] = _CONSISTENCY
    return "\n".join(line for number, line in enumerate(lines) if number not in legacy)
