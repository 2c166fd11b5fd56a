"""Chooses the commands that agents are given: a few of each kind, best first."""

from collections.abc import Iterator
from typing import get_args

from stnl.evidence.document import Doc
from stnl.evidence.inventory import Candidate, Part, Project
from stnl.evidence.paths import depth, join, upwards, within
from stnl.evidence.records import CommandKind, SurfaceName
from stnl.evidence.sanitize import quotable
from stnl.evidence.shell.steps import split_steps
from stnl.evidence.shell.vetting import holds_secret
from stnl.evidence.tree import Tree
from stnl.facts.documented import Documented
from stnl.facts.model import Command, EvidenceRef
from stnl.facts.surfaces import PRODUCT, Layout, surfaces_of
from stnl.result import Finding, UsageError, error

# How far each source is trusted. A command's merit, at most 20, is added to that of its best source.
_TRUST = {"kit": 1000, "guide": 30, "doc": 18, "ci": 16, "task": 10, "implied": 8, "passing": 2, "script": -6}
_CONFIRMED, _AT_ROOT, _PER_SURFACE, _OFF_PRODUCT = 3, 8, 3, -12
_LEAST_MERIT, _WORTH_ADDING = -10, 12
_MAX_PER_KIND, _MAX_VARIANTS, _MAX_REFS = 6, 2, 3


def resolve_commands(
    project: Project, docs: list[Doc], layout: Layout, tree: Tree, overrides: dict[CommandKind, list[str]]
) -> tuple[list[Command], list[Finding]]:
    documented = Documented(project, docs, layout, tree)
    reach = _Reach(project, layout)
    spellings: dict[tuple[CommandKind, str], list[Candidate]] = {}
    for candidate in [*documented.candidates, *project["candidates"]]:
        if not documented.forbids(candidate):
            spellings.setdefault((candidate["kind"], candidate["key"]), []).append(candidate)
    commands: list[Command] = []
    for kind in get_args(CommandKind):
        if kind in overrides:
            commands += [_configured(kind, text, reach) for text in overrides[kind]]
        else:
            groups = [_best_first(group) for (each, _), group in spellings.items() if each == kind]
            commands += [_command(group, reach) for group in _chosen(groups, reach)]
    return commands, documented.findings


class _Reach:
    """Which parts of the product a command works on."""

    def __init__(self, project: Project, layout: Layout) -> None:
        self.layout = layout
        self.parts = [part for part in project["parts"] if part["signs"]]
        self.surfaces = [surfaces_of(part, layout.surfaces) for part in self.parts]
        self.known: dict[tuple[str, ...], frozenset[int]] = {}
        self.below: dict[str, list[int]] = {}
        for index, part in enumerate(self.parts):
            for folder in upwards(part["folder"]):
                self.below.setdefault(folder, []).append(index)

    def of(self, candidate: Candidate) -> frozenset[int]:
        """The parts' indexes. A tool works on the parts of its ecosystem below its folder, or else the one above."""
        return frozenset().union(*(self._at(folder, ecosystem) for folder, ecosystem in candidate["reach"]))

    def _at(self, folder: str, ecosystem: str) -> frozenset[int]:
        def fits(part: Part) -> bool:
            return ecosystem in ("", part["ecosystem"])

        if (folder, ecosystem) not in self.known:
            below = [index for index in self.below.get(folder, ()) if fits(self.parts[index])]
            here = [index for index in below if self.parts[index]["folder"] == folder]
            above = (i for i, part in enumerate(self.parts) if fits(part) and within(folder, part["folder"]))
            # A package with surfaces of its own is tested alone; a workspace's root stands for its members.
            is_app = any(name in PRODUCT[:3] for index in here for name in self.surfaces[index])
            self.known[folder, ecosystem] = frozenset(
                here if is_app and ecosystem == "node" else below or [*above][-1:]
            )
        return self.known[folder, ecosystem]

    def served(self, candidate: Candidate) -> list[SurfaceName]:
        """Empty where a command at the root serves every surface, or none that is known."""
        present = [name for name in PRODUCT if self.layout.surfaces[name].present]
        if candidate.get("surface") in present:
            return [candidate["surface"]]
        names = {name for index in self.of(candidate) for name in self.surfaces[index]}
        cwd = candidate["cwd"]
        names = names & set(present) or {
            n for n in present if cwd != "." and any(p != "." and within(cwd, p) for p in self.layout.surfaces[n].paths)
        }
        return [] if len(names) == len(present) and cwd == "." else [name for name in present if name in names]

    def has_own_product(self, indexes: frozenset[int]) -> bool:
        """Whether one of these parts is a product in itself, and not a workspace's root or a module of an app."""
        return any(not self.parts[i]["shared"] and not set(PRODUCT).isdisjoint(self.surfaces[i]) for i in indexes)

    def has_tests(self, candidate: Candidate) -> bool:
        """Whether there is anything for a test command to run. A kit and CI are believed."""
        if candidate["source"] == "kit":
            return True
        if not self.layout.surfaces["tests"].present:
            return False
        tested = [part for part in self.parts if "tests" in part["signs"]]
        if candidate["source"] == "ci" or not tested or not all(ecosystem for _, ecosystem in candidate["reach"]):
            return True
        ecosystems = {ecosystem for _, ecosystem in candidate["reach"]}
        return any("tests" in self.parts[index]["signs"] for index in self.of(candidate)) or any(
            part["ecosystem"] in {*ecosystems, "other"}
            and (within(part["folder"], candidate["cwd"]) or part["folder"] == ".")
            for part in tested
            if candidate["source"] != "implied" or part["ecosystem"] != "other"
        )


