"""Answers a client's prompt hook with the plan, as context for its model."""

import contextlib
import json
import os
from collections.abc import Iterator
from importlib import import_module
from typing import Any, Protocol, cast

from stnl.config.options import Options, find_root
from stnl.operate.project import Project
from stnl.operate.routing import journal
from stnl.operate.routing.delegation import find_delegation
from stnl.operate.routing.plan import Plan, make_plan
from stnl.result import Stop


class PromptHook(Protocol):
    """A client's `prompt_hook` module."""

    SESSION_KEY: str  # of the payload
    SPAWN_KEY: str  # the argument that names the agent to start

    def is_from_a_person(self, payload: dict[str, Any]) -> bool: ...

    def reply(self, context: str) -> dict[str, Any]:
        """What adds `context` to the prompt."""


_GATE_ADVICE = {
    "enrich": "The request leaves its scope open. Infer it from the repository and state it, then ask the user whether "
    "to go ahead, to adjust it, or whether they meant something else. Do that before you start an agent.",
    "guided_enrich": "The request is too vague to start on. Ask the user one multiple-choice question about the goal, "
    "infer the rest from the repository, and only then start an agent. Never just ask for more detail.",
}


def answer(runtime: str, payload: dict[str, Any], repo: str | None) -> str:
    """What to print for this payload: nothing unless a person's prompt asks for delegation."""
    client, prompt = cast(PromptHook, import_module(f"stnl.targets.{runtime}.prompt_hook")), payload["prompt"]
    if not client.is_from_a_person(payload):
        return ""
    project = Project(Options(find_root(repo, payload.get("cwd") or os.getcwd())))
    asked = find_delegation(prompt, lambda: project.names)
    if asked.mode == "off":
        return ""
    if not asked.roles:
        project.reuse_team(runtime)
    plan = make_plan(project, prompt, asked, runtime)
    with contextlib.suppress(OSError, Stop):  # a cache that cannot be written costs the record, not the plan
        journal.record(project.inputs.cache, str(payload.get(client.SESSION_KEY)), plan)
    return json.dumps(client.reply(" ".join(_advice(project, plan, client))))


def _advice(project: Project, plan: Plan, client: PromptHook) -> Iterator[str]:
    def named(agents: list[str]) -> str:
        return ", ".join(f"`{project.installed_name(agent)}`" for agent in agents)

    yield "stnl route:"
    if not plan["pipeline"]:
        absent = named(plan["unavailable"]) or "an agent for this kind of task"
        yield f"the user asked for delegation, but this client lacks {absent} ({', '.join(plan['reason_codes'])})."
        yield "Start no other agent instead, and don't take over the work unasked. Tell the user, who can run"
        yield "`stnl route` with the same request to see the remedy."
        return
    if plan["source"] == "explicit-lock":
        yield f"the user named {named(plan['pipeline'])}. Start exactly that, in that order,"
    else:
        yield f"the user requires delegation. Task kind: {plan['kind']}. Agents, in order: {named(plan['pipeline'])}."
        if plan["ambiguity"]["decision"] in _GATE_ADVICE:
            yield _GATE_ADVICE[plan["ambiguity"]["decision"]]
        if plan["slices"]:
            yield f"The work crosses layers: plan {len(plan['slices'])} or more vertical slices, never layer by layer."
        yield f"Unless you are that agent, start {named(plan['pipeline'][:1])} and give it this plan,"
    yield f"with `{client.SPAWN_KEY}` set to the exact name. Never substitute a generic or similar agent."
    if plan["risk_tracks"]:
        yield f"Risk tracks: {', '.join(plan['risk_tracks'])}."
