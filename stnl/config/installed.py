"""Reads the targets and models back from managed files, for a run that is given neither."""

from stnl import targets
from stnl.targets.base import ParseError, Target
from stnl.team.models import INHERIT
from stnl.workspace.inventory import Inventory
from stnl.workspace.record import Record

# By default the first group gets the strongest model, and the second the last. Any one of a group tells its model.
_TELLING_AGENTS = (("orchestrator", "planner", "package-designer"), ("finalizer", "validation-runner"))


def telling_files(inventory: Inventory) -> dict[str, list[str]]:
    """For each target with managed files, the text of those that tell its models."""
    found = {}
    for client in map(targets.target, targets.NAMES):
        if paths := inventory.managed(client.agent_site):
            found[client.name] = [_unedited(inventory, client, group) for group in _groups(paths, client.suffix)]
    return found


def _groups(paths: list[str], suffix: str) -> list[list[str]]:
    """A bundle of the user's own may have none of these agents. Then any will do."""
    groups = ([path for name in names for path in paths if path.endswith(name + suffix)] for names in _TELLING_AGENTS)
    return [group for group in groups if group] or [paths]


def _unedited(inventory: Inventory, client: Target, paths: list[str]) -> str:
    """The first file that is as stnl wrote it, so that a hand edit to one agent's model doesn't spread to the rest."""
    agents = [agent for path in paths if (agent := inventory.owned(client.agent_site, path))]
    wrote = Record(inventory).wrote
    text = next((agent for agent in agents if wrote(agent.text)), agents[0]).text
    return text.header + text.body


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
