"""Cursor, after its documentation. It has no tool list: an agent is read-only or it is not."""

from stnl.targets import base
from stnl.targets.base import Access, Enforcement, Header, Target
from stnl.team.records import AgentSpec


class Cursor(Target):
    name = "cursor"
    label = "Cursor"
    folder = ".cursor/agents"
    signs = (".cursor", ".cursorrules")
    enforces = Enforcement(
        tools=False, fixed_list=False, note="Cursor has no tool list; it documents `readonly`, which was not tested."
    )
    required_keys = {"name": str, "description": str, "readonly": bool}
    optional_keys = {"model": str}

    def header(self, spec: AgentSpec) -> Header:
        writes = base.can_write(spec["role"]["tools"])
        return {**base.identity(spec), "model": spec["models"][self.name], "readonly": not writes}

    def access(self, header: Header) -> Access:
        return Access(None, not header.get("readonly"))

    def start_hint(self, orchestrator_name: str) -> str:
        return f"Type `/{orchestrator_name}` and your task in Cursor's chat."


TARGET = Cursor()
