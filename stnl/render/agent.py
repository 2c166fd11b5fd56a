"""Puts one agent's file together."""

from stnl.render.facts import facts_section
from stnl.render.values import with_prefix
from stnl.targets.base import Target
from stnl.team.records import AgentSpec


def render_agent(spec: AgentSpec, target: Target, protocol: str) -> str:
    # Project facts join last, so that no text from the docs is run as a template or taken for an agent's id.
    body = f"{protocol}\n\n{facts_section(spec['briefing']).strip()}\n\n## Local Notes\n"
    role = spec["role"].copy()
    role["description"] = with_prefix(role["description"], spec["team"])
    return target.write({**spec, "role": role}, body)
