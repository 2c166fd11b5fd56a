"""What the guard needs to know about a client. Each has a `guard` module, which every hook call imports."""

import json
from collections.abc import Callable, Iterable
from typing import Protocol

from stnl.artifact import Artifact, Site
from stnl.guard.calls import Call, Payload
from stnl.guard.policy import PATH, Policy

COMMAND = "stnl guard"
TIMEOUT = 10
POLICY_SITE = Site(PATH, "file", "guard", "guard")

# Reads a client's settings file, whose path may start with `~`.
Settings = Callable[[str], Payload]
# Why a client skips its hooks, and the remedy.
Off = tuple[str, str] | None


class Guarding(Protocol):
    """`ENFORCES` says how far the client holds agents to `roles`, `prohibitions` and `replies`."""

    SITES: tuple[Site, ...]
    ENFORCES: dict[str, str]

    def read(self, payload: Payload) -> Call | None:
        """None for what the guard has no say in. The payload has a `cwd`."""

    def refuse(self, payload: Payload, reason: str) -> Payload: ...

    def send_back(self, payload: Payload, reason: str) -> Payload: ...

    def artifacts(self, policy: Policy, repeated: list[str]) -> Iterable[Artifact]:
        """`repeated` are the owned paths that also end a deeper one, as `src` ends `web/src`."""

    def switched_off(self, root: str, settings: Settings) -> Off: ...


def never_off(root: str, settings: Settings) -> Off:
    """For a client with no switch that stnl knows of."""
    return None


def hook_command(client: str) -> str:
    """For sh and PowerShell. It succeeds where stnl is missing, since some clients refuse a call if a hook fails."""
    return f"{COMMAND} {client}; exit 0"


def settings_site(path: str, client: str, entries: Payload) -> Site:
    return Site(path, "keys", client, "guard", keys=json.dumps(entries))


def nested_hooks(handler: Payload, **matchers: str) -> Payload:
    """Claude Code's form, which other clients took over. An event with no matcher is given ""."""
    groups = {event: {"matcher": matcher} if matcher else {} for event, matcher in matchers.items()}
    return {"hooks": {event: [{**group, "hooks": [{"type": "command", **handler}]}] for event, group in groups.items()}}
