"""Claude Code's hooks. Copilot CLI, VS Code and Cursor run them too, with their own argument names."""

import os

from stnl.artifact import Artifact
from stnl.guard.calls import Call, Payload, tool_call
from stnl.guard.policy import Policy
from stnl.targets.guarding import TIMEOUT, Off, Settings, hook_command, nested_hooks, settings_site

_TOOLS = {
    **dict.fromkeys(("Edit", "MultiEdit", "Write", "NotebookEdit"), "edit"),
    **dict.fromkeys(("Bash", "PowerShell"), "shell"),
    **dict.fromkeys(("Agent", "Task"), "spawn"),
    "SubagentHandback": "reply",  # in auto mode, where only the first report is delivered
}
_HANDLER = {"command": hook_command("claude"), "timeout": TIMEOUT}
_HOOKS = nested_hooks(_HANDLER, PreToolUse="|".join(_TOOLS), SubagentStop="")

SITES = (settings_site(".claude/settings.json", "claude", _HOOKS),)
ENFORCES = {
    "roles": "Enforced, in a session that starts at the repository's root.",
    "prohibitions": "Enforced, in a session that starts at the repository's root.",
    "replies": "Sent back.",
}


def read(payload: Payload) -> Call | None:
    # Only Copilot sends a timestamp, and its own folder of agents comes before Claude Code's.
    agent = payload.get("agent_type")
    namesakes = copilot_files(agent) if agent and "timestamp" in payload else ()
    call = read_nested(payload, _TOOLS)
    return call and call._replace(namesakes=namesakes)


def read_nested(payload: Payload, tools: dict[str, str]) -> Call | None:
    agent, folder = payload.get("agent_type"), payload["cwd"]
    kind = tools.get(payload["tool_name"]) if "tool_name" in payload else "reply"
    if kind != "reply":
        return tool_call(agent, kind, folder, payload["tool_input"])
    reply = payload.get("tool_input", {}).get("message", payload.get("last_assistant_message"))
    if not isinstance(reply, str):
        return None
    thread, log = payload.get("agent_id") or payload.get("session_id"), payload.get("agent_transcript_path")
    return Call(agent or "", "reply", folder, text=reply, thread=thread or "-", log=log or "")


def copilot_files(agent: str) -> tuple[str, ...]:
    return f".github/agents/{agent}.agent.md", f".github/agents/{agent}.md"


def refuse(payload: Payload, reason: str) -> Payload:
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def send_back(payload: Payload, reason: str) -> Payload:
    return refuse(payload, reason) if "tool_name" in payload else {"decision": "block", "reason": reason}


def artifacts(policy: Policy, repeated: list[str]) -> list[Artifact]:
    return [site.artifact(site.keys) for site in SITES]


def switched_off(root: str, settings: Settings) -> Off:
    """The first file that sets it decides."""
    home = os.environ.get("CLAUDE_CONFIG_DIR", "~/.claude")
    for folder, name in (
        (f"{root}/.claude", "settings.local.json"),
        (f"{root}/.claude", "settings.json"),
        (home, "settings.json"),
    ):
        if (is_off := settings(f"{folder}/{name}").get("disableAllHooks")) is not None:
            shown = f"{folder}/{name}".removeprefix(f"{root}/")
            return (f"{shown} sets `disableAllHooks`", "Remove that setting.") if is_off else None
    return None
