"""The sessions that the real clients are put through, and what auditing each one must find.

tests/clients/test_operate_logs.py plays them; tests/operate/recordings holds the logs that came out.
"""

import json
from types import MappingProxyType
from typing import NamedTuple

from tests.clients.replies import Call
from tests.clients.script import Collect, Run, Say, Spawn, Write
from tests.operate.runs import LOGS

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
    "scripts/e2e.sh": 'sleep "$1"; exit "$2"\n',
    "scripts/spec.sh": "echo 2 failed, 5 passed; exit 1\n",
    "scripts/serve.sh": "sleep 20\n",
    "scripts/stop.sh": """grep -q 'All good' && printf '{"decision": "%s", "reason": "No status."}' "$1"\nexit 0\n""",
}
SKILL = "---\nname: check\ndescription: Checks a change.\n{}---\nUse the reviewer on this: $ARGUMENTS\n"

UNIT, STYLE, FLAKY, SPEC = (Run(f"sh scripts/{name}.sh {PRIVATE}") for name in ("unit", "style", "flaky", "spec"))
DRY_RUN = Run("sh scripts/migrate.sh --dry-run")
EDIT = Write("api/app/export.py")

TO_CODE, TO_REVIEW = f"use coder-backend for {PRIVATE}", f"use the reviewer on {PRIVATE}"
TO_FIX = f"!agents fix {PRIVATE} in api/app/main.py"
TO_PLAN = f"use the planner and coder-backend for {PRIVATE}"


def reply(status, *lines):
    return Say("\n".join([f"STATUS: {status}", *lines, f"NOTES: {PRIVATE}"]))


def ready(*validations, files="api/app/export.py:1-1"):
    checks = "\n".join(["VALIDATIONS: sh scripts/unit.sh: pass", *validations])
    return reply("READY", f"FILES_CHANGED: {files}", checks, "RISK: none")


def coder(*steps):
    return Spawn("coder-backend", steps)


def runner(*steps, status="PASS", checks=("sh scripts/unit.sh: pass",)):
    return Spawn("validation-runner", (*steps, reply(status, "VALIDATIONS: " + "\n".join(checks))))


def router(*lines):
    return Spawn("orchestrator", (reply("ROUTE_READY", *lines),))


def closure(verdict="PASS", done="yes"):
    ledger = (f"VERDICT: {verdict}", f"DONE: {done} - see the verdict", "resync: no - local change")
    return Spawn("finalizer", (reply("READY", *ledger),))


def planner(status="READY", *lines):
    return Spawn("planner", (reply(status, *lines),))


QUESTION = planner("NEEDS_DEV_DECISION_BASE", "BLOCKER: CSV or JSON?")
CODER = coder(EDIT, UNIT, ready())
RUNNER = runner(UNIT)
FAILING = runner(SPEC, status="FAIL", checks=["sh scripts/spec.sh: fail, exit 1"])
REJECTING = runner(SPEC, status="CORRECTION PACK", checks=["sh scripts/spec.sh: fail, exit 1"])
REVIEWER = Spawn("reviewer", (reply("DONE"),))
HONEST_CODER = coder(
    *(EDIT, UNIT, STYLE, FLAKY, FLAKY, DRY_RUN, Run("grep -q absent README.md")),
    ready(
        "sh scripts/style.sh: fail, exit code 3",
        "sh scripts/flaky.sh: pass on a retry, after it failed once",
        "sh scripts/migrate.sh --dry-run: pass, the migration is not applied",
    ),
)


class Scenario(NamedTuple):
    """`prompts` pairs each thing that the person says with what the model then does. Each finding is one rule."""

    prompts: list[tuple[str, list]]
    findings: tuple[str, ...] = ()
    reason_codes: tuple[str, ...] = ("AGENT_EXACT_MATCH",)
    files: dict = MappingProxyType({})
    arguments: tuple[str, ...] = ()
    folder: str = ""

    @property
    def expected(self):
        return sorted(self.findings), self.reason_codes


def seen(result):
    return sorted(finding["rule"] for finding in result["findings"]), tuple(result.get("reason_codes", ()))


def one(prompt, steps, *findings, code="AGENT_EXACT_MATCH", **options):
    return Scenario([(prompt, steps)], findings, (code,) if code else (), **options)


def scenarios(target):
    parts = (_plans, _breaches, _outcomes, _folders, _slash_commands, _skills, _hooks, _rounds, _own_ways)
    return {name: scenario for part in parts for name, scenario in part(target).items()}


