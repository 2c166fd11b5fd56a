import io
import json
import re
import subprocess
import sys

import pytest

from stnl.cli.main import main
from tests.support import append, stnl, write

NESTED = {"claude": "UserPromptSubmit", "codex": "UserPromptSubmit", "gemini": "BeforeAgent"}


@pytest.fixture
def hook(monkeypatch, capsys):
    """Give the hook a payload, and return all that it printed. It always exits with 0."""

    def call(payload, *runtime):
        data = payload if isinstance(payload, bytes) else json.dumps(payload, default=str).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert main(["route", "--hook", *runtime]) == 0
        return "".join(capsys.readouterr())

    return call


def payload(repo, prompt, **more):
    return {"session_id": "s-1", "cwd": repo / "api", "prompt": prompt, **more}


@pytest.mark.parametrize("runtime", NESTED)
def test_the_reply_is_nested_and_has_nothing_beside_it(hook, team, runtime):
    ((key, reply),) = json.loads(hook(payload(team, "use the reviewer"), runtime)).items()
    assert (key, reply["hookEventName"]) == ("hookSpecificOutput", NESTED[runtime])
    assert "`reviewer`" in reply["additionalContext"]


def test_copilots_reply_is_flat(hook, team):
    reply = json.loads(hook({"sessionId": "s", "cwd": team, "prompt": "!agents make it better"}, "copilot"))
    assert list(reply) == ["additionalContext"]
    assert "`orchestrator`, `planner`" in reply["additionalContext"]
    assert "multiple-choice" in reply["additionalContext"]


def test_the_reply_uses_installed_names(hook, repo):
    append(repo / "stnl.toml", '[team]\nprefix = "acme-"\n')
    assert stnl(repo, "specialize", "--target", "claude")["exit"] == 0
    assert "`acme-reviewer`" in hook(payload(repo, "use the reviewer"), "claude")


def test_the_plan_follows_the_installed_team(hook, repo):
    asking = payload(repo, "!agents refactor api/app/main.py")
    assert "`reviewer`" in hook(asking, "claude")
    append(repo / "stnl.toml", '[team]\nexclude = ["reviewer"]\n')
    assert stnl(repo, "specialize", "--target", "claude")["exit"] == 0
    reply = hook(asking, "claude")
    assert "`coder-backend`" in reply
    assert "reviewer" not in reply


def test_a_missing_role_is_reported_and_no_other_is_named(hook, repo):
    write(repo, {".claude/agents/reviewer.md": None})
    reply = hook(payload(repo, "use the reviewer"), "claude")
    assert "AGENT_EXPLICIT_LOCK_UNAVAILABLE" in reply
    assert reply.split("`")[1::2] == ["reviewer", "stnl route"]


@pytest.mark.parametrize(
    ("runtime", "prompt", "more"),
    [
        ("gemini", "fix the bug that the reviewer found", {}),
        ("copilot", "use the reviewer", {"agentId": "a", "agentType": "planner"}),
        ("codex", "use the reviewer", {"agent_id": "a", "agent_type": "planner"}),
        ("claude", "use the reviewer", {"agent_id": "a", "agent_type": "planner"}),
        ("claude", "<task-notification>\nuse the reviewer\n</task-notification>", {}),
    ],
)
def test_it_is_silent_unless_a_person_asks_for_delegation(hook, repo, runtime, prompt, more):
    assert hook(payload(repo, prompt, **more), runtime) == ""
    assert list(repo.glob(".stnl-cache/route-*")) == []


@pytest.mark.parametrize(
    "data", [b"", b"{", b"[]", b"\xff\xfe\x00", b'{"prompt": 3}', b'{"prompt": "!agents", "cwd": 3}']
)
def test_a_bad_payload_never_breaks_the_prompt(hook, data):
    assert hook(data, "claude") == ""


def test_a_bad_setup_never_breaks_the_prompt(hook, repo):
    asking = payload(repo, "!agents fix it")
    assert hook(asking, "clod") == hook(asking) == hook(asking, "claude", "--repo", "/no/such/folder") == ""
    write(repo, {"stnl.toml": "targets = ["})
    assert hook(payload(repo, "use the planner agent"), "claude") == ""
    assert "no plan can be made (USAGE_ERROR). Start no other agent" in hook(asking, "claude")


@pytest.mark.parametrize("prompt", ["!agents use the zanzibar-reviewer to check x.py", "ask the reviewr to look"])
def test_a_name_outside_the_team_gets_the_near_name_and_no_round(hook, repo, prompt):
    reply = hook(payload(repo, prompt), "claude")
    assert reply.split("`")[3::2] == ["reviewer"]
    assert "start no other agent" in reply
    assert not re.search("zanzibar|reviewr", (repo / ".stnl-cache/route-claude-s-1.json").read_text())


def test_a_quick_round_is_not_held_up_by_a_question(hook, team):
    reply = hook(payload(team, "!agents fix a typo"), "claude")
    assert "the round is quick" in reply
    assert "question" not in reply


def test_the_record_holds_ids_and_none_of_the_prompt(hook, repo):
    prompt = "!agents refactor zanzibar in api/app/zanzibar.py"
    replies = [hook(payload(repo, prompt, session_id="../../s"), "claude") for _ in range(2)]
    entries = json.loads((repo / ".stnl-cache/route-claude-s.json").read_text())
    assert [entry["pipeline"][4] for entry in entries] == ["coder-backend", "coder-backend"]
    assert "zanzibar" not in "".join(replies)
    assert not [path for path in (repo / ".stnl-cache").iterdir() if b"zanzibar" in path.read_bytes()]


@pytest.mark.parametrize("prompt", ["fix the bug", "use the reviewer", "!agents fix the bug"])
def test_once_warm_it_loads_no_heavy_library(hook, team, prompt):
    hook(payload(team, prompt), "claude")
    command = [sys.executable, "-X", "importtime", "-m", "stnl", "route", "--hook", "claude"]
    run = subprocess.run(command, input=json.dumps(payload(team, prompt), default=str), capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in run.stderr.splitlines()}
    assert "stnl" in imported
    assert ("stnl.operate.project" in run.stderr) == (prompt != "fix the bug")
    assert not imported & {"doit", "pydantic", "jinja2", "ruamel"}


def test_the_reply_gives_the_slices_and_the_risks(hook, team):
    reply = hook(payload(team, "!agents add login, search and export"), "claude")
    assert "Plan 3 or more vertical slices" in reply
    assert "Risk tracks: security" in reply


@pytest.mark.parametrize("damage", ["{", '[{"mode": "off"}]', "[3]"])
def test_a_damaged_record_is_started_afresh(hook, repo, damage):
    write(repo, {".stnl-cache/route-claude-s-1.json": damage})
    assert "`reviewer`" in hook(payload(repo, "use the reviewer"), "claude")
    assert len(json.loads((repo / ".stnl-cache/route-claude-s-1.json").read_text())) == 1
