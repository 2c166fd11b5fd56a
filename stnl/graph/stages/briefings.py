"""The briefings stage: each agent's share of the facts, in a file of its own."""

from stnl.graph.stage import Files, Stage
from stnl.graph.stages.facts import FACTS, ROSTER, load_model
from stnl.graph.stages.rules import TABLES
from stnl.graph.stages.settings import CATALOG, PREFIX
from stnl.team.records import AgentSpec, Catalog

# Each member's spec, less its briefing, so that a doc edit runs no template.
SPECS = "specs.json"
# What each of them knows of the others.
TEAM = "team.json"


def briefing_file(agent: str) -> str:
    return f"briefing.{agent}.json"


def outputs(catalog: Catalog) -> list[str]:
    return [SPECS, TEAM, *map(briefing_file, catalog["roles"])]


def stage(catalog: Catalog) -> Stage:
    return Stage(
        "briefings",
        _write,
        "Rank the facts for each agent.",
        [FACTS, ROSTER, CATALOG, PREFIX, TABLES],
        outputs(catalog),
    )


def load_specs(files: Files) -> dict[str, AgentSpec]:
    """Without models, which need not be chosen yet."""
    specs: dict[str, AgentSpec] = files.load(SPECS)
    return {agent: {**spec, "briefing": files.load(briefing_file(agent))} for agent, spec in specs.items()}


def _write(files: Files) -> None:
    from stnl.team.specs import build_specs

    catalog = files.load(CATALOG)
    specs = build_specs(
        load_model(files),
        files.load(ROSTER),
        catalog,
        files.load(PREFIX),
        files.load(TABLES),
    )
    files.store(SPECS, {agent: {**spec, "briefing": None} for agent, spec in specs.items()})
    files.store(TEAM, next((spec["team"] for spec in specs.values()), {}))
    for agent in catalog["roles"]:
        files.store(briefing_file(agent), specs[agent]["briefing"] if agent in specs else None)
