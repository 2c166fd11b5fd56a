"""OpenCode's permission rules. The last rule that matches wins, and an agent's come after the user's.

So an `allow` in a header would cancel a deny in the user's config, and stnl writes denies alone.
"""

import string
from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple

ACTIONS = ("allow", "ask", "deny")
# Not a tool, but the user's leave for any tool to touch a path outside the project.
OUTSIDE_PATHS = "external_directory"


class Permission(NamedTuple):
    """`tool` and `argument` are patterns, in which `*` and `?` are wildcards."""

    tool: str
    argument: str
    action: Any


def flatten(permission: Mapping[Any, Any]) -> list[Permission]:
    return [
        Permission(str(tool), str(argument), action)
        for tool, value in permission.items()
        for argument, action in (value.items() if isinstance(value, dict) else [("*", value)])
    ]


def decide(rules: Sequence[Permission], tool: str, argument: str = "*") -> Any:
    matching = (rule for rule in reversed(rules) if _matches(tool, rule.tool) and _matches(argument, rule.argument))
    return next((rule.action for rule in matching), "allow")


def all_but(kept: Collection[str]) -> list[str]:
    """Patterns for the names of MCP, plugin and other tools, that match none of OpenCode's own in `kept`.

    A pattern cannot say "but", so these match every other length, and past a short name's end every other letter.
    """
    lengths = {len(name) for name in (*kept, OUTSIDE_PATHS)}
    by_length = ["?" * length for length in range(1, len(OUTSIDE_PATHS)) if length not in lengths]
    by_letter = [f"?????*{letter}*" for letter in string.ascii_lowercase + "-" if letter not in OUTSIDE_PATHS]
    return [*by_length, "?" * (len(OUTSIDE_PATHS) + 1) + "*", *by_letter, "*_*_*", "?_*", "??_*", "???_*"]


@lru_cache(maxsize=1024)
def _matches(text: str, pattern: str) -> bool:
    """Most patterns are too long or too short for the text, or need a letter that it lacks, and are never compiled."""
    spare = len(text) - len(pattern.replace("*", ""))
    may_fit = (spare >= 0 if "*" in pattern else spare == 0) and {*pattern} <= {*text, "*", "?"}
    return text == pattern or (may_fit and fnmatchcase(text, pattern.replace("[", "[[]")))
