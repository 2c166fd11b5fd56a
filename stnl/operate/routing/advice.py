"""What the prompt hook tells the client's model, when a prompt asks for delegation."""

import contextlib
from collections.abc import Iterator

from stnl.operate import codes
from stnl.operate.project import Project
from stnl.operate.routing import journal
from stnl.operate.routing.delegation import Delegation
from stnl.operate.routing.plan import Plan, make_plan
from stnl.operate.routing.strangers import nearest_role
from stnl.result import Stop

_NO_STAND_IN = (
    "Start no other agent instead, and don't take over the work unasked. Tell the user, who can run "
    "`stnl route` with the same request to see the remedy."
)
_GATE_ADVICE = {
    "enrich": "The request leaves its scope open. Infer it from the repository and state it, then ask the user whether "
    "to go ahead, to adjust it, or whether they meant something else. Do that before you start an agent.",
    "guided_enrich": "The request is too vague to start on. Ask the user one multiple-choice question about the goal, "
    "infer the rest from the repository, and only then start an agent. Never just ask for more detail.",
}


def on_request(project: Project, prompt: str, asked: Delegation, runtime: str, session: str, spawn_key: str) -> str:
    if asked.is_routed:
        project.reuse_team(runtime)
    plan = make_plan(project, prompt, asked, runtime)
    with contextlib.suppress(OSError, Stop):  # a cache that cannot be written costs the record, not the plan
        journal.record(project.cache, session, plan)
    return " ".join(_on_unknown(project, asked.unknown) if asked.unknown else _on_plan(project, plan, spawn_key))


def on_failure(stop: Stop) -> str:
    cause = stop.result["blocked_reason"] or stop.result["status"]
    return f"the user requires delegation, but no plan can be made ({cause}). {_NO_STAND_IN}"


def _on_unknown(project: Project, names: list[str]) -> Iterator[str]:
    """The client may have an agent that stnl knows nothing of, and the words may not have meant an agent at all."""
    for name in names:
        near = nearest_role(name, project.names)
        hint = f"; the nearest name is `{project.installed_name(near)}`" if near else ""
        yield f"this team has no agent `{name}`{hint}."
    yield "If the user asked for it as an agent and you have one of exactly that name, start that one. If not,"
    yield "start no other agent instead and don't take over the work: ask the user which agent they meant."


def _on_plan(project: Project, plan: Plan, spawn_key: str) -> Iterator[str]:
    def named(agents: list[str]) -> str:
        return ", ".join(f"`{project.installed_name(agent)}`" for agent in agents)

    if not plan["pipeline"]:
        absent = named(plan["unavailable"]) or "an agent for this kind of task"
        yield f"the user asked for delegation, but this client lacks {absent} ({', '.join(plan['reason_codes'])})."
        yield _NO_STAND_IN
        return
    if plan["source"] == codes.LOCKED:
        yield f"the user named {named(plan['pipeline'])}. Start exactly that, in that order,"
    else:
        yield f"the user requires delegation. Task kind: {plan['kind']}. Agents, in order: {named(plan['pipeline'])}."
        if plan["round"]:
            yield f"By its wording the round is {plan['round']}: {plan['round_reason']}."
        if plan["round"] == "quick":
            yield "If the file has another owner, that coder takes it. If the job is larger, the full round does."
        elif plan["ambiguity"]["decision"] in _GATE_ADVICE:
            yield _GATE_ADVICE[plan["ambiguity"]["decision"]]
        if plan["slices"]:
            yield f"Plan {len(plan['slices'])} or more vertical slices, never layer by layer."
        yield f"Unless you are that agent, start {named(plan['pipeline'][:1])} and give it this plan,"
    yield f"with `{spawn_key}` set to the exact name. Never substitute a generic or similar agent."
    if plan["risk_tracks"]:
        yield f"Risk tracks: {', '.join(plan['risk_tracks'])}."
