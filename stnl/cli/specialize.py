"""Build what changed, gate it, publish it, and delete what is stale.

examples:
  stnl specialize
  stnl specialize --target claude,codex --model inherit
  stnl specialize --dry-run --format markdown
"""

import argparse

from stnl.cli import formats
from stnl.cli.options import add_force_and_dry_run, options_from
from stnl.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    add_force_and_dry_run(parser, "replace edited managed files")
    parser.add_argument("--format", choices=formats.NAMES, default="text", help="of the report")


def execute(args: argparse.Namespace) -> Result:
    from stnl.graph import api

    return api.specialize(options_from(args))


def show(outcome: Result, args: argparse.Namespace) -> None:
    formats.show(outcome, "json" if args.json else args.format)
