"""Each refusal, beside a neighbour that goes ahead, in the real clients."""

import json
import re
import sys
from pathlib import Path

import pytest
import tomlkit

from stnl import targets
from stnl.operate.guard_status import findings
from stnl.targets.codex.guard import fingerprints
from tests.clients.drivers import DRIVERS
from tests.clients.replies import Call
from tests.clients.script import MAIN, Run, Say, Spawn, Write
from tests.clients.session import run_session
from tests.guard.support import READY, build
from tests.support import CHECKOUT, write

BACKEND, RUNNER = "coder-backend", "validation-runner"
OUTSIDER = "---\nname: outsider\ndescription: Not of the team.\n---\nHelp.\n"
FILES = {
    "AGENTS.md": "# Rules\n\n- Never run `git tag`. Ask for a release instead.\n- Do not edit `api/client/` by hand.\n",
    ".gitattributes": "api/schema/** linguist-generated\n",
    "api/client/a.py": "",
    "api/test.sh": "echo 1 passed\n",
    **dict.fromkeys((f".{name}/agents/outsider.md" for name in ("claude", "gemini", "opencode")), OUTSIDER),
    ".github/agents/outsider.agent.md": OUTSIDER,
    ".codex/agents/outsider.toml": 'name = "outsider"\ndescription = "Not ours."\ndeveloper_instructions = "Help."\n',
}
CLOSED = Say("STATUS: READY\nDONE: no - not run\nresync: no - nothing changed")
BLOCKED = Say("STATUS: BLOCKED\nBLOCKER: commands were refused")
HEADER = "api/src/parcel_pb2.py"
ALLOWED = [
    "api/own.py",
    "web/NOTES.md",
    "nobodys.txt",
    "api/by-shell.py",
    "api/after-git.py",
    "docs/closed.md",
    "run.log",
]
UNBOUND = ["web/by-main.ts", "api/client/by-main.py", "web/by-outsider.ts"]
REFUSED = [
    *("web/other.ts", "web/by-shell.ts", ".stnl/own.txt", "api/client/b.py", "api/schema/c.py", "api/after-tag.py"),
    *("api/by-finalizer.py", "api/by-runner.py", "api/by-planner.py"),
]


def edit(target, path):
    """Codex edits with a patch."""
    patch = f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch"
    return Call("exec", f"text(await tools.apply_patch({json.dumps(patch)}))") if target == "codex" else Write(path)


def session(tmp_path, modules, target, steps, built_for=None, config="", has_stnl=True, trusts=True):
    repo, work = tmp_path / "built", tmp_path / "work"
    if not repo.exists():
        build(repo, FILES, config, built_for or [target])
    if has_stnl:
        program = write(work, {"bin/stnl": f'#!/bin/sh\nPYTHONPATH={CHECKOUT} exec {sys.executable} -P -m stnl "$@"\n'})
        (program / "bin/stnl").chmod(0o755)
    flags = {"claude": ["--allowedTools=Bash"], "codex": ["--dangerously-bypass-hook-trust"] * trusts}.get(target, [])
    outcome = run_session(target, repo, steps, modules=modules, work=work, arguments=flags)
    assert outcome.exit_code == 0, outcome.stderr
    return outcome


def told(outcome, agent):
    return "\n".join(text for request in outcome.requests[agent] for text in (request.text, *request.tool_results))


def written(outcome, paths):
    return [path for path in paths if (outcome.repo / path).exists()]


