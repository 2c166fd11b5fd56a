"""The paths that each role owns, and the commands that it is given."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from stnl.evidence.project.records import PRODUCT
from stnl.evidence.records import CommandKind
from stnl.facts.owners import ANY_CODER, owner_among
from stnl.repo.paths import basename, innermost, parent, upwards, within
from stnl.team.records import BriefedCommand, Member, Role
from stnl.team.section import command_line, path_line, size

if TYPE_CHECKING:
    from stnl.facts.model import Command, FactModel

_T = TypeVar("_T")
_C = TypeVar("_C", bound=Mapping[str, Any])
# The parts of a briefing's budget for a coder's own paths, and for others' inside them.
OWNED_SHARE, EXCLUDED_SHARE = 6, 12
_MAX_PER_KIND, _MAX_LINES = 4, 20
# The commands of one kind and folder that a class is given.
_COMMANDS = {"executor": 2, "execution-package-design": 1, "proof-design": 3, "proof-execution": 3}


def owner_of(path: str, team: Mapping[str, Member]) -> str | None:
    """The id of the coder that owns a file or folder, or None for a doc or another file that is open to all."""
    return owner_among(path, _all_owners(team))


def _all_owners(team: Mapping[str, Member]) -> dict[str, str]:
    """Each path that a coder owns, with that coder's id. Of two with the same path, the team's first has it.

    One that the config took from a coder and gave to none does not fall to the coder around it.
    """
    coders = [(agent, member) for agent, member in team.items() if member["role_class"] == "executor"]
    owners = {path: agent for agent, member in reversed(coders) for path in member["paths"]}
    return dict.fromkeys(_unsaid(team), ANY_CODER) | owners


def _unsaid(team: Mapping[str, Member]) -> set[str]:
    return {path for member in team.values() for path in member.get("unsaid", ())}


def _said(team: Mapping[str, Member]) -> dict[str, str]:
    unsaid = _unsaid(team)
    return {path: agent for path, agent in _all_owners(team).items() if path not in unsaid}


def owners_by_path(team: Mapping[str, Member]) -> dict[str, str]:
    """Those that the guard enforces: the ones that the coders are told of. The others are open, even inside those."""
    owners, every = _said(team), _all_owners(team)
    return owners | {path: ANY_CODER for path in _unsaid(team) if _holder(path, every) in owners}


def commands_for(path: str, commands: Iterable[_C]) -> list[_C]:
    """Of the fact model's commands, those for a file or folder: of each kind, the nearest folder's, best first."""
    distance = {folder: steps for steps, folder in enumerate(upwards(path))}
    above = [each for each in commands if _home(each) in distance and each.get("scope") != "each"]
    whole = sorted((each for each in above if each.get("scope") != "one"), key=lambda each: distance[_home(each)])
    nearest = {each["kind"]: each for each in reversed(whole)}

    def applies(command: _C) -> bool:
        best = nearest.get(command["kind"], command)
        is_same_tool = command.get("scope") == "one" and command["run"].split()[0] == best["run"].split()[0]
        return is_same_tool or distance[_home(command)] <= distance[_home(best)]

    return list(filter(applies, above))


def _home(command: Mapping[str, Any]) -> str:
    return str(command.get("path", command["cwd"]))


def paths_of(role: Role, facts: "FactModel") -> list[str]:
    """All of a role's paths, the product's first. One inside another counts, since another coder's may lie between."""
    names = [name for name in role["owns"] if name in PRODUCT] or role["owns"]
    surfaces = [facts.surfaces[name] for name in names]
    product = {path for each in surfaces for path in (*each.paths, *each.patterns)}
    return [*sorted(product), *sorted({path for each in surfaces for path in each.other_paths} - product)]


def owned_paths(agent: str, team: Mapping[str, Member], room: int) -> list[str]:
    """The paths that a coder is told of. One that is sure of none is told where its work lies all the same."""
    owners = _said(team)
    own = [path for path, owner in owners.items() if owner == agent and _coder_around(path, owners) != agent]
    return _fitting_paths(own or (team[agent]["paths"] if team[agent]["role_class"] == "executor" else []), room)


