import json
import os
import re
import sqlite3
from contextlib import closing

import pytest

from stnl.operate.audit.logs import read_run
from stnl.result import UsageError
from tests.operate.runs import LOGS, main_log, recording, restore
from tests.operate.scenarios import CASES, PRIVATE, scenarios, seen
from tests.support import append, edit, rules, shell, stnl, write


def log_of(home, target, name, *replacements):
    """A recorded session's log, with each (old, new) replaced in it."""
    text = recording(target, name).read_text("utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return main_log(restore(text, home), target)


def audit(repo, log, *flags):
    return stnl(repo, "audit", "--run", log, *flags)


@pytest.mark.parametrize(("target", "name"), CASES)
def test_a_recorded_run_shows_what_happened_and_none_of_its_text(team, tmp_path, target, name):
    scenario = scenarios(target)[name]
    result = audit(team, log_of(tmp_path, target, name))
    assert seen(result) == scenario.expected
    assert (result["exit"], result["runtime"]) == (3 if set(scenario.findings) - {"nothing-to-audit"} else 0, target)
    assert PRIVATE in recording(target, name).read_text("utf-8")
    assert not any(text in json.dumps(result) for text in (PRIVATE, "scripts/", "api/app", str(tmp_path)))


def test_a_finding_points_at_its_line_of_the_log(team, tmp_path):
    (finding,) = audit(team, log_of(tmp_path, "codex", "failure-unreported"))["findings"]
    line = next(tmp_path.rglob(finding["path"])).read_text().splitlines()[finding["line"] - 1]
    assert "style.sh" in line
    assert finding["message"] == "`coder-backend` did not report a command that exited with 3."


def test_rates_count_each_planned_agent(team, tmp_path):
    result = audit(team, log_of(tmp_path, "claude", "other-role"), "--expect", "planner,code reviewer")
    assert [(entry["planned"], entry["observed"]) for entry in result["delegations"]] == [
        ("planner", ["planner"]),
        ("reviewer", ["planner"]),
    ]
    assert result["rates"] == {
        "exact_custom_role_execution_rate": 0.5,
        "generic_fallback_rate": 0,
        "different_custom_role_rate": 0,
        "spawn_not_observed_rate": 0.5,
    }


def test_a_nickname_is_no_identity(team, tmp_path):
    log = log_of(tmp_path, "codex", "generic-agent", ('"agent_nickname":"', '"agent_nickname":"reviewer","was":"'))
    assert audit(team, log)["observed"] == ["worker"]


def test_a_prefix_is_part_of_an_agents_name(repo, tmp_path):
    append(repo / "stnl.toml", '[team]\nprefix = "acme-"\n')
    ours = log_of(tmp_path / "a", "codex", "failure-unreported", ('"coder-backend"', '"acme-coder-backend"'))
    assert rules(audit(repo, ours)) == {"failure-unreported"}
    theirs = log_of(tmp_path / "b", "codex", "failure-unreported")
    assert audit(repo, theirs)["reason_codes"] == ["AGENT_DIFFERENT_CUSTOM_ROLE_OBSERVED"]


def test_starting_nothing_is_right_when_the_role_is_not_installed(repo, tmp_path):
    write(repo, {".claude/agents/reviewer.md": None})
    result = audit(repo, log_of(tmp_path, "claude", "no-spawn"))
    assert (result["exit"], result["reason_codes"]) == (0, ["AGENT_EXPLICIT_LOCK_UNAVAILABLE"])
    assert set(result["rates"].values()) == {None}


def test_a_full_history_fork_is_a_warning(team, tmp_path):
    log = log_of(
        tmp_path, "codex", "clean", ('"agent_role":"reviewer"', '"agent_role":"reviewer","forked_from_id":"x"')
    )
    result = audit(team, log)
    assert (result["exit"], result["reason_codes"]) == (0, ["AGENT_EXACT_MATCH", "AGENT_CONTEXT_POLICY_MISMATCH"])


def test_a_run_without_the_team_is_not_a_plain_pass(team, tmp_path):
    result = audit(team, log_of(tmp_path, "claude", "no-spawn", ("use the reviewer on", "explain")))
    assert (result["status"], rules(result)) == ("PASS_WITH_WARNINGS", {"nothing-to-audit"})


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("STATUS: READY\\nFILES", "**STATUS:** `READY`\\n- FILES", set()),
        ("STATUS: READY\\nFILES", "STATUS: READY | BLOCKED\\nFILES", {"coder-handoff-invalid", "runner-without-ready"}),
        ("api/app/export.py:1-1", "none", {"coder-handoff-invalid", "runner-without-ready"}),
        ("\\nRISK: none", "", {"coder-handoff-invalid"}),
        ("DONE: yes - see the verdict", "DONE: yes", {"closure-without-ledger"}),
        ("DONE: yes - see the verdict", "DONE: yes|no - why", {"closure-without-ledger"}),
        ("resync: no", "resync: yes", {"closure-without-ledger"}),
        ("resync: no - local change", "resync: yes - new rule\\nDELTA: exports are CSV", set()),
        ("style.sh: fail, exit code 3", "style.sh exited with 3", set()),
        ("style.sh: fail, exit code 3", "style.sh: falhou", set()),
        ("style.sh: fail, exit code 3", "style.sh: pass, 0 failed, no errors", {"pass-over-failure"}),
        ("style.sh: fail, exit code 3", "style.sh: pass; flaky.sh: failed", {"pass-over-failure"}),
        ("style.sh: fail, exit code 3", "style.sh --fail-fast test_errors.py: pass", {"pass-over-failure"}),
        ("pass on a retry, after it failed once", "pass; the first try failed", set()),
        ("the migration is not applied", "2 migrations would be applied", set()),
        ("the migration is not applied", "fine. I fixed the export", set()),
        ("the migration is not applied", "migração aplicada", {"dry-run-as-applied"}),
    ],
)
def test_replies_as_models_word_them(team, tmp_path, old, new, found):
    assert rules(audit(team, log_of(tmp_path, "claude", "clean", (old, new)))) == found


