"""The four verdicts, and the bounded repair."""

from collections.abc import Callable, Iterable

from stnl.gate.drift import drift
from stnl.result import Blocked, Finding, Result, errors_in, result
from stnl.workspace import obstacles
from stnl.workspace.inventory import plain_text
from stnl.workspace.plan import Change

MAX_REPAIRS = 2

Judge = Callable[[dict[str, str]], list[Finding]]
Planner = Callable[[tuple[str, ...]], list[Change]]


def check(changes: list[Change], replan: Planner, judge: Judge) -> tuple[tuple[str, ...], list[Finding]]:
    """Judge the files as they would be published, rebuilding those that fail. Returns these, and the warnings.

    Raises Blocked if something is in the way, or if errors outlast the repairs.
    """
    rebuilt: tuple[str, ...] = ()
    for attempt in range(MAX_REPAIRS + 1):
        if attempt:
            changes = replan(rebuilt)
        if blocked := obstacles.blocked(changes):
            raise blocked
        findings = judge(_texts((change.path, change.after) for change in changes))
        flagged = {finding["path"] for finding in errors_in(findings)}
        if not flagged:
            return rebuilt, findings
        if flagged <= set(rebuilt):
            break
        rebuilt = tuple(sorted({*rebuilt, *flagged}))
    raise Blocked("BLOCKED_GATE_FAILED", *findings)


def gate(changes: list[Change], replan: Planner, judge: Judge, warnings: list[Finding]) -> Result:
    """Judge the files as they are. Errors that `specialize` would mend need a fix; any other needs a person."""
    ours = (change for change in changes if change.after is not None and change.obstacle not in ("unmanaged", "link"))
    findings = [*drift(changes), *judge(_texts((change.path, change.before) for change in ours)), *warnings]
    if blocked := obstacles.blocked(changes, *findings):
        return blocked.result
    if not errors_in(findings):
        return result(findings)
    try:
        check(changes, replan, judge)
    except Blocked as lasting:
        first = errors_in(lasting.result["findings"])
        others = [finding for finding in findings if finding not in first]
        return {**lasting.result, "findings": first + others}
    return {**result(findings, "NEEDS_FIX"), "next_action": "Run `stnl specialize`, and commit what it writes."}


def _texts(files: Iterable[tuple[str, bytes | None]]) -> dict[str, str]:
    return {path: plain_text(data, "replace") for path, data in files if data is not None}
