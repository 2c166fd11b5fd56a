"""The four verdicts, and the bounded repair."""

from collections.abc import Callable, Container, Iterable

from stnl import __version__
from stnl.gate.drift import drift, other_version
from stnl.gate.rules import RULES
from stnl.result import Blocked, Finding, Result, Stop, errors_in, result
from stnl.workspace import obstacles
from stnl.workspace.change import Change
from stnl.workspace.inventory import plain_text
from stnl.workspace.record import Record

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


def gate(
    changes: list[Change],
    replan: Planner,
    judge: Judge,
    warnings: list[Finding],
    built: Record,
    sums: list[str],
    ignored: Container[str],
) -> Result:
    """Judge the files as they are. Errors that `specialize` would mend need a fix; any other needs a person.

    `sums` are the checksums of today's build, and `ignored` those of its paths that git ignores.
    """
    ours = (change for change in changes if change.after is not None and change.obstacle not in ("unmanaged", "link"))
    drifted = [*drift(changes, built.covers(sums), ignored)]
    if drifted and (version := built.version or _format_1(changes)) not in (None, __version__):
        return (
            obstacles.blocked(changes) or Stop(result([other_version(str(version)), *warnings], "NEEDS_FIX"))
        ).result
    # An outdated file shows yesterday's facts. That is its drift, and no further fault.
    outdated = {change.path for change in changes if change.action == "updated"}
    faults = judge(_texts((change.path, change.before) for change in ours))
    faults = [fault for fault in faults if fault["path"] not in outdated or RULES[fault["rule"]].family != "fidelity"]
    findings = [*drifted, *faults, *warnings]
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


def strict(outcome: Result) -> Result:
    """Warnings fail too."""
    if outcome["status"] != "PASS_WITH_WARNINGS":
        return outcome
    findings = outcome["findings"]
    return {**result(findings, "BLOCKED", "BLOCKED_WARNINGS"), "next_action": findings[0]["remedy"]}


def _format_1(changes: Iterable[Change]) -> str | None:
    """The version that kept its checksums in the files, and no record."""
    return "0.1.0" if any(b"\n# stnl checksum: " in (change.before or b"") for change in changes) else None


def _texts(files: Iterable[tuple[str, bytes | None]]) -> dict[str, str]:
    return {path: plain_text(data, "replace") for path, data in files if data is not None}
