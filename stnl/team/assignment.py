"""The paths that each role owns, and the commands that it is given."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import TYPE_CHECKING, TypeVar

from stnl.evidence.records import SurfaceName
from stnl.facts.owners import owner_among
from stnl.repo.paths import upwards
from stnl.team.records import BriefedCommand, Member, Role
from stnl.team.section import command_line, path_line, size

if TYPE_CHECKING:
    from stnl.facts.model import Command, FactModel

_T = TypeVar("_T")
PRODUCT: tuple[SurfaceName, ...] = ("server", "web_ui", "ios", "code")
# The commands of one kind and folder that a class is given.
_COMMANDS = {"executor": 2, "execution-package-design": 1, "proof-design": 3, "proof-execution": 3}


def owner_of(path: str, team: Mapping[str, Member]) -> str | None:
    """The id of the coder that owns a file or folder, or None for a doc or another file that is open to all."""
    return owner_among(path, owners_by_path(team))


def owners_by_path(team: Mapping[str, Member]) -> dict[str, str]:
    """Each path that a coder owns, with that coder's id. Of two with the same path, the team's first has it."""
    coders = [(agent, member) for agent, member in team.items() if member["role_class"] == "executor"]
    return {path: agent for agent, member in reversed(coders) for path in member["paths"]}


def commands_for(path: str, commands: Iterable[BriefedCommand]) -> list[BriefedCommand]:
    """The commands that check a file or folder: of each kind, those of the nearest folder that has any, best first."""
    distance = {folder: steps for steps, folder in enumerate(upwards(path))}
    above = [command for command in commands if command["cwd"] in distance]
    nearest = {each["kind"]: each["cwd"] for each in sorted(above, key=lambda each: -distance[each["cwd"]])}
    return [command for command in above if command["cwd"] == nearest[command["kind"]]]


def paths_of(role: Role, facts: "FactModel") -> list[str]:
    """All of a role's paths, for `Member`. One inside another counts, since another coder's may lie between."""
    return sorted({path for name in role["owns"] for path in facts.surfaces[name].paths})


def owned_paths(role: Role, facts: "FactModel", room: int) -> list[str]:
    """The outermost folders of the role's surfaces. If they are too many, their parents stand for them."""
    paths = set(paths_of(role, facts))
    while True:
        outermost = sorted(path for path in paths if paths.isdisjoint(_parents(path)))
        if sum(size(path_line(path)) for path in outermost) <= room or outermost == ["."]:
            return outermost
        depth = max(path.count("/") for path in outermost)
        if depth == 0:
            return fitting(outermost, [size(path_line(path)) for path in outermost], room)
        paths = {path.rpartition("/")[0] if path.count("/") == depth else path for path in outermost}


def excluded_paths(role: Role, facts: "FactModel", owned: list[str], room: int) -> list[str]:
    """The paths inside `owned` that are another coder's, the outermost first."""
    others = (name for name in PRODUCT if name not in role["owns"])
    own = set(owned)
    inside = {path for name in others for path in facts.surfaces[name].paths if not own.isdisjoint(_parents(path))}
    paths = sorted(inside - own, key=lambda path: (path.count("/"), path))
    return fitting(paths, [size(path_line(path)) for path in paths], room)


def _parents(path: str) -> list[str]:
    parts = path.split("/")
    return [] if path == "." else [".", *("/".join(parts[:end]) for end in range(1, len(parts)))]


def commands_of(role: Role, facts: "FactModel", owned: list[str], room: int) -> list[BriefedCommand]:
    """The best of each kind first, then the best of each folder, then alternatives; shown in the model's order."""
    most = _COMMANDS.get(role["role_class"], 0)
    seen: Counter[tuple[str, str]] = Counter()
    wanted: list[tuple[tuple[bool, int, int], int, BriefedCommand]] = []
    for index, command in enumerate(facts.commands):
        # Whoever validates should leave the files as they are, but can't do without the project's main linter.
        is_main = role["role_class"].startswith("proof") and command.kind != "format" and not seen[command.kind, ""]
        if (is_main or _is_for(role, command, owned)) and seen[command.kind, command.cwd] < most:
            rank = (seen[command.kind, ""] > 0, seen[command.kind, command.cwd], seen[command.kind, ""])
            briefed = BriefedCommand(kind=command.kind, run=command.run, cwd=command.cwd, writes=command.writes)
            wanted.append((rank, index, briefed))
            seen.update([(command.kind, command.cwd), (command.kind, "")])
    wanted.sort(key=lambda entry: entry[:2])
    firsts = sum(not entry[0][0] for entry in wanted)
    costs = [size(command_line(entry[2])) for entry in wanted]
    kept = fitting(wanted, costs, max(room, sum(costs[:firsts])))
    return [entry[2] for entry in sorted(kept, key=lambda entry: entry[1])]


def _is_for(role: Role, command: "Command", owned: list[str]) -> bool:
    """A coder runs the commands of its own surfaces, and the repository-wide ones of its folders or those above."""
    if role["role_class"].startswith("proof"):
        return not command.writes
    if role["role_class"] != "executor" or not role["owns"]:
        return True
    if command.surfaces:
        return not set(role["owns"]).isdisjoint(command.surfaces)
    return (
        any(path == command.cwd or path in _parents(command.cwd) or command.cwd in _parents(path) for path in owned)
        or command.cwd == "."
    )


def fitting(items: list[_T], costs: list[int], room: int) -> list[_T]:
    """The items from the start that fit."""
    return [item for item, total in zip(items, accumulate(costs), strict=True) if total <= room]
