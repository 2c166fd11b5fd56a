"""Parses and checks the bundle's catalog of roles and guardrails."""

import re
import tomllib
from collections.abc import Collection
from typing import Any, get_args

from stnl.evidence.records import SurfaceName
from stnl.result import Blocked, did_you_mean
from stnl.team.bundle import CATALOG, invalid, missing
from stnl.team.classes import CLASSES, READING_SCOPES, Tool
from stnl.team.records import Catalog, Guardrail, Role

SURFACES = get_args(SurfaceName)
SIGNALS = ("always", *SURFACES, "coder", "design", "review", "resync")
MIN_FACTS_BUDGET = 4000

_ROLE_KEYS = (
    "class", "description", "template", "tools", "reading_scope_class", "when", "owns", "aliases", "facts_budget",
)  # fmt: skip
_KINDS = {str: "a string", int: "a whole number", list: "a list of strings", dict: "a table"}


def parse_catalog(sources: dict[str, str]) -> Catalog:
    if CATALOG not in sources:
        raise missing(CATALOG)
    top = _Table(sources[CATALOG], "", _load(sources[CATALOG]), ("version", "roles", "guardrails"))
    roles = {name: _role(name, table) for name, table in top.tables("roles", _ROLE_KEYS).items()}
    rails = {
        name: _guardrail(name, table) for name, table in top.tables("guardrails", ("surface", "checklist")).items()
    }
    _check_spine(top, roles)
    for path in [role["template"] for role in roles.values()] + [rail["checklist"] for rail in rails.values()]:
        if path not in sources:
            raise missing(path)
    return {"version": top.get("version", str), "roles": roles, "guardrails": rails}


def _load(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as failure:
        place = re.search(r"at line (\d+)", str(failure))
        line = int(place[1]) if place else None
        raise invalid(CATALOG, f"The catalog is not valid TOML: {failure}.", f"Correct {CATALOG}.", line) from None


class _Table:
    """One table of the catalog. Whatever is wrong with it is reported with its line."""

    def __init__(self, text: str, header: str, values: dict[str, Any], keys: Collection[str] | None = None) -> None:
        self.text, self.header, self.values = text, header, values
        for key in values:
            if keys is not None and key not in keys:
                raise self.fault(key, "is not a known key.", did_you_mean(key, keys))

    def fault(self, key: str, problem: str, remedy: str) -> Blocked:
        start = max(self.text.find(f"[{self.header}]"), 0)
        assignment = re.compile(rf"^[ \t]*{re.escape(key)}[ \t]*=", re.MULTILINE).search(self.text, start)
        offset = assignment.start() if assignment and key in self.values else start
        name = f"{self.header}.{key}".strip(".")
        return invalid(CATALOG, f"`{name}` {problem}", remedy, self.text.count("\n", 0, offset) + 1)

    def get(self, key: str, kind: type, default: Any = None, choices: Collection[str] | None = None) -> Any:
        value = self.values.get(key, default)
        items = value if isinstance(value, list) else [value]
        if type(value) is not kind or (
            kind in (str, list) and not all(isinstance(i, str) and i.strip() for i in items)
        ):
            problem = "is missing." if value is None else "is empty or of the wrong type."
            raise self.fault(key, problem, f"Set `{key}` to {_KINDS[kind]} in {CATALOG}.")
        for item in items:
            if choices is not None and item not in choices:
                raise self.fault(key, f"has the unknown value `{item}`.", did_you_mean(item, choices))
        return value

    def tables(self, key: str, keys: Collection[str]) -> dict[str, "_Table"]:
        group = _Table(self.text, key, self.get(key, dict, {}))
        return {name: _Table(self.text, f"{key}.{name}", group.get(name, dict), keys) for name in group.values}


def _role(name: str, table: _Table) -> Role:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
        raise table.fault("", "is not a name that every client loads.", "Use lowercase letters, digits and hyphens.")
    role_class = table.get("class", str, choices=CLASSES)
    limits = CLASSES[role_class]
    owns = table.get("owns", list, [], SURFACES)
    role: Role = {
        "id": name,
        "role_class": role_class,
        "description": " ".join(table.get("description", str).split()),
        "template": table.get("template", str, f"agents/{name}.md"),
        "tools": list(dict.fromkeys(table.get("tools", list, list(limits.tools), get_args(Tool)))),
        "reading_scope_class": table.get("reading_scope_class", str, limits.reading_scope, READING_SCOPES),
        "when": table.get("when", list, owns or ["always"], SIGNALS),
        "owns": owns,
        "aliases": table.get("aliases", list, []),
        "facts_budget": table.get("facts_budget", int, MIN_FACTS_BUDGET),
    }
    _check_limits(role, table)
    return role


def _check_limits(role: Role, table: _Table) -> None:
    """A role may be narrower than its class, never wider."""
    limits = CLASSES[role["role_class"]]
    beyond = f"which is beyond the class `{role['role_class']}`."
    for tool in role["tools"]:
        if tool not in limits.tools:
            raise table.fault("tools", f"grants `{tool}`, {beyond}", f"Keep to these tools: {', '.join(limits.tools)}.")
    if not role["tools"]:
        raise table.fault("tools", "is empty.", "List at least one tool, or remove the key to get those of the class.")
    scope = role["reading_scope_class"]
    if READING_SCOPES.index(scope) > READING_SCOPES.index(limits.reading_scope):
        raise table.fault("reading_scope_class", f"is `{scope}`, {beyond}", f"Use `{limits.reading_scope}`.")
    if role["owns"] and role["role_class"] != "executor":
        raise table.fault("owns", f"claims product code, {beyond}", "Remove `owns`, or use the class `executor`.")
    if role["facts_budget"] < MIN_FACTS_BUDGET:
        raise table.fault("facts_budget", "leaves too little room for facts.", f"Use at least {MIN_FACTS_BUDGET}.")


def _guardrail(name: str, table: _Table) -> Guardrail:
    return {
        "id": name,
        "checklist": table.get("checklist", str, f"guardrails/{name}.md"),
        "surface": table.get("surface", str, choices=SURFACES),
    }


def _check_spine(top: _Table, roles: dict[str, Role]) -> None:
    """Every round has one router, and starts and ends with the same two classes."""
    classes = [role["role_class"] for role in roles.values()]
    for needed in ("router", "planning", "closure"):
        if needed not in classes:
            raise top.fault("roles", f"has no role of the class `{needed}`.", "Restore that role: every team needs it.")
    if classes.count("router") > 1:
        raise top.fault("roles", "has more than one role of the class `router`.", "Keep one router.")
