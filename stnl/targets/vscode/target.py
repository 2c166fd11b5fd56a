"""GitHub Copilot, in VS Code and in its CLI."""

import re
from collections.abc import Iterator

from stnl.targets import base
from stnl.targets.base import Access, Enforcement, Header, Target, ToolNames
from stnl.team.records import AgentSpec

TOOLS: ToolNames = {
    "read": ("read",),
    "search": ("search",),
    "edit": ("edit",),
    "execute": ("execute",),
    "agent": ("agent",),
}
# Copilot fills these in, and leaves any other name in double braces alone.
_PLACEHOLDER = r"\{\{(cwd|homedir|configDir|grepToolName|globToolName|shellToolName|shellCommandExamples)\}\}"


class VSCode(Target):
    name = "vscode"
    label = "GitHub Copilot"
    folder = ".github/agents"
    suffix = ".agent.md"
    signs = (".github/agents", ".github/copilot-instructions.md", ".github/instructions", ".github/prompts")
    enforces = Enforcement(
        tools=True, fixed_list=False, note="VS Code documents that it enforces the agent list; Copilot CLI ignores it."
    )
    lists_delegates = True
    effort_key = "reasoning-effort"
    skill_tool = "skill"
    mcp_tool = "{}/{}"
    body_limit = 30_000
    required_keys = {
        "name": str,
        "description": str,
        "target": str,
        "tools": list,
        "base_agent_version": str,
        "specialization_revision": int,
        "managed_artifact": bool,
    }
    optional_keys = {
        "agents": list,
        "model": str,
        "reasoning-effort": str,
        "include-custom-instructions": bool,
        "reading_scope_class": str,
    }

    def header(self, spec: AgentSpec) -> Header:
        return {
            **base.identity(spec),
            "target": "vscode",
            "tools": base.native_tools(spec, TOOLS) + self.extra_tools(spec),
            "agents": base.delegates(spec),
            "model": spec["models"][self.name],
            "reasoning-effort": self.effort(spec),
            "include-custom-instructions": True,
            "reading_scope_class": spec["role"]["reading_scope_class"],
            "base_agent_version": spec["bundle_version"],
            "specialization_revision": 1,
            "managed_artifact": True,
        }

    def write(self, spec: AgentSpec, body: str) -> str:
        from stnl.targets import frontmatter

        return frontmatter.dump(self.header(spec), self.neutralise(body))

    def neutralise(self, text: str) -> str:
        return re.sub(_PLACEHOLDER, r"{{ \1 }}", text) if "{{" in text else text

    def access(self, header: Header) -> Access:
        return base.listed_access(header.get("tools"), TOOLS, header.get("agents"))

    def faults(self, header: Header, is_router: bool) -> Iterator[tuple[str, str]]:
        if header.get("target", "vscode") != "vscode":
            yield "target", "must be `vscode`"
        if header.get("managed_artifact") is False:
            yield "managed_artifact", "must be `true`"
        if header.get("specialization_revision", 1) < 1:
            yield "specialization_revision", "starts at 1"

    def start_hint(self, orchestrator_name: str) -> str:
        return f"Pick `{orchestrator_name}` in VS Code's agent picker, or run `copilot --agent {orchestrator_name}`."


TARGET = VSCode()
