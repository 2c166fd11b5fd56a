"""Gemini CLI's hooks name no caller, so its own policy engine holds each agent, and the hooks do the rest."""

import os
from collections.abc import Iterable, Iterator

from stnl.artifact import Artifact, Site
from stnl.guard.calls import Call, Payload, tool_call
from stnl.guard.policy import Policy
from stnl.targets.guarding import TIMEOUT, hook_command, nested_hooks, never_off, settings_site

_TOOLS = {"write_file": "edit", "replace": "edit", "run_shell_command": "shell"}
_RULES = Site(".gemini/policies/stnl-guard.toml", "file", "gemini", "guard")
# Gemini stops reading the user's own folder of policies once this is set. No user spells it so, which makes it ours.
_PATHS = {"policyPaths": [_RULES.path, "~/.gemini/./policies"]}
_HANDLER = {"command": hook_command("gemini"), "timeout": TIMEOUT * 1000}
_SPAWN, _REPLY = "invoke_agent", "complete_task"


def _settings(tools: Iterable[str]) -> Site:
    hooks = nested_hooks(_HANDLER, BeforeTool="|".join([_SPAWN, _REPLY, *tools]), AfterTool=_SPAWN)
    return settings_site(".gemini/settings.json", "gemini", _PATHS | hooks)


SITES = (_RULES, _settings(()))
ENFORCES = {
    "roles": "Enforced by Gemini's policies, which match the text of a call: links and most shell writes get by.",
    "prohibitions": "Enforced likewise, except for files known only by their header, and commands of one folder.",
    "replies": "Sent back for what their text shows, unless two different agents run at once.",
}
switched_off = never_off


def read(payload: Payload) -> Call | None:
    arguments = payload["tool_input"]
    if payload["tool_name"] in (_SPAWN, _REPLY):
        return _follow(payload, arguments)
    folder = os.path.join(payload["cwd"], arguments.get("dir_path", ""))
    return tool_call("", _TOOLS.get(payload["tool_name"]), folder, arguments)


def _follow(payload: Payload, arguments: Payload) -> Call | None:
    from stnl.targets.gemini import running

    session = payload["session_id"]
    if payload["tool_name"] == _SPAWN:
        (running.end if "tool_response" in payload else running.start)(session, arguments["agent_name"])
    elif found := running.sole(session):
        return Call(found[1], "reply", payload["cwd"], text=arguments["result"], thread=found[0])
    return None


def refuse(payload: Payload, reason: str) -> Payload:
    return {"decision": "deny", "reason": reason}


send_back = refuse


def artifacts(policy: Policy, repeated: list[str]) -> Iterator[Artifact]:
    from stnl.guard.policy_text import dumps
    from stnl.targets.gemini.guard_rules import rules

    yield _RULES.artifact(dumps({"rule": [*rules(policy, repeated)]}, "The guard's policy, as Gemini CLI's own rules."))
    settings = _settings(_TOOLS if policy["main_session"] else ())
    yield settings.artifact(settings.keys)
