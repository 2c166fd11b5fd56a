"""Puts an agent's project facts into its frame."""

from stnl.targets.base import Target
from stnl.team.records import Briefing
from stnl.team.section import facts_section

FACTS_SLOT = "FACTS"


def with_facts(frame: str, target: Target, briefing: Briefing) -> str:
    """Facts join last, so that no text from the docs is run as a template or taken for an agent's id."""
    start, _, end = frame.rpartition(FACTS_SLOT)
    return start + target.quote(facts_section(briefing, target.name).strip()) + end