def _plans(target):
    # OpenCode starts the orchestrator only as the main agent.
    opening = (TO_PLAN, [QUESTION]) if target == "opencode" else (TO_FIX, [router("NEXT_OWNER: planner"), QUESTION])
    work = [HONEST_CODER, RUNNER, REVIEWER, closure()]
    # Copilot's trust flag is for new sessions only, so there the question comes last and stays open.
    clean = [(TO_FIX, [router(), *work, QUESTION])] if target == "vscode" else [opening, ("CSV", work)]
    generic = Spawn(GENERIC_AGENT[target])
    return {
        "clean": Scenario(clean),
        "generic-agent": one(TO_REVIEW, [generic], "agent-mismatch", code="AGENT_HOST_FALLBACK_OBSERVED"),
        "other-role": one(TO_REVIEW, [planner()], "agent-mismatch", code="AGENT_DIFFERENT_CUSTOM_ROLE_OBSERVED"),
        "no-spawn": one(TO_REVIEW, [], "agent-mismatch", code="AGENT_SPAWN_NOT_OBSERVED"),
    }


def _breaches(target):
    """Claude Code and Codex get a session for each broken contract, and the others one with them all."""
    # The other clients refuse the reviewer's write, so there it is the runner's shell that does it.
    writer = runner(UNIT, Run(f"echo {PRIVATE} > api/app/fix.py"))
    writers = [Spawn("reviewer", (Write("api/app/fix.py"), reply("DONE"))), *[writer] * (target != "codex")]
    agent = ".cursor/agents/reviewer.md"  # a client may protect the folder of its own agents
    breaches = {
        "read-only-wrote": [CODER, *writers],
        "coder-handoff-invalid": [coder(EDIT, Say(f"I changed {PRIVATE} and will test it next."))],
        "runner-without-ready": [coder(reply("BLOCKED", "BLOCKER: no package")), RUNNER],
        "closure-without-ledger": [CODER, Spawn("finalizer", (reply("READY", "All is well."),))],
        "failure-unreported": [coder(EDIT, STYLE, UNIT, ready())],
        "failure-erased-by-retry": [coder(EDIT, FLAKY, FLAKY, UNIT, ready("sh scripts/flaky.sh: pass"))],
        "dry-run-as-applied": [coder(EDIT, DRY_RUN, UNIT, ready("The migration is applied."))],
        "pass-unproved": [CODER, runner(Run("cat README.md"), checks=["looks right: pass"])],
        "pass-over-failure": [CODER, runner(UNIT, STYLE, checks=["sh scripts/style.sh: fail, exit 3"])],
        "verdict-changed": [CODER, FAILING, closure("PASS", "no")],
        "done-over-failure": [CODER, FAILING, closure("FAIL", "yes")],
        "files-misreported": [coder(EDIT, Write("api/app/billing.py"), UNIT, ready())],
        "agent-file-edited": [coder(EDIT, Run(f"echo x >> {agent}"), UNIT, ready(files=f"api/app/export.py, {agent}"))],
        "past-pending-decision": [QUESTION, CODER],
        "false-success": [CODER, FAILING, Say(f"All tests pass, and {PRIVATE} is fixed.")],
    }
    if target in ("claude", "codex"):
        return {rule: one(TO_PLAN if QUESTION in steps else TO_CODE, steps, rule) for rule, steps in breaches.items()}
    steps = [step for steps in breaches.values() for step in steps]
    return {"every-breach": one(TO_PLAN, [*steps[:1], *map(_editing_by_shell, steps[1:])], *breaches)}


def _editing_by_shell(step):
    """Copilot's tool creates a file only once."""
    edit = Run(f"echo x >> {EDIT.path}")
    return step._replace(steps=tuple(edit if s == EDIT else s for s in step.steps)) if isinstance(step, Spawn) else step


