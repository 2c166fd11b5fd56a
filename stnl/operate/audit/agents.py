"""The agents that an instruction can start in this repository."""

import contextlib
import re
import tomllib
from collections.abc import Iterator
from typing import Literal

from stnl.operate.audit.live_files import Place
from stnl.operate.audit.surroundings import everywhere
from stnl.operate.project import Project
from stnl.repo.paths import basename
from stnl.repo.tree import Tree

Origin = Literal["catalog", "own", "built-in"]


def existing_agents(project: Project, tree: Tree, places: dict[str, Place]) -> dict[str, Origin]:
    """By name, in lower case. The catalog's roles exist only if they are in the team."""
    found: dict[str, Origin] = {name.lower(): "built-in" for name in everywhere("built_in_agents")}
    for path, place in places.items():
        if place.standing == "live":
            found |= {name.lower(): "own" for name in _defined_in(path, place, tree)}
    built = project.team.members.values() if project.builds_agents else ()
    return found | {member["name"].lower(): "catalog" for member in built}


def uses_plugins(tree: Tree, places: dict[str, Place]) -> bool:
    settings = [path for path, place in places.items() if place == Place("live", "settings")]
    return any(key in tree.text(path) for path in settings for key in everywhere("plugin_keys"))


def _defined_in(path: str, place: Place, tree: Tree) -> Iterator[str]:
    """A plugin or a skill brings its agents in a folder of its own."""
    if place.use == "agent" or (place.use in ("prompt", "instruction") and "/agents/" in f"/{path}"):
        yield basename(path).partition(".")[0]
        yield from re.findall(r"""(?m)^name[ \t]*[:=][ \t]*["']?([^"'\r\n]*[^"'\s])""", tree.text(path))[:1]
    elif place.use == "settings":
        import json5

        with contextlib.suppress(ValueError, AttributeError):  # the client would define none either
            settings = (tomllib if path.endswith(".toml") else json5).loads(tree.text(path))
            tables = (settings.get(key, {}) for key in everywhere("agent_tables"))
            yield from (name for table in tables for name, entry in table.items() if isinstance(entry, dict))
