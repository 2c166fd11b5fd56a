"""What a template may refer to. docs/custom-roles.md lists these names for users."""

import re
from typing import Any

from stnl.evidence.records import RISK_TRACKS
from stnl.repo.paths import parent, upwards
from stnl.targets.base import Target
from stnl.team.assignment import fitting
from stnl.team.classes import CLASSES
from stnl.team.records import AgentSpec, Member, Round
from stnl.text.quoting import code_span

# Stands for the template of a role whose mission is a user's Markdown, which is text and never runs.
OWN_PROMPT = "stnl.toml"

# An executor's folders are a hint for routing; its own file lists them all.
_PATH_CHARACTERS = 60
_ACTIONS = {"edit": "edit files", "execute": "run commands", "agent": "start the agents named here"}
_SURFACE_LABELS = {"web_ui": "web UI", "ios": "iOS", "code": "other product code"}
_PLACES = {
    "executor": "an executor",
    "semantic-review": "reviews, beside any other review",
    "design-contributor": "designs, beside any other design work",
}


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
        "executors": _executors(team),
    }


def agent_values(spec: AgentSpec, sources: dict[str, str]) -> dict[str, Any]:
    role, guardrails, risks = spec["role"], spec["guardrails"], spec["risk_tracks"]
    mates = {id: member for id, member in spec["team"].items() if id != role["id"]}
    return {
        "name": spec["name"],
        "template": role["template"] if role["prompt"] is None else OWN_PROMPT,
        "prompt": role["prompt"],
        "contract": f"classes/{role['role_class']}.md",
        "role_class": role["role_class"],
        "reading_scope": role["reading_scope_class"],
        "scope": "" if role["role_class"] == "executor" else _paths(role["paths"]),
        "kit": spec["kit"],
        "other_executors": _executors(mates),
        "guardrail_names": ", ".join(rail["id"] for rail in guardrails),
        "checklists": "\n\n".join(f"`{rail['id']}`\n\n{sources[rail['checklist']].strip()}" for rail in guardrails),
        # To call them all likely says nothing.
        "risk_note": f"Likely in this project: {', '.join(risks)}." if 0 < len(risks) < len(RISK_TRACKS) else "",
    }


def tool_values(spec: AgentSpec, target: Target) -> dict[str, Any]:
    role = spec["role"]
    tools = [tool for tool in role["tools"] if tool != "agent" or not target.routes_via_parent]
    actions = [_ACTIONS.get(tool, tool) for tool in tools]
    actions += ["load skills"] * spec["skills"] + [f"call `{tool}` over MCP" for tool in role["mcp"]]
    return {"tools": tools, "capabilities": ", ".join(actions)}


def round_values(steps: Round, team: dict[str, Member]) -> dict[str, Any]:
    leads = {
        role_class: _listed([id for id in _of_class(team, role_class) if "description" not in team[id]], " or ")
        for role_class in CLASSES
    }

    def takers(classes: list[str]) -> list[str]:
        names = leads | {"router": "", "executor": "the executor"}
        return [names[step] for step in steps["order"] if step in classes and names[step]]

    return {
        "leads": leads,
        "quick": steps["quick"],
        "quick_steps": ", then ".join(takers(steps["quick"])),
        "full_steps": ", ".join(takers(steps["always"] + steps["with_coder"])),
        "specialists": "\n".join(_specialist(id, member) for id, member in team.items() if "description" in member),
        "externals": _listed([id for id, member in team.items() if member.get("external")], ", "),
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


def _paths(paths: list[str]) -> str:
    # The slash keeps a folder called `planner` from being read as an agent.
    shown = (path + "/" * bool(re.fullmatch(r"\.|[a-z0-9-]+", path)) for path in paths if path.isprintable())
    return ", ".join(map(code_span, shown))


def _executors(team: dict[str, Member]) -> str:
    return "; ".join(_executor(id, team[id]) for id in _of_class(team, "executor"))


def _executor(id: str, member: Member) -> str:
    found = [surface for surface in member["owns"] if surface not in member.get("absent", ())] or member["owns"][:1]
    surfaces = ", ".join(_SURFACE_LABELS.get(surface, surface) for surface in found)
    owned = set(member["paths"]).difference(member.get("unsaid", ())) or set(member["paths"])
    ordered = sorted(owned, key=lambda path: (path.count("/"), path))
    outermost = [path for path in ordered if path == "." or owned.isdisjoint(upwards(parent(path)))]
    shown = fitting(outermost, [len(path) + len("`/`, ") for path in outermost], _PATH_CHARACTERS)
    paths = _paths(shown) + (" and more" if shown and shown != outermost else "")
    about = " in ".join(filter(None, (surfaces, paths)))
    return f"`{id}` ({about})" if about else f"`{id}`"


def _specialist(id: str, member: Member) -> str:
    place = _PLACES.get(member["role_class"], f"takes the {member['role_class']} step in place of its usual owner")
    paths = f", for {_paths(member['paths'])}" if member["paths"] else ""
    return f"- `{id}` ({place}{paths}): {member['description']}"
