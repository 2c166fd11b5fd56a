"""Prints the result of `specialize` or `gate` in the format that was asked for."""

import json

from stnl.cli import changes, report
from stnl.result import Result

NAMES = ("text", "json", "markdown", "sarif", "github")


def show(outcome: Result, name: str) -> None:
    if name in ("text", "json"):
        report.show(outcome, changes.describe, name == "json")
    elif name == "markdown":
        from stnl.cli.pull_request import markdown

        report.emit(markdown(outcome))
    else:
        from stnl.gate import formats

        report.emit([json.dumps(formats.sarif(outcome), indent=2)] if name == "sarif" else formats.github(outcome))
