"""The policy: what each agent may do, who owns which path, and what is prohibited. It is committed with the agents."""

import os
from typing import NotRequired, TypedDict, cast

PATH = ".stnl/guard.toml"
VERSION = 1


class Agent(TypedDict):
    role_class: str
    tools: list[str]


class Rule(TypedDict):
    """A prohibition in its author's words. `instead` is what they say to do, if `rule` doesn't."""

    rule: str
    source: str
    instead: NotRequired[str]


class CommandRule(Rule):
    """It holds below `folder`. A `reach` of "direct" spares `run` behind a runner such as `uv run`, and "exact" also
    spares it with more arguments.
    """

    run: str
    reach: NotRequired[str]
    folder: NotRequired[str]


class FileRule(Rule):
    """`pattern` and `but` are written as in the root's .gitignore. A generator may still write a `generated` file."""

    pattern: str
    but: NotRequired[list[str]]
    generated: NotRequired[bool]


class Policy(TypedDict):
    """`agents` are stnl's own, by their installed names. No file rule holds for a path that is `editable`.

    `own` are stnl's files, besides those that bear its marker, and `settings` the clients' files that may hold a hook.
    """

    version: int
    main_session: bool
    own: list[str]
    settings: list[str]
    editable: list[str]
    agents: dict[str, Agent]
    owners: dict[str, str]
    commands: list[CommandRule]
    files: list[FileRule]


def root_above(folder: str) -> str | None:
    """The nearest folder that has a policy, within the repository that holds `folder`."""
    folder = os.path.realpath(folder)
    while not os.path.isfile(os.path.join(folder, PATH)):
        # A submodule has a .git file, and is part of the repository around it. Sandboxes leave empty .git folders.
        if os.path.lexists(os.path.join(folder, ".git", "HEAD")) or folder == (folder := os.path.dirname(folder)):
            return None
    return folder


def load(root: str) -> Policy | None:
    """None if it is missing, damaged, or of a form that another version of stnl wrote."""
    import tomllib  # A build imports this module too, and has no need of it.

    try:
        with open(os.path.join(root, PATH), encoding="utf-8-sig") as file:
            stored = tomllib.loads(file.read())
    except (OSError, ValueError):
        return None
    empty: dict[str, list[str]] = {"editable": [], "commands": [], "files": []}
    return cast(Policy, empty | stored) if stored.get("version") == VERSION else None
