"""OpenCode. It fails open: an agent whose header it cannot read gets every tool. Unknown keys go to the provider.

An agent's rules come after the client's and the project's, and so outrank them. A header therefore repeats, after each
tool that it allows, whatever those say against that tool.
"""

from collections.abc import Iterator, Mapping

from stnl.targets import base
from stnl.targets.base import Access, Enforcement, Header, Target, ToolNames
from stnl.targets.opencode.permissions import ACTIONS, SETTINGS_FILES, Permission, decide, flatten, of_project
from stnl.team.records import AgentSpec

TOOLS: ToolNames = {
    "read": ("read",),
    "search": ("grep", "glob"),
    "edit": ("edit",),
    "execute": ("bash",),
    "agent": ("task",),
}
_KEYS = [key for keys in TOOLS.values() for key in keys]
_BUILT_IN = {"read": {"*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"}}


class OpenCode(Target):
    name = "opencode"
    label = "OpenCode"
    folder = ".opencode/agents"
    signs = (".opencode", "opencode.json", "opencode.jsonc")
    enforces = Enforcement(
        tools=True, fixed_list=True, note="An agent keeps the project's permissions, but outranks your global ones."
    )
    settings_files = SETTINGS_FILES
    lists_delegates = True
    required_keys = {"name": str, "description": str, "mode": str, "permission": dict}
    optional_keys = {"model": str}

    def header(self, spec: AgentSpec) -> Header:
        project = of_project(spec.get("client_settings", {}))
        granted = {key: _within(project, key) for key in base.native_tools(spec, TOOLS)}
        if agents := base.delegates(spec):
            granted["task"] = {"*": "deny", **{agent: decide(project, "task", agent) for agent in agents}}
        return {
            **base.identity(spec),
            "mode": "primary" if spec["role"]["role_class"] == "router" else "subagent",
            "model": spec["models"][self.name],
            "permission": {"*": "deny", **granted},
        }

    def access(self, header: Header) -> Access:
        rules = flatten(header.get("permission", {}))
        # Each rule is tried on its own pattern, so `"*": {"src/*": allow}` shows up as the tool `*`.
        uses = dict.fromkeys([("*", "*"), *((key, "*") for key in _KEYS), *(rule[:2] for rule in rules)])
        granted = [use for use in uses if decide(rules, *use) != "deny"]
        agents = [argument for tool, argument in granted if tool == "task"]
        listed = agents if agents and "*" not in agents else None
        return base.listed_access(dict.fromkeys(tool for tool, _ in granted), TOOLS, listed)

    def denies(self, settings: Mapping[str, str], tool: str, agent: str = "*") -> bool:
        project = of_project(settings)
        return any(
            decide(project, key, agent) == "deny" for name, keys in TOOLS.items() if name == tool for key in keys
        )

    def overrides(self, header: Header, settings: Mapping[str, str]) -> Iterator[str]:
        rules, project = flatten(header.get("permission", {})), of_project(settings)
        chosen = [rule for rule in project if rule.argument != "*"]
        for path in (".env", "app/.env.local"):
            if decide(rules, "read", path) == "allow" and decide(chosen, "read", path, "ask") != "allow":
                yield "OpenCode's rule to ask before reading `.env` files"
        for key in _KEYS if project else ():
            for argument in [rule.argument for rule in (*project, *rules) if rule.covers(key)]:
                if decide(rules, key, argument) in ACTIONS[: ACTIONS.index(decide(project, key, argument))]:
                    yield f"the project's own rules for `{key}`"

    def faults(self, header: Header, is_router: bool) -> Iterator[tuple[str, str]]:
        mode = "primary" if is_router else "subagent"
        if header.get("mode", mode) != mode:
            yield "mode", f"must be `{mode}`"
        if any(rule.action not in ACTIONS for rule in flatten(header.get("permission", {}))):
            yield "permission", "may only say `allow`, `ask` or `deny`"

    def start_hint(self, orchestrator_name: str) -> str:
        return f"Run `opencode --agent {orchestrator_name}`."


def _within(project: list[Permission], tool: str) -> str | dict[str, str]:
    """The rules that allow `tool` as far as the client and the project do."""
    default, patterns = "allow", dict[str, str]()
    for rule in project:
        if rule.covers(tool) and rule.argument == "*":
            default, patterns = rule.action, {}
        elif rule.covers(tool) and (rule.action != "allow" or default != "allow" or patterns):
            patterns.pop(rule.argument, None)
            patterns[rule.argument] = rule.action
    built_in = _BUILT_IN.get(tool, {}) if default == "allow" else {}
    patterns = {pattern: action for pattern, action in built_in.items() if pattern not in patterns} | patterns
    return {"*": default, **patterns} if patterns else default


TARGET = OpenCode()