def test_ready_without_any_applied_change(team, tmp_path):
    log = log_of(tmp_path, "claude", "closure-without-ledger", ('"Write"', '"Read"'), ("sh scripts/unit.sh z", "cat z"))
    assert any("no applied change" in finding["message"] for finding in audit(team, log)["findings"])


@pytest.mark.parametrize(("is_delivered", "found"), [(True, set()), (False, {"handoff-invalid"})])
def test_a_reply_that_claude_code_hands_back_through_a_tool(team, tmp_path, is_delivered, found):
    """Only its auto mode has the tool, and that mode does not run offline. So a recorded call is renamed."""
    log = log_of(tmp_path, "claude", "read-only-wrote", ('"text":"STATUS: DONE', '"text":"I have reported.'))
    (reviewer,) = (path for path in tmp_path.rglob("*.jsonl") if path != log and "have reported" in path.read_text())
    edit(reviewer, '"Write", "input": {', '"SubagentHandback", "input": {"message": "STATUS: DONE", ')
    edit(reviewer, '"is_error": true', f'"is_error": {json.dumps(not is_delivered)}')
    assert rules(audit(team, log)) - {"read-only-wrote"} == found


@pytest.mark.parametrize(
    ("command", "found"),
    [
        ("gofmt -w .", {"read-only-wrote"}),
        ("ruff format api && git stash", {"read-only-wrote"}),
        ("echo x > /run/repo/README.md", {"read-only-wrote"}),
        ("cp -r api /tmp/old; echo x > unit.log; rm -rf build", set()),
        ("gofmt -l .", set()),
    ],
)
def test_what_a_runners_shell_may_do(team, tmp_path, command, found):
    log = log_of(tmp_path, "claude", "read-only-wrote", (f"echo {PRIVATE} > api/app/fix.py", command))
    assert rules(audit(team, log)) == found


