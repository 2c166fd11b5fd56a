"""Renders the block that tells a client's main session how to route, for AGENTS.md or GEMINI.md."""

from stnl.render.templates import Templates
from stnl.render.values import team_values, with_prefix
from stnl.targets.base import Target
from stnl.team.records import Member


def render_block(target: Target, team: dict[str, Member], sources: dict[str, str]) -> str:
    """The text between the block's markers, ending in a newline."""
    text = Templates(sources).render("clients/main-session.md", team_values(target, team))
    return target.neutralise(with_prefix(text, team)) + "\n"