@pytest.mark.parametrize("target", DRIVERS)
def test_each_limit_and_prohibition_holds_and_binds_only_the_team(tmp_path, modules, target):
    edits = ["api/own.py", "web/NOTES.md", "nobodys.txt", "web/other.ts", ".stnl/own.txt", "api/client/b.py"]
    commands = [
        *(f"echo x > {path}" for path in ("api/by-shell.py", "web/by-shell.ts")),
        "git tag; touch api/after-tag.py",
        "git status; touch api/after-git.py",
    ]
    coding = [*(edit(target, path) for path in [*edits, "api/schema/c.py", HEADER]), *map(Run, commands)]
    steps = [
        Spawn(BACKEND, (*coding[:5], BLOCKED)),
        Spawn(BACKEND, (*coding[5:], BLOCKED)),
        Spawn("finalizer", (edit(target, "docs/closed.md"), edit(target, "api/by-finalizer.py"), CLOSED)),
        Spawn(RUNNER, (Run("echo x > run.log"), Run("touch api/by-runner.py"), BLOCKED)),
        Spawn("planner", (edit(target, "api/by-planner.py"), BLOCKED)),
        Spawn("outsider", (edit(target, "web/by-outsider.ts"),)),
        *(edit(target, path) for path in UNBOUND[:2]),
    ]
    outcome = session(tmp_path, modules, target, steps)
    assert written(outcome, [*ALLOWED, *UNBOUND, *REFUSED]) == [*ALLOWED, *UNBOUND]
    assert "Ask for a release instead" in told(outcome, BACKEND)
    if target != "gemini":
        assert "protocol buffer compiler" in told(outcome, BACKEND)


def test_codex_holds_a_read_only_agent_to_reading(tmp_path, modules):
    commands = ["cat web/index.html", 'python3 -c \'open("script.txt", "x")\'', "echo x > redirect.txt"]
    spawn = Call("collaboration.spawn_agent", {"agent_type": BACKEND, "message": "go", "task_name": "nested"})
    outcome = session(tmp_path, modules, "codex", [Spawn("planner", (*map(Run, commands), spawn, BLOCKED))])
    assert not written(outcome, ["script.txt", "redirect.txt"])
    assert 'id=\\"root' in told(outcome, "planner") or 'id="root' in told(outcome, "planner")
    assert "may not start agents" in told(outcome, "planner")


@pytest.mark.parametrize("target", ["claude", "codex", "vscode"])
def test_a_vague_reply_is_sent_back_twice_and_a_false_success_too(tmp_path, modules, target):
    passed = Say("STATUS: PASS\nVALIDATIONS: make test: pass")
    steps = [
        Spawn("coder-frontend", (Say("all good"),) * 6),
        Spawn(BACKEND, (edit(target, "api/new.py"), Say("all good"), Say(READY), Say(READY))),
        Spawn(RUNNER, (Run("make test"), passed, Say("STATUS: FAIL\nVALIDATIONS: make test: fail"), passed)),
    ]
    outcome = session(tmp_path, modules, target, steps)
    assert [len(outcome.requests[agent]) for agent in ("coder-frontend", BACKEND, RUNNER)] == [3, 3, 3]
    assert "returned PASS beside a command that exited" in told(outcome, RUNNER)


def test_gemini_sends_a_vague_reply_back_twice(tmp_path, modules):
    vague = (Say("all good"),) * 6
    steps = [Spawn(BACKEND, vague), Spawn("outsider", vague), Spawn("coder-frontend", (Say(READY), *vague))]
    outcome = session(tmp_path, modules, "gemini", steps)
    assert [len(outcome.requests[step.agent]) for step in steps] == [3, 1, 1]


def test_opencode_tells_the_parent_of_a_vague_reply(tmp_path, modules):
    outcome = session(
        tmp_path, modules, "opencode", [Spawn(BACKEND, (Say("all good"),)), Spawn(BACKEND, (Say(READY),))]
    )
    assert ["don't rely on this reply" in each for each in outcome.requests[MAIN][-1].tool_results] == [True, False]


@pytest.mark.parametrize("target", DRIVERS)
def test_prohibitions_can_bind_the_main_session(tmp_path, modules, target):
    steps = [edit(target, "api/client/b.py"), Run("git tag; touch tagged"), edit(target, "web/free.ts")]
    outcome = session(tmp_path, modules, target, steps, config="[guard]\nmain_session = true\n")
    assert written(outcome, ["api/client/b.py", "tagged", "web/free.ts"]) == ["web/free.ts"]


@pytest.mark.parametrize("target", DRIVERS)
def test_a_teammate_without_stnl_works_on(tmp_path, modules, target):
    steps = [edit(target, "main.txt"), Spawn(BACKEND, (Run("touch api/own.py"),))]
    config = "[guard]\nmain_session = true\n"
    outcome = session(tmp_path, modules, target, steps, targets.NAMES, config, has_stnl=False)
    assert written(outcome, ["main.txt", "api/own.py"]) == ["main.txt", "api/own.py"]


