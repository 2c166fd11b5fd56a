"""Plan who handles a request. It starts no agent, and plans none unless the request asks for delegation.

examples:
  stnl route '!agents fix the rounding in api/prices.py' --runtime claude
  stnl route 'ask the reviewer to look at the diff' --runtime codex
  stnl route --hook claude          as a client's prompt hook, with its payload on stdin
"""

import argparse
import contextlib
import json
import sys
from collections.abc import Iterator

from stnl import targets
from stnl.cli.options import options_from
from stnl.operate.routing import hook
from stnl.result import Result, UsageError, error

_CLARITY = {"proceed": "It is clear", "enrich": "It leaves its scope open", "guided_enrich": "It is vague"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("request", nargs="*", metavar="REQUEST", help="the request; `-` reads it from stdin")
    parser.add_argument("--runtime", metavar="CLIENT", help="check that the agents are installed for this client")
    # No `choices`: a usage error would exit with 2, on which a client drops the user's prompt.
    parser.add_argument(
        "--hook",
        metavar="CLIENT",
        nargs="?",
        const="",
        help="answer the prompt hook of claude, codex, copilot or gemini",
    )


def raw(args: argparse.Namespace) -> int | None:
    if args.hook is None:
        return None
    with contextlib.suppress(Exception):  # whatever goes wrong, the prompt must go through as it is
        if reply := hook.answer(_runtime(args.hook), json.loads(sys.stdin.buffer.read()), args.repo):
            print(reply, flush=True)
    return 0


def execute(args: argparse.Namespace) -> Result:
    from stnl.operate.project import Project
    from stnl.operate.routing.verdict import route

    request = (
        sys.stdin.buffer.read().decode("utf-8-sig", "replace") if args.request == ["-"] else " ".join(args.request)
    )
    if not request.strip():
        raise UsageError(error("usage", "", "There is no request to route.", "Run `stnl route '!agents YOUR TASK'`."))
    options = options_from(args)
    sole_target = options.targets[0] if len(options.targets) == 1 else None
    return route(Project(options), request, _runtime(args.runtime) if args.runtime else sole_target)


def _runtime(name: str) -> str:
    return targets.ALIASES.get(name.lower(), name.lower())


def describe(outcome: Result) -> Iterator[str]:
    if "mode" not in outcome:
        return
    if outcome["mode"] == "off":
        yield "No delegation: the request has no `!agents` and hands work to no role."
        yield "Put `!agents` in front of it to see the plan."
        return
    if outcome["pipeline"]:
        yield " -> ".join(outcome["pipeline"])
    if outcome["source"] == "deterministic-routing":
        gate = outcome["ambiguity"]
        yield f"Kind: {outcome['kind']}. {_CLARITY[gate['decision']]} (ambiguity {gate['score']:.2f})."
        if outcome["round"]:
            yield f"{outcome['round'].capitalize()} round: {outcome['round_reason']}."
        for number, piece in enumerate(outcome["slices"], 1):
            yield f"Vertical slice {number}: {' + '.join(piece['agents'])}"
        yield from _skipped(outcome["skipped"])
    if outcome["risk_tracks"]:
        yield f"Risk tracks: {', '.join(outcome['risk_tracks'])}"
    if outcome["reason_codes"]:
        yield f"Reason codes: {', '.join(outcome['reason_codes'])}"


def _skipped(skipped: list[dict[str, str]]) -> Iterator[str]:
    """One line for each reason. `stnl explain` says why a role is not in the team."""
    by_reason: dict[str, list[str]] = {}
    for entry in skipped:
        if not entry["reason"].startswith("not in the team"):
            by_reason.setdefault(entry["reason"], []).append(entry["agent"])
    return (f"Skipped {', '.join(agents)}: {reason}" for reason, agents in by_reason.items())
