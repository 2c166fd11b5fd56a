"""Plans who handles a request. One plan feeds the command's output, the hook's reply and the audit of a run."""

from typing import TypedDict

from stnl.operate import codes
from stnl.operate.project import Availability, Project
from stnl.operate.routing.ambiguity import Ambiguity, assess
from stnl.operate.routing.delegation import Delegation, Mode
from stnl.operate.routing.names import without_hotword
from stnl.operate.routing.pipeline import Pipeline, Task, build_pipeline
from stnl.operate.routing.reading import Reading, read, risk_tracks, stated_kind, with_full_paths
from stnl.operate.routing.size import is_prose_only, is_wording_only
from stnl.operate.routing.slices import Slice
from stnl.operate.words import vocabulary

_WORST_FIRST: tuple[Availability, ...] = ("unsupported", "unavailable", "unknown", "configured")


class Skipped(TypedDict):
    agent: str
    reason: str


class Plan(TypedDict):
    """It holds ids and fixed phrases, and none of the request's words."""

    mode: Mode
    runtime: str | None
    agent: str | None
    source: str | None
    availability: Availability
    reason_codes: list[str]
    kind: str
    round: str | None  # None where no round runs
    round_reason: str | None
    ambiguity: Ambiguity
    pipeline: list[str]
    unavailable: list[str]
    skipped: list[Skipped]
    risk_tracks: list[str]
    slices: list[Slice]


def make_plan(project: Project, request: str, asked: Delegation, runtime: str | None) -> Plan:
    text = without_hotword(request)
    if asked.is_routed:
        text = with_full_paths(text, project.root, lambda: project.listing)
    task = _task(text)
    if asked.is_routed:
        wanted = build_pipeline(project, task)
        wanted.skipped.update({role: f"not in the team: {why}" for role, why in project.team.left_out.items()})
    else:
        others = [role for role in project.catalog["roles"] if role not in asked.roles] if asked.mode != "off" else []
        wanted = Pipeline(asked.roles, dict.fromkeys(others, "the request names another role"))
    states = {agent: project.availability(runtime, agent) for agent in wanted.agents}
    unavailable = [agent for agent, state in states.items() if state in ("unsupported", "unavailable")]
    if runtime is None:
        unavailable = [agent for agent in asked.roles if agent not in project.team.members]
    states.update(dict.fromkeys(asked.unknown, "unavailable"))
    can_run = not (unavailable or asked.unknown)
    plan: Plan = {
        "mode": asked.mode,
        "runtime": runtime,
        "agent": next(iter(wanted.agents), None) if asked.roles or can_run else None,
        "source": _source(asked),
        "availability": min(states.values(), key=_WORST_FIRST.index, default="unknown"),
        "reason_codes": [],
        "kind": task.kind,
        "round": wanted.size.round if wanted.size else None,
        "round_reason": wanted.size.reason if wanted.size else None,
        "ambiguity": task.gate,
        "pipeline": wanted.agents if can_run else [],
        "unavailable": unavailable,
        "skipped": [{"agent": agent, "reason": reason} for agent, reason in wanted.skipped.items()],
        "risk_tracks": task.risk_tracks,
        "slices": list(wanted.slices) if can_run else [],
    }
    plan["reason_codes"] = _reason_codes(project, plan)
    return plan


def _source(asked: Delegation) -> str | None:
    if asked.mode == "off":
        return None
    return codes.ROUTED if asked.is_routed else codes.LOCKED


def _task(text: str) -> Task:
    reading = read(text)
    stated = stated_kind(reading)
    kind = stated or _unstated_kind(reading, text)
    if "steps" not in vocabulary("routing")["kinds"][kind] and is_prose_only(reading):
        kind = stated = "docs"
    elif kind == "docs":
        kind = "feature"  # it documents one thing, and changes another
    risks = [] if kind == "docs" or is_wording_only(reading) else risk_tracks(reading)
    return Task(reading, kind, risks, assess(reading, stated is not None))


def _unstated_kind(reading: Reading, text: str) -> str:
    if text.endswith("?"):
        return "analysis"
    return "bugfix" if reading.words[:1] == ["path"] else "feature"  # "orders.py divides by zero"


def _reason_codes(project: Project, plan: Plan) -> list[str]:
    if plan["mode"] == "off":
        return []
    if not plan["pipeline"]:
        lock = [codes.EXPLICIT_LOCK_UNAVAILABLE] if plan["source"] == codes.LOCKED else []
        cause = codes.RUNTIME_UNSUPPORTED if plan["availability"] == "unsupported" else codes.PROFILE_MISSING
        return [*lock, cause, codes.GENERIC_FALLBACK_BLOCKED]
    exact = [codes.EXACT_MATCH] if plan["availability"] == "configured" else []
    is_pinned = any(project.pins_model(plan["runtime"], agent) for agent in plan["pipeline"])
    return [*exact, codes.MODEL_OVERRIDE_UNVERIFIED] if is_pinned else exact