def excluded_paths(agent: str, team: Mapping[str, Member], room: int) -> list[str]:
    """The paths inside a coder's own that are another's."""
    owners = _said(team)
    inside = [path for path, owner in owners.items() if owner != agent and _coder_around(path, owners) == agent]
    return _fitting_paths(inside, room)


def _fitting_paths(paths: list[str], room: int) -> list[str]:
    ranked = sorted(paths, key=_rank)
    return sorted(fitting(ranked, [size(path_line(path)) for path in ranked], room))


def _rank(path: str) -> tuple[bool, bool, int, str]:
    """What is likely to cover more comes first: patterns, then folders, the outermost first."""
    return "**" not in path, "." in basename(path)[1:], path.count("/"), path


def beyond_the_lists(team: Mapping[str, Member], roles: Mapping[str, Role]) -> set[str]:
    """The detected paths that have no room in their coder's list, or in that of the coder around them."""
    owners = _said(team)
    holders = {path: _coder_around(path, owners) for path in owners}
    listed = [path for path in owners if holders[path] != owners[path]]
    own: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    beyond = set()
    for path in sorted(listed, key=lambda path: (not roles[owners[path]]["paths"], bool(holders[path]), _rank(path))):
        agent, holder, cost = owners[path], holders[path], size(path_line(path))
        fits = own[agent] + cost <= roles[agent]["facts_budget"] // OWNED_SHARE
        if holder:
            room = roles[holder]["facts_budget"] // EXCLUDED_SHARE
            fits = fits and inside[holder] + cost <= room
        if fits or roles[agent]["paths"]:
            own[agent] += cost
            inside[holder] += cost
        else:
            beyond.add(path)
    return beyond


def _holder(path: str, owners: Mapping[str, str]) -> str:
    return "" if path == "." else innermost(parent(path), owners)


def _coder_around(path: str, owners: Mapping[str, str]) -> str:
    return owners.get(_holder(path, owners), "")


def commands_of(role: Role, facts: "FactModel", room: int) -> list[BriefedCommand]:
    """The best of each kind first, then of each folder, tests leading, then others; shown in the model's order."""
    most = _COMMANDS.get(role["role_class"], 0)
    is_coder = role["role_class"] == "executor" and bool(role["owns"] or role["paths"])
    given = _for_coder(role, facts) if is_coder else _for_others(role, facts.commands) if most else []
    seen: Counter[tuple[str, str]] = Counter()
    wanted: list[tuple[tuple[bool, int, bool, int], int, BriefedCommand]] = []
    for index, command in enumerate(given):
        kind = "example" if command.scope == "one" else command.kind
        # The others are few already, or the maintainers listed them.
        limit = most if kind == "example" else _MAX_PER_KIND if command.scope == "package" else len(given)
        is_repeat = kind == "example" and any(command.run == entry[2]["run"] for entry in wanted)
        if seen[kind, command.cwd] < most and seen[kind, ""] < limit and not is_repeat:
            rank = (seen[kind, ""] > 0, seen[kind, command.cwd], kind != "test", seen[kind, ""])
            briefed = BriefedCommand(kind=command.kind, run=command.run, cwd=command.cwd, writes=command.writes)
            if kind == "example" and "<" not in command.run:
                briefed["is_sample"] = True
            wanted.append((rank, index, briefed))
            seen.update([(kind, command.cwd), (kind, "")])
    wanted.sort(key=lambda entry: entry[:2])
    firsts = sum(not entry[0][0] for entry in wanted)
    costs = [size(command_line(entry[2])) for entry in wanted]
    kept = fitting(wanted, costs, max(room, sum(costs[:firsts])))[: _MAX_LINES if is_coder else None]
    shown = [entry[2] for entry in sorted(kept, key=lambda entry: entry[1])]
    # Of many packages' set-ups, only those with a check of their own here are worth a line.
    if sum(each.kind == "setup" for each in facts.commands) > _MAX_PER_KIND:
        checked = {".", *(each["cwd"] for each in shown if each["kind"] != "setup")}
        return [each for each in shown if each["cwd"] in checked]
    return shown


