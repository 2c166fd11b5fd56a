"""Small agent specs, and the header that a client reads for one."""

from stnl.targets import NAMES, target
from stnl.team.classes import CLASSES

BODY = "# Agent\n\nDo the work.\n\n## Local Notes\n"


def spec(role_class, model=None, description="Use it: always.", team=("agent", "planner", "coder")):
    limits = CLASSES[role_class]
    return {
        "role": {
            "id": team[0],
            "role_class": role_class,
            "description": description,
            "tools": list(limits.tools),
            "reading_scope_class": limits.reading_scope,
        },
        "name": team[0],
        "bundle_version": "1.0",
        "models": dict.fromkeys(NAMES, model),
        "team": {name: {"name": name} for name in team},
    }


def header(client, role_class, **changes):
    return target(client).parse(target(client).write(spec(role_class, **changes), BODY)).header