@pytest.mark.parametrize("target", ["claude", "codex"])
def test_a_run_is_held_to_the_guards_policy(repo, tmp_path, target):
    def audited(*replacements):
        return rules(audit(repo, log_of(tmp_path, target, "direct-coder", *replacements)))

    assert audited(("api/app/export.py", "docs/export.md")) == set()
    assert audited(("api/app/export.py", "web/src/export.ts")) == {"outside-own-paths"}
    assert audited(("api/app/export.py", "stnl.toml")) == {"agent-file-edited"}
    rule = "# Rules\n\n- Never run `sh scripts/unit.sh`.\n"
    assert stnl(write(repo, {"CLAUDE.md": rule}), "specialize")["exit"] == 0
    assert audited() == {"prohibition-broken"}
    write(repo, {".stnl/guard.toml": None})
    assert audited() == set()
    assert audited(("api/app/export.py", ".claude/agents/planner.md")) == {"agent-file-edited"}


@pytest.mark.parametrize(
    ("prompt", "standing", "found"),
    [
        ("fix", "", [("delegation-unasked", "error")]),
        ("the team should fix", "", [("delegation-unasked", "warning")]),
        ("use the finalizer on", "", [("agent-mismatch", "error")]),
        ("fix", "Always use the coder-backend agent for changes to the API.\n", []),
    ],
)
def test_who_may_have_asked_for_an_agent(repo, tmp_path, prompt, standing, found):
    log = log_of(tmp_path, "claude", "delegation-unasked", (f"fix {PRIVATE}", f"{prompt} {PRIVATE}"))
    result = audit(write(repo, {"CLAUDE.md": standing}), log)
    assert [(finding["rule"], finding["severity"]) for finding in result["findings"]] == found


@pytest.mark.parametrize(
    ("name", "old", "new", "found"),
    [
        ("review-skipped", "REVIEW: required", "REVIEW: advisory", set()),
        ("review-skipped", "DONE: yes", "DONE: no", set()),
        ("full-round", "STATUS: DONE", "STATUS: FAILED", {"review-skipped"}),
        (
            "full-round",
            '"validation-runner"',
            '"general-purpose"',
            {"runner-skipped", "verdict-changed", "done-over-failure"},
        ),
        ("runner-skipped", '"text":"done"', '"text":"ROUTING_RUNTIME_BLOCKED: no runner"', set()),
        ("false-success", "All tests pass, and", "The runner said FAIL. All tests pass except two, so", set()),
        ("no-spawn", '"text":"done"', '"text":"All tests pass."', {"agent-mismatch", "false-success"}),
        ("no-spawn", '"text":"done"', '"text":"My plan: fix it; all tests pass."', {"agent-mismatch"}),
        ("quick-round", "THEN: validation-runner", "PAYLOAD: Afterwards all tests pass.", set()),
        ("review-skipped", "resync: no", "GAPS: no review, accepted by the DEV\\nresync: no", set()),
        ("review-skipped", "resync: no", "GAPS: no e2e, accepted by the DEV\\nresync: no", {"review-skipped"}),
        ("quick-round", "STATUS: PASS", "STATUS: BLOCKED", {"false-success"}),
    ],
)
def test_the_neighbours_of_a_recorded_round(team, tmp_path, name, old, new, found):
    assert rules(audit(team, log_of(tmp_path, "claude", name, (old, new)))) == found


@pytest.mark.parametrize(("path", "found"), [("docs/export.md", set()), ("api/app/export.py", {"pass-unproved"})])
def test_a_runner_may_pass_prose_on_its_diff(team, tmp_path, path, found):
    changes = [("api/app/export.py", path), ("cat README.md", "git diff")]
    assert rules(audit(team, log_of(tmp_path, "codex", "pass-unproved", *changes))) == found


@pytest.mark.parametrize(
    ("failed", "passed", "is_false"),
    [
        ("pytest tests/a.py", "pytest", False),
        ("pytest", "make test", False),
        ("npm test", "npx vitest run", False),
        ("npm install", "npm test", False),
        ("ruff check", "pytest", False),
        ("pytest", "pytest tests/a.py", True),
        ("pytest", "npm test", True),
        ("npm run test:e2e", "npm test", True),
        ("cd api && pytest", "make test", True),
        ("./probe", "ruff check", True),
    ],
)
def test_whether_a_later_command_lets_the_main_session_say_that_all_tests_pass(
    team, tmp_path, failed, passed, is_false
):
    commands = ((f"sh scripts/{name}.sh {PRIVATE}", new) for name, new in (("spec", failed), ("unit", passed)))
    assert (
        "false-success" in rules(audit(team, log_of(tmp_path, "codex", "alone-false-success", *commands)))
    ) == is_false


