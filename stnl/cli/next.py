"""Pick, claim or close a task of a board, or say why unattended work must stop.

examples:
  stnl next
  stnl next --claim                 also mark the task as in progress
  stnl next --done T-2 --validation 'pytest: 41 passed'
  stnl next --budget warn --failed-validations 1
"""

import argparse
import os
from collections.abc import Iterator

from stnl.cli.options import options_from
from stnl.operate.board.closing import close_task
from stnl.operate.board.limits import MAX_FILES, State
from stnl.operate.board.pick import Claimer, next_task
from stnl.result import Result, UsageError, error
from stnl.text.terminal import count, printable

DEFAULT_BOARD = ".project/tasks.json"
_SHOWN = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--board", metavar="FILE", help=f"the board (default: {DEFAULT_BOARD} in the repository)")
    step = parser.add_mutually_exclusive_group()
    step.add_argument("--claim", action="store_true", help="mark the task as in progress")
    step.add_argument("--done", metavar="ID", help="close this task, with its evidence")
    parser.add_argument("--claimer", metavar="NAME", type=str.strip, default="", help="who, if several work at once")
    parser.add_argument("--allow-dirty", action="store_true", help="claim in spite of uncommitted changes")
    evidence = parser.add_argument_group("the evidence for --done")
    evidence.add_argument("--validation", metavar="TEXT", default="", help="the checks that ran, and their result")
    evidence.add_argument(
        "--file", metavar="PATH", action="append", default=[], help="a changed file; repeatable (default: ask git)"
    )
    state = parser.add_argument_group("the state of the run")
    state.add_argument(
        "--budget", type=str.lower, choices=("ok", "warn", "block"), default="ok", help="only ok goes on"
    )
    state.add_argument("--failed-validations", metavar="N", type=whole_number, default=0, help="two stop the work")
    state.add_argument("--changed-files", metavar="N", type=whole_number, default=0, help="of the change under way")
    state.add_argument(
        "--max-files", metavar="N", type=whole_number, default=MAX_FILES, help="a scope that the operator confirmed"
    )
    state.add_argument("--context-at-risk", action="store_true", help="planning is growing without a decision")
    state.add_argument("--subagents-ready", action="store_true", help="allows lane L2")
    state.add_argument("--preflight-ok", action="store_true", help="with L2 and --max-cost, allows lane L3")
    state.add_argument("--max-cost", metavar="AMOUNT", type=amount, help="the cost ceiling of a parallel run")


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("must be a whole number")
    return int(text)


def amount(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError("must be a number above 0")
    return float(text)


def execute(args: argparse.Namespace) -> Result:
    root = options_from(args).root
    state = State(*(getattr(args, field) for field in State._fields))
    board = DEFAULT_BOARD if args.board is None else _from_root(root, args.board)
    if args.done is not None:
        files = [_from_root(root, file) for file in args.file]
        return close_task(root, board, state, args.done, args.claimer, args.validation, files)
    if args.validation or args.file:
        raise UsageError(error("usage", "", "Evidence is given, but no task to close.", "Add `--done ID`."))
    return next_task(root, board, state, Claimer(args.claimer, args.allow_dirty) if args.claim else None)


def _from_root(root: str, given: str) -> str:
    """A relative path starts here or, if there is no such file, at the repository's root."""
    location = given if os.path.exists(given) else os.path.join(root, given)
    return os.path.relpath(os.path.realpath(location), root).replace(os.sep, "/")


def describe(outcome: Result) -> Iterator[str]:
    if "task" not in outcome:
        return
    if outcome["task"] is not None:
        steps = [step for step in ("claimed", "closed") if outcome[step]]
        facts = ", ".join(filter(None, (outcome["priority"], f"lane {outcome['lane']}", *steps)))
        yield printable(f"{outcome['task']} ({facts}): {' '.join(outcome['description'].split())}")
    elif not outcome["stop"]:
        yield "No task is eligible."
    if outcome["evidence"]:
        yield printable(f"Files: {', '.join(outcome['evidence']['files'])}")
    waiting = outcome["needs_operator"]
    yield from (printable(f"Operator: {entry['task']}: {entry['reason']}") for entry in waiting[:_SHOWN])
    if outcome["skipped"]:
        yield f"Skipped {count(len(outcome['skipped']), 'open task')}; --json gives each reason."
