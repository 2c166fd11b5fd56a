"""The audit of a finished run."""

import os
from pathlib import Path

from stnl.operate.audit import binding
from stnl.operate.audit.contracts import CHECKS
from stnl.operate.audit.turns import turns_of
from stnl.operate.logs import read_runs
from stnl.operate.logs.records import Run
from stnl.operate.project import Project
from stnl.result import Finding, Result, UsageError, error, errors_in, result, warning


def audit_run(project: Project, log: Path, session: str | None, expected: list[str]) -> Result:
    run = _chosen(read_runs(log), project.root, session, log)
    turns = turns_of(run, project.roles_by_installed_name)
    delegations = binding.compare(project, run, turns, expected)
    findings: list[Finding] = list(binding.mismatches(run, delegations))
    findings += [finding for check in CHECKS for finding in check(run, turns)]
    if not any(turn.role for turn in turns) and not delegations:
        message = "No agent of the team was asked for or ran, so there was no contract to check."
        findings.append(warning("nothing-to-audit", log.name, message, "Check the log, `--repo` and `[team] prefix`."))
    is_broken = bool(errors_in(findings))
    return result(
        findings,
        "BLOCKED" if is_broken else None,
        "BLOCKED_RUN_AUDIT" if is_broken else None,
        runtime=run.runtime,
        observed=binding.observed([turn for turn in turns if turn.role or not turn.is_main]),
        delegations=delegations,
        reason_codes=list(dict.fromkeys(code for entry in delegations for code in entry["reason_codes"])),
        rates=binding.rates(delegations),
    )


def _chosen(runs: list[Run], root: str, session: str | None, log: Path) -> Run:
    """Of the sessions in a database, the one asked for, or else the last one in this repository."""
    if session:
        runs = [run for run in runs if run.session == session]
    elif len(runs) > 1:
        runs = [run for run in runs if Path(os.path.realpath(run.folder)).is_relative_to(root)]
    if not runs:
        message = (
            "The log holds no session with that id." if session else "None of its sessions ran in this repository."
        )
        raise UsageError(error("log-no-session", log.name, message, "Give `--session ID`, or the run's `--repo`."))
    return runs[-1]