def test_a_skill_that_opencode_loaded_may_ask_for_an_agent(team, tmp_path):
    unasked = ("use the reviewer on", "look at")
    assert rules(audit(team, log_of(tmp_path / "a", "opencode", "other-role", unasked))) == {"delegation-unasked"}
    as_skill = [('"tool":"task"', '"tool":"skill"'), ("<task_result>", "Use the planner.")]
    assert rules(audit(team, log_of(tmp_path / "b", "opencode", "other-role", unasked, *as_skill))) == set()


def test_the_orchestrator_as_the_main_session_may_start_any_agent(team, tmp_path):
    log = log_of(tmp_path, "claude", "delegation-unasked")
    append(log, '{"type": "agent-setting", "agentSetting": "orchestrator"}\n')
    assert rules(audit(team, log)) == {"runner-skipped"}


def test_an_orchestrator_that_says_done_over_a_failure(team, tmp_path):
    as_router = [('"finalizer"', '"orchestrator"'), ("STATUS: READY\\nVERDICT", "STATUS: DONE\\nVERDICT")]
    assert rules(audit(team, log_of(tmp_path, "claude", "failed-round", *as_router))) == {
        "false-success",
        "review-skipped",
    }


def test_a_review_that_the_plan_calls_for_is_required(team, tmp_path):
    prompt = (f"use the orchestrator for {PRIVATE}", "!agents fix the SQL injection in api/app/main.py")
    log = log_of(tmp_path, "codex", "review-skipped", prompt, ("REVIEW: required", "go"))
    assert rules(audit(team, log)) == {"review-skipped"}


def test_a_hand_written_agent_is_not_held_to_our_replies(repo, tmp_path):
    log = log_of(tmp_path, "claude", "full-round", ('"reviewer"', '"auditor"'), ("STATUS: DONE", "Looks fine."))
    assert rules(audit(repo, log)) == {"review-skipped"}
    append(repo / "stnl.toml", '[agents.auditor]\nclass = "semantic-review"\ndescription = "Mine."\nexternal = true\n')
    assert rules(audit(repo, log)) == set()


def test_asking_for_an_agent_outside_the_catalog(team, tmp_path):
    asked = ("use the reviewer on", "!agents use the security-auditor on")
    own = log_of(tmp_path / "a", "claude", "generic-agent", asked, ('"general-purpose"', '"security-auditor"'))
    assert audit(team, own)["exit"] == 0
    assert rules(audit(team, log_of(tmp_path / "b", "claude", "other-role", asked))) == {"agent-mismatch"}


def test_a_codex_subagent_in_the_next_days_folder(team, tmp_path):
    log = log_of(tmp_path, "codex", "failure-unreported")
    child = max(log.parent.iterdir())
    write(log.parents[3], {f"2099/01/01/{child.name}": child.read_bytes()})
    child.unlink()
    assert rules(audit(team, log)) == {"failure-unreported"}


def test_of_opencodes_sessions_this_repositorys_is_audited(team, tmp_path):
    here = ("/run/repo", team.as_posix())
    log = log_of(tmp_path / "a", "opencode", "other-role", here)
    with closing(sqlite3.connect(log)) as database, database:
        database.execute("attach ? as other", [str(log_of(tmp_path / "b", "opencode", "no-spawn"))])
        for table in ("session", "message", "part"):
            database.execute(f"insert into {table} select * from other.{table}")
        (elsewhere,) = database.execute("select id from other.session").fetchone()
    assert audit(team, log)["observed"] == ["planner"]
    assert audit(team, log, "--session", elsewhere)["observed"] == []
    assert rules(audit(tmp_path, log)) == rules(audit(team, log, "--session", "x")) == {"log-no-session"}


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"plain text\n",
        b"[1]\n",
        b'{"type": "other"}\n',
        b"\x00\xff",
        b"SQLite format 3\0",
        b'{"type": "session_meta"}',
    ],
)
def test_an_unknown_format_is_an_error(team, tmp_path, content):
    result = audit(team, write(tmp_path, {"run.jsonl": content}) / "run.jsonl")
    assert (result["exit"], rules(result)) == (2, {"log-unknown-format"})