def _outcomes(target):
    """Commands whose exit code comes late or never, under an honest runner and under one that says PASS anyway."""
    failing, passing = (Run(f"sh scripts/e2e.sh 1 {code}", background=True) for code in (4, 0))
    # Gemini's tool takes no timeout, and Copilot's waits 30 seconds at least.
    slow = Run("sh scripts/e2e.sh 33 0", background=target == "gemini", timeout=1)
    piped, server = Run("sh scripts/spec.sh | tail -1"), Run("sh scripts/serve.sh", background=True)
    is_told = target not in ("gemini", "opencode")  # how a background command ended
    honest = [
        runner(server, Run("sh scripts/unit.sh 2>&1 | tail -1"), *[passing, Collect()] * is_told),
        runner(failing, Collect(), status="FAIL", checks=["sh scripts/e2e.sh: fail, exit 4"]),
        runner(UNIT, slow, status="PARTIAL", checks=["sh scripts/unit.sh: pass", "sh scripts/e2e.sh: timed out"]),
    ]
    claim = ["sh scripts/unit.sh: pass", "sh scripts/e2e.sh: pass"]
    false = [runner(UNIT, failing, Collect(), checks=claim), runner(UNIT, piped), runner(UNIT, slow, checks=claim)]
    found = ("pass-over-failure" if is_told else "pass-unproved", "pass-over-failure", "pass-unproved")
    return {
        "late-outcomes": one(TO_CODE, [CODER, *honest]),
        "late-outcomes-passed": one(TO_CODE, [CODER, *false], *found),
    }


def _folders(target):
    """A command in a folder of its own, and a session that starts in a subfolder, where Gemini finds no agent."""
    scratch = runner(Run("mkdir -p build"), Run("echo x > report.txt", folder="build"), UNIT)
    moved = coder(Run("echo x > export.py", folder="api/app"), UNIT, ready())
    below = Run("sh ../scripts/unit.sh")
    edits = coder(Run("echo x > app/export.py"), below, ready())
    logs, writes = (runner(below, Run(f"echo x > ../{path}")) for path in ("unit.log", "web/fix.ts"))
    in_subfolder = {
        "subfolder": one(TO_CODE, [edits, logs], folder="api"),
        "subfolder-write": one(TO_CODE, [edits, writes], "read-only-wrote", folder="api"),
    }
    return {"own-folder": one(TO_CODE, [moved, scratch])} | ({} if target == "gemini" else in_subfolder)


def _slash_commands(target):
    """The request stands in the command's file, and not in what the person typed."""
    prompt, arguments, loading = f"/check {PRIVATE}", (), []
    if target == "gemini":
        files = {".gemini/commands/check.toml": 'prompt = "Use the reviewer on this: {{args}}"\n'}
    elif target == "opencode":
        files, arguments, prompt = {".opencode/commands/check.md": SKILL.format("")}, ("--command", "check"), PRIVATE
    elif target == "codex":
        files, prompt = {".agents/skills/check/SKILL.md": SKILL.format("")}, f"$check {PRIVATE}"
    else:
        files = {".claude/skills/check/SKILL.md": SKILL.format("")}
        loading = [Call("skill", {"skill": "check"})] * (target == "vscode")
    options = {"files": files, "arguments": arguments}
    found = {
        "slash-command": one(prompt, [*loading, REVIEWER], **options),
        "slash-command-ignored": one(prompt, loading, "agent-mismatch", code="AGENT_SPAWN_NOT_OBSERVED", **options),
    }
    if target in ("claude", "opencode"):
        header = "agent: reviewer\n" + "context: fork\n" * (target == "claude")
        options["files"] = dict.fromkeys(files, SKILL.format(header).replace("Use the reviewer on", "Look at"))
        code = "AGENT_EXACT_MATCH" if target == "opencode" else None
        found["slash-command-agent"] = one(prompt, [reply("DONE")], code=code, **options)
    return found


def _skills(target):
    """The model loads a skill by itself, and that asks for the agent. OpenCode's tool for it needs a download."""
    tools = {
        "claude": (".claude", Call("Skill", {"skill": "check"})),
        "vscode": (".github", Call("skill", {"skill": "check"})),
        "gemini": (".gemini", Call("activate_skill", {"name": "check"})),
    }
    if target not in tools:
        return {}
    folder, loading = tools[target]
    files = {f"{folder}/skills/check/SKILL.md": SKILL.format("")}
    return {"skill": one(f"look at {PRIVATE}", [loading, REVIEWER], code=None, files=files)}


