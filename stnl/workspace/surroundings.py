"""The user's files that bear on whether a client loads stnl's: rival agents, overriding files and ignore patterns."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TypedDict

from stnl import targets
from stnl.artifact import Artifact
from stnl.repo.listing import Ignore, Listing, ignoring
from stnl.targets.base import Target
from stnl.workspace.inventory import Inventory, plain_text

# Clients load headers that no parser would, so the name is searched for.
_NAME = r"""(?m)^["']?name["']?[ \t]*[:=][ \t]*["']?([^"'#\n]*?)["']?[ \t]*(?:#.*)?$"""
_BODY = r"""(?s)\n---.*|('{3}|"{3}).*?\1"""


class Surroundings(TypedDict):
    """For each client, the name in each agent file that is not stnl's; each untracked file that a client reads in place
    of one of stnl's; and the pattern that keeps each of stnl's files out of git.
    """

    agents: dict[str, dict[str, str]]
    shadows: dict[str, str]
    ignored: dict[str, Ignore]


def look(
    inventory: Inventory, artifacts: Sequence[Artifact], planned: Mapping[str, bool], listing: Listing
) -> Surroundings:
    """`planned` says of each file in the plan whether it stays."""
    clients = [*map(targets.target, dict.fromkeys(each.owner for each in artifacts if each.owner in targets.NAMES))]
    with_agents = {artifact.owner for artifact in artifacts if artifact.kind == "agent"}
    written = {artifact.path for artifact in artifacts}
    config = ["stnl.toml"] * inventory.is_file("stnl.toml")
    return {
        "agents": {
            client.name: dict(other_agents(inventory, client, planned))
            for client in clients
            if client.name in with_agents
        },
        "shadows": {
            shadow: path
            for client in clients
            for path, shadow in client.shadowed_by.items()
            if path in written and shadow not in written and inventory.is_file(shadow) and inventory.read(shadow)
        },
        "ignored": ignoring(inventory.root, listing, [*config, *(path for path, stays in planned.items() if stays)]),
    }


def other_agents(inventory: Inventory, client: Target, planned: Collection[str]) -> Iterator[tuple[str, str]]:
    """The path and name of each agent that the client loads, besides those in `planned`."""
    for top in (client.folder, *client.other_folders):
        for path in _below(inventory, top, client.nests_agents, planned):
            if path.endswith(os.path.splitext(client.path("name"))[1]) and inventory.is_file(path):
                # A header ends at `---`, or in TOML stands on both sides of the long string.
                header = re.sub(_BODY, "", plain_text(inventory.read(path) or b""))
                stem = path.removeprefix(f"{top}/").partition(".")[0]
                yield path, named[1] if (named := re.search(_NAME, header)) else stem


def _below(inventory: Inventory, folder: str, deep: bool, planned: Collection[str]) -> Iterator[str]:
    for path in (path for path in inventory.paths_in(folder) if path not in planned):
        yield path
        if deep and inventory.is_real_folder(path):
            yield from _below(inventory, path, deep, planned)
