"""Chooses the commands that agents are given: the best few of each kind, and each package's own."""

from collections import Counter
from typing import Literal, get_args

from stnl.evidence.docs.document import Doc
from stnl.evidence.programs.known import WORDS
from stnl.evidence.project.records import PRODUCT, Candidate, Project
from stnl.evidence.records import CommandKind
from stnl.facts.commands.against_ci import held_against_ci
from stnl.facts.commands.corrections import configured, corrected
from stnl.facts.commands.coverage import Coverage
from stnl.facts.commands.documented import Documented
from stnl.facts.commands.patterns import patterns
from stnl.facts.commands.setups import setups
from stnl.facts.model import Command
from stnl.facts.surface_set import ref_to
from stnl.facts.surfaces import Layout
from stnl.repo.paths import depth
from stnl.repo.tree import Tree
from stnl.result import Finding
from stnl.text.wordlists import words

# How far each source is trusted. A command's suitability, at most 20, is added to that of its best source.
_TRUST = {"kit": 1000, "guide": 30, "doc": 18, "ci": 16, "task": 10, "implied": 8, "passing": 2, "script": -6}
_CONFIRMED, _AT_ROOT, _PER_SURFACE, _OFF_PRODUCT = 3, 8, 3, -12
_LEAST_SUITABILITY, _LEAST_OF_BUILD, _FAIR_SUITABILITY, _WORTH_ADDING = -10, 3, 4, 12
_MAX_PER_KIND, _MAX_VARIANTS, _MAX_EXAMPLES, _MAX_REFS = 6, 2, 2, 3


def resolve_commands(
    project: Project,
    docs: list[Doc],
    layout: Layout,
    tree: Tree,
    overrides: dict[CommandKind, list[str]],
    by_folder: dict[str, dict[CommandKind, list[str]]],
) -> tuple[list[Command], list[Finding]]:
    """Within a kind: the repository's best, then each package's own, the patterns for those, and the examples.

    Where the docs forbid the whole suite and nothing takes its place, the way to run one test comes first.
    """
    documented = Documented(project, docs, layout, tree)
    coverage = Coverage(project, layout)
    spellings: dict[CommandKind, dict[str, list[Candidate]]] = {kind: {} for kind in get_args(CommandKind)}
    has_banned_tests = False
    candidates = held_against_ci([*documented.candidates, *project["candidates"]], coverage, tree)
    for candidate in _without_guesses(candidates, docs, coverage):
        if candidate["key"] in project["only_in_ci"] and candidate["source"] != "kit":
            continue
        if not documented.bans.forbid(candidate):
            spellings[candidate["kind"]].setdefault(candidate["key"], []).append(candidate)
        elif candidate["kind"] == "test" and candidate["cwd"] == "." and not candidate["is_suite"]:
            has_banned_tests = True
    commands: list[Command] = []
    for kind, groups in spellings.items():
        if kind in overrides:
            found = [configured(kind, text, ".", coverage) for text in overrides[kind]]
        elif kind == "setup":
            found = setups(commands, project["installations"], documented.interpreter, coverage)
            found = [each for each in found if not documented.bans.forbid_a_step(each.run, each.cwd)]
        else:
            found = _detected([_best_first(group) for group in groups.values()], coverage)
        found = corrected(found, kind, by_folder, coverage, tree)
        is_replaced = has_banned_tests and not any(_is_whole(group[0]) for group in groups.values())
        commands += sorted([*found, *patterns(found)], key=lambda command: (command.scope == "one") != is_replaced)
    return commands, documented.findings


def _without_guesses(candidates: list[Candidate], docs: list[Doc], coverage: Coverage) -> list[Candidate]:
    """Where maintainers tell agents of several kinds of check in a language, its manifests imply no further one.

    They still imply tests, and a linter that only reports if the maintainers' rewrites files.
    """
    authored = {doc["path"] for doc in docs if doc["authored"]}
    told = [each for each in candidates if each["source"] == "guide" and each["path"] in authored]
    checks = (each for each in told if each["kind"] != "format")
    kinds = Counter(name for name, _ in {(name, each["kind"]) for each in checks for name in coverage.ecosystems(each)})
    wanted = {"test", *(each["kind"] for each in told if _only_fixes(each))}
    return [
        each
        for each in candidates
        if each["source"] != "implied"
        or each["kind"] in wanted
        or all(kinds[name] < 2 for name in coverage.ecosystems(each))
    ]


