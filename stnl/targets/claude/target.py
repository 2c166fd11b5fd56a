"""Claude Code."""

import re

from stnl.targets import base
from stnl.targets.base import Access, Enforcement, Header, Target, ToolNames
from stnl.team.records import AgentSpec

# Grep and Glob are listed even beside Bash. Claude Code then withholds them, and the agent searches from its shell.
TOOLS: ToolNames = {
    "agent": ("Agent",),
    "read": ("Read",),
    "search": ("Grep", "Glob"),
    "edit": ("Edit", "Write", "NotebookEdit"),
    "execute": ("Bash",),
}


class Claude(Target):
    name = "claude"
    label = "Claude Code"
    folder = ".claude/agents"
    nests_agents = True
    signs = (".claude", "CLAUDE.md")
    enforces = Enforcement(
        tools=True, fixed_list=True, note="The agent list holds only when the orchestrator is started with `--agent`."
    )
    lists_delegates = True
    effort_key = "effort"
    skill_tool = "Skill"
    mcp_tool = "mcp__{}__{}"
    required_keys = {"name": str, "description": str, "tools": (str, list)}
    optional_keys = {"model": str, "effort": str}

    def header(self, spec: AgentSpec) -> Header:
        agent = f"Agent({', '.join(base.delegates(spec) or ())})"
        tools = [agent if tool == "Agent" else tool for tool in base.native_tools(spec, TOOLS)]
        return {
            **base.identity(spec),
            "tools": ", ".join(tools + self.extra_tools(spec)) or [],
            "model": spec["models"][self.name],
            "effort": self.effort(spec),
        }

    def effort(self, spec: AgentSpec) -> str | None:
        return base.effort_or_default(spec) if spec["models"][self.name] else spec["role"]["effort"]

    def access(self, header: Header) -> Access:
        if "tools" not in header:
            return base.listed_access(None, TOOLS)
        listed = header["tools"] if isinstance(header["tools"], str) else ", ".join(map(str, header["tools"]))
        entries = re.findall(r"([^\s,()]+)(?:\(([^()]*)\))?", listed)
        lists = [argument for tool, argument in entries if tool == "Agent"]
        # One bare `Agent` lifts the limit that any other entry sets.
        agents = " ".join(lists).replace(",", " ").split() if lists and all(lists) else None
        return base.listed_access([tool for tool, _ in entries], TOOLS, agents)

    def start_hint(self, orchestrator_name: str) -> str:
        return f"Run `claude --agent {orchestrator_name}`."


TARGET = Claude()
