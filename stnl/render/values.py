"""What a template may refer to. docs/custom-roles.md lists these names for users."""

import re
from typing import Any

from stnl.targets.base import Target
from stnl.team.classes import CLASSES
from stnl.team.records import AgentSpec, Member

# An executor's folders are a hint for routing; its own file lists them all.
_PATH_CHARACTERS = 60
_ACTIONS = {"edit": "edit files", "execute": "run commands", "agent": "start the agents named here"}
_SURFACE_LABELS = {"web_ui": "web UI", "ios": "iOS", "code": "other product code"}


def team_values(target: Target, team: dict[str, Member]) -> dict[str, Any]:
    agents = {role_class: _listed(_of_class(team, role_class), " or ") for role_class in CLASSES}
    return {
        "target": target.name,
        "client": target.label,
        "folder": target.folder,
        "via_parent": target.routes_via_parent,
        "emulator": "`codex exec`" if target.name == "codex" else f"`{target.name}`",
        "team": list(team),
        "roster": _listed(list(team), ", "),
        "agents": agents,
        "executors": "; ".join(_executor(id, team[id]) for id in _of_class(team, "executor")),
    }


def agent_values(spec: AgentSpec, target: Target, sources: dict[str, str]) -> dict[str, Any]:
    role, guardrails, risks = spec["role"], spec["guardrails"], spec["risk_tracks"]
    tools = [tool for tool in role["tools"] if tool != "agent" or not target.routes_via_parent]
    return {
        **team_values(target, spec["team"]),
        "name": spec["name"],
        "template": role["template"],
        "contract": f"classes/{role['role_class']}.md",
        "role_class": role["role_class"],
        "reading_scope": role["reading_scope_class"],
        "tools": tools,
        "capabilities": ", ".join(_ACTIONS.get(tool, tool) for tool in tools),
        "guardrail_names": ", ".join(rail["id"] for rail in guardrails),
        "checklists": "\n\n".join(f"`{rail['id']}`\n\n{sources[rail['checklist']].strip()}" for rail in guardrails),
        "risk_note": f"Likely in this project: {', '.join(risks)}." if risks else "",
    }


def with_prefix(text: str, team: dict[str, Member]) -> str:
    """Turn each agent id in code font into the name that the client knows it by."""
    if all(id == member["name"] for id, member in team.items()):
        return text
    return re.sub(r"`([a-z0-9-]+)`", lambda span: f"`{team[span[1]]['name']}`" if span[1] in team else span[0], text)


def _of_class(team: dict[str, Member], role_class: str) -> list[str]:
    return [id for id, member in team.items() if member["role_class"] == role_class]


def _listed(ids: list[str], separator: str) -> str:
    return separator.join(f"`{id}`" for id in ids)


def _executor(id: str, member: Member) -> str:
    surfaces = ", ".join(_SURFACE_LABELS.get(surface, surface) for surface in member["owns"])
    # The slash keeps a folder called `planner` from being read as an agent.
    folders = ", ".join(f"`{path}/`" for path in member["paths"] if path.isprintable() and "`" not in path)
    about = f"{surfaces} in {folders}" if surfaces and 0 < len(folders) <= _PATH_CHARACTERS else surfaces
    return f"`{id}` ({about})" if about else f"`{id}`"