def _best_first(group: list[Candidate]) -> list[Candidate]:
    """A doc's spelling leads, unless it names another package manager than the lock file's."""
    ordered = sorted(group, key=lambda each: -_TRUST[each["source"]] - each["merit"])
    task = next((each for each in group if each["source"] == "task"), None)
    if task and ordered[0]["source"] != "kit" and _manager(ordered[0]) not in ("", _manager(task)):
        ordered[0] = {**ordered[0], "run": task["run"], "cwd": task["cwd"]}
    return ordered


def _manager(candidate: Candidate) -> str:
    return candidate["run"].partition(" ")[0] if " package " in candidate["key"] else ""


def _score(group: list[Candidate], reach: _Reach) -> int:
    best = group[0]
    score = _TRUST[best["source"]] + best["merit"] + _CONFIRMED * (len({each["source"] for each in group}) - 1)
    score += _AT_ROOT if best["cwd"] == "." else -depth(best["cwd"])
    served = {name for index in reach.of(best) for name in reach.surfaces[index] if name in PRODUCT}
    return score + (_PER_SURFACE * (len(served) - 1) if served else _OFF_PRODUCT)


def _is_usable(candidate: Candidate, reach: _Reach) -> bool:
    """Better no command than one for a corner of the project, except that any tests are better than none."""
    if candidate["kind"] == "test":
        return reach.has_tests(candidate)
    return candidate["source"] == "kit" or candidate["merit"] >= _LEAST_MERIT


def _chosen(groups: list[list[Candidate]], reach: _Reach) -> Iterator[list[Candidate]]:
    """All that a kit gives; then the best command for each part, surfaces not yet served first; then other tools'."""
    usable = [group for group in groups if _is_usable(group[0], reach)]
    from_kit = [group for group in usable if group[0]["source"] == "kit"]
    rest = sorted((group for group in usable if group[0]["source"] != "kit"), key=lambda group: -_score(group, reach))
    picked = list(from_kit)
    covered = {index for group in picked for index in reach.of(group[0])}
    served = {name for group in picked for name in reach.served(group[0]) or PRODUCT}
    extras: list[list[Candidate]] = []
    for group in rest:
        parts, names = reach.of(group[0]), set(reach.served(group[0]) or PRODUCT)
        if not picked or (parts - covered and names - served):
            picked.append(group)
        elif not from_kit and reach.has_own_product(parts - covered) and _score(group, reach) >= _WORTH_ADDING:
            extras.append(group)
        else:
            continue
        covered |= parts
        served |= names
    picked += extras[: max(_MAX_PER_KIND - len(picked), 0)]
    yield from picked
    if not from_kit:
        worthy = [group for group in rest if _score(group, reach) >= _WORTH_ADDING]
        own = [group for group in worthy if group[0]["kind"] == "test" or reach.has_own_product(reach.of(group[0]))]
        yield from _variants(own, picked)


def _variants(groups: list[list[Candidate]], picked: list[list[Candidate]]) -> list[list[Candidate]]:
    """Further commands that run a tool or a suite that none so far does, such as the end-to-end tests."""
    used = {tool for group in picked for tool in group[0]["tools"]}
    found: list[list[Candidate]] = []
    for group in groups if all(group[0]["tools"] or group[0]["merit"] < 0 for group in picked) else ():
        has_room = len(found) < _MAX_VARIANTS and len(found) + len(picked) < _MAX_PER_KIND
        is_stated = not used or any(each["source"] not in ("implied", "passing") for each in group)
        is_fit = group[0]["merit"] >= 0 and group[0]["kind"] in ("test", "lint")
        if has_room and is_stated and is_fit and set(group[0]["tools"]) - used:
            found.append(group)
            used.update(group[0]["tools"])
    return found


def _command(group: list[Candidate], reach: _Reach) -> Command:
    best = group[0]
    places = list(dict.fromkeys((quotable(each["path"]), each["line"]) for each in group))[:_MAX_REFS]
    refs = [EvidenceRef(path=path, line=line, end_line=line) for path, line in places]
    return Command(kind=best["kind"], run=best["run"], cwd=best["cwd"], surfaces=reach.served(best), evidence_refs=refs)


def _configured(kind: CommandKind, text: str, reach: _Reach) -> Command:
    """The user's command is taken as it is, with a leading `cd` as its folder."""
    steps = list(split_steps(text))
    if any(map(holds_secret, steps)) or not text.isprintable():
        message = f"A {kind} command under [commands] holds a secret, a line break or an invisible character."
        raise UsageError(error("config", "stnl.toml", message, "Put secrets in the environment, and keep to one line."))
    first, chained, rest = text.strip().partition("&&")
    moves = bool(chained and steps and steps[0].folder) and first.startswith("cd ")
    run, cwd = (rest.strip(), join(".", steps[0].folder)) if moves else (text.strip(), ".")
    candidate = Candidate(
        kind=kind,
        run=run,
        cwd=cwd,
        key="",
        source="kit",
        merit=0,
        tools=[],
        reach=[[cwd, ""]],
        path="stnl.toml",
        line=1,
    )
    return _command([candidate], reach)
