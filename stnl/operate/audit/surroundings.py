"""What a client has besides the files that stnl writes for it, from the `audit.toml` in its folder."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from stnl.targets import NAMES
from stnl.text.wordlists import load


class Surroundings(NamedTuple):
    built_in_agents: Sequence[str]
    agent_folders: Sequence[str]
    prompt_folders: Sequence[str]  # rules, commands and skills
    instruction_files: Sequence[str]  # loaded into every session
    settings_files: Sequence[str] = ()  # which may choose a model
    agent_tables: Sequence[str] = ()  # the keys under which those files define agents
    plugin_keys: Sequence[str] = ()  # and those under which they turn on plugins, which may bring agents
    model_aliases: Sequence[str] = ()  # names that follow the provider's releases, and so pin nothing
    log: str = ""  # where it keeps a session's log, if its folder has a `log` module to read one


def surroundings(name: str) -> Surroundings:
    return Surroundings(**load(f"targets/{name}/audit"))


@cache
def everywhere(key: str) -> list[str]:
    """The entries of one list, for all clients."""
    return list(dict.fromkeys(entry for name in NAMES for entry in getattr(surroundings(name), key)))
