"""What stnl.toml corrects in the facts and the roster."""

from typing import NamedTuple

from stnl.evidence.records import CommandKind


class Corrections(NamedTuple):
    surfaces: dict[str, bool]
    commands: dict[CommandKind, list[str]]
    folder_commands: dict[str, dict[CommandKind, list[str]]]
    outputs: list[str]
    pin: list[str]
    drop: list[str]
    scope: dict[str, list[str]]
    team_include: list[str]
    team_exclude: list[str]
