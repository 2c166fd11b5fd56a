"""Say why each agent is in or out, which doc lines feed it, and what each client enforces.

examples:
  stnl explain                     surfaces, commands and the roster
  stnl explain coder-backend       one agent's model, tools and doc lines
  stnl explain CONTRIBUTING.md     why each block of one doc is quoted or left
  stnl explain src/orders.py       the owner, rules and commands of one source file
  stnl explain --html team.html    one page for a review
"""

import argparse
import os
from collections.abc import Iterator

from stnl.cli.options import options_from
from stnl.result import Blocked, Result, error
from stnl.workspace import disk


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("subject", nargs="?", metavar="AGENT|PATH", help="one agent, doc, source file or folder")
    parser.add_argument("--html", metavar="FILE", help="write the whole account as one self-contained page")


def execute(args: argparse.Namespace) -> Result:
    from stnl.explain import subjects
    from stnl.explain.account import Account
    from stnl.explain.guard import guard_record
    from stnl.graph import api

    build = api.analyse(options_from(args), in_full=True)
    account = Account(build)
    if args.html or not args.subject:
        account.whole["guard"] = guard_record(build)
    outcome = subjects.about(account, args.subject, os.getcwd()) if args.subject else account.whole
    if args.html:
        outcome["files"] = [{"path": args.html, "action": _write_page(account.whole, args.html)}]
    return outcome


def describe(outcome: Result) -> Iterator[str]:
    from stnl.explain import text

    if outcome["files"]:
        yield f"Wrote {outcome['files'][0]['path']}."
    elif "agents" in outcome:
        yield from text.describe(outcome)


def _write_page(whole: Result, path: str) -> str:
    from stnl.explain.page import SIGNATURE, page

    folder, name = os.path.split(os.path.realpath(path))
    before = disk.read(path)
    if before and SIGNATURE.encode() not in before[:500]:
        message = f"{path} exists, and is not a page that stnl wrote."
        raise Blocked("BLOCKED_UNMANAGED_CONFLICT", error("unmanaged-conflict", path, message, "Choose another name."))
    disk.apply(folder, [disk.Edit(name, before, page(whole).encode("utf-8", "replace"), precious=False)])
    return "created" if before is None else "updated"
