"""One spec for each agent that stnl writes: its role, its team mates, its guardrails and its briefing."""

from stnl.evidence.records import SurfaceName
from stnl.facts.model import FactModel
from stnl.repo.paths import upwards
from stnl.team.assignment import beyond_the_lists, paths_of
from stnl.team.briefing import brief
from stnl.team.records import AgentSpec, Catalog, Guardrail, Member, Role, Roster, Table, installed_name
from stnl.team.roster import included


def build_specs(
    facts: FactModel, chosen: Roster, catalog: Catalog, prefix: str, tables: dict[str, Table]
) -> dict[str, AgentSpec]:
    """Models are left for rendering to fill in, so that a change of target or model rebuilds no briefing."""
    roles = included(catalog, chosen["decisions"])
    team = {name: _member(role, roles, facts, catalog, prefix) for name, role in roles.items()}
    beyond = beyond_the_lists(team, roles)
    for member in team.values():
        member["unsaid"] += sorted(beyond.intersection(member["paths"]))
    return {
        name: {
            "role": role,
            "name": team[name]["name"],
            "bundle_version": catalog["version"],
            "models": {},
            "team": team,
            "guardrails": _guardrails(role, roles, facts, catalog),
            "risk_tracks": chosen["risk_tracks"],
            "round": catalog["round"],
            "kit": chosen["has_kit"],
            "skills": chosen["has_skills"] and role["role_class"] == "executor",
            "briefing": brief({**role, "paths": team[name]["paths"]}, facts, tables, team),
        }
        for name, role in roles.items()
        if not role["external"]
    }


def _member(role: Role, roles: dict[str, Role], facts: FactModel, catalog: Catalog, prefix: str) -> Member:
    assigned = {path for other in roles.values() if other["role_class"] == "executor" for path in other["paths"]}
    surfaces = [facts.surfaces[name] for name in role["owns"]]
    unsure = {path for each in surfaces for path in (*each.other_paths, *each.open_paths)}
    guessed = unsure.union(*(each.patterns for each in surfaces))
    taken = assigned | {path for path in guessed if not assigned.isdisjoint(upwards(path))}
    detected = [path for path in paths_of(role, facts) if path not in taken]
    # The config's paths leave the coder's detected ones open.
    left = [path for path in detected if assigned.isdisjoint(upwards(path))]
    member: Member = {
        "name": installed_name(role, prefix),
        "role_class": role["role_class"],
        "owns": role["owns"],
        "paths": role["paths"] or detected,
        "unsaid": left if role["paths"] else sorted(unsure - taken),
        "absent": [name for name in role["owns"] if not facts.surfaces[name].present],
    }
    if _is_specialist(role, roles, catalog):
        member["description"] = role["description"]
    if role["external"]:
        member["external"] = True
    return member


def _is_specialist(role: Role, roles: dict[str, Role], catalog: Catalog) -> bool:
    """Whether it is called only for the changes that suit it. A step that every round takes has one role that isn't."""
    role_class = role["role_class"]
    if role_class == "executor":
        return not role["owns"]
    is_needed = role_class in catalog["round"]["always"] + catalog["round"]["with_coder"]
    first = next(r for r in (roles if is_needed else catalog["roles"]).values() if r["role_class"] == role_class)
    return role["id"] != first["id"] or (bool(role["paths"]) and not is_needed)


def _guardrails(role: Role, roles: dict[str, Role], facts: FactModel, catalog: Catalog) -> list[Guardrail]:
    """Those of the surfaces that exist or have a coder. A coder gets its own, and any that no coder owns."""
    active: set[SurfaceName] = {name for name, surface in facts.surfaces.items() if surface.present}
    active |= {other["owns"][0] for other in roles.values() if other["owns"]}
    if role["role_class"] == "executor":
        above = {folder for path in role["paths"] for folder in upwards(path)}
        own = role["owns"] or [name for name, surface in facts.surfaces.items() if above.intersection(surface.paths)]
        active -= {surface for other in roles.values() for surface in other["owns"]} - set(own)
    return [guardrail for guardrail in catalog["guardrails"].values() if guardrail["surface"] in active]
