"""`check` judges the files as they would be published, and `gate` as they are, by the same rules."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from stnl.graph.stage import Files, Report, Stage
from stnl.graph.stages import briefings, plan
from stnl.graph.stages.facts import FACTS
from stnl.graph.stages.history import WARNINGS
from stnl.graph.stages.render import with_models
from stnl.graph.stages.settings import CATALOG, MODELS, load_flags
from stnl.result import Finding, Stop, result
from stnl.team.records import Catalog
from stnl.workspace.record import Record

if TYPE_CHECKING:
    from stnl.gate.verdict import Judge
    from stnl.workspace.surroundings import Surroundings

CHECK_REPORT = "check-report.json"
GATE_REPORT = "gate-report.json"


def stages(catalog: Catalog, staged: Sequence[str]) -> Iterator[Stage]:
    basis = [FACTS, CATALOG, MODELS, *briefings.outputs(catalog)]
    yield Stage(
        "check",
        partial(_check, staged),
        "Judge the files as they would be published.",
        reads=[plan.PROPOSAL, *basis],
        details=[plan.PLAN, *plan.inputs(staged)],
        writes=[CHECK_REPORT],
    )
    yield Stage(
        "gate",
        partial(_gate, staged),
        "Judge the files that are in the repository now.",
        reads=[*plan.inputs(staged), *basis, WARNINGS],
        writes=[GATE_REPORT],
        always=True,
    )


def _check(staged: Sequence[str], files: Files) -> None:
    from stnl.gate import verdict

    planner, changes = plan.Planner(files, staged), plan.load_plan(files)
    try:
        loads = _loading(files, planner, files.load(plan.PROPOSAL)[1])
        with _judge(files, planner) as judge:
            rebuilt, warnings = verdict.check(changes, planner.plan, judge)
    except Stop as stop:
        files.store(CHECK_REPORT, stop.result)
        raise
    files.store(CHECK_REPORT, result([*warnings, *loads], rebuilt=rebuilt))


def _gate(staged: Sequence[str], files: Files) -> Report:
    """It makes its own plan, since in `doit specialize gate` the files have changed since the plan stage."""
    from stnl.gate import verdict
    from stnl.graph.review import review

    planner = plan.Planner(files, staged)
    changes = planner.plan()
    around = planner.surroundings(changes)
    warnings = [*_loading(files, planner, around), *files.load(WARNINGS)]
    sums = [artifact.checksum for artifact in planner.artifacts if artifact.checksum]
    with _judge(files, planner) as judge:
        outcome = verdict.gate(
            changes, planner.plan, judge, warnings, Record(planner.inventory), sums, around["ignored"]
        )
    outcome["rules"] = review([each for each in changes if each.before or each.path not in around["ignored"]])
    if load_flags(files).strict:
        outcome = verdict.strict(outcome)
    files.store(GATE_REPORT, outcome)
    return {"outcome": outcome}


def _loading(files: Files, planner: plan.Planner, around: Surroundings) -> list[Finding]:
    from stnl.gate import loading, references

    team = files.load(briefings.TEAM)
    return [*loading.check(planner.artifacts, around), *references.absent_externals(team, around["agents"])]


@contextlib.contextmanager
def _judge(files: Files, planner: plan.Planner) -> Iterator[Judge]:
    """The gate's rules, with the findings of unchanged files remembered between runs."""
    from stnl.gate.judge import Basis, judge

    models = files.load(MODELS)
    basis: Basis = {
        "targets": list(models),
        "artifacts": planner.artifacts,
        "specs": with_models(files, briefings.load_specs(files)) if models else {},
        "catalog": files.load(CATALOG),
        "facts": files.load(FACTS),
        "allowed_models": {name: allowed for name, (allowed, _) in models.items()},
    }
    memo = files.cache.recall("findings") or {}
    yield lambda texts: judge(texts, basis, memo)
    files.cache.keep("findings", memo)
