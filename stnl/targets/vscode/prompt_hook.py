"""Copilot CLI's prompt hook."""

from typing import Any

SESSION_KEY = "sessionId"
SPAWN_KEY = "agent_type"


def is_from_a_person(payload: dict[str, Any]) -> bool:
    """The hook also fires for the task that a subagent is given."""
    return "agentId" not in payload


def reply(context: str) -> dict[str, Any]:
    return {"additionalContext": context}
