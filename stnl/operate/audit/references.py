"""Judges the places where the repository starts an agent or chooses a model."""

import os
from collections.abc import Iterator
from typing import Literal, NotRequired, TypedDict

from stnl import targets
from stnl.operate.audit.agents import Origin, existing_agents, uses_plugins
from stnl.operate.audit.live_files import Place, Standing, place_of
from stnl.operate.audit.mentions import Kind, Mention, mentions
from stnl.operate.project import Project
from stnl.repo.paths import basename
from stnl.repo.tree import Tree
from stnl.result import Finding, error, warning
from stnl.text.markers import without_blocks
from stnl.text.secrets import redact
from stnl.workspace.managed_file import NOTES_HEADING

EXCEPTION_MARK = "stnl-audit: allow"

# "class" is a keyword, so this record cannot be written as one. `agent` says whose the agent of a spawn is.
Reference = TypedDict(
    "Reference",
    {
        "kind": Kind,
        "name": str,
        "path": str,
        "line": int,
        "class": Standing,
        "allowed": bool,
        "agent": NotRequired[Origin | Literal["missing"]],
    },
)


def scan(project: Project) -> Iterator[tuple[Reference, Finding | None]]:
    """Each reference but the spawns of the team, with a finding if it is live and not allowed."""
    tree, settings = Tree(project.root, project.listing), project.settings
    bundle = f"{os.path.relpath(project.setup.bundle_folder, project.root)}/".replace(os.sep, "/")
    places = {path: place for path in tree.files if (place := place_of(path, bundle if settings.reference else None))}
    agents = existing_agents(project, tree, places)
    has_plugins = uses_plugins(tree, places)
    custom = {name for name, origin in agents.items() if origin != "built-in"}
    choices = settings.models.values()
    chosen = {basename(model) for choice in choices for model in (*choice.allowed, *choice.policy.values())}
    managed = {path for site in targets.sites() if site.suffix for path in project.inventory.managed(site)}
    for path, place in places.items():
        text = _users_text(tree.text(path).replace("\r\n", "\n"), path in managed)
        tree.contents.clear()
        found = mentions(path, text, place.use, custom)
        lines, number, offset = text.split("\n") if found else [], 1, 0
        for mention in found:
            number, offset = number + text.count("\n", offset, mention.offset), mention.offset
            reference: Reference = {
                "kind": mention.kind,
                "name": redact(mention.name),
                "path": path,
                "line": number,
                "class": place.standing,
                "allowed": EXCEPTION_MARK in lines[number - 1],
            }
            if mention.kind == "spawn":
                reference["agent"] = agents.get(mention.name.lower().rpartition(":")[2], "missing")
                reference["allowed"] |= reference["agent"] != "missing"
            elif mention.kind == "model":
                reference["allowed"] |= basename(mention.name) in chosen and place.use != "bundle"
            if reference.get("agent") != "catalog" and (place.standing != "live" or _matters(mention, place)):
                is_due = place.standing == "live" and not reference["allowed"]
                yield reference, _finding(project, reference, place, has_plugins) if is_due else None


def _users_text(text: str, is_managed: bool) -> str:
    """What stnl wrote quotes the docs, which are audited where they stand. Lines keep their numbers."""
    if not is_managed:
        return without_blocks(text)
    ours, _, notes = text.partition(NOTES_HEADING)
    return "\n" * (ours + NOTES_HEADING).count("\n") + notes


def _matters(mention: Mention, place: Place) -> bool:
    """A doc's sentence about an agent, and a model that a sample program uses, are about the product."""
    return mention.takes_effect or (mention.kind != "model" and place.use != "doc")


def _finding(project: Project, reference: Reference, place: Place, has_plugins: bool) -> Finding:
    name, path, line = reference["name"], reference["path"], reference["line"]
    otherwise = f"or put `{EXCEPTION_MARK}` on that line."
    if reference["kind"] == "untyped-spawn":
        message = "This starts an agent without naming it, so the client picks a generic one with every tool."
        return warning("spawn-untyped", path, message, f"In {path}, name the agent, {otherwise}", line)
    if reference["kind"] == "fork":
        message = f"`{name}` gives an agent its parent's history, and not just its task."
        return warning("context-fork", path, message, f"In {path}, start it with only its task, {otherwise}", line)
    # Nothing acts on a doc, and a plugin's agent is installed outside the repository.
    report = warning if place.use == "doc" or (reference["kind"] == "spawn" and (has_plugins or ":" in name)) else error
    if reference["kind"] == "model":
        message = f"This pins the model `{name}`, which is not in `allowed_models`."
        return report("model-pinned", path, message, f"Remove it from {path}, {otherwise}", line)
    meant = project.role_called(name)
    is_built = project.builds_agents and meant in project.team.members
    instead = f"`{project.installed_name(meant)}`" if meant and is_built else "one that exists"
    message = f"This starts `{name}`, which is no agent of the team, the repository or a client."
    return report("spawn-outside-catalog", path, message, f"In {path}, name {instead}, {otherwise}", line)