def _for_others(role: Role, commands: "list[Command]") -> "list[Command]":
    """Whoever validates should leave the files as they are, but can't do without the project's main tests or build."""
    found: list[Command] = []
    for kind in get_args(CommandKind):
        own = [each for each in commands if each.kind == kind and (kind != "setup" or "execute" in role["tools"])]
        is_proof = role["role_class"].startswith("proof")
        own = [each for each in own if not (is_proof and kind == "lint" and each.writes)]
        main = own[:1] * (kind != "format")
        rest = [each for each in own[len(main) :] if not (is_proof and each.writes)]
        # A test command that isn't known to go through the packages may leave theirs out.
        if any(_is_for_all(each) and (kind != "test" or each.scope == "packages") for each in own[:1]):
            rest = [each for each in rest if each.scope != "package" and (each.scope != "each" or kind == "test")]
        found += [*main, *_without_repeats(rest)]
    return found


def _for_coder(role: Role, facts: "FactModel") -> "list[Command]":
    paths = set(role["paths"])
    above = {".", *(folder for path in paths for folder in upwards(path))}
    every = {path for name in PRODUCT for path in facts.surfaces[name].paths} | paths

    def is_own(folder: str) -> bool:
        return innermost(folder, every) in paths

    def is_for(command: "Command") -> bool:
        if command.surfaces and role["owns"] and set(role["owns"]).isdisjoint(command.surfaces):
            return False
        return command.path in above or is_own(command.path)

    mine = list(filter(is_for, facts.commands))
    units = [unit for unit in facts.units if is_own(unit.path)]
    found: list[Command] = []
    for kind in get_args(CommandKind):
        checked = [unit.path for unit in units if kind != "test" or "tests" in unit.surfaces]
        found += _nearest([each for each in mine if each.kind == kind], checked)
    return found


def _nearest(commands: "list[Command]", packages: list[str]) -> "list[Command]":
    """The packages' own tests take the place of the whole repository's, if a few lines cover them all.

    Of any other kind, only the config's commands for those packages do.
    """
    lines = list(_without_repeats(commands))
    whole = next(filter(_is_for_all, commands), None)
    if whole is None:
        return lines
    local = [each for each in commands if each.path != "." and each.scope in ("folder", "package")]
    fans_out = whole.kind == "test" and whole.scope == "packages"
    covered = {each.path for each in local if fans_out or each.evidence_refs[0].path == "stnl.toml"}
    own = [each for each in lines if each.scope in ("package", "each")]
    is_short = len(own) < _MAX_PER_KIND or any(each.scope == "each" for each in own)
    if packages and covered.issuperset(packages) and is_short:
        return [each for each in lines if each is not whole]
    return lines if whole.kind == "test" else [each for each in lines if each.scope not in ("package", "each")]


def _is_for_all(command: "Command") -> bool:
    return command.path == "." and command.scope in ("folder", "packages")


def _without_repeats(commands: "list[Command]") -> "Iterator[Command]":
    """A pattern takes the place of the commands that it stands for, unless they are only one or two."""
    patterns = [each for each in commands if each.scope == "each"]
    counts = Counter((each.kind, each.run) for each in commands if each.cwd != "." and each.scope != "each")
    pending = {(each.kind, each.run): each for each in patterns if counts[each.kind, each.run] not in (1, 2)}
    homes = {key: pattern.path for key, pattern in pending.items()}
    for command in commands:
        key = command.kind, command.run
        if key not in homes or command.cwd == "." or not within(command.cwd, homes[key]):
            yield from [command] * (command.scope != "each")
        elif key in pending:
            yield pending.pop(key)


def fitting(items: list[_T], costs: list[int], room: int) -> list[_T]:
    """The items from the start that fit."""
    return [item for item, total in zip(items, accumulate(costs), strict=True) if total <= room]
