"""Compares the agents that a run's prompts called for with those that ran."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf
from typing import Any, NamedTuple, TypedDict

from stnl.guard.replies.events import Event
from stnl.operate import codes
from stnl.operate.audit.surroundings import surroundings
from stnl.operate.audit.turns import Turn
from stnl.operate.project import Project
from stnl.operate.routing import journal
from stnl.operate.routing.delegation import find_delegation
from stnl.operate.routing.names import name_key
from stnl.operate.routing.plan import make_plan
from stnl.result import Finding, error, warning
from stnl.targets.log_records import Run
from stnl.text.invisible import visible
from stnl.text.secrets import redact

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


class Planned(NamedTuple):
    """A prompt that asks for delegation. `unknown` holds the names in it that are not the catalog's."""

    prompt: Event
    source: str
    agents: list[str]
    classes: set[str]
    was_available: bool = True
    unknown: Sequence[str] = ()


def plans_of(project: Project, run: Run, expected: list[str]) -> list[Planned]:
    def classes(agents: list[str]) -> set[str]:
        return {role["role_class"] for name, role in project.catalog["roles"].items() if name in agents}

    prompts = list(_prompts(run))
    if expected:
        return [Planned(prompts[0], codes.LOCKED, expected, classes(expected))]
    readings = ((prompt, find_delegation(prompt.text, lambda: project.names)) for prompt in prompts)
    asking = [(prompt, asked) for prompt, asked in readings if asked.mode != "off"]
    # The hook's record says what was planned at the time. Without a whole one, the same prompts are routed again.
    entries: list[dict[str, Any]] = journal.recorded(project.cache, run.runtime, run.session)
    if len(entries) != len(asking):
        entries = [journal.entry_of(make_plan(project, prompt.text, asked, run.runtime)) for prompt, asked in asking]
    plans = []
    for (prompt, asked), entry in zip(asking, entries, strict=True):
        agents = entry["pipeline"] or asked.roles or entry["unavailable"]
        plans.append(Planned(prompt, entry["source"], agents, classes(agents), bool(entry["pipeline"]), asked.unknown))
    return plans


def _prompts(run: Run) -> Iterator[Event]:
    """What the person asked. A slash command or a skill that they named stands for the text that it loaded."""
    events = [event for event in run.main.events if event.kind in ("prompt", "instruction")]
    for event, following in zip(events, [*events[1:], None], strict=True):
        if event.kind == "prompt":
            is_expanded = following and following.kind == "instruction" and re.search(r"^/|(?<!\S)\$[a-z]", event.text)
            yield event._replace(text=f"{following.text}\n\n{event.text}") if following and is_expanded else event


def compare(run: Run, turns: list[Turn], plans: list[Planned]) -> list[Delegation]:
    """A plan holds until the next one, so that a round may go on through the person's answers."""
    ends = [*(plan.prompt.at for plan in plans), inf][1:]
    found = []
    for plan, end in zip(plans, ends, strict=True):
        ran = [turn for turn in turns if turn.is_agent and plan.prompt.at <= turn.end and turn.start < end]
        judged = plan.agents[:1] if plan.source == codes.ROUTED else plan.agents
        # The person may ask for an agent of their own, or one of the client's.
        is_own = not {*map(name_key, plan.unknown)}.isdisjoint(name_key(turn.thread.agent or "") for turn in ran)
        if judged or not is_own:
            found += [_judge(run, plan, agent, ran) for agent in judged or [""]]
    return found


def _judge(run: Run, plan: Planned, agent: str, ran: list[Turn]) -> Delegation:
    roles = {turn.role["id"] for turn in ran if turn.role}
    others = [turn for turn in ran if not turn.is_main and not (turn.role and turn.role["id"] in plan.agents)]
    built_in = any(not turn.role and turn.thread.agent in surroundings(run.runtime).built_in_agents for turn in others)
    is_routed = plan.source == codes.ROUTED
    is_complete = plan.classes <= {turn.role_class for turn in ran} if is_routed else agent in roles
    if built_in and not is_complete:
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
        outcome, place = delegation["reason_codes"][0], run.main.file
        planned = f"`{delegation['planned']}`" if delegation["planned"] else "an agent outside the catalog"
        if outcome in _MISMATCHES:
            message = f"The plan called for {planned}, but {_MISMATCHES[outcome]} ({outcome})."
            remedy = "Check that the client loads the agents (`stnl audit`), then ask for the agent by its exact name."
            yield error("agent-mismatch", place, message, remedy, delegation["line"])
        elif outcome != codes.EXACT_MATCH:
            message = f"The plan called for {planned}, which is not installed, and nothing stood in ({outcome})."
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
