"""Judge the agent files that are in the repository now. It changes none of them.

examples:
  stnl gate
  stnl gate --strict --format github
  stnl gate --format sarif > stnl.sarif
"""

import argparse
import json
from collections.abc import Iterator

from stnl.cli import changes, report
from stnl.cli.options import options_from
from stnl.graph import api
from stnl.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json", "sarif", "github"), default="text", help="of the report")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too, such as a stale doc")


def execute(args: argparse.Namespace) -> Result:
    return api.gate(options_from(args))


def describe(outcome: Result) -> Iterator[str]:
    return changes.describe(outcome)


def show(outcome: Result, args: argparse.Namespace) -> None:
    if args.json or args.format in ("text", "json"):
        report.show(outcome, describe, args.json or args.format == "json")
        return
    from stnl.gate import formats

    report.emit([json.dumps(formats.sarif(outcome), indent=2)] if args.format == "sarif" else formats.github(outcome))
