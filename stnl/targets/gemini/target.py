"""Gemini CLI. It drops an agent with an unknown key or tool name, and no subagent can start another."""

import re

from stnl.result import UsageError, error
from stnl.targets import base
from stnl.targets.base import Access, Enforcement, Header, Target, ToolNames
from stnl.team.records import AgentSpec

TOOLS: ToolNames = {
    "read": ("read_file", "list_directory"),
    "search": ("grep_search", "glob"),
    "edit": ("replace", "write_file"),
    "execute": ("run_shell_command",),
}
# Gemini takes this for a template input, and fails to start an agent whose body holds one.
_PLACEHOLDER = r"(?a)\$\{(\w+)\}(?=(\w)?)"


def _shell_equivalent(placeholder: re.Match[str]) -> str:
    name, next_letter = placeholder.groups()
    # Without its braces, `${A}_b` would name another variable.
    return f"${{{name}:-}}" if next_letter else f"${name}"


class Gemini(Target):
    name = "gemini"
    label = "Gemini CLI"
    folder = ".gemini/agents"
    signs = (".gemini", "GEMINI.md")
    enforces = Enforcement(tools=True, fixed_list=False, note="The main session routes, and may start any agent.")
    block_file = "GEMINI.md"
    routes_via_parent = True
    skill_tool = "activate_skill"
    mcp_tool = "mcp_{}_{}"
    required_keys = {"name": str, "description": str, "tools": list}
    optional_keys = {"model": str}

    def header(self, spec: AgentSpec) -> Header:
        tools = base.native_tools(spec, TOOLS) + self.extra_tools(spec)
        return {**base.identity(spec), "tools": tools, "model": spec["models"][self.name]}

    def extra_tools(self, spec: AgentSpec) -> list[str]:
        for name in spec["role"]["mcp"]:
            if "_" in name and name.endswith("/*"):
                message = f"{self.label} would drop `{spec['name']}`: in `{name}` it ends the server's name at the `_`."
                remedy = f"List the tools one by one in `agents.{spec['role']['id']}.mcp`, or rename the server."
                raise UsageError(error("config", "stnl.toml", message, remedy))
        return super().extra_tools(spec)

    def neutralise(self, text: str) -> str:
        return re.sub(_PLACEHOLDER, _shell_equivalent, text) if "${" in text else text

    def access(self, header: Header) -> Access:
        return base.listed_access(header.get("tools"), TOOLS)

    def start_hint(self, orchestrator_name: str) -> str:
        return (
            "Run `gemini`, trust the folder and acknowledge each new or changed agent (until then it loads none), "
            f'then say "Use {orchestrator_name}" with your task.'
        )


TARGET = Gemini()
