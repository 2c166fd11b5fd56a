"""A hook's payload, in the same terms for every client."""

import re
from typing import Any, NamedTuple

Payload = dict[str, Any]

_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path")
_PATCH_KEYS = ("command", "input", "patch", "patchText")
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)"


class Call(NamedTuple):
    """`kind` is "edit", "shell", "spawn" or "reply", and `text` the command or the reply.

    `agent` is "" for the main session, and wherever the client doesn't say. Relative `paths` start at `folder`, and
    so does a command, unless it is `adrift`: then the client may run it in another folder without saying so.
    `thread` tells one run of an agent from another, and `log` is the file in which the client records it.
    `namesakes` are the files, from the root, in which the user would have defined an agent of the same name.
    """

    agent: str
    kind: str
    folder: str
    paths: tuple[str, ...] = ()
    text: str = ""
    adrift: bool = False
    thread: str = ""
    log: str = ""
    namesakes: tuple[str, ...] = ()


def tool_call(agent: str | None, kind: str | None, folder: str, arguments: Payload | str) -> Call | None:
    """None for a tool of no `kind`. An editing tool's arguments name its files, or hold a patch that does."""
    if kind is None:
        return None
    given = {"patch": arguments} if isinstance(arguments, str) else arguments
    if kind != "edit":
        return Call(agent or "", kind, folder, text=given.get("command", ""))
    paths = [part[key] for part in (given, *given.get("replacements", ())) for key in _PATH_KEYS if part.get(key)]
    paths += [path for key in _PATCH_KEYS if key in given for path in patched(given[key])]
    return Call(agent or "", kind, folder, tuple(paths))


def patched(patch: str) -> list[str]:
    """The files that a patch in the form of `apply_patch` names."""
    return re.findall(_PATCHED, patch)
