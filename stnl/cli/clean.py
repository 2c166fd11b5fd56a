"""Remove the files, blocks and keys that stnl manages. Those with your edits or Local Notes stay.

examples:
  stnl clean --dry-run
  stnl clean --target cursor
"""

import argparse
from collections.abc import Iterator

from stnl.cli import changes
from stnl.cli.options import add_force_and_dry_run, options_from
from stnl.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    add_force_and_dry_run(parser, "remove files with edits or Local Notes too")


def execute(args: argparse.Namespace) -> Result:
    from stnl.graph import api

    return api.clean(options_from(args))


def describe(outcome: Result) -> Iterator[str]:
    if outcome["status"] == "PASS" and not outcome["files"]:
        yield "Nothing here is managed by stnl."
    yield from changes.describe(outcome)
