"""The audit of a finished run."""

from collections.abc import Iterator
from pathlib import Path

from stnl.guard.replies.contracts import faults_in
from stnl.operate.audit import binding, limits, rounds
from stnl.operate.audit.consent import unasked
from stnl.operate.audit.logs import read_run
from stnl.operate.audit.outcome import false_success
from stnl.operate.audit.turns import Turn, turns_of
from stnl.operate.project import Project
from stnl.result import Finding, Result, errors_in, result, warning


def audit_run(project: Project, log: Path, session: str | None, expected: list[str]) -> Result:
    run = read_run(log, project.root, session)
    turns, plans = turns_of(run, project), binding.plans_of(project, run, expected)
    delegations = binding.compare(run, turns, plans)
    findings = list(binding.mismatches(run, delegations))
    if not errors_in(findings):  # an agent that stood in for the planned one is already named
        findings += unasked(project, run, turns, plans)
    findings += [
        *limits.breaches(project, turns),
        *_replies(turns),
        *rounds.runner_entry(turns),
        *rounds.skipped_steps(turns, plans),
        *rounds.corrections(turns),
        *rounds.pending_decisions(turns),
        *false_success(turns),
    ]
    if not any(turn.role for turn in turns) and not (delegations or findings):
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
        observed=binding.observed([turn for turn in turns if turn.is_agent]),
        delegations=delegations,
        reason_codes=list(dict.fromkeys(code for entry in delegations for code in entry["reason_codes"])),
        rates=binding.rates(delegations),
    )


def _replies(turns: list[Turn]) -> Iterator[Finding]:
    for turn in turns:
        if turn.role_class and turn.is_bound:
            for fault in faults_in(turn.role_class, turn.report):
                yield turn.finding(fault.rule, fault.what, fault.event, fault.is_error)
