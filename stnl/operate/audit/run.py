"""The audit of a finished run."""

from pathlib import Path

from stnl.operate.audit import binding
from stnl.operate.audit.contracts import CHECKS
from stnl.operate.audit.logs import read_run
from stnl.operate.audit.turns import turns_of
from stnl.operate.project import Project
from stnl.result import Finding, Result, errors_in, result, warning


def audit_run(project: Project, log: Path, session: str | None, expected: list[str]) -> Result:
    run = read_run(log, project.root, session)
    turns = turns_of(run, project.roles_by_installed_name)
    delegations = binding.compare(project, run, turns, expected)
    findings: list[Finding] = list(binding.mismatches(run, delegations))
    findings += [finding for check in CHECKS for finding in check(run, turns)]
    if not any(turn.role for turn in turns) and not delegations:
        message = "No agent of the team was asked for or ran, so there was no contract to check."
        findings.append(
            warning("nothing-to-audit", run.main.file, message, "Check the log, `--repo` and `[team] prefix`.")
        )
    is_broken = bool(errors_in(findings))
    return result(
        findings,
        "BLOCKED" if is_broken else None,
        "BLOCKED_RUN_AUDIT" if is_broken else None,
        runtime=run.runtime,
        session=run.session,
        observed=binding.observed([turn for turn in turns if turn.role or not turn.is_main]),
        delegations=delegations,
        reason_codes=list(dict.fromkeys(code for entry in delegations for code in entry["reason_codes"])),
        rates=binding.rates(delegations),
    )
