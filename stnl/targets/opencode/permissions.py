"""OpenCode's permission rules, in an agent's header and in the project's config. The last rule that matches wins."""

import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple

from stnl.result import Blocked, error

# Weakest first.
ACTIONS = ("allow", "ask", "deny")
# In the order in which OpenCode merges them.
SETTINGS_FILES = ("opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc")


class Permission(NamedTuple):
    """`tool` and `argument` are patterns, in which `*` and `?` are wildcards."""

    tool: str
    argument: str
    action: Any

    def covers(self, tool: str) -> bool:
        return _matches(tool, self.tool)


def flatten(permission: Mapping[Any, Any]) -> list[Permission]:
    return [
        Permission(str(tool), str(argument), action)
        for tool, value in permission.items()
        for argument, action in (value.items() if isinstance(value, dict) else [("*", value)])
    ]


def decide(rules: Iterable[Permission], tool: str, argument: str, default: str = "allow") -> Any:
    matching = [rule.action for rule in rules if rule.covers(tool) and _matches(argument, rule.argument)]
    return matching[-1] if matching else default


def of_project(settings: Mapping[str, str]) -> list[Permission]:
    """The rules in the project's own config files. An action that `{env:X}` fills in counts as `ask`."""
    config: dict[str, Any] = {}
    for path in SETTINGS_FILES:
        if "permission" in (text := settings.get(path, "")) or "tools" in text:
            config = _merged(config, _load(path, text))
    # `tools` is the older way to say the same, and has three names for editing.
    switches = {
        "edit" if tool in ("write", "patch") else tool: "allow" if is_on else "deny"
        for tool, is_on in config.get("tools", {}).items()
    }
    rules = flatten(_merged(switches, config.get("permission", {})))
    return [rule if rule.action in ACTIONS else rule._replace(action="ask") for rule in rules]


def _matches(text: str, pattern: str) -> bool:
    if "*" in pattern or "?" in pattern:
        return pattern == "*" or fnmatchcase(text, pattern.replace("[", "[[]"))
    return text == pattern


def _merged(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    nested = [key for key, value in over.items() if isinstance(value, dict) and isinstance(under.get(key), dict)]
    return {**under, **over, **{key: _merged(under[key], over[key]) for key in nested}}


@lru_cache(maxsize=len(SETTINGS_FILES))
def _load(path: str, text: str) -> dict[str, Any]:
    import json5

    try:
        config = json5.loads(text)
    except (ValueError, RecursionError) as problem:
        place = re.match(r"<string>:(\d+)", str(problem))
        raise _unreadable(path, "is not valid JSON with comments", int(place[1]) if place else None) from None
    if not isinstance(config, dict):
        raise _unreadable(path, "is not a JSON object")
    permission, tools = config.get("permission", {}), config.get("tools", {})
    permission = {"*": permission} if isinstance(permission, str) else permission
    if not isinstance(permission, dict) or not isinstance(tools, dict):
        raise _unreadable(path, "has a `permission` or `tools` that is not an object")
    return {"permission": permission, "tools": tools}


def _unreadable(path: str, problem: str, line: int | None = None) -> Blocked:
    message = f"The file {problem}, so the agents cannot be held to its permissions."
    return Blocked(
        "BLOCKED_CLIENT_SETTINGS_UNREADABLE", error("client-settings", path, message, f"Correct {path}.", line)
    )
