"""Write a stnl.toml for the AI clients that this repository uses. It never overwrites a file.

examples:
  stnl init
  stnl init --target claude,codex --dodo
  stnl init --reference agent-bundle
"""

import argparse
from collections.abc import Iterator

from stnl import targets
from stnl.cli.options import options_from
from stnl.config.starter import init
from stnl.result import Result
from stnl.text.terminal import count, printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dodo", action="store_true", help="add a dodo.py, for `doit specialize`")
    parser.add_argument("--reference", metavar="DIR", help="copy the agent templates to DIR, for editing")


def execute(args: argparse.Namespace) -> Result:
    return init(options_from(args), args.dodo, args.reference)


def describe(outcome: Result) -> Iterator[str]:
    bundle = [entry for entry in outcome["files"] if "/" in entry["path"]]
    for entry in outcome["files"][len(bundle) :]:
        yield f"{entry['action']}  {entry['path']}"
    if created := [entry["path"] for entry in bundle if entry["action"] == "created"]:
        yield f"created  {count(len(created), 'file')} in {printable(bundle[0]['path'].rpartition('/')[0])}/"
    if outcome.get("targets"):
        chosen = ", ".join(f"{name} ({targets.target(name).label})" for name in outcome["targets"])
        if outcome["targets_are_default"]:
            yield f"No AI client's files are here yet, so the target is {chosen}."
            yield f"Set `targets` in stnl.toml to any of {', '.join(targets.NAMES)}, then run `stnl specialize`."
        else:
            yield f"Targets: {chosen}. Now run `stnl specialize`."
