"""Reads the bundle's catalog of roles and guardrails, and fills in what each entry leaves to its class."""

from typing import cast

from stnl.team.bundle import CATALOG, invalid, missing
from stnl.team.catalog_model import CatalogFile, RoleEntry
from stnl.team.records import Catalog, Guardrail, Role, Round
from stnl.team.roles import plain_role
from stnl.text.checked_toml import Mistakes, parse_toml


def parse_catalog(sources: dict[str, str]) -> Catalog:
    if CATALOG not in sources:
        raise missing(CATALOG)
    try:
        file = parse_toml(sources[CATALOG], CatalogFile, CATALOG, "its opening comment")
    except Mistakes as mistakes:
        raise invalid(CATALOG, *mistakes.found[0]) from None
    roles = {name: _role(name, entry) for name, entry in file.roles.items()}
    rails = {
        name: Guardrail(id=name, checklist=entry.checklist or f"guardrails/{name}.md", surface=entry.surface)
        for name, entry in file.guardrails.items()
    }
    for path in [role["template"] for role in roles.values()] + [rail["checklist"] for rail in rails.values()]:
        if path not in sources:
            raise missing(path)
    return {"version": file.version, "round": cast(Round, file.round.model_dump()), "roles": roles, "guardrails": rails}


def _role(name: str, entry: RoleEntry) -> Role:
    role = plain_role(name, entry.role_class, entry.description)
    return role | {
        "template": entry.template or f"agents/{name}.md",
        "tools": list(dict.fromkeys(entry.tools or role["tools"])),
        "reading_scope_class": entry.reading_scope_class or role["reading_scope_class"],
        "when": entry.when if entry.when is not None else [*entry.owns] or role["when"],
        "owns": entry.owns,
        "aliases": entry.aliases,
        "facts_budget": entry.facts_budget,
    }
