"""What the guard would refuse, and how far each client holds to it."""

from typing import Any

from stnl import targets
from stnl.graph.analysis import Analysis
from stnl.guard.listing import prohibitions


def guard_record(build: Analysis) -> dict[str, Any] | None:
    return build.policy and {
        "prohibitions": list(prohibitions(build.policy, build.root, build.tree.files)),
        "clients": {client.name: targets.guard(client.name).ENFORCES for client in build.clients},
    }
