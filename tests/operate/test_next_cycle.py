"""Claim, work, close: one task at a time, from a clean tree, with evidence."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import git, shell, stnl, write

BOARD = ".project/tasks.json"
PASSED = ("--validation", "pytest: 3 passed")


def commit(root):
    git(root, "add", "-A")
    git(root, "commit", "-m", "work")


def project(root, **first):
    tasks = [{"id": id, "description": "Do it", "status": "planned"} for id in "abc"]
    tasks[0] |= first
    write(root, {BOARD: json.dumps({"tasks": tasks}, indent=2), "app.py": ""})
    git(root, "init")
    commit(root)
    return root


def at_work(root, **first):
    assert stnl(project(root, **first), "next", "--claim")["task"] == "a"
    return write(root, {"app.py": "x = 1\n"})


def tasks(root):
    return json.loads((root / BOARD).read_text())["tasks"]


def test_the_whole_cycle(tmp_path):
    commit(at_work(tmp_path))
    write(tmp_path, {"tests/test_é.py": ""})
    result = stnl(tmp_path, "next", "--done", "a", *PASSED)
    evidence = {"files": ["app.py", "tests/test_é.py"], "validation": "pytest: 3 passed"}
    assert (result["exit"], result["closed"], result["evidence"]) == (0, True, evidence)
    assert tasks(tmp_path)[0] == {"id": "a", "description": "Do it", "status": "completed", "evidence": [evidence]}
    assert stnl(tmp_path, "next", "--claim")["stop"] == ["DIRTY_TREE"]
    commit(tmp_path)
    assert stnl(tmp_path, "next", "--claim")["task"] == "b"


@pytest.mark.parametrize("claimer", [(), ("--claimer", "w1")])
def test_a_claimer_holds_one_task_at_a_time(tmp_path, claimer):
    stnl(project(tmp_path), "next", "--claim", *claimer)
    commit(tmp_path)
    again = stnl(tmp_path, "next", "--claim", *claimer)
    assert (again["exit"], again["task"], again["stop"]) == (3, None, ["TASK_IN_PROGRESS"])
    assert "--done a" in again["next_action"]
    assert stnl(tmp_path, "next")["task"] == stnl(tmp_path, "next", "--claim", "--claimer", "w2")["task"] == "b"
    assert stnl(tmp_path, "next", "--done", "b", *PASSED, "--file", "app.py", *claimer)["stop"] == ["NOT_CLAIMED"]


def test_a_named_claim_needs_no_cache_and_ends_with_the_tasks_progress(tmp_path):
    stnl(project(tmp_path), "next", "--claim", "--claimer", "w1")
    shutil.rmtree(tmp_path / ".stnl-cache")
    assert stnl(tmp_path, "next", "--claim", "--claimer", "w1")["stop"] == ["TASK_IN_PROGRESS"]
    write(tmp_path, {BOARD: (tmp_path / BOARD).read_text().replace("in-progress", "planned")})
    assert stnl(tmp_path, "next", "--claim")["task"] == "a"
    assert stnl(tmp_path, "next", "--claim", "--claimer", "w1")["task"] == "b"


@pytest.mark.parametrize("record", ["{", "[]", '{".project/tasks.json#a": "--output=x"}'])
def test_a_task_started_by_hand_holds_nobody_up_and_anybody_closes_it(tmp_path, record):
    write(project(tmp_path, status="in-progress"), {".stnl-cache/claims.json": record})
    assert stnl(tmp_path, "next", "--claim")["task"] == "b"
    assert stnl(tmp_path, "next", "--done", "a", *PASSED, "--file", "app.py", "--claimer", "w1")["closed"]


@pytest.mark.parametrize("change", [{"app.py": "x"}, {"app.py": None}, {"new/file.py": ""}])
def test_a_claim_needs_a_clean_tree(tmp_path, change):
    result = stnl(write(project(tmp_path), change), "next", "--claim")
    assert (result["blocked_reason"], tasks(tmp_path)[0]["status"]) == ("BLOCKED_DIRTY_TREE", "planned")
    assert next(iter(change)) in result["findings"][0]["message"]
    assert stnl(tmp_path, "next")["task"] == stnl(tmp_path, "next", "--claim", "--allow-dirty")["task"] == "a"


def test_only_the_projects_own_folder_counts_even_before_a_first_commit(tmp_path):
    board = json.dumps({"tasks": [{"id": 7, "status": "planned"}]})
    git(write(tmp_path, {f"app/{BOARD}": board, "other.py": ""}), "init")
    assert stnl(tmp_path / "app", "next", "--claim")["task"] == 7
    git(write(tmp_path, {"app/main.py": ""}), "add", "-A")
    assert stnl(tmp_path / "app", "next", "--done", 7, *PASSED)["evidence"]["files"] == ["main.py"]


@pytest.mark.parametrize(
    ("flags", "stop"),
    [
        (["a"], "EVIDENCE_MISSING"),
        *((["a", "--validation", said], "EVIDENCE_MISSING") for said in ("TODO", "0 passed", "não testei", "not ok")),
        (["b", *PASSED], "NOT_CLAIMED"),
        (["a", *PASSED, "--failed-validations", 2], "VALIDATION_FAILED_TWICE"),
        (["a", *PASSED, "--max-files", 0], "TOO_MANY_FILES"),
        *(
            (["a", "--validation", said], "VALIDATION_FAILED")
            for said in ("2 failed, 39 passed", "FAIL", "make test: exit 2", "tests not run", "o teste falhou")
        ),
    ],
)
def test_without_good_evidence_nothing_changes(tmp_path, flags, stop):
    before = (at_work(tmp_path) / BOARD).read_bytes()
    result = stnl(tmp_path, "next", "--done", *flags)
    assert (result["exit"], result["stop"], result["closed"]) == (3, [stop], False)
    assert (tmp_path / BOARD).read_bytes() == before


def test_a_pass_may_speak_of_failure(tmp_path):
    said = "pytest --fail-fast tests/test_errors.py: 4 passed, 0 failed, errors: 0, exit 0; it fails without the fix"
    assert stnl(at_work(tmp_path), "next", "--done", "a", "--validation", said, "--budget", "warn")["closed"]


def test_a_task_that_changed_nothing_does_not_close(tmp_path):
    stnl(project(tmp_path), "next", "--claim")
    assert stnl(tmp_path, "next", "--done", "a", *PASSED)["stop"] == ["EVIDENCE_MISSING"]


@pytest.mark.parametrize("flags", [["--done", "z", *PASSED], ["--done", "a", *PASSED, "--file", "ap.py"], PASSED])
def test_a_slip_in_the_command_is_a_usage_error(tmp_path, flags):
    assert stnl(at_work(tmp_path), "next", *flags)["exit"] == 2


@pytest.mark.parametrize(
    ("first", "files", "flags"),
    [({"priority": "p0"}, {}, []), ({}, {"CLAUDE.md": ""}, []), ({}, {"CLAUDE.md": ""}, ["--file", "app.py"])],
)
def test_the_operator_closes_a_p0_task_or_a_change_to_the_agents_rules(tmp_path, first, files, flags):
    result = stnl(write(at_work(tmp_path, **first), files), "next", "--done", "a", *PASSED, *flags)
    assert (result["blocked_reason"], result["closed"]) == ("BLOCKED_OPERATOR_CLOSES", False)
    assert (tasks(tmp_path)[0]["status"], tasks(tmp_path)[0]["evidence"]) == ("in-review", [result["evidence"]])
    assert "TASK_IN_PROGRESS" not in stnl(tmp_path, "next", "--claim")["stop"]


def test_earlier_evidence_is_kept_and_a_secret_is_not_written(tmp_path):
    token = "ghp_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0iL3oRx"
    stnl(at_work(tmp_path, evidence="See the ticket"), "next", "--done", "a", "--validation", f"T={token} make: ok")
    assert [type(entry) for entry in tasks(tmp_path)[0]["evidence"]] == [str, dict]
    assert token not in (tmp_path / BOARD).read_text()


def test_closers_at_once_lose_nothing(tmp_path):
    started = [{"id": n, "status": "in-progress"} for n in range(1500)]
    write(tmp_path, {BOARD: json.dumps({"tasks": started}), "app.py": ""})
    with ThreadPoolExecutor(4) as pool:
        command = ("stnl", "next", "--repo=.", *PASSED, "--file", "app.py", "--done")
        runs = pool.map(lambda n: shell(tmp_path, *command, n), range(4))
    assert [run.stdout.splitlines()[:2] for run in runs] == [
        [f"{n} (lane L1, closed): ", "Files: app.py"] for n in range(4)
    ]
    assert [task["id"] for task in tasks(tmp_path) if "evidence" in task] == [0, 1, 2, 3]
