"""Prints a result: as JSON, or as a summary, the findings and the verdict."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator

from stnl.result import EXIT_CODES, Finding, Result, Stop, io_failure
from stnl.text.terminal import count, paint, printable

Describe = Callable[[Result], Iterable[str]]

_ERRORS_SHOWN, _WARNINGS_SHOWN = 10, 5
# Where no list of files would scroll away, as after `gate`, the warnings are what the user came for.
_WARNINGS_SHOWN_ALONE = 100
_STATUS_COLOURS = {"PASS": "green", "PASS_WITH_WARNINGS": "green", "NEEDS_FIX": "yellow"}


def outcome_of(work: Callable[[], Result], root: str) -> Result:
    """What `work` returns, or the result that stopped it."""
    try:
        return work()
    except Stop as stop:
        return stop.result
    except OSError as failure:
        return io_failure(failure, root).result


def say_where(root: str) -> None:
    """Name the repository, unless it is the folder that the user is in."""
    if root != os.path.realpath(os.getcwd()):
        emit([paint(f"In {printable(root)}", "dim")])


def show(outcome: Result, describe: Describe, as_json: bool) -> None:
    if as_json:
        emit([json.dumps(outcome)])
    else:
        warnings = _WARNINGS_SHOWN if outcome["files"] else _WARNINGS_SHOWN_ALONE
        emit([*describe(outcome), *findings(outcome["findings"], warnings), *verdict(outcome)])


def emit(lines: Iterable[str]) -> None:
    """A character that the terminal's encoding lacks is printed as an escape."""
    text = "".join(f"{line}\n" for line in lines)
    if sys.stdout is None:
        return
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), end="", flush=True)
    except OSError as failure:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader that has seen enough changes no verdict. A report that is lost does.
        if not isinstance(failure, BrokenPipeError):
            print(f"Cannot write the report: {failure.strerror}.", file=sys.stderr)
            raise SystemExit(EXIT_CODES["BLOCKED"]) from None


def findings(found: list[Finding], warnings: int = _WARNINGS_SHOWN) -> Iterator[str]:
    for severity, limit in (("error", _ERRORS_SHOWN), ("warning", warnings)):
        group = [finding for finding in found if finding["severity"] == severity]
        for finding in group[:limit]:
            label = paint(severity, "red" if severity == "error" else "yellow")
            rule = paint(f"[{finding['rule']}]", "dim")
            yield f"{place(finding)}{label}: {printable(finding['message'])} {rule}"
            if severity == "warning":
                yield paint(f"  {printable(finding['remedy'])}", "dim")
        if len(group) > limit:
            yield f"... and {count(len(group) - limit, f'more {severity}')}; --json lists them all."


def verdict(outcome: Result) -> Iterator[str]:
    status = outcome["blocked_reason"] or outcome["status"]
    yield paint(status, _STATUS_COLOURS.get(status, "red"))
    if outcome["next_action"]:
        yield f"Next: {printable(outcome['next_action'])}"


def place(finding: Finding) -> str:
    line = f":{finding['line']}" if finding["line"] else ""
    return f"{printable(finding['path'])}{line}: " if finding["path"] else ""
