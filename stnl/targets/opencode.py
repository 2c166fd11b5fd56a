"""OpenCode. It fails open: an agent whose header it cannot read gets every tool. Unknown keys go to the provider."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from stnl.targets import base
from stnl.targets.base import Access, Enforcement, Header, Target, ToolNames
from stnl.team.records import AgentSpec

TOOLS: ToolNames = {
    "read": ("read",),
    "search": ("grep", "glob"),
    "edit": ("edit",),
    "execute": ("bash",),
    "agent": ("task",),
}
# The last matching rule wins, so allowing `read` would cancel the client's own .env rules. These repeat them.
_READ = {"*": "allow", "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"}


def _rules(permission: dict[Any, Any]) -> list[tuple[str, str, Any]]:
    """(tool pattern, argument pattern, action), in order."""
    return [
        (str(tool), str(argument), action)
        for tool, value in permission.items()
        for argument, action in (value.items() if isinstance(value, dict) else [("*", value)])
    ]


def _action(rules: list[tuple[str, str, Any]], tool: str, argument: str = "*") -> Any:
    matching = (rule[2] for rule in reversed(rules) if fnmatchcase(tool, rule[0]) and fnmatchcase(argument, rule[1]))
    return next(matching, "allow")


class OpenCode(Target):
    name = "opencode"
    label = "OpenCode"
    folder = ".opencode/agents"
    signs = (".opencode", "opencode.json", "opencode.jsonc")
    enforces = Enforcement(
        tools=True, fixed_list=True, note="A tool that an agent is given is allowed whatever opencode.json says."
    )
    lists_delegates = True
    required_keys = {"name": str, "description": str, "mode": str, "permission": dict}
    optional_keys = {"model": str}

    def header(self, spec: AgentSpec) -> Header:
        agents = base.delegates(spec)
        detailed = {"read": _READ, "task": {"*": "deny", **dict.fromkeys(agents or (), "allow")}}
        return {
            **base.identity(spec),
            "mode": "primary" if spec["role"]["role_class"] == "router" else "subagent",
            "model": spec["models"][self.name],
            "permission": {"*": "deny", **{key: detailed.get(key, "allow") for key in base.native_tools(spec, TOOLS)}},
        }

    def access(self, header: Header) -> Access:
        rules = _rules(header.get("permission", {}))
        candidates = [("*", "*"), *((key, "*") for keys in TOOLS.values() for key in keys), *(r[:2] for r in rules)]
        granted = [pair for pair in dict.fromkeys(candidates) if _action(rules, *pair) != "deny"]
        # A rule such as `"*": {"src/*": allow}` shows up as the tool `*`.
        agents = [argument for tool, argument in granted if tool == "task"]
        listed = agents if agents and "*" not in agents else None
        tools = list(dict.fromkeys(tool for tool, _ in granted))
        if any(_action(rules, "read", path) == "allow" for path in (".env", "app/.env.local")):
            tools.append("read of .env files")
        return base.listed_access(tools, TOOLS, listed)

    def faults(self, header: Header, is_router: bool) -> Iterator[tuple[str, str]]:
        mode = "primary" if is_router else "subagent"
        if header.get("mode", mode) != mode:
            yield "mode", f"must be `{mode}`"
        rules = _rules(header.get("permission", {}))
        if any(action not in ("allow", "ask", "deny") for _, _, action in rules):
            yield "permission", "may only say `allow`, `ask` or `deny`"

    def start_hint(self, orchestrator_name: str) -> str:
        return f"Run `opencode --agent {orchestrator_name}`."


TARGET = OpenCode()
