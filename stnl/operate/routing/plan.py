"""Plans who handles a request. One plan feeds the command's output, the hook's reply and the audit of a run."""

from typing import TypedDict

from stnl.operate import codes
from stnl.operate.project import Availability, Project
from stnl.operate.routing.ambiguity import Ambiguity, assess
from stnl.operate.routing.delegation import Delegation, Mode
from stnl.operate.routing.names import without_hotword
from stnl.operate.routing.pipeline import Pipeline, Slice, build_pipeline
from stnl.operate.routing.reading import read, risk_tracks, stated_kind, with_full_paths

_WORST_FIRST: tuple[Availability, ...] = ("unsupported", "unavailable", "unknown", "configured")


class Skipped(TypedDict):
    agent: str
    reason: str


class Plan(TypedDict):
    """It holds ids and fixed phrases, and none of the request's words. `unavailable` is why `pipeline` is empty."""

    mode: Mode
    runtime: str | None
    agent: str | None
    source: str | None
    availability: Availability
    reason_codes: list[str]
    kind: str
    ambiguity: Ambiguity
    pipeline: list[str]
    unavailable: list[str]
    skipped: list[Skipped]
    risk_tracks: list[str]
    slices: list[Slice]


def make_plan(project: Project, request: str, asked: Delegation, runtime: str | None) -> Plan:
    task = without_hotword(request)
    if asked.mode == "required" and not asked.roles:
        task = with_full_paths(task, project.root, lambda: project.inputs.listing)
    reading = read(task)
    stated, risks = stated_kind(reading), risk_tracks(reading)
    kind = stated or ("analysis" if request.rstrip().endswith("?") else "feature")
    if asked.roles:
        others = [role for role in project.catalog["roles"] if role not in asked.roles]
        wanted = Pipeline(asked.roles, dict.fromkeys(others, "the request names another role"), [])
    elif asked.mode == "required":
        wanted = build_pipeline(reading, kind, risks, project.team.members)
        wanted.skipped.update({role: f"not in the team: {why}" for role, why in project.team.left_out.items()})
    else:
        wanted = Pipeline([], {}, [])
    states = {agent: project.availability(runtime, agent) for agent in wanted.agents}
    unavailable = [agent for agent, state in states.items() if state in _WORST_FIRST[:2]]
    if runtime is None:
        unavailable = [agent for agent in asked.roles if agent not in project.team.members]
    plan: Plan = {
        "mode": asked.mode,
        "runtime": runtime,
        "agent": next(iter(wanted.agents), None) if asked.roles or not unavailable else None,
        "source": "explicit-lock" if asked.roles else None if asked.mode == "off" else "deterministic-routing",
        "availability": min(states.values(), key=_WORST_FIRST.index, default="unknown"),
        "reason_codes": [],
        "kind": kind,
        "ambiguity": assess(reading, stated is not None),
        "pipeline": [] if unavailable else wanted.agents,
        "unavailable": unavailable,
        "skipped": [{"agent": agent, "reason": reason} for agent, reason in wanted.skipped.items()],
        "risk_tracks": risks,
        "slices": [] if unavailable else wanted.slices,
    }
    plan["reason_codes"] = _reason_codes(project, plan)
    return plan


def _reason_codes(project: Project, plan: Plan) -> list[str]:
    if plan["mode"] == "off":
        return []
    if not plan["pipeline"]:
        lock = [codes.EXPLICIT_LOCK_UNAVAILABLE] if plan["source"] == "explicit-lock" else []
        cause = codes.RUNTIME_UNSUPPORTED if plan["availability"] == "unsupported" else codes.PROFILE_MISSING
        return [*lock, cause, codes.GENERIC_FALLBACK_BLOCKED]
    exact = [codes.EXACT_MATCH] if plan["availability"] == "configured" else []
    is_pinned = any(project.pins_model(plan["runtime"], agent) for agent in plan["pipeline"])
    return [*exact, codes.MODEL_OVERRIDE_UNVERIFIED] if is_pinned else exact
