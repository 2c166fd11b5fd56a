import json
import os
import shutil
import subprocess
import sys
import tempfile

import pytest

from stnl import targets
from stnl.cli.guard import answer
from stnl.guard.calls import Call
from stnl.guard.replies.events import Event
from stnl.guard.send_back import logged, objection
from stnl.targets.guarding import hook_command
from tests.guard.support import READY, build
from tests.support import CHECKOUT, write

BACKEND = "coder-backend"
PATCH = "*** Begin Patch\n*** Delete File: web/a.ts\n*** End Patch"
EDIT = {"agent_type": BACKEND, "tool_name": "Write", "tool_input": {"file_path": "web/a.ts"}}


@pytest.fixture(autouse=True)
def own_scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def hook(cwd, given, *args):
    command = [sys.executable, *args, "-m", "stnl", "guard", "claude"]
    environment = {**os.environ, "PYTHONPATH": str(CHECKOUT)}
    return subprocess.run(command, cwd=cwd, input=given, env=environment, capture_output=True, encoding="utf-8")


def test_the_command_refuses_from_a_subfolder_and_imports_little(repo):
    ran = hook(repo / "web", json.dumps({**EDIT, "tool_input": {"file_path": "a.ts"}}), "-X", "importtime")
    assert (ran.returncode, json.loads(ran.stdout)["hookSpecificOutput"]["permissionDecision"]) == (0, "deny")
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert not imported & {"argparse", "pathlib", "tree_sitter", "pathspec", "stnl.result", "stnl.targets.base"}


@pytest.mark.parametrize("given", ["", "{", "[]", json.dumps({**EDIT, "tool_input": 3})])
def test_a_payload_that_makes_no_sense_stops_nothing(repo, given):
    ran = hook(repo, given)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")


def test_the_policy_alone_is_enough_and_a_damaged_one_stops_nothing(tmp_path, repo):
    text = (repo / ".stnl/guard.toml").read_text("utf-8")
    for policy, is_refused in [(text, True), (f"<<<<<<< a\n{text}", False), (text.replace("= 1", "= 2"), False)]:
        write(tmp_path, {".stnl/guard.toml": policy.replace("\n", "\r\n")})
        assert bool(answer("claude", {**EDIT, "cwd": str(tmp_path)})) == is_refused


@pytest.mark.parametrize("shell", ["sh", "pwsh"])
def test_the_hooks_command_succeeds_without_stnl(shell):
    program = shutil.which(shell) or pytest.skip(f"needs {shell}")
    ran = subprocess.run([program, "-c", hook_command("claude").replace("stnl", "no-stnl-here")], capture_output=True)
    assert (ran.returncode, ran.stdout) == (0, b"")


@pytest.mark.parametrize(
    ("client", "payload", "key"),
    [
        ("claude", {**EDIT, "timestamp": "now", "tool_input": {"path": "web/a.ts"}}, "hookSpecificOutput"),
        ("vscode", {"agentType": BACKEND, "toolName": "edit", "toolArgs": '{"path": "web/a"}'}, "permissionDecision"),
        ("vscode", {"agentType": BACKEND, "toolName": "apply_patch", "toolArgs": PATCH}, "permissionDecision"),
        ("opencode", {"agent": BACKEND, "tool": "apply_patch", "args": {"patchText": PATCH}}, "reason"),
        ("opencode", {"agent": BACKEND, "tool": "bash", "args": {"command": "rm a", "workdir": "web"}}, "reason"),
    ],
)
def test_each_clients_payload_gets_its_own_form_of_refusal(repo, client, payload, key):
    assert key in answer(client, {**payload, "cwd": str(repo)})


def test_a_users_own_copilot_agent_of_the_same_name_is_free(tmp_path):
    root = build(tmp_path, {f".github/agents/{BACKEND}.agent.md": "---\ndescription: Mine.\n---\nHelp.\n"})
    assert answer("claude", {**EDIT, "cwd": str(root)})
    assert not answer("claude", {**EDIT, "cwd": str(root), "timestamp": "now"})


def test_with_main_session_everyone_is_held_to_the_prohibitions_alone(tmp_path):
    root = build(tmp_path, config='[guard]\nmain_session = true\ndeny_edits = ["/vendor"]\n', targets=targets.NAMES)
    for path, is_refused in [("vendor/a.py", True), ("stnl.toml", False)]:
        for client, tool, arguments in [
            ("claude", "Edit", {"file_path": path}),
            ("gemini", "run_shell_command", {"command": f"touch ../{path}", "dir_path": "api"}),
            ("cursor", "Shell", {"command": f"touch {path}"}),
            ("vscode", "multi_replace_string_in_file", {"replacements": [{"filePath": path}]}),
        ]:
            assert bool(answer(client, {"cwd": str(root), "tool_name": tool, "tool_input": arguments})) == is_refused
    assert (root / ".cursor/hooks.json").exists()


