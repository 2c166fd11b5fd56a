"""The clients that stnl writes for. Each is one module in this package, with a `TARGET`, and one name below."""

from collections.abc import Iterable
from importlib import import_module

from stnl.artifact import Site
from stnl.targets.base import Target

NAMES = (
    "vscode",
    "codex",
    "claude",
    "gemini",
    "opencode",
    "cursor",
)


def target(name: str) -> Target:
    """The client called `name`, one of NAMES. Its module is imported on first use."""
    client: Target = import_module(f"{__name__}.{name}.target").TARGET
    return client


def sites(names: Iterable[str] = NAMES) -> list[Site]:
    """Every place in which stnl may have put something for these clients."""
    found = [(target(name).shadowed_by, site) for name in names for site in target(name).sites()]
    moved = [site._replace(path=shadows[site.path]) for shadows, site in found if site.path in shadows]
    return [site for _, site in found] + moved
