"""Cursor's hooks, after its documentation. They name no caller, so they serve only to bind everyone."""

from stnl.artifact import Artifact
from stnl.guard.calls import Call, Payload, tool_call
from stnl.guard.policy import Policy
from stnl.targets.guarding import COMMAND, never_off, settings_site

_TOOLS = {"Write": "edit", "Shell": "shell"}
# Cursor lets a call through if its hook fails, so the bare command serves in every shell.
_HOOKS = {"preToolUse": [{"command": f"{COMMAND} cursor", "matcher": "|".join(_TOOLS)}]}

SITES = (settings_site(".cursor/hooks.json", "cursor", {"version": 1, "hooks": _HOOKS}),)
ENFORCES = {
    "roles": "Not enforced: Cursor's hooks name no caller.",
    "prohibitions": "Only with `main_session`, by a hook that was not tested.",
    "replies": "Not checked.",
}
switched_off = never_off


def read(payload: Payload) -> Call | None:
    return tool_call("", _TOOLS.get(payload["tool_name"]), payload["cwd"], payload["tool_input"])


def refuse(payload: Payload, reason: str) -> Payload:
    return {"permission": "deny", "agent_message": reason, "user_message": reason}


send_back = refuse


def artifacts(policy: Policy, repeated: list[str]) -> list[Artifact]:
    return [site.artifact(site.keys) for site in SITES if policy["main_session"]]
