"""Agent specs made straight from a catalog, for teams and sizes that no small repository would give."""

from stnl import targets
from stnl.render.agent import with_facts
from stnl.render.frame import render_frames
from stnl.shipped import REFERENCE
from stnl.targets import NAMES
from stnl.team.bundle import read_bundle
from stnl.team.catalog import parse_catalog

SOURCES = read_bundle(REFERENCE)
CATALOG = parse_catalog(SOURCES)
RISK_TRACKS = ["security", "performance", "migration/schema", "observability/release safety"]
NO_FACTS = {
    "base": "observed",
    **{key: [] for key in ("owned_paths", "excluded_paths", "commands", "process_rules", "claims", "overflow_sources")},
    "rule_tables": {name: {"by_itself": True, "rows": [], "rest": ""} for name in NAMES},
    "overflow": 0,
}


def team_of(ids=None, prefix="", paths=("src",)):
    return {
        id: {"name": prefix + id, "role_class": role["role_class"], "owns": role["owns"], "paths": list(paths)}
        for id, role in CATALOG["roles"].items()
        if ids is None or id in ids
    }


def spec_of(id, team=None, **changes):
    team, role = team or team_of(), CATALOG["roles"][id]
    surfaces = role["owns"] or [surface for member in team.values() for surface in member["owns"]]
    return {
        "role": role,
        "name": team[id]["name"],
        "bundle_version": CATALOG["version"],
        "models": dict.fromkeys(targets.NAMES),
        "team": team,
        "guardrails": [rail for rail in CATALOG["guardrails"].values() if rail["surface"] in surfaces],
        "risk_tracks": RISK_TRACKS,
        "round": CATALOG["round"],
        "kit": True,
        "skills": False,
        "briefing": NO_FACTS,
        **changes,
    }


def rendered(id, target="vscode", team=None, sources=SOURCES, **changes):
    spec, client = spec_of(id, team, **changes), targets.target(target)
    return with_facts(render_frames({id: spec}, [client], sources)[id][0].content, client, spec["briefing"])
