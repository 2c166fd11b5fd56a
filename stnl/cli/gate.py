"""Judge the agent files that are in the repository now. It changes none of them.

examples:
  stnl gate
  stnl gate --strict --format github
  stnl gate --format sarif > stnl.sarif
"""

import argparse

from stnl.cli import formats
from stnl.cli.options import options_from
from stnl.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=formats.NAMES, default="text", help="of the report")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too, such as a stale doc")


def execute(args: argparse.Namespace) -> Result:
    from stnl.graph import api

    return api.gate(options_from(args))


def show(outcome: Result, args: argparse.Namespace) -> None:
    formats.show(outcome, "json" if args.json else args.format)
