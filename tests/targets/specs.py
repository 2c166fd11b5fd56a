"""Small agent specs, and the header that a client reads for one."""

from stnl.targets import NAMES, target
from stnl.team.roles import plain_role

BODY = "# Agent\n\nDo the work.\n\n## Local Notes\n"


def spec(role_class, model=None, description="Use it: always.", team=("agent", "planner", "coder")):
    return {
        "role": {**plain_role(team[0], role_class, ""), "description": description},
        "skills": False,
        "name": team[0],
        "bundle_version": "1.0",
        "models": dict.fromkeys(NAMES, model),
        "team": {name: {"name": name} for name in team},
    }


def header(client, role_class, **changes):
    return target(client).parse(target(client).write(spec(role_class, **changes), BODY)).header
