"""A role with nothing but what its class gives it."""

import re

from stnl.team.classes import CLASSES
from stnl.team.records import Role

MIN_FACTS_BUDGET = 4000
ROLE_ID = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")


def plain_role(name: str, role_class: str, description: str) -> Role:
    return {
        "id": name,
        "role_class": role_class,
        "description": " ".join(description.split()),
        "template": "",
        "tools": list(CLASSES[role_class].tools),
        "reading_scope_class": CLASSES[role_class].reading_scope,
        "when": ["always"],
        "owns": [],
        "aliases": [],
        "facts_budget": MIN_FACTS_BUDGET,
        "paths": [],
        "mcp": [],
        "effort": None,
        "prompt": None,
        "external": False,
    }
