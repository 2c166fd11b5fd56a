"""Reads the targets and models back from managed files, for a run that is given neither."""

from stnl import targets
from stnl.targets.base import ParseError
from stnl.team.models import INHERIT
from stnl.workspace.inventory import Inventory

# Every team has these two. By default the first gets the strongest model and the second the last.
_TELLING_AGENTS = ("orchestrator", "finalizer")


def telling_files(inventory: Inventory) -> dict[str, list[str]]:
    """For each target with managed files, the text of those that tell its models."""
    found = {}
    for client in map(targets.target, targets.NAMES):
        if paths := inventory.managed(client):
            telling = [path for agent in _TELLING_AGENTS for path in paths if path.endswith(agent + client.suffix)]
            agents = (inventory.agent(client, path) for path in telling or paths[:1])
            found[client.name] = [agent.content for agent in agents if agent]
    return found


def models(files: dict[str, list[str]]) -> dict[str, list[str]]:
    """The allowed models that would give these files again."""
    return {
        name: list(dict.fromkeys(filter(None, (_model(name, text) for text in texts)))) for name, texts in files.items()
    }


def _model(name: str, text: str) -> str | None:
    client = targets.target(name)
    try:
        return str(client.parse(text).header.get("model") or INHERIT)
    except ParseError:
        return None
