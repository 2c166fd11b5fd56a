"""Adds the `[agents.ID]` tables of stnl.toml to the catalog. Every build does this, so it loads no heavy library."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from stnl.config.settings import refused
from stnl.result import UsageError, did_you_mean
from stnl.team.records import Catalog, Role, installed_name
from stnl.team.roles import ROLE_ID, plain_role
from stnl.text.toml_keys import mistake

Table = dict[str, Any]
# The key at fault, or none for the whole table; what is wrong; and the remedy.
_Fault = tuple[str | None, str, str]

_HAND_WRITTEN_ID = re.compile(r"[A-Za-z0-9][\w-]*", re.ASCII)
_HAND_WRITTEN = "See the description in its own file."


def with_own_agents(catalog: Catalog, config: dict[str, Any], text: str, root: str) -> Catalog:
    """`text` is that of stnl.toml, for the line of a mistake."""
    roles = dict(catalog["roles"])
    prefix = config.get("team", {}).get("prefix", "")
    for name, table in config.get("agents", {}).items():
        refuse = partial(_refusal, text, name)
        if fault := next(_table_faults(name, table, catalog), None):
            raise refuse(*fault)
        prompt = None
        if "prompt" in table:
            from stnl.config.prompt_file import read_prompt

            prompt = read_prompt(root, table["prompt"], partial(refuse, "prompt"))
        role = _role(name, table, catalog, prompt)
        if fault := next(_role_faults(role, [other for other in roles.values() if other["id"] != name], prefix), None):
            raise refuse(*fault)
        roles[name] = role
    return {**catalog, "roles": roles}


def _refusal(text: str, name: str, key: str | None, problem: str, remedy: str) -> UsageError:
    return refused([mistake(text, ["agents", name, *filter(None, [key])], problem, remedy)])


def _role(name: str, table: Table, catalog: Catalog, prompt: str | None) -> Role:
    role: Role = catalog["roles"].get(name) or plain_role(name, table["role_class"], _HAND_WRITTEN)
    paths = [path.removeprefix("./") or "." for path in table.get("paths", [])]
    if role["role_class"] == "executor":
        paths = [posixpath.normpath(re.sub(r"(?:^|/)\*\*(?:/\*)?$", "", path)) for path in paths]
    return {
        **role,
        "description": table.get("description", role["description"]),
        "paths": list(dict.fromkeys(paths)),
        "mcp": list(dict.fromkeys(table.get("mcp", []))),
        "effort": table.get("effort"),
        "prompt": prompt,
        "external": table.get("external", False),
    }


def _table_faults(name: str, table: Table, catalog: Catalog) -> Iterator[_Fault]:
    is_external = table.get("external", False)
    if known := catalog["roles"].get(name):
        if table.get("role_class", known["role_class"]) != known["role_class"]:
            yield "class", f"cannot change from `{known['role_class']}`.", "Remove it, or give your role another id."
    elif "role_class" not in table:
        adding = "To add a role, set its `class`."
        remedy = adding if is_external or "prompt" in table else f"{did_you_mean(name, catalog['roles'])} {adding}"
        yield None, "is not in the catalog, and has no `class`.", remedy
    elif not (_HAND_WRITTEN_ID if is_external else ROLE_ID).fullmatch(name):
        yield None, "is not a name that every client loads.", "Use lowercase letters, digits and hyphens."
    elif table["role_class"] == "router":
        yield "class", "would add a second router.", "Choose another class: a team has one orchestrator."
    elif not is_external and (lacking := [f"`{key}`" for key in ("description", "prompt") if key not in table]):
        remedy = f"Set {' and '.join(lacking)}, or `external = true` if the agent is hand-written."
        yield None, f"adds a role, but has no {' or '.join(lacking)}.", remedy
    for key in ("prompt", "mcp", "effort"):
        if is_external and key in table:
            yield key, "cannot apply, since stnl leaves an external agent's file alone.", "Set it in that file."


def _role_faults(role: Role, others: list[Role], prefix: str) -> Iterator[_Fault]:
    for key in ("external", "paths"):
        if role["role_class"] == "router" and role[key]:
            yield key, "cannot apply to the orchestrator, which routes for the whole team.", f"Remove `{key}`."
    for other in others:
        if installed_name(other, prefix) == installed_name(role, prefix):
            yield None, f"would have the same name as `{other['id']}`.", "Rename one, or change `team.prefix`."
    owners = {path: other["id"] for other in others if other["role_class"] == "executor" for path in other["paths"]}
    for path in role["paths"]:
        if path.startswith(("/", "!")) or "\\" in path or ".." in path.split("/"):
            remedy = "Write it from the repository's root, with `/` between folders."
            yield "paths", f"holds `{path}`, which is no path in the repository.", remedy
        elif role["role_class"] == "executor" and re.search("[*?]", path):
            yield "paths", f"holds the pattern `{path}`, but a coder owns folders and files.", "List those instead."
        elif role["role_class"] == "executor" and path in owners:
            yield "paths", f"holds `{path}`, which `{owners[path]}` owns too.", "Give each path one coder."
