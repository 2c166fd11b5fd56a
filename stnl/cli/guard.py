"""Answer a client's hook: refuse a call that breaks the policy, or send an invalid reply back.

`stnl specialize` installs the hooks. The payload is read from standard input. A refusal is printed in the client's own
form, and anything else, a fault included, prints nothing. The exit code is 0 either way.

examples:
  echo '{"agent_type": "planner", "tool_name": "Write", "tool_input": {"file_path": "a.py"}}' | stnl guard claude
"""

from __future__ import annotations

import json
import os
import sys
from typing import TYPE_CHECKING

from stnl import targets
from stnl.guard import policy
from stnl.guard.calls import Call, Payload

if TYPE_CHECKING:
    import argparse

    from stnl.guard.replies.events import Event


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("client", choices=[*targets.NAMES, *targets.ALIASES], help="the client whose hook this is")


def raw(args: argparse.Namespace) -> int:
    serve(targets.ALIASES.get(args.client, args.client), args.repo)
    return 0


def serve(client: str, repo: str | None = None) -> None:
    """Whatever goes wrong, the call goes ahead: two clients refuse every call while their hook fails."""
    try:
        if reply := answer(client, json.loads(sys.stdin.buffer.read()), repo):
            print(json.dumps(reply), flush=True)
    except Exception as fault:
        if os.environ.get("STNL_DEBUG"):
            print(f"stnl guard: {fault!r}", file=sys.stderr, flush=True)


def answer(client: str, payload: Payload, repo: str | None = None) -> Payload | None:
    hooks = targets.guard(client)
    call = hooks.read({**payload, "cwd": payload.get("cwd") or repo or os.getcwd()})
    # An agent may have left the repository, but a hook is started inside it.
    root = call and (policy.root_above(repo or call.folder) or policy.root_above(os.getcwd()))
    rules = policy.load(root) if root else None
    if not (call and root and rules and (call.agent in rules["agents"] or rules["main_session"])):
        return None
    from stnl.guard.decisions import bound_agent, refusal

    if call.kind != "reply":
        found = refusal(rules, root, call)
        return hooks.refuse(payload, found.reason) if found else None
    agent = bound_agent(rules, root, call)
    reason = agent and _objection(client, root, call, agent["role_class"])
    return hooks.send_back(payload, reason) if reason else None


def _objection(client: str, root: str, call: Call, role_class: str) -> str | None:
    from importlib import import_module
    from pathlib import Path

    from stnl.guard.send_back import logged, objection, sent_back

    def read() -> list[Event]:
        return list(import_module(f"stnl.targets.{client}.log").subagent_events(Path(call.log), call.thread))

    fault = objection(role_class, root, call, logged(call.text, read) if call.log else ())
    return sent_back(client, root, call, fault) if call.thread else fault