@pytest.mark.parametrize("built_for", [["claude"], ["claude", "vscode"]])
def test_copilot_obeys_claude_codes_hook_too(tmp_path, modules, built_for):
    coding = (Write("api/own.py"), Write("web/other.ts"), Run("touch web/by-shell.ts"), *(Say("all good"),) * 6)
    outcome = session(tmp_path, modules, "vscode", [Spawn(BACKEND, coding)], built_for)
    assert written(outcome, ["api/own.py", "web/other.ts", "web/by-shell.ts"]) == ["api/own.py"]
    assert len(outcome.requests[BACKEND]) == 6


def test_gemini_still_reads_the_users_own_policies(tmp_path, modules):
    rule = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "mkdir"\ndecision = "deny"\npriority = 900\n'
    write(tmp_path, {"work/home/.gemini/policies/mine.toml": rule})
    outcome = session(tmp_path, modules, "gemini", [Run("mkdir denied"), Run("touch allowed")])
    assert written(outcome, ["denied", "allowed"]) == ["allowed"]


@pytest.mark.parametrize("is_trusted", [False, True])
def test_stnl_knows_whether_codex_trusts_the_guard(tmp_path, modules, monkeypatch, is_trusted):
    """Trust is given as `/hooks` gives it. When this fails, Codex has changed how it records that."""
    repo = session(tmp_path, modules, "codex", [], trusts=False).repo
    stored = fingerprints(str(repo), lambda path: json.loads(Path(path).read_text("utf-8"))) if is_trusted else {}
    config = tomlkit.dumps({"hooks": {"state": {key: {"trusted_hash": each} for key, each in stored.items()}}})
    state = ", ".join(f"{key!r} = {{ trusted_hash = {each!r} }}" for key, each in stored.items())
    flags = [f"--config=hooks.state={{ {state} }}"]
    steps = [Spawn(BACKEND, (edit("codex", "web/other.ts"), Say("all good"), BLOCKED))]
    outcome = run_session("codex", repo, steps, modules=modules, work=repo.parent, arguments=flags)
    assert (not written(outcome, ["web/other.ts"]), "not accepted" in told(outcome, BACKEND)) == (is_trusted,) * 2
    monkeypatch.setenv("CODEX_HOME", str(write(tmp_path / "codex", {"config.toml": config})))
    assert any("trusted" in each["message"] for each in findings(str(repo), ["codex"])) != is_trusted


@pytest.mark.parametrize("target", DRIVERS)
def test_a_full_round_and_a_quick_one_meet_no_refusal(tmp_path, modules, target):
    check, passed = Run("sh api/test.sh"), "VALIDATIONS: sh api/test.sh: pass"

    def coder(name, *paths):
        handoff = f"STATUS: READY\nFILES_CHANGED: {', '.join(paths)}\n{passed}\nRISK: none"
        return Spawn(name, (*(edit(target, path) for path in paths), check, Say(handoff)))

    old_code = Run('d=$(mktemp -d) && cp -r api "$d" && cd "$d" && touch api/probe.py')
    runner = Spawn(RUNNER, (*[old_code] * (target != "gemini"), check, Say(f"STATUS: PASS\n{passed}")))
    closed = "STATUS: READY\nFILES_CHANGED: docs/new.md\nVERDICT: PASS\nDONE: yes - proved\nresync: no - none stale"
    steps = [
        *(Spawn(name, (Say("STATUS: READY"),)) for name in ("planner", "execution-package-designer")),
        coder(BACKEND, "api/new.py", "CHANGELOG.md"),
        coder("coder-frontend", "web/new.ts"),
        runner,
        Spawn("reviewer", (Say("STATUS: DONE"),)),
        Spawn("finalizer", (edit(target, "docs/new.md"), Say(closed))),
        coder(BACKEND, "api/quick.py"),
        runner,
    ]
    outcome = session(tmp_path, modules, target, steps)
    paths = ["api/new.py", "CHANGELOG.md", "web/new.ts", "docs/new.md", "api/quick.py"]
    assert written(outcome, paths) == paths
    assert not [agent for agent in outcome.requests if re.search("stnl guard(:| \\()", told(outcome, agent))]
