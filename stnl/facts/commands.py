"""Chooses the commands that agents are given: a few of each kind, best first."""

from typing import get_args

from stnl.evidence.docs.document import Doc
from stnl.evidence.programs.known import WORDS
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.project.commands.vetting import holds_secret
from stnl.evidence.project.records import Candidate, Project
from stnl.evidence.records import CommandKind
from stnl.facts.command_coverage import Coverage
from stnl.facts.documented import Documented
from stnl.facts.model import Command
from stnl.facts.surface_set import PRODUCT, ref_to
from stnl.facts.surfaces import Layout
from stnl.repo.paths import depth, join
from stnl.repo.tree import Tree
from stnl.result import Finding, UsageError, error
from stnl.text.wordlists import words

# How far each source is trusted. A command's suitability, at most 20, is added to that of its best source.
_TRUST = {"kit": 1000, "guide": 30, "doc": 18, "ci": 16, "task": 10, "implied": 8, "passing": 2, "script": -6}
_CONFIRMED, _AT_ROOT, _PER_SURFACE, _OFF_PRODUCT = 3, 8, 3, -12
_LEAST_SUITABILITY, _FAIR_SUITABILITY, _WORTH_ADDING = -10, 4, 12
_MAX_PER_KIND, _MAX_VARIANTS, _MAX_REFS = 6, 2, 3


def resolve_commands(
    project: Project,
    docs: list[Doc],
    layout: Layout,
    tree: Tree,
    overrides: dict[CommandKind, list[str]],
    by_folder: dict[str, dict[CommandKind, list[str]]] | None = None,
) -> tuple[list[Command], list[Finding]]:
    documented = Documented(project, docs, layout, tree)
    coverage = Coverage(project, layout)
    spellings: dict[tuple[CommandKind, str], list[Candidate]] = {}
    for candidate in [*documented.candidates, *project["candidates"]]:
        if not documented.forbids(candidate):
            spellings.setdefault((candidate["kind"], candidate["key"]), []).append(candidate)
    commands: list[Command] = []
    for kind in get_args(CommandKind):
        if kind in overrides:
            commands += [_configured(kind, text, coverage) for text in overrides[kind]]
        else:
            groups = [_best_first(group) for (each, _), group in spellings.items() if each == kind]
            commands += [_command(group, coverage) for group in _chosen(groups, coverage)]
    return commands, documented.findings


def _best_first(group: list[Candidate]) -> list[Candidate]:
    """A doc's spelling leads, unless it names another package manager than the lock file's."""
    ordered = sorted(group, key=lambda each: -_TRUST[each["source"]] - each["suitability"])
    best, task = ordered[0], next((each for each in group if each["source"] == "task"), None)
    if task and best["source"] != "kit" and task["run"].split()[0] not in best["run"].split():
        ordered[0] = {**best, "run": task["run"], "cwd": task["cwd"]}
    return ordered


def _score(group: list[Candidate], coverage: Coverage) -> int:
    best = group[0]
    score = _TRUST[best["source"]] + best["suitability"] + _CONFIRMED * (len({each["source"] for each in group}) - 1)
    score += _AT_ROOT if best["cwd"] == "." else -depth(best["cwd"])
    served = coverage.touched(best)
    return score + (_PER_SURFACE * (len(served) - 1) if served else _OFF_PRODUCT)


def _is_usable(candidate: Candidate, coverage: Coverage) -> bool:
    """Better no command than one for a corner of the project, except that any tests are better than none."""
    if candidate["source"] == "kit":
        return True
    if candidate["kind"] == "test":
        return coverage.has_tests(candidate)
    return candidate["suitability"] >= _LEAST_SUITABILITY and not coverage.is_off_product(candidate)


def _chosen(groups: list[list[Candidate]], coverage: Coverage) -> list[list[Candidate]]:
    """All that a kit gives, or else the best command; then one for each part that has none; then other tools'."""
    usable = [group for group in groups if _is_usable(group[0], coverage)]
    from_kit = [group for group in usable if group[0]["source"] == "kit"]
    rest = [group for group in usable if group[0]["source"] != "kit"]
    rest.sort(key=lambda group: (-_score(group, coverage), -coverage.size(group[0])))
    picked = from_kit or rest[:1]
    rest = [group for group in rest if group not in picked and group[0]["source"] != "script"]
    for_surfaces, for_parts = _filling_gaps(picked, rest, coverage)
    if from_kit:
        return from_kit + for_surfaces
    picked = [*picked, *for_surfaces, *for_parts[: max(_MAX_PER_KIND - len(for_surfaces) - 1, 0)]]
    worthy = [group for group in rest if _score(group, coverage) >= _WORTH_ADDING]
    own = [group for group in worthy if group[0]["kind"] == "test" or coverage.has_own_product(coverage.of(group[0]))]
    return picked + _variants(own, picked)


