"""Gemini CLI's hooks name no caller, so its own policy engine holds each agent. The hook serves to bind everyone."""

import json
import os
from collections.abc import Iterator

from stnl.artifact import Artifact, Site
from stnl.guard.calls import Call, Payload, tool_call
from stnl.guard.policy import Policy
from stnl.targets.guarding import TIMEOUT, hook_command, nested_hooks, never_off, settings_site

_TOOLS = {"write_file": "edit", "replace": "edit", "run_shell_command": "shell"}
_RULES = Site(".gemini/policies/stnl-guard.toml", "file", "gemini", "guard")
# Gemini stops reading the user's own folder of policies once this is set. No user spells it so, which makes it ours.
_PATHS = {"policyPaths": [_RULES.path, "~/.gemini/./policies"]}
_HOOKS = nested_hooks({"command": hook_command("gemini"), "timeout": TIMEOUT * 1000}, BeforeTool="|".join(_TOOLS))
_SETTINGS = settings_site(".gemini/settings.json", "gemini", _PATHS | _HOOKS)

SITES = (_RULES, _SETTINGS)
ENFORCES = {
    "roles": "Enforced by Gemini's policies, which match the text of a call: links and most shell writes get by.",
    "prohibitions": "Enforced likewise, except for files known only by their header, and commands of one folder.",
    "replies": "Not checked: Gemini's hooks name no caller.",
}
switched_off = never_off


def read(payload: Payload) -> Call | None:
    arguments = payload["tool_input"]
    folder = os.path.join(payload["cwd"], arguments.get("dir_path", ""))
    return tool_call("", _TOOLS.get(payload["tool_name"]), folder, arguments)


def refuse(payload: Payload, reason: str) -> Payload:
    return {"decision": "deny", "reason": reason}


send_back = refuse


def artifacts(policy: Policy, repeated: list[str]) -> Iterator[Artifact]:
    from stnl.guard.policy_text import dumps
    from stnl.targets.gemini.guard_rules import rules

    yield _RULES.artifact(dumps({"rule": [*rules(policy, repeated)]}, "The guard's policy, as Gemini CLI's own rules."))
    yield _SETTINGS.artifact(_SETTINGS.keys if policy["main_session"] else json.dumps(_PATHS))