def _is_whole(candidate: Candidate) -> bool:
    """Whether it is a sound way to check the whole repository."""
    is_special = candidate["is_suite"] or candidate["is_example"] or candidate["suitability"] < _FAIR_SUITABILITY
    return candidate["folder"] == "." and not is_special and candidate["source"] != "implied"


def _detected(groups: list[list[Candidate]], coverage: Coverage) -> list[Command]:
    usable = [group for group in groups if _is_usable(group, coverage)]
    from_kit = [group for group in usable if group[0]["source"] == "kit"]
    ranked = _ranked([each for each in usable if each[0]["source"] != "kit" and not each[0]["is_example"]], coverage)
    chosen = _chosen(from_kit, ranked, coverage)
    chosen += _reporting(ranked, chosen)
    suites = [group for group in chosen[1:] if group[0]["is_suite"] and group[0]["source"] != "kit"]
    return [
        *(_command(group, coverage, _scope(group[0], coverage)) for group in chosen if group not in suites),
        *_of_packages(ranked, chosen, coverage),
        *(_command(group, coverage, "folder") for group in suites),
        *(_command(group, coverage, "one") for group in _examples(usable, chosen, coverage)),
    ]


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


def _is_usable(group: list[Candidate], coverage: Coverage) -> bool:
    """Better no command than one for a corner of the project, except that any tests are better than none."""
    candidate = group[0]
    if candidate["source"] == "kit":
        return True
    if candidate["kind"] == "test":
        return coverage.has_tests(candidate)
    is_meant = any(each["source"] != "passing" for each in group)
    least = _LEAST_OF_BUILD if candidate["kind"] == "build" else _LEAST_SUITABILITY
    return is_meant and candidate["suitability"] >= least and not coverage.is_off_product(candidate)


def _ranked(groups: list[list[Candidate]], coverage: Coverage) -> list[list[Candidate]]:
    """Best first. A sound command that the maintainers prescribe leads, if it covers what the best other one does."""
    ranked = sorted(groups, key=lambda group: (-_score(group, coverage), -coverage.size(group[0])))
    sound = [group for group in ranked if not group[0]["is_suite"] and group[0]["suitability"] >= 0]
    sound = [group for group in sound if not group[0]["fixes"] or group is ranked[0]]
    needed = set(coverage.touched(sound[0][0])) if sound else set()
    prescribed = (each for each in sound if each[0]["source"] == "guide" and needed <= set(coverage.touched(each[0])))
    fair = (each for each in sound[:1] if ranked[0][0]["is_suite"] and each[0]["source"] != "passing")
    lead = next(prescribed, None) or next(fair, None)
    return sorted(ranked, key=lambda group: group is not lead)


def _chosen(from_kit: list[list[Candidate]], rest: list[list[Candidate]], coverage: Coverage) -> list[list[Candidate]]:
    """All that a kit gives, or else the best command; then one for each part that has none; then other tools'."""
    picked = from_kit or rest[:1]
    rest = [group for group in rest if group not in picked and group[0]["source"] != "script"]
    for_surfaces, for_parts = _filling_gaps(picked, rest, coverage)
    if from_kit:
        return from_kit + for_surfaces
    picked = [*picked, *for_surfaces, *for_parts[: max(_MAX_PER_KIND - len(for_surfaces) - 1, 0)]]
    picked = _main_code_first(picked, coverage)
    worthy = [group for group in rest if _score(group, coverage) >= _WORTH_ADDING]
    own = [group for group in worthy if group[0]["kind"] == "test" or coverage.has_own_product(coverage.of(group[0]))]
    return picked + _variants(own, picked)