def stop(repo, reply, agent=BACKEND, run="1"):
    return answer("codex", {"cwd": str(repo), "agent_type": agent, "agent_id": run, "last_assistant_message": reply})


def test_a_reply_is_sent_back_twice_at_most(repo):
    assert [bool(stop(repo, "all good")) for _ in range(4)] == [True, True, False, False]
    assert "exactly one of STATUS" in stop(repo, "all good", run="2")["reason"]
    assert not stop(repo, READY)
    assert stop(repo, "all good")
    assert stop(repo, "all good", "planner")
    assert not any(stop(repo, "all good", agent) for agent in ("orchestrator", "my-own-agent"))


def test_a_reply_is_not_sent_back_where_tries_cannot_be_counted(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert not stop(repo, "all good")


def test_a_report_through_claude_codes_tool_is_refused_as_a_call(repo):
    payload = {**EDIT, "cwd": str(repo), "tool_name": "SubagentHandback", "tool_input": {"message": "all good"}}
    assert answer("claude", payload)["hookSpecificOutput"]["permissionDecision"] == "deny"


@pytest.mark.parametrize(
    ("message", "then", "is_judged_alone"),
    [("Now check again.", "pytest", True), ("Say that again.", None, False), (None, "ls", False)],
)
def test_a_reply_answers_for_the_last_task(repo, message, then, is_judged_alone):
    ours = stop(repo, "all good")["reason"]
    steps = [("prompt", "Check.", 0), ("command", "cargo test", 1), ("say", "...", 0), ("prompt", message or ours, 0)]
    events = [Event(at, None, *step) for at, step in enumerate([*steps, *[("command", then, 0)] * bool(then)])]
    call = Call("runner", "reply", str(repo), text="STATUS: PASS\nVALIDATIONS: pytest: pass")
    assert ("cargo test" not in (objection("proof-execution", str(repo), call, events) or "")) == is_judged_alone


def test_a_log_counts_only_once_it_holds_the_reply(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    whole = [Event(0, None, "say", "Starting."), Event(1, None, "command", "pytest"), Event(2, None, "say", READY)]
    assert logged(READY, iter([[], whole[:1], whole[:2], whole]).__next__) == whole
    assert not logged(READY, lambda: whole[:2])


def test_gemini_knows_a_reply_only_while_one_agent_runs(repo):
    def call(tool, **arguments):
        after = {"tool_response": {}} if arguments.pop("ended", False) else {}
        return answer(
            "gemini", {"cwd": str(repo), "session_id": "s", "tool_name": tool, "tool_input": arguments, **after}
        )

    assert not call("complete_task", result="all good")
    call("invoke_agent", agent_name=BACKEND)
    call("invoke_agent", agent_name="mine")
    assert not call("complete_task", result="all good")
    call("invoke_agent", agent_name="mine", ended=True)
    assert call("complete_task", result="all good")["decision"] == "deny"


@pytest.mark.parametrize(("entry", "is_refused"), [("", True), ("HEAD", False)])
def test_the_guard_ends_at_another_repository_and_not_at_an_empty_git_folder(tmp_path, entry, is_refused):
    root = build(tmp_path)
    (root / "web/.git" / entry).mkdir(parents=True)
    ran = hook(root / "web", json.dumps({**EDIT, "tool_input": {"file_path": "a.ts"}}))
    assert bool(ran.stdout) == is_refused


@pytest.mark.parametrize("reply", ["all good", READY])
def test_copilot_and_opencode_hear_of_an_invalid_reply(repo, reply):
    task = {"tool": "task", "args": {"subagent_type": BACKEND}, "output": f"<task_result>{reply}</task_result>"}
    for client, payload in [("vscode", {"agentType": BACKEND, "response": reply}), ("opencode", task)]:
        assert ("exactly one of STATUS" in str(answer(client, {**payload, "cwd": str(repo)}))) == (reply != READY)


def test_a_call_that_changes_nothing_and_a_stop_with_no_reply_go_ahead(repo):
    assert not answer("claude", {**EDIT, "cwd": str(repo), "tool_name": "Read"})
    assert not stop(repo, None)
