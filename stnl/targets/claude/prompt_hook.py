"""Claude Code's prompt hook."""

from typing import Any

SESSION_KEY = "session_id"
SPAWN_KEY = "subagent_type"


def is_from_a_person(payload: dict[str, Any]) -> bool:
    """The hook also fires when a background agent reports back."""
    return "agent_id" not in payload and not payload["prompt"].startswith("<task-notification>")


def reply(context: str) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": context}}
