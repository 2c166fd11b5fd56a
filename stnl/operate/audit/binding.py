"""Compares the agents that a run's prompts called for with those that ran."""

from collections import Counter
from collections.abc import Iterator
from math import inf
from typing import Any, NamedTuple, TypedDict

from stnl.operate import codes
from stnl.operate.audit.logs import BUILT_IN_AGENTS
from stnl.operate.audit.turns import Turn
from stnl.operate.project import Project
from stnl.operate.routing import journal
from stnl.operate.routing.delegation import find_delegation
from stnl.operate.routing.plan import make_plan
from stnl.result import Finding, error, warning
from stnl.targets.log_records import Event, Run
from stnl.text.sanitize import redact, visible

_RATES = {
    "exact_custom_role_execution_rate": codes.EXACT_MATCH,
    "generic_fallback_rate": codes.HOST_FALLBACK_OBSERVED,
    "different_custom_role_rate": codes.DIFFERENT_CUSTOM_ROLE_OBSERVED,
    "spawn_not_observed_rate": codes.SPAWN_NOT_OBSERVED,
}
_MISMATCHES = {
    codes.HOST_FALLBACK_OBSERVED: "a built-in agent ran instead",
    codes.DIFFERENT_CUSTOM_ROLE_OBSERVED: "another custom agent ran instead",
    codes.SPAWN_NOT_OBSERVED: "no agent was started",
}


class Delegation(TypedDict):
    """One planned agent, and what came of it. `line` is that of the prompt."""

    line: int | None
    source: str
    planned: str | None
    observed: list[str]
    reason_codes: list[str]


class _Planned(NamedTuple):
    prompt: Event
    source: str
    agents: list[str]
    was_available: bool


def compare(project: Project, run: Run, turns: list[Turn], expected: list[str]) -> list[Delegation]:
    """A plan holds until the next one, so that a round may go on through the person's answers."""
    plans = list(_plans(project, run, expected))
    ends = [*(plan.prompt.at for plan in plans), inf][1:]
    agents = [turn for turn in turns if turn.role or not turn.is_main]
    found = []
    for plan, end in zip(plans, ends, strict=True):
        ran = [turn for turn in agents if plan.prompt.at <= turn.end and turn.start < end]
        judged = plan.agents[:1] if plan.source == "deterministic-routing" else plan.agents
        found += [_judge(run, plan, agent, ran) for agent in judged or [""]]
    return found


def _plans(project: Project, run: Run, expected: list[str]) -> Iterator[_Planned]:
    prompts = [event for event in run.main.events if event.kind == "prompt"]
    if expected:
        yield _Planned(prompts[0], "explicit-lock", expected, True)
        return
    readings = ((prompt, find_delegation(prompt.text, lambda: project.names)) for prompt in prompts)
    asking = [(prompt, asked) for prompt, asked in readings if asked.mode != "off"]
    # The hook's record says what was planned at the time. Without a whole one, the same prompts are routed again.
    entries: list[dict[str, Any]] = journal.recorded(project.inputs.cache, run.runtime, run.session)
    if len(entries) != len(asking):
        entries = [journal.entry_of(make_plan(project, prompt.text, asked, run.runtime)) for prompt, asked in asking]
    for (prompt, asked), entry in zip(asking, entries, strict=True):
        agents = entry["pipeline"] or asked.roles or entry["unavailable"]
        yield _Planned(prompt, entry["source"], agents, bool(entry["pipeline"]))


def _judge(run: Run, plan: _Planned, agent: str, ran: list[Turn]) -> Delegation:
    roles = {turn.role["id"] for turn in ran if turn.role}
    others = [turn for turn in ran if not turn.is_main and not (turn.role and turn.role["id"] in plan.agents)]
    built_in = any(not turn.role and turn.thread.agent in BUILT_IN_AGENTS[run.runtime] for turn in others)
    is_routed = plan.source == "deterministic-routing"
    if built_in and (not roles.issuperset(plan.agents) if is_routed else agent not in roles):
        outcome = codes.HOST_FALLBACK_OBSERVED
    elif agent in roles:
        outcome = codes.EXACT_MATCH
    elif others or (is_routed and roles):
        outcome = codes.DIFFERENT_CUSTOM_ROLE_OBSERVED
    elif plan.was_available:
        outcome = codes.SPAWN_NOT_OBSERVED
    else:
        outcome = codes.PROFILE_MISSING if is_routed else codes.EXPLICIT_LOCK_UNAVAILABLE
    forked = any(turn.role and turn.thread.has_full_history for turn in ran)
    return {
        "line": plan.prompt.line,
        "source": plan.source,
        "planned": agent or None,
        "observed": observed(ran),
        "reason_codes": [outcome, codes.CONTEXT_POLICY_MISMATCH] if forked else [outcome],
    }


def observed(turns: list[Turn]) -> list[str]:
    """The agents that ran, in order: a catalog role by its id, any other by its type."""
    names = (turn.role["id"] if turn.role else redact(visible(str(turn.thread.agent))) for turn in turns)
    return list(dict.fromkeys(names))


def mismatches(run: Run, delegations: list[Delegation]) -> Iterator[Finding]:
    for delegation in delegations:
        outcome, planned = delegation["reason_codes"][0], f"`{delegation['planned']}`"
        place = run.main.file
        if outcome in _MISMATCHES:
            message = f"The plan called for {planned}, but {_MISMATCHES[outcome]} ({outcome})."
            remedy = "Check that the client loads the agents (`stnl audit`), then ask for the agent by its exact name."
            yield error("agent-mismatch", place, message, remedy, delegation["line"])
        elif outcome != codes.EXACT_MATCH:
            message = f"{planned} is not installed for this client, and nothing ran in its place ({outcome})."
            yield warning("agent-unavailable", place, message, "Run `stnl audit`.", delegation["line"])
        if codes.CONTEXT_POLICY_MISMATCH in delegation["reason_codes"]:
            message = f"An agent was started with its parent's whole history ({codes.CONTEXT_POLICY_MISMATCH})."
            remedy = "Ask for agents to be started with only their task."
            yield warning("full-history-fork", place, message, remedy, delegation["line"])


def rates(delegations: list[Delegation]) -> dict[str, float | None]:
    """Shares of the planned agents that could have run. None where there are none."""
    outcomes = Counter(delegation["reason_codes"][0] for delegation in delegations)
    total = sum(outcomes[code] for code in _RATES.values())
    return {name: round(outcomes[code] / total, 4) if total else None for name, code in _RATES.items()}