def _filling_gaps(
    picked: list[list[Candidate]], rest: list[list[Candidate]], coverage: Coverage
) -> tuple[list[list[Candidate]], list[list[Candidate]]]:
    """Commands for the surfaces that have none yet, and for further parts. An end-to-end suite fills no gap."""
    filling = [group[0] for group in picked if not group[0]["is_suite"] or group[0]["source"] == "kit"]
    covered = {index for each in filling for index in coverage.of(each)}
    served = {name for each in filling for name in coverage.served(each) or PRODUCT}
    for_surfaces, for_parts = [], []
    for group in (group for group in rest if not group[0]["is_suite"]):
        parts, names = coverage.of(group[0]) - covered, set(coverage.served(group[0]) or PRODUCT)
        is_fair = group[0]["suitability"] >= _FAIR_SUITABILITY and any(each["source"] != "passing" for each in group)
        if parts and names - served and (is_fair or group[0]["kind"] == "test"):
            for_surfaces.append(group)
        elif is_fair and coverage.has_own_product(parts) and _score(group, coverage) >= _WORTH_ADDING:
            for_parts.append(group)
        else:
            continue
        covered |= parts
        served |= names
    return for_surfaces, for_parts


def _variants(groups: list[list[Candidate]], picked: list[list[Candidate]]) -> list[list[Candidate]]:
    """Further commands that run a tool or a suite that none so far does, such as the end-to-end tests."""
    used = {tool for group in picked for tool in group[0]["tools"]}
    found: list[list[Candidate]] = []
    # Where a chosen command's tools are unknown, it may well run the others already.
    is_clear = all(group[0]["tools"] or group[0]["suitability"] < 0 for group in picked)
    for group in groups:
        has_room = len(found) < _MAX_VARIANTS and len(found) + len(picked) < _MAX_PER_KIND
        is_stated = not used or any(each["source"] not in ("implied", "passing") for each in group)
        is_fit = group[0]["suitability"] >= 0 and group[0]["kind"] in ("test", "lint")
        if (
            (is_clear or group[0]["is_suite"])
            and group not in picked
            and has_room
            and is_stated
            and is_fit
            and set(group[0]["tools"]) - used
        ):
            found.append(group)
            used.update(group[0]["tools"])
    return found


def _command(group: list[Candidate], coverage: Coverage) -> Command:
    best = group[0]
    places = list(dict.fromkeys((each["path"], each["line"]) for each in group))
    refs = [ref_to(*place) for place in places[:_MAX_REFS]]
    kind, run = best["kind"], best["run"]
    writes = best["fixes"] or _formats(kind, run)
    return Command(
        kind=kind, run=run, cwd=best["cwd"], writes=writes, surfaces=coverage.served(best), evidence_refs=refs
    )


def _formats(kind: CommandKind, run: str) -> bool:
    return kind == "format" and not any(flag in run for flag in words(WORDS, "flag.checks"))


def _configured(kind: CommandKind, text: str, coverage: Coverage) -> Command:
    """The user's command is taken as it is, with a leading `cd` as its folder."""
    steps = list(written_steps(text))
    if any(map(holds_secret, steps)) or not text.isprintable():
        message = f"A {kind} command under [commands] holds a secret, a line break or an invisible character."
        raise UsageError(error("config", "stnl.toml", message, "Put secrets in the environment, and keep to one line."))
    first, chained, rest = text.strip().partition("&&")
    moves = bool(chained and steps and steps[0].folder) and first.startswith("cd ")
    run, cwd = (rest.strip(), join(".", steps[0].folder)) if moves else (text.strip(), ".")
    surfaces = [name for name in coverage.present if coverage.is_in(cwd, name)]
    refs = [ref_to("stnl.toml")]
    return Command(kind=kind, run=run, cwd=cwd, writes=_formats(kind, run), surfaces=surfaces, evidence_refs=refs)
