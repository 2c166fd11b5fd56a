"""What the guard would refuse, and how far each client holds to it."""

import json
from typing import Any

from stnl import targets
from stnl.config.options import Options
from stnl.graph.analysis import Analysis
from stnl.graph.api import Run
from stnl.graph.cache import Cache
from stnl.graph.stages.guard import POLICY
from stnl.guard.listing import prohibitions
from stnl.guard.policy import Policy


def todays_policy(options: Options, build: Analysis) -> Policy | None:
    """The one that a build would install. None if the guard is off."""
    if not {"agents", "guard"} <= {*build.settings.outputs}:
        return None
    with Run(options).until("policy"):
        policy: Policy = json.loads(Cache(build.root).read(POLICY) or b"[null]")[0]
    return policy


def guard_record(policy: Policy | None, build: Analysis) -> dict[str, Any] | None:
    return policy and {
        "prohibitions": list(prohibitions(policy, build.root, build.tree.files)),
        "clients": {client.name: targets.guard(client.name).ENFORCES for client in build.clients},
    }
