"""Codex's prompt hook. It takes Claude Code's reply, and voids one that has any key beside it."""

from typing import Any

from stnl.targets.claude.prompt_hook import reply as reply

SESSION_KEY = "session_id"
SPAWN_KEY = "agent_type"


def is_from_a_person(payload: dict[str, Any]) -> bool:
    return "agent_id" not in payload
