"""What every command returns, and how one stops early."""

import errno
import os
from collections.abc import Iterable
from typing import Any, Literal, TypedDict

Severity = Literal["error", "warning"]
Status = Literal["PASS", "PASS_WITH_WARNINGS", "NEEDS_FIX", "USAGE_ERROR", "BLOCKED"]

EXIT_CODES: dict[Status, int] = {"PASS": 0, "PASS_WITH_WARNINGS": 0, "NEEDS_FIX": 1, "USAGE_ERROR": 2, "BLOCKED": 3}

# The keys that `result` sets, plus whatever a command adds. It is printed as it is for --json.
Result = dict[str, Any]


class Finding(TypedDict):
    rule: str
    severity: Severity
    path: str
    line: int | None
    message: str
    remedy: str


def error(rule: str, path: str, message: str, remedy: str, line: int | None = None) -> Finding:
    return {"rule": rule, "severity": "error", "path": path, "line": line, "message": message, "remedy": remedy}


def warning(rule: str, path: str, message: str, remedy: str, line: int | None = None) -> Finding:
    return {**error(rule, path, message, remedy, line), "severity": "warning"}


def errors_in(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding["severity"] == "error"]


def result(
    findings: Iterable[Finding] = (), status: Status | None = None, blocked_reason: str | None = None, **extra: Any
) -> Result:
    """A pass, with or without warnings, unless `status` says otherwise. The first error's remedy is the next action."""
    found = list(findings)
    return {
        "schema": 1,
        "status": status or ("PASS_WITH_WARNINGS" if found else "PASS"),
        "blocked_reason": blocked_reason,
        "next_action": next((finding["remedy"] for finding in errors_in(found)), None),
        "findings": found,
        "files": [],
        "rendered": [],
        **extra,
    }


class Stop(Exception):
    """Ends a command with a result in place of a traceback."""

    def __init__(self, outcome: Result) -> None:
        super().__init__("; ".join(finding["message"] for finding in outcome["findings"]))
        self.result = outcome


class Blocked(Stop):
    """A person must act. `reason` is a BLOCKED_* code."""

    def __init__(self, reason: str, *findings: Finding, **extra: Any) -> None:
        super().__init__(result(findings, "BLOCKED", reason, **extra))


class UsageError(Stop):
    """Wrong arguments, config or input file."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(result(findings, "USAGE_ERROR"))


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A remedy for a mistyped name."""
    import difflib

    known = sorted(choices)
    close = difflib.get_close_matches(word.lower(), known, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Use one of: {', '.join(known)}."


def io_failure(failure: OSError, root: str) -> Blocked:
    """A file that could not be read or written, named relative to the repository."""
    path = str(failure.filename or ".").removeprefix(root + os.sep).replace(os.sep, "/")
    remedy = "Free some disk space" if failure.errno in (errno.ENOSPC, errno.EDQUOT) else f"Check {path} and its folder"
    message = f"Cannot read or write {path}: {failure.strerror}."
    return Blocked("BLOCKED_IO", error("io", path, message, f"{remedy}, then run the command again."))
