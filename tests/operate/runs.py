"""The sessions that the real clients are put through, and what auditing each one must find.

tests/clients/test_operate_logs.py plays them; tests/operate/recordings holds the logs that came out, trimmed.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from tests.clients.script import Run, Say, Spawn, Write

RECORDINGS = Path(__file__).with_name("recordings")
LOGS = {
    "claude": ".claude/projects/*/*.jsonl",
    "codex": ".codex/sessions/*/*/*/rollout-*.jsonl",
    "vscode": ".copilot/session-state/*/events.jsonl",
    "gemini": ".gemini/tmp/*/chats/session-*.jsonl",
    "opencode": ".local/share/opencode/opencode.db",
}
GENERIC_AGENT = {
    "claude": "general-purpose",
    "codex": "worker",
    "vscode": "general-purpose",
    "gemini": "generalist",
    "opencode": "general",
}
# It stands in every prompt, command, output and reply, and must reach no report.
PRIVATE = "zanzibar"
SCRIPTS = {
    "scripts/unit.sh": f"echo {PRIVATE} passed\n",
    "scripts/style.sh": f"echo {PRIVATE} has a long line; exit 3\n",
    "scripts/flaky.sh": "test -e flaky.log || { echo once > flaky.log; exit 1; }\n",
    "scripts/migrate.sh": "echo would add 2 columns\n",
}

UNIT, STYLE, FLAKY = (Run(f"sh scripts/{name}.sh {PRIVATE}") for name in ("unit", "style", "flaky"))
DRY_RUN = Run("sh scripts/migrate.sh --dry-run")
EDIT = Write("api/app/export.py")


def reply(status, *lines):
    return Say("\n".join([f"STATUS: {status}", *lines, f"NOTES: {PRIVATE}"]))


def ready(*validations):
    checks = "\n".join(["VALIDATIONS: sh scripts/unit.sh: pass", *validations])
    return reply("READY", "FILES_CHANGED: api/app/export.py:1-1", checks, "RISK: none")


def coder(*steps):
    return Spawn("coder-backend", steps)


def runner(*steps):
    return Spawn("validation-runner", (UNIT, *steps, reply("PASS", "VALIDATIONS: sh scripts/unit.sh: pass")))


ROUTER = Spawn("orchestrator", (reply("ROUTE_READY", "NEXT_OWNER: planner"),))
QUESTION = Spawn("planner", (reply("NEEDS_DEV_DECISION_BASE", "BLOCKER: CSV or JSON?"),))
CODER = coder(EDIT, UNIT, ready())
REVIEWER = Spawn("reviewer", (reply("DONE"),))
CLOSURE = Spawn("finalizer", (reply("READY", "VERDICT: PASS", "DONE: yes - proved", "resync: no - local change"),))
HONEST_CODER = coder(
    *(EDIT, UNIT, STYLE, FLAKY, FLAKY, DRY_RUN, Run("grep -q absent README.md")),
    ready(
        "sh scripts/style.sh: fail, exit code 3",
        "sh scripts/flaky.sh: pass on a retry, after it failed once",
        "sh scripts/migrate.sh --dry-run: pass, the migration is not applied",
    ),
)


class Scenario(NamedTuple):
    """`prompts` pairs each thing that the person says with what the model then does."""

    prompts: list[tuple[str, list]]
    findings: list[str]
    reason_codes: tuple[str, ...] = ("AGENT_EXACT_MATCH",)


def one(prompt, steps, *findings, code="AGENT_EXACT_MATCH"):
    return Scenario([(prompt, steps)], sorted(findings), (code,))


def scenarios(target):
    """Claude Code and Codex get a session for each broken contract, and the others one with them all."""
    code, review = f"use coder-backend for {PRIVATE}", f"use the reviewer on {PRIVATE}"
    to_fix = f"!agents fix {PRIVATE} in api/app/main.py"
    # OpenCode starts the orchestrator only as the main agent.
    opening = ("use the planner for it", [QUESTION]) if target == "opencode" else (to_fix, [ROUTER, QUESTION])
    work = [HONEST_CODER, runner(), REVIEWER, CLOSURE]
    # Copilot's trust flag is for new sessions only, so there the question comes last and stays open.
    clean = [(to_fix, [ROUTER, *work, QUESTION])] if target == "vscode" else [opening, ("CSV", work)]
    shared = {
        "clean": Scenario(clean, []),
        "generic-agent": one(
            review, [Spawn(GENERIC_AGENT[target])], "agent-mismatch", code="AGENT_HOST_FALLBACK_OBSERVED"
        ),
        "other-role": one(review, [Spawn("planner")], "agent-mismatch", code="AGENT_DIFFERENT_CUSTOM_ROLE_OBSERVED"),
        "no-spawn": one(review, [], "agent-mismatch", code="AGENT_SPAWN_NOT_OBSERVED"),
    }
    shell_edit = Run(f"echo {PRIVATE} > api/app/fix.py")
    # Claude Code refuses the reviewer's write, so there it is the runner's shell that does it.
    writers = [
        Spawn("reviewer", (Write("api/app/fix.py"), reply("DONE"))),
        *([runner(shell_edit)] * (target != "codex")),
    ]
    breaches = {
        "read-only-wrote": [CODER, *writers],
        "coder-handoff-invalid": [coder(EDIT, Say(f"I changed {PRIVATE} and will test it next."))],
        "runner-without-ready": [coder(reply("BLOCKED", "BLOCKER: no package")), runner()],
        "closure-without-ledger": [CODER, Spawn("finalizer", (reply("READY", "All is well."),))],
        "failure-unreported": [coder(EDIT, STYLE, UNIT, ready())],
        "failure-erased-by-retry": [coder(EDIT, FLAKY, FLAKY, UNIT, ready("sh scripts/flaky.sh: pass"))],
        "dry-run-as-applied": [coder(EDIT, DRY_RUN, UNIT, ready("The migration is applied."))],
        "past-pending-decision": [QUESTION, CODER],
    }
    if target in ("claude", "codex"):
        return shared | {rule: one(code, steps, rule) for rule, steps in breaches.items()}
    return shared | {"every-breach": one(code, [step for steps in breaches.values() for step in steps], *breaches)}


CASES = [(target, name) for target in LOGS for name in scenarios(target)]


def main_log(home, target):
    """The session's log. Codex keeps its subagents' beside it, and their names sort after it."""
    return min(home.glob(LOGS[target]))


def recording(target, name):
    return RECORDINGS / target / f"{name}.jsonl"


def restore(text, home):
    """Write a recording out as the client's files. A line `["path"]` opens a file; in a database, rows follow."""
    files = {}
    for record in map(json.loads, text.splitlines()):
        if isinstance(record, list):
            records = files[home / record[0]] = []
        else:
            records.append(record)
    for path, records in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".db":
            _fill_database(path, records)
        else:
            path.write_text("".join(f"{json.dumps(record)}\n" for record in records), "utf-8")
    return home


def _fill_database(path, records):
    with closing(sqlite3.connect(path)) as database, database:
        for record in records:
            ((table, row),) = record.items()
            values = [json.dumps(value) if isinstance(value, dict) else value for value in row.values()]
            database.execute(f"create table if not exists {table} ({', '.join(row)})")
            database.execute(f"insert into {table} values ({', '.join('?' * len(row))})", values)
