"""The smallest sequence of a team's agents that can handle a request."""

import re
from typing import NamedTuple, TypedDict

from stnl.operate.routing.reading import Reading, read, surface_of_file, surfaces_named
from stnl.operate.words import vocabulary
from stnl.team.records import Member

Team = dict[str, Member]

_VISIBLE_SURFACES = frozenset({"web_ui", "ios"})
_LIST_ITEM = re.compile(r"^[ \t]*(?:\d+[.)]|[-*])[ \t]+(.+)", re.MULTILINE)
_NOT_NEEDED = {
    "router": "the task has no gates to hold",
    "design-contributor": "the request adds no flow or screen",
    "semantic-review": "the task has no risk track and is not structural",
    "sync": "it runs only if the closure ledger asks for it",
}


class Slice(TypedDict):
    """One piece of work that is delivered through every layer that it touches. `item` counts the request's list."""

    item: int | None
    agents: list[str]


class Pipeline(NamedTuple):
    agents: list[str]
    skipped: dict[str, str]
    slices: list[Slice]


def build_pipeline(reading: Reading, kind: str, risk_tracks: list[str], team: Team) -> Pipeline:
    executors = {agent: member for agent, member in team.items() if member["role_class"] == "executor"}
    owners = _owners(reading, executors)
    spared = {agent for layer in surfaces_named(reading.spared, "layer") for agent in _surface_owners(layer, executors)}
    classes = _classes(kind, risk_tracks, [team[agent] for agent in owners])
    agents: list[str] = []
    skipped: dict[str, str] = {}
    for role_class in vocabulary("routing")["steps"]["order"]:
        members = [agent for agent, member in team.items() if member["role_class"] == role_class]
        if role_class not in classes:
            chosen, reason = [], _NOT_NEEDED.get(role_class, f"a task of the kind {kind} does not need it")
        elif role_class == "executor":
            # With nothing to go by, any coder may be needed; the execution package narrows them down.
            chosen = owners or [agent for agent in members if agent not in spared] or members
            reason = "the request names no path or surface that it owns"
        else:
            chosen, reason = members[:1], "an earlier role in the catalog takes this step; name it to use it"
        agents += chosen
        skipped |= {agent: reason for agent in members if agent not in chosen}
    is_layered = "executor" in classes and len(owners) > 1
    return Pipeline(agents, skipped, _slices(reading, owners, executors) if is_layered else [])


def _classes(kind: str, risk_tracks: list[str], owners: list[Member]) -> set[str]:
    data = vocabulary("routing")
    entry = data["kinds"][kind]
    classes = {*entry.get("steps", data["steps"]["round"]), *entry.get("adds", ())}
    if "executor" in classes and risk_tracks:
        classes.add("semantic-review")
    if kind == "feature" and any(_VISIBLE_SURFACES.intersection(member["owns"]) for member in owners):
        classes.add("design-contributor")
    return classes


def _owners(reading: Reading, executors: Team) -> list[str]:
    """The coders that own the paths and surfaces in the request, in the team's order."""
    by_path = {agent for term in set(reading.terms) for agent in _path_owners(term, executors)}
    surfaces = surfaces_named(reading.words, "layer", "names", *(() if by_path else ("hints",)))
    chosen = by_path.union(*(_surface_owners(surface, executors)[:1] for surface in surfaces))
    return [agent for agent in executors if agent in chosen]


def _surface_owners(surface: str | None, executors: Team) -> list[str]:
    return [agent for agent, member in executors.items() if surface in member["owns"]]


def _path_owners(term: str, executors: Team) -> list[str]:
    """The owners of the deepest folder that holds `term`. The root holds everything, so it tells nothing."""
    if "/" not in term and "." not in term:
        return []
    path = f"{term.lstrip('@').removeprefix('./').strip('/')}/"
    depths = {
        agent: max((len(owned) for owned in member["paths"] if path.startswith(f"{owned.rstrip('/')}/")), default=0)
        for agent, member in executors.items()
    }
    deepest = max(depths.values(), default=0)
    holders = {agent: executors[agent] for agent, depth in depths.items() if depth == deepest}
    if deepest and len(holders) == 1:
        return list(holders)
    at_root = {agent: member for agent, member in executors.items() if "." in member["paths"]}
    if not deepest and len(at_root) == 1 and "/" in term and "." in term:
        return list(at_root)
    return _surface_owners(surface_of_file(term), holders)[:1] or (list(holders) if deepest else [])


def _slices(reading: Reading, owners: list[str], executors: Team) -> list[Slice]:
    """A slice for each listed item. A list that goes layer by layer is one slice, since no layer ships alone."""
    items = [_owners(read(item), executors) or owners for item in _LIST_ITEM.findall(reading.text)]
    if len(items) > 1 and all(len(agents) > 1 for agents in items):
        return [{"item": number, "agents": agents} for number, agents in enumerate(items, 1)]
    return [{"item": None, "agents": owners}]
