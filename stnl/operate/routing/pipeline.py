"""The smallest sequence of a team's agents that can handle a request."""

from collections.abc import Sequence
from typing import NamedTuple

from stnl.operate.project import Project
from stnl.operate.routing.ambiguity import Ambiguity
from stnl.operate.routing.owners import Owners
from stnl.operate.routing.reading import Reading
from stnl.operate.routing.size import Size, size_of
from stnl.operate.routing.slices import Slice, slices_of
from stnl.operate.routing.specialists import Candidates, candidates
from stnl.operate.words import vocabulary

_VISIBLE_SURFACES = frozenset({"web_ui", "ios"})
# A specialist of these classes runs beside the usual role. One of any other class takes its step.
_BESIDE = ("semantic-review", "design-contributor")
_NOT_NEEDED = {
    "router": "the task has no gates to hold",
    "design-contributor": "the request adds no flow or screen",
    "semantic-review": "the task has no risk track and is not structural",
    "sync": "it runs only if the closure ledger asks for it",
}


class Task(NamedTuple):
    reading: Reading
    kind: str
    risk_tracks: list[str]
    gate: Ambiguity


class Pipeline(NamedTuple):
    agents: list[str]
    skipped: dict[str, str]
    slices: Sequence[Slice] = ()
    size: Size | None = None  # None where nothing changes, so that no round runs


def build_pipeline(project: Project, task: Task) -> Pipeline:
    team, entry = project.team.members, vocabulary("routing")["kinds"][task.kind]
    roles = candidates(project, task.reading, task.kind == "docs", task.risk_tracks)
    if "steps" in entry:
        return Pipeline(*_staff(project, set(entry["steps"]), roles, [], task.kind, None))
    owners, steps = Owners(project), project.catalog["round"]
    named = owners.named(task.reading) or [agent for agent in roles.fitting if agent in owners.coders]
    # With nothing to go by, any coder may be needed; the execution package narrows them down.
    coders = named or [agent for agent in owners.coders if agent not in owners.spared(task.reading)] or owners.coders
    slices = [] if task.kind == "docs" else slices_of(task.reading, task.kind in ("feature", "ui"), owners, coders)
    likely = named or owners.likely(task.reading)
    sole = named or (likely if len(likely) == 1 else [])
    if len(slices) > 1:
        size = Size("full", "it lists several features")
    else:
        size = size_of(task.reading, task.kind, task.risk_tracks, task.gate["signals"], sole)
    if size.round == "quick":
        coders = sole[:1] if task.kind != "docs" and sole else owners.nearest(task.reading)
        return Pipeline(*_staff(project, set(steps["quick"]), roles, coders, task.kind, size), [], size)
    classes = {*steps["always"], *steps["with_coder"], *entry.get("adds", ())}
    if task.risk_tracks:
        classes.add("semantic-review")
    if task.kind == "feature" and any(_VISIBLE_SURFACES.intersection(team[agent]["owns"]) for agent in named):
        classes.add("design-contributor")
    coders = [agent for agent in owners.coders if agent in coders or any(agent in each["agents"] for each in slices)]
    return Pipeline(*_staff(project, classes, roles, coders, task.kind, size), slices, size)


def _staff(
    project: Project, classes: set[str], roles: Candidates, coders: list[str], kind: str, size: Size | None
) -> tuple[list[str], dict[str, str]]:
    """Who takes each step, in the round's order, and why each other member of the team is left out."""
    team = project.team.members
    agents: list[str] = []
    skipped: dict[str, str] = {}
    for role_class in project.catalog["round"]["order"]:
        members = [agent for agent, member in team.items() if member["role_class"] == role_class]
        usual = [agent for agent in members if agent in roles.usual][:1] if role_class in classes else []
        special = [agent for agent in members if agent in roles.fitting]
        if role_class == "executor":
            chosen = coders
        elif role_class in _BESIDE and (size or role_class in classes):
            chosen = usual + special
        else:
            chosen = (special[:1] or usual) if role_class in classes else []
        agents += chosen
        for agent in (agent for agent in members if agent not in chosen):
            if role_class in classes or (role_class in _BESIDE and size and agent not in roles.usual):
                skipped[agent] = f"the request names nothing that it {'owns' if role_class == 'executor' else 'is for'}"
            elif size and size.round == "quick":
                skipped[agent] = "a quick round does without it"
            else:
                skipped[agent] = _NOT_NEEDED.get(role_class, f"a task of the kind {kind} does not need it")
    return agents, skipped