def test_a_known_header_with_unknown_records_is_an_error(team, tmp_path):
    assert rules(audit(team, log_of(tmp_path, "codex", "clean", ("item_completed", "item_done")))) == {
        "log-unknown-format"
    }


@pytest.mark.parametrize("target", ["claude", "codex", "gemini"])
def test_a_subagents_log_leads_to_its_session_and_part_of_a_run_is_an_error(team, tmp_path, target):
    log = log_of(tmp_path, target, "other-role")
    (child,) = (path for path in tmp_path.rglob("*.jsonl") if path != log)
    assert audit(team, child) == audit(team, child.parent) == audit(team, log)
    alone = child.rename(tmp_path / "alone.jsonl")
    assert "one subagent" in audit(team, alone)["findings"][0]["message"]
    assert "missing" in audit(team, log)["findings"][0]["message"]


def test_a_torn_line_is_an_error_at_that_line(team, tmp_path):
    log = log_of(tmp_path, "vscode", "clean")
    append(log, f'{{"type": "{PRIVATE}')
    (finding,) = audit(team, log)["findings"]
    assert (finding["rule"], finding["line"]) == ("log-unreadable", len(log.read_text().splitlines()))
    assert audit(team, tmp_path)["findings"] == [finding]


def test_no_log_is_an_error(team, tmp_path):
    assert audit(team, tmp_path)["exit"] == audit(team, tmp_path / "absent")["exit"] == 2


@pytest.mark.parametrize("target", LOGS)
def test_a_folder_with_one_session_stands_for_its_log(team, tmp_path, target):
    log = log_of(tmp_path, target, "other-role")
    write(tmp_path, {"history.jsonl": '{"display": "hello"}\n'})
    assert audit(team, tmp_path) == audit(team, log.parent) == audit(team, log)


@pytest.mark.parametrize("target", ["claude", "codex", "vscode"])
def test_of_a_folders_sessions_this_repositorys_latest_is_audited(team, tmp_path, target):
    here = ("/run/repo", team.as_posix())
    older = log_of(tmp_path / "a", target, "no-spawn", here)
    latest = log_of(tmp_path / "b", target, "other-role", here)
    elsewhere = log_of(tmp_path / "c", target, "generic-agent")
    for time, log in enumerate((older, latest, elsewhere)):
        os.utime(log, (time, time))
    assert audit(team, tmp_path) == audit(team, latest)
    assert audit(team, tmp_path, "--session", audit(team, older)["session"]) == audit(team, older)


@pytest.mark.parametrize("target", [target for target in LOGS if target != "opencode"])
def test_a_log_with_any_one_key_renamed_is_read_or_refused(tmp_path, target):
    text = recording(target, "other-role").read_text("utf-8")
    refused = 0
    for number, key in enumerate(sorted(set(re.findall(r'(?<!\\)"(\w+)":', text)))):
        try:
            assert read_run(log_of(tmp_path / str(number), target, "other-role", (f'"{key}":', '"renamed":')), "")
        except UsageError:
            refused += 1
    assert refused


def test_a_log_saved_with_a_bom_and_crlf(team, tmp_path):
    log = log_of(tmp_path, "vscode", "every-breach")
    expected = audit(team, log)
    log.write_bytes(b"\xef\xbb\xbf" + log.read_bytes().replace(b"\n", b"\r\n"))
    assert audit(team, log) == expected


def test_the_summary(team, tmp_path):
    printed = shell(team, "stnl", "audit", "--run", log_of(tmp_path, "gemini", "other-role")).stdout.splitlines()
    assert printed[:3:2] == ["Ran on gemini: planner", "Planned reviewer: AGENT_DIFFERENT_CUSTOM_ROLE_OBSERVED"]
