"""OpenCode. It fails open: an agent whose header it cannot read gets every tool. Unknown keys go to the provider."""

from collections.abc import Iterator

from stnl.targets import base
from stnl.targets.base import Access, Enforcement, Header, Target, ToolNames
from stnl.targets.opencode.permissions import ACTIONS, all_but, decide, flatten
from stnl.team.records import AgentSpec

TOOLS: ToolNames = {
    "read": ("read",),
    "search": ("grep", "glob"),
    "edit": ("edit",),
    "execute": ("bash",),
    "agent": ("task",),
}
_KEYS = [key for keys in TOOLS.values() for key in keys]
_OWN_AGENTS = ("general", "explore")
# Names that stand for the tools which no role has by its class.
_OTHERS = ("webfetch", "todowrite", "skill", "unlisted_tool", "plugin")


class OpenCode(Target):
    name = "opencode"
    label = "OpenCode"
    folder = ".opencode/agents"
    other_folders = (".opencode/agent",)
    nests_agents = True
    signs = (".opencode", "opencode.json", "opencode.jsonc")
    enforces = Enforcement(
        tools=True,
        fixed_list=False,
        note="Headers only deny, so your own permissions hold, and your own agents can be started.",
    )
    effort_key = "reasoningEffort"
    skill_tool = "skill"
    mcp_tool = "{}_{}"
    required_keys = {"name": str, "description": str, "mode": str, "permission": dict}
    optional_keys = {"model": str, "reasoningEffort": str}

    def header(self, spec: AgentSpec) -> Header:
        extra = self.extra_tools(spec)
        kept = base.native_tools(spec, TOOLS) + [tool for tool in extra if tool == self.skill_tool]
        # No set of denies can spare one MCP tool, so a grant that the user wrote is the one allow.
        granted = {tool: "allow" for tool in extra if tool not in kept}
        denied: dict[str, object] = {key: "deny" for key in _KEYS if key not in kept}
        if "task" in kept:
            denied["task"] = dict.fromkeys(_OWN_AGENTS, "deny")
        return {
            **base.identity(spec),
            "mode": "primary" if spec["role"]["role_class"] == "router" else "subagent",
            "model": spec["models"][self.name],
            "reasoningEffort": self.effort(spec),
            "permission": denied | dict.fromkeys(all_but(kept), "deny") | granted,
        }

    def access(self, header: Header) -> Access:
        rules = flatten(header.get("permission", {}))
        # A tool that is denied for some arguments alone can still be used.
        granted = [tool for tool in (*_KEYS, *_OTHERS) if decide(rules, tool) != "deny"]
        return base.listed_access(granted, TOOLS)

    def overrides(self, header: Header, granted: list[str]) -> Iterator[str]:
        rules = flatten(header.get("permission", {}))
        lifted = (rule.tool for rule in rules if rule.action != "deny" and rule.tool not in granted)
        return (f"whatever the user's config says against `{tool}`" for tool in dict.fromkeys(lifted))

    def faults(self, header: Header, is_router: bool) -> Iterator[tuple[str, str]]:
        mode = "primary" if is_router else "subagent"
        if header.get("mode", mode) != mode:
            yield "mode", f"must be `{mode}`"
        if any(rule.action not in ACTIONS for rule in flatten(header.get("permission", {}))):
            yield "permission", "may only say `allow`, `ask` or `deny`"

    def start_hint(self, orchestrator_name: str) -> str:
        return f"Run `opencode --agent {orchestrator_name}`."


TARGET = OpenCode()
