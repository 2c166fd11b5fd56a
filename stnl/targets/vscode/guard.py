"""Copilot's hooks. Its CLI names a subagent. VS Code reads the same file, sends Claude Code's form, and names none."""

import json

from stnl.artifact import Artifact
from stnl.guard.calls import Call, Payload, tool_call
from stnl.guard.policy import Policy
from stnl.targets.claude import guard as claude
from stnl.targets.claude.guard import send_back as send_back
from stnl.targets.guarding import TIMEOUT, hook_command, never_off, settings_site

_CLI_TOOLS = {
    **dict.fromkeys(("create", "edit", "apply_patch"), "edit"),
    **dict.fromkeys(("bash", "powershell"), "shell"),
    "task": "spawn",
}
_EDITOR_TOOLS = {
    **dict.fromkeys(("create_file", "replace_string_in_file", "multi_replace_string_in_file"), "edit"),
    **dict.fromkeys(("insert_edit_into_file", "edit_notebook_file", "apply_patch"), "edit"),
    "run_in_terminal": "shell",
}
_COMMAND = hook_command("vscode")
_HANDLER = {"type": "command", "bash": _COMMAND, "powershell": _COMMAND, "timeoutSec": TIMEOUT}
_HOOKS = {"preToolUse": [{"matcher": "|".join(_CLI_TOOLS), **_HANDLER}], "subagentStop": [_HANDLER]}

SITES = (settings_site(".github/hooks/stnl-guard.json", "vscode", {"version": 1, "hooks": _HOOKS}),)
ENFORCES = {
    "roles": "Enforced for Copilot CLI's subagents, in a trusted folder. Not under `--agent`, nor in VS Code.",
    "prohibitions": "Enforced for Copilot CLI's subagents. Under `--agent`, and in VS Code, only with `main_session`.",
    "replies": "Sent back in Copilot CLI. Not in VS Code.",
}
switched_off = never_off


def read(payload: Payload) -> Call | None:
    agent, folder = payload.get("agentType", ""), payload["cwd"]
    if "toolName" in payload:
        given = payload["toolArgs"]
        arguments = json.loads(given) if isinstance(given, str) and given.startswith("{") else given
        call = tool_call(agent, _CLI_TOOLS.get(payload["toolName"]), folder, arguments)
    elif "response" in payload:
        thread, log = payload.get("agentId") or payload.get("sessionId") or "-", payload.get("transcriptPath", "")
        call = Call(agent, "reply", folder, text=payload["response"], thread=thread, log=log)
    else:
        call = claude.read_nested(payload, _EDITOR_TOOLS)
    # A shell stays in the folder that an earlier command moved to, and the payload doesn't say so.
    return call and call._replace(adrift=True, namesakes=claude.copilot_files(call.agent))


def refuse(payload: Payload, reason: str) -> Payload:
    if "toolName" in payload:
        return {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return claude.refuse(payload, reason)


def artifacts(policy: Policy, repeated: list[str]) -> list[Artifact]:
    return [site.artifact(site.keys) for site in SITES]