def _main_code_first(picked: list[list[Candidate]], coverage: Coverage) -> list[list[Candidate]]:
    """Unless it is prescribed, the check of a server's few scripts doesn't go before that of the server.

    Even then, that of one package doesn't go before that of the workspace.
    """
    if not picked or not (first := coverage.of(picked[0][0])):
        return picked
    is_prescribed, is_of_one = picked[0][0]["source"] == "guide", picked[0][0]["folder"] != picked[0][0]["cwd"]
    rivals = [picked[0]]
    rivals += [group for group in picked if not is_prescribed and first.isdisjoint(coverage.of(group[0]))]
    rivals += [group for group in picked if is_of_one and first < coverage.of(group[0])]
    main = max(rivals, key=lambda group: coverage.size(group[0]))
    return sorted(picked, key=lambda group: group is not main)


def _filling_gaps(
    picked: list[list[Candidate]], rest: list[list[Candidate]], coverage: Coverage
) -> tuple[list[list[Candidate]], list[list[Candidate]]]:
    """Commands for the surfaces that have none yet, and for further parts. An end-to-end suite fills no gap."""
    filling = [group[0] for group in picked if not group[0]["is_suite"] or group[0]["source"] == "kit"]
    covered = {index for each in filling for index in coverage.of(each)}
    served = {name for each in filling for name in coverage.served(each) or PRODUCT}
    prescribed_in = {each["cwd"] for each in filling if each["source"] == "guide"}
    for_surfaces, for_parts = [], []
    for group in (group for group in rest if not group[0]["is_suite"]):
        parts, names = coverage.of(group[0]) - covered, set(coverage.served(group[0]) or PRODUCT)
        is_fair = group[0]["suitability"] >= _FAIR_SUITABILITY and any(each["source"] != "passing" for each in group)
        is_better_than_none = group[0]["kind"] == "test" and group[0]["cwd"] not in prescribed_in
        if coverage.of(group[0]) and names - served and (is_fair or is_better_than_none):
            for_surfaces.append(group)
        elif is_fair and coverage.has_own_product(parts) and _score(group, coverage) >= _WORTH_ADDING:
            for_parts.append(group)
        else:
            continue
        covered |= parts
        served |= names
    return for_surfaces, for_parts


def _variants(groups: list[list[Candidate]], picked: list[list[Candidate]]) -> list[list[Candidate]]:
    """Further commands that run a tool or a suite that none so far does, such as the end-to-end tests.

    Beside a prescribed command, only a prescribed one is worth a line.
    """
    used = {tool for group in picked for tool in group[0]["tools"]}
    found: list[list[Candidate]] = []
    if any(group[0]["source"] == "guide" for group in picked[:1]):
        groups = [group for group in groups if group[0]["source"] == "guide"]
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


def _only_fixes(candidate: Candidate) -> bool:
    return candidate["kind"] == "lint" and candidate["fixes"]


def _reporting(ranked: list[list[Candidate]], chosen: list[list[Candidate]]) -> list[list[Candidate]]:
    """For each folder whose linters all rewrite files, the best that runs one of them and doesn't."""
    has_one = {group[0]["folder"] for group in chosen if not group[0]["fixes"]}
    wanted = {(each["folder"], tool) for each, *_ in chosen if _only_fixes(each) for tool in each["tools"]}
    found: dict[str, list[Candidate]] = {}
    for group in ranked if wanted else ():
        best = group[0]
        is_fit = not best["fixes"] and best["source"] != "passing" and best["folder"] not in has_one
        if is_fit and any((best["folder"], tool) in wanted for tool in best["tools"]):
            found.setdefault(best["folder"], group)
    return list(found.values())


