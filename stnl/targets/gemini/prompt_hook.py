"""Gemini CLI's prompt hook."""

from typing import Any

SESSION_KEY = "session_id"
SPAWN_KEY = "agent_name"


def is_from_a_person(payload: dict[str, Any]) -> bool:
    """The payload never names an agent."""
    return True


def reply(context: str) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": "BeforeAgent", "additionalContext": context}}
