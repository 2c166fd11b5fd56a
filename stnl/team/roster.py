"""Chooses the team: which of the catalog's roles are in, and why."""

from collections.abc import Collection, Iterator, Mapping

from stnl.evidence.project.records import PRODUCT
from stnl.result import UsageError, error
from stnl.team.records import Catalog, Decision, Role, Round
from stnl.team.signals import Signal


def choose(
    catalog: Catalog, signals: Mapping[str, Signal], include: Collection[str], exclude: Collection[str]
) -> list[Decision]:
    """One decision per role, in catalog order. Refuses corrections that would leave the team incoherent."""
    roles = catalog["roles"].values()

    def decide(role: Role, coder: Signal) -> Decision:
        if role["id"] in exclude or role["id"] in include:
            key = "exclude" if role["id"] in exclude else "include"
            return {"id": role["id"], "included": key == "include", "reason": f"`team.{key}` in stnl.toml names it"}
        if role["external"] or not role["template"]:
            return {"id": role["id"], "included": True, "reason": f"`agents.{role['id']}` in stnl.toml adds it"}
        relevant = [coder if name == "coder" else signals[name] for name in role["when"]]
        reasons = [signal.reason for signal in relevant if signal.holds]
        reason = reasons[0] if reasons else "; ".join(signal.reason for signal in relevant)
        return {"id": role["id"], "included": bool(reasons), "reason": reason}

    no_coder = Signal(False, "the team has no coder")
    has_coder = any(decide(role, no_coder)["included"] for role in roles if role["role_class"] == "executor")
    coder = Signal(True, "coders' work needs packaging and proof") if has_coder else no_coder
    decisions = [decide(role, coder) for role in roles]
    team = [catalog["roles"][decision["id"]] for decision in decisions if decision["included"]]
    contradictions = [
        (f"`{name}` is both included and excluded.", "Remove one.") for name in include if name in exclude
    ]
    if problems := [*contradictions, *_gaps(catalog, team, signals)]:
        raise UsageError(*(error("team-incoherent", "stnl.toml", *problem) for problem in problems))
    return decisions


def included(catalog: Catalog, decisions: list[Decision]) -> dict[str, Role]:
    return {decision["id"]: catalog["roles"][decision["id"]] for decision in decisions if decision["included"]}


def absent_classes(steps: Round, present: Collection[str]) -> list[str]:
    """The classes that a team with those `present` still needs, to see a round through."""
    needed = steps["always"] + (steps["with_coder"] if "executor" in present else [])
    return [role_class for role_class in needed if role_class not in present]


def _gaps(catalog: Catalog, team: list[Role], signals: Mapping[str, Signal]) -> Iterator[tuple[str, str]]:
    """What the team lacks, and the remedy."""

    def bring_back(candidates: list[Role], otherwise: str = "") -> str:
        if not candidates:
            return "Add such a role to the bundle's catalog."
        return f"Keep `{candidates[0]['id']}` on the team in `[team]`{otherwise}."

    roles = catalog["roles"].values()
    for needed in absent_classes(catalog["round"], {role["role_class"] for role in team}):
        candidates = [role for role in roles if role["role_class"] == needed]
        yield f"The team would have no {needed} role, and a round cannot finish without one.", bring_back(candidates)
    for surface in PRODUCT:
        if signals[surface].holds and not any(surface in role["owns"] for role in team):
            owners = [role for role in roles if surface in role["owns"]]
            remedy = bring_back(owners, f", or set `{surface} = false` under `[surfaces]`")
            yield f"No coder would own the `{surface}` surface.", remedy