def _of_packages(ranked: list[list[Candidate]], chosen: list[list[Candidate]], coverage: Coverage) -> list[Command]:
    """The best of each package that has none yet, large ones first.

    What a manifest only implies yields to a command that covers it, unless that is a linter that rewrites files.
    Tests that no other command reaches, as those in a further language, count as much as the chosen ones.
    """
    covered = {index for group in chosen if not _only_fixes(group[0]) for index in coverage.of(group[0])}
    untested = {i for i, part in enumerate(coverage.parts) if part["folder"] in coverage.packages} - covered
    taken = {".", *(group[0]["folder"] for group in chosen if not group[0]["is_suite"])}
    found: list[tuple[int, Command]] = []
    for group in ranked:
        best, sources = group[0], {each["source"] for each in group} - {"passing", "script"}
        is_only_one = best["kind"] == "test" and not untested.isdisjoint(coverage.of(best))
        is_needed = sources - {"implied"} or (sources and not coverage.of(best) <= covered)
        is_fair = not best["is_suite"] and best["suitability"] >= _FAIR_SUITABILITY
        if (
            is_needed
            and is_fair
            and (is_only_one or best["folder"] in coverage.packages)
            and best["folder"] not in taken
        ):
            # Spelled as its own task, it reads like the other packages' and can share their pattern.
            task = next((each for each in group if each["source"] == "task" and "=" not in best["run"]), best)
            own: list[Candidate] = [{**best, "run": task["run"], "cwd": task["cwd"]}, *group[1:]]
            found.append((coverage.size(best), _command(own, coverage, "folder" if is_only_one else "package")))
            taken.add(best["folder"])
            untested -= coverage.of(best)
    return [command for _, command in sorted(found, key=lambda each: (-each[0], each[1].path))]


def _examples(
    groups: list[list[Candidate]], chosen: list[list[Candidate]], coverage: Coverage
) -> list[list[Candidate]]:
    """Two ways at most to run one test or package in each folder: first those with a blank, and for the main tool."""
    tools = {tool for group in chosen[:1] for tool in group[0]["tools"]}
    used = {tool for group in chosen for tool in group[0]["tools"]}

    def rank(group: list[Candidate]) -> tuple[bool, bool, bool, int]:
        best = group[0]
        is_last = best["is_suite"] or best["source"] == "implied"
        has_blank = "<" in best["run"] and not best["is_made_up"]
        return is_last, tools.isdisjoint(best["tools"]), not has_blank, -_TRUST[best["source"]]

    found: dict[str, list[list[Candidate]]] = {}
    for group in sorted((group for group in groups if group[0]["is_example"]), key=rank):
        best, here = group[0], found.setdefault(group[0]["cwd"], [])
        is_wanted = best["source"] != "implied" or (not here and used.intersection(best["tools"]))
        # A package of nothing but tests needs the running product.
        is_wanted = is_wanted and not coverage.is_off_product(best)
        others = (each[0] for kept in found.values() for each in kept)
        if is_wanted and len(here) < _MAX_EXAMPLES and not any(_repeats(best, each, coverage) for each in others):
            here.append(group)
    return [group for here in found.values() for group in here]


def _repeats(example: Candidate, other: Candidate, coverage: Coverage) -> bool:
    """Examples differ if they run other tools, or if only one selects a package. Two that do may be in two folders.

    So may one with no blank, after one that has.
    """
    options = words(WORDS, "flag.package") | {"-p"}
    selects = {not options.isdisjoint(each["run"].split()) for each in (example, other)}
    is_near = example["cwd"] == other["cwd"] or (all(selects) and bool(coverage.of(example) & coverage.of(other)))
    is_near |= other["cwd"] == "." and "<" in other["run"] and "<" not in example["run"]
    return is_near and len(selects) == 1 and example["tools"] == other["tools"]


def _scope(best: Candidate, coverage: Coverage) -> Literal["folder", "packages"]:
    """A prescribed command may do more than run its packages' own, unless it works nowhere but in them."""
    folders = {folder for folder, _ in best["works_on"]}
    only_fans_out = len(folders - {best["cwd"]}) > 1
    is_prescribed = best["source"] in ("kit", "guide")
    return "packages" if len(coverage.of(best)) > 1 and (only_fans_out or not is_prescribed) else "folder"


def _command(
    group: list[Candidate], coverage: Coverage, scope: Literal["folder", "packages", "package", "one"]
) -> Command:
    best = group[0]
    places = list(dict.fromkeys((each["path"], each["line"]) for each in group))
    return Command(
        kind=best["kind"],
        run=best["run"],
        cwd=best["cwd"],
        path=best["folder"],
        scope=scope,
        writes=best["fixes"],
        surfaces=coverage.served(best),
        evidence_refs=[ref_to(*place) for place in places[:_MAX_REFS]],
    )