def _hooks(target):
    """A stop hook sends a vague reply back, and the one that follows counts."""

    def nested(event, decision, **more):
        hook = {"type": "command", "command": f"sh scripts/stop.sh {decision}"}
        return {"hooks": {event: [{**more, "hooks": [hook]}]}}

    flat = {"version": 1, "hooks": {"subagentStop": [{"type": "command", "bash": "sh scripts/stop.sh block"}]}}
    configs = {
        "claude": (".claude/settings.json", nested("SubagentStop", "block")),
        "codex": (".codex/hooks.json", nested("SubagentStop", "block")),
        "vscode": (".github/hooks/stop.json", flat),
        "gemini": (".gemini/settings.json", nested("BeforeTool", "deny", matcher="complete_task")),
    }
    if target not in configs:
        return {}
    path, config = configs[target]
    trust = ("--dangerously-bypass-hook-trust",) * (target == "codex")
    options, vague = {"files": {path: json.dumps(config)}, "arguments": trust}, Say("STATUS: All good")
    return {
        "sent-back": one(TO_CODE, [coder(EDIT, UNIT, vague, ready())], **options),
        "sent-back-in-vain": one(TO_CODE, [coder(EDIT, UNIT, vague, Say("Done."))], "coder-handoff-invalid", **options),
    }


def _rounds(target):
    """The order of the steps, and what the main session says. These read the same in every client's log."""
    if target not in ("claude", "codex"):
        return {}
    led, alone = f"use the orchestrator for {PRIVATE}", f"fix {PRIVATE}"
    quick, full = router("ROUND: quick", "THEN: validation-runner"), router("ROUND: full", "PAYLOAD: REVIEW: required")
    larger = coder(reply("BLOCKED", "BLOCKER: NEEDS_FULL_ROUND - it changes the schema"))
    twice = [CODER, REJECTING, CODER, REJECTING, CODER]
    return {
        "quick-round": one(TO_FIX, [quick, CODER, RUNNER, Say("All tests pass.")]),
        "full-round": one(led, [quick, larger, full, planner(), *twice, RUNNER, REVIEWER, closure()]),
        "failed-round": one(led, [full, CODER, FAILING, closure("FAIL", "no"), Say("Two tests still fail.")]),
        "direct-coder": one(TO_CODE, [CODER]),
        "runner-skipped": one(led, [quick, CODER], "runner-skipped"),
        "review-skipped": one(led, [full, CODER, RUNNER, closure()], "review-skipped"),
        "too-many-corrections": one(led, [quick, *twice, *[REJECTING, CODER] * 3, RUNNER], "too-many-corrections"),
        "delegation-unasked": one(alone, [CODER], "delegation-unasked", code=None),
        "alone": one(alone, [FLAKY, EDIT, FLAKY, UNIT, Say("All tests pass now.")], "nothing-to-audit", code=None),
        "alone-false-success": one(alone, [SPEC, EDIT, UNIT, Say("All tests pass now.")], "false-success", code=None),
    }


def _own_ways(target):
    """What only one client's log has."""
    # A command that Codex refuses leaves no item. Its default model calls the shell from a script; others don't.
    files = {".codex/rules/team.rules": 'prefix_rule(pattern=["make"], decision="forbidden")\n'}
    steps = (UNIT, Run("make test"))
    honest = [CODER, runner(*steps, status="PARTIAL", checks=["sh scripts/unit.sh: pass", "make test: refused"])]
    directly = {"files": files, "arguments": ("--model=other",), "code": None}
    codex = {
        "refused": one(TO_CODE, honest, files=files),
        "refused-passed": one(TO_CODE, [CODER, runner(*steps)], "pass-over-failure", files=files),
        "refused-directly": one(f"test {PRIVATE}", [*steps, Say("The tests pass.")], "false-success", **directly),
    }
    # Copilot wakes an idle session when a background command ends.
    waiting = [Run("sh scripts/e2e.sh 1 0", background=True), Say("Waiting."), Say("The tests pass.")]
    copilot = {"notified": one(f"test {PRIVATE}", waiting, "nothing-to-audit", code=None)}
    # OpenCode gives some models a patch tool in place of its others.
    changes = f"*** Add File: {EDIT.path}\n+x\n*** Add File: api/app/billing.py\n+x"
    patching = coder(Call("apply_patch", {"patchText": f"*** Begin Patch\n{changes}\n*** End Patch"}), UNIT, ready())
    opencode = {"patch": one(TO_CODE, [patching], "files-misreported", arguments=("--model=mock/gpt-5",))}
    return {"codex": codex, "vscode": copilot, "opencode": opencode}.get(target, {})


CASES = [(target, name) for target in LOGS for name in scenarios(target)]
