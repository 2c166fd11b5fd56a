"""Codex's hooks. They have Claude Code's form, and each user must trust them before they run."""

import json
import os

from stnl.artifact import Artifact
from stnl.guard.calls import Call, Payload
from stnl.guard.policy import Policy
from stnl.targets.claude.guard import read_nested
from stnl.targets.claude.guard import refuse as refuse
from stnl.targets.claude.guard import send_back as send_back
from stnl.targets.guarding import COMMAND, TIMEOUT, Off, Settings, hook_command, nested_hooks, settings_site

_TOOLS = {"apply_patch": "edit", "Bash": "shell"}
_SPAWN = "spawn_agent"  # after a namespace, which differs from model to model
# On Windows the shell may be cmd.exe, which knows no `;`. Codex lets a call through if its hook fails.
_HANDLER = {"command": hook_command("codex"), "commandWindows": f"{COMMAND} codex", "timeout": TIMEOUT}
_HOOKS = nested_hooks(_HANDLER, PreToolUse="|".join([*_TOOLS, f".*{_SPAWN}"]), SubagentStop="")

SITES = (settings_site(".codex/hooks.json", "codex", _HOOKS),)
ENFORCES = {
    "roles": "Enforced once you trust the hooks in `/hooks`. A role with no shell may run only commands that read.",
    "prohibitions": "Enforced once you trust the hooks in `/hooks`.",
    "replies": "Sent back once you trust the hooks in `/hooks`.",
}


def read(payload: Payload) -> Call | None:
    """The payload leaves out a command's `workdir`."""
    tool = payload.get("tool_name", "")
    call = read_nested(payload, {tool: "spawn"} if tool.endswith(_SPAWN) else _TOOLS)
    return call and call._replace(adrift=True)


def artifacts(policy: Policy, repeated: list[str]) -> list[Artifact]:
    return [site.artifact(site.keys) for site in SITES]


def switched_off(root: str, settings: Settings) -> Off:
    config = settings(os.path.join(os.environ.get("CODEX_HOME", "~/.codex"), "config.toml"))
    if config.get("features", {}).get("hooks") is False:
        return "your config turns hooks off", "Remove `hooks = false` from `[features]` in Codex's config.toml."
    known = config.get("hooks", {}).get("state", {})
    for key, fingerprint in fingerprints(root, settings).items():
        if known.get(key, {}).get("trusted_hash") != fingerprint or known[key].get("enabled") is False:
            return "you have not trusted its hooks", "Run `codex`, type `/hooks`, and trust both of stnl's."
    return None


def fingerprints(root: str, settings: Settings) -> dict[str, str]:
    """What Codex stores when a user trusts the guard: a hash of each hook, under its place in the file."""
    import hashlib

    path, found = os.path.join(root, *SITES[0].path.split("/")), {}
    handler = {"type": "command", "command": _HANDLER["commandWindows" if os.name == "nt" else "command"]}
    for event, name in (("PreToolUse", "pre_tool_use"), ("SubagentStop", "subagent_stop")):
        for index, group in enumerate(settings(path)["hooks"][event]):
            if group in _HOOKS["hooks"][event]:
                identity = {**group, "event_name": name, "hooks": [{**handler, "timeout": TIMEOUT, "async": False}]}
                digest = hashlib.sha256(json.dumps(identity, sort_keys=True, separators=(",", ":")).encode())
                found[f"{path}:{name}:{index}:0"] = f"sha256:{digest.hexdigest()}"
    return found
