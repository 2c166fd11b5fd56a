"""Answers a client's prompt hook. It runs on every prompt, so it loads only what that prompt needs."""

import json
import os
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

from stnl.config.options import Options, find_root
from stnl.operate.routing.delegation import find_delegation
from stnl.result import Stop

if TYPE_CHECKING:
    from stnl.operate.project import Project


class PromptHook(Protocol):
    """A client's `prompt_hook` module."""

    SESSION_KEY: str  # of the payload
    SPAWN_KEY: str  # the argument that names the agent to start

    def is_from_a_person(self, payload: dict[str, Any]) -> bool: ...

    def reply(self, context: str) -> dict[str, Any]:
        """What adds `context` to the prompt."""


def answer(runtime: str, payload: dict[str, Any], repo: str | None) -> str:
    """What to print for this payload: nothing unless a person's prompt asks for delegation."""
    client, prompt = cast(PromptHook, import_module(f"stnl.targets.{runtime}.prompt_hook")), payload["prompt"]
    if not client.is_from_a_person(payload):
        return ""
    project = cache(partial(_project, find_root(repo, payload.get("cwd") or os.getcwd())))
    try:
        asked = find_delegation(prompt, lambda: project().names)
    except Stop:
        asked = find_delegation(prompt, dict)  # with no catalog, only the hotword is a sure sign
        asked = asked._replace(mode="required" if asked.mode == "required" else "off", unknown=[])
    if asked.mode == "off":
        return ""
    from stnl.operate.routing import advice

    try:
        session = str(payload.get(client.SESSION_KEY))
        context = advice.on_request(project(), prompt, asked, runtime, session, client.SPAWN_KEY)
    except Stop as stop:
        context = advice.on_failure(stop)
    return json.dumps(client.reply(f"stnl route: {context}"))


def _project(root: str) -> "Project":
    from stnl.operate.project import Project

    return Project(Options(root))
