"""The clients that stnl writes for. Each is one folder in this package, and one name below."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, cast

from stnl.targets.guarding import POLICY_SITE, Guarding

if TYPE_CHECKING:  # A hook imports this package on every tool call.
    from stnl.artifact import Kind, Site
    from stnl.targets.base import Target

NAMES = (
    "vscode",
    "codex",
    "claude",
    "gemini",
    "opencode",
    "cursor",
)
ALIASES = {"copilot": "vscode"}


@cache
def target(name: str) -> Target:
    """The client called `name`, one of NAMES. Its module is imported on first use."""
    client: Target = import_module(f"{__name__}.{name}.target").TARGET
    return client


def guard(name: str) -> Guarding:
    return cast(Guarding, import_module(f"{__name__}.{name}.guard"))


def sites(names: Iterable[str] = NAMES) -> list[Site]:
    """Every place in which stnl may have put something for these clients."""
    found = [(target(name).shadowed_by, site) for name in names for site in (*target(name).sites(), *guard(name).SITES)]
    moved = [site._replace(path=shadows[site.path]) for shadows, site in found if site.path in shadows]
    return [*(site for _, site in found), *moved, POLICY_SITE] if found else []


def kind_of(path: str) -> Kind | None:
    """That of the artifacts which stand there."""
    return _kinds().get(path) or _kinds().get(path.rpartition("/")[0])


@cache
def _kinds() -> dict[str, Kind]:
    return {site.path: site.kind for site in reversed(sites())}
