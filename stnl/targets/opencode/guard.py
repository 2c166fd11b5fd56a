"""OpenCode's plugin. Its headers can only deny, which cannot say "web/, but not its docs", so paths need the hook."""

import os

from stnl.artifact import Artifact, Site
from stnl.guard.calls import Call, Payload, tool_call
from stnl.guard.policy import Policy
from stnl.targets.guarding import never_off

_TOOLS = {**dict.fromkeys(("edit", "write", "multiedit", "apply_patch"), "edit"), "bash": "shell", "task": "spawn"}

SITES = (Site(".opencode/plugins/stnl-guard.js", "file", "opencode", "guard"),)
ENFORCES = {
    "roles": "Enforced.",
    "prohibitions": "Enforced.",
    "replies": "Not sent back, but the agent that started it is told what is wrong.",
}
switched_off = never_off


def read(payload: Payload) -> Call | None:
    """The plugin passes on what OpenCode gives it, with the session's agent."""
    arguments = payload["args"]
    if "output" in payload:
        reply = payload["output"].partition("<task_result>")[2].rpartition("</task_result>")[0]
        return Call(arguments["subagent_type"], "reply", payload["cwd"], text=reply) if reply else None
    folder = os.path.join(payload["cwd"], arguments.get("workdir", ""))
    return tool_call(payload.get("agent"), _TOOLS.get(payload["tool"]), folder, arguments)


def refuse(payload: Payload, reason: str) -> Payload:
    return {"reason": reason}


def send_back(payload: Payload, reason: str) -> Payload:
    return {"reason": f"stnl guard: don't rely on this reply. {reason}"}


def artifacts(policy: Policy, repeated: list[str]) -> list[Artifact]:
    with open(os.path.join(os.path.dirname(__file__), "plugin.js"), encoding="utf-8") as file:
        return [SITES[0].artifact(file.read())]
