"""Build what changed, gate it, publish it, and delete what is stale.

examples:
  stnl specialize
  stnl specialize --target claude,codex --model inherit
  stnl specialize --dry-run
"""

import argparse
from collections.abc import Iterator

from stnl.cli import changes
from stnl.cli.options import add_force_and_dry_run, options_from
from stnl.graph import api
from stnl.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    add_force_and_dry_run(parser, "replace edited managed files")


def execute(args: argparse.Namespace) -> Result:
    return api.specialize(options_from(args))


def describe(outcome: Result) -> Iterator[str]:
    return changes.describe(outcome)
