import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.operate.board.board_file import parse_board
from stnl.operate.board.board_text import with_fields
from tests.support import shell, stnl, write

BOARD = ".project/tasks.json"


def task(id, description="Do it", status="planned", **fields):
    return {"id": id, "description": description, "status": status, **fields}


def pick(root, tasks, *flags):
    return stnl(write(root, {BOARD: json.dumps({"tasks": tasks}, indent=2)}), "next", *flags)


def reasons(entries):
    return {entry["task"]: entry["reason"] for entry in entries}


@pytest.mark.parametrize(
    "tasks",
    [
        [task("a", priority="p2"), task("best", priority="P1")],
        [task("a", "[P2] Tidy"), task("best", "[P1] Ship")],
        [task("a", "[P2/docs] Tidy"), task("best", "[p1/ops] Ship")],
        [task("a", "[P0] The field wins", priority="p3"), task("best", "[P4] Here too", priority="p2")],
        [task("a"), task("best", priority="p4")],
        [task("a", priority=2), task("best", priority=0)],
        [task("best"), task("b")],
        [task("a", priority="p1"), task("best", priority="p1"), task("c", depends_on=["best"])],
        [task("best"), task("b"), task("c", status="completed", depends_on=["b"])],
        [task("a", priority="p2"), task("c", depends_on=["a"]), task("best", priority="p1")],
        [task("a", status="completed"), task("best", depends_on=["a"])],
        [task(7, status="Done"), task("best", depends_on=[7], files=None, priority=None)],
        *([task("best", requires_operator=off)] for off in (False, "false", 0, "no", None)),
        [task("best", "Deploys no longer requires operator approval; never force push")],
    ],
)
def test_priority_decides_then_tasks_unblocked_then_board_order(tmp_path, tasks):
    result = pick(tmp_path, tasks)
    assert (result["task"], result["exit"], result["lane"], result["stop"]) == ("best", 0, "L1", [])


@pytest.mark.parametrize(
    ("fields", "reason", "for_operator"),
    [
        ({"status": "blocked"}, "blocked", True),
        ({"status": "in_progress"}, "in progress", False),
        ({"status": "deferred"}, "deferred", False),
        ({"description": "[COLONY:c-12] run"}, "colony", False),
        ({"description": "[P1] [RECOVERY:c-12] promote"}, "recovery", True),
        ({"description": "Rotate keys (Requires Operator)"}, "requires the operator", True),
        ({"notes": "Requer aprovação do time"}, "requires the operator", True),
        ({"description": "Not urgent. Requires operator"}, "requires the operator", True),
        ({"requires_operator": True}, "requires the operator", True),
        *(({"requires_operator": on}, "requires the operator", True) for on in ("true", 1, "Yes", "for the keys")),
        ({"labels": ["backend", "needs-human"]}, "requires the operator", True),
        ({"title": "Tag release v1.2"}, "publishes", True),
        ({"files": ["api\\Agents.md"]}, "Agents.md", True),
        ({"status": "in review"}, "in-review", True),
        ({"description": "[COLONY] run"}, "colony", False),
        ({"description": "Update CLAUDE.md."}, "CLAUDE.md", True),
        ({"dependsOn": ["other\xa0"]}, "other, not yet completed", False),
        ({"description": "Run npm publish"}, "publishes", True),
        ({"files": ["./CLAUDE.md"]}, "CLAUDE.md", True),
        ({"depends_on": ["other"]}, "other, not yet completed", False),
        ({"depends_on": ["ghost"]}, "not on the board", True),
        ({"depends_on": ["dropped"]}, "cancelled", True),
    ],
)
def test_a_task_that_may_not_start_is_skipped_with_its_reason(tmp_path, fields, reason, for_operator):
    result = pick(tmp_path, [task("held", priority="p1", **fields), task("other"), task("dropped", status="cancelled")])
    assert result["task"] == "other"
    assert list(reasons(result["skipped"])) == ["held"]
    assert reason in reasons(result["skipped"])["held"]
    assert ("held" in reasons(result["needs_operator"])) == for_operator


def test_a_status_or_priority_that_means_nothing_is_named(tmp_path):
    result = pick(tmp_path, [task("a", status="todo"), task("b", priority="high"), task("c", status=" Planned.")])
    assert (result["task"], result["exit"], list(reasons(result["skipped"]))) == ("b", 0, ["a"])
    assert [finding["message"].split("`")[1] for finding in result["findings"]] == ["todo", "high"]


def test_only_the_operator_closes_a_p0_task(tmp_path):
    result = pick(tmp_path, [task("a", priority="p0")])
    assert result["task"] == "a"
    assert "closes" in reasons(result["needs_operator"])["a"]


def test_a_finished_board_is_no_failure(tmp_path):
    result = pick(tmp_path, [task("a", status="completed")], "--claim")
    assert (result["task"], result["exit"], result["claimed"], result["skipped"]) == (None, 0, False, [])


@pytest.mark.parametrize(
    ("tasks", "flags", "stop"),
    [
        ([], ["--budget", "WARN"], "BUDGET_WARN"),
        ([], ["--budget", "block"], "BUDGET_BLOCK"),
        ([], ["--failed-validations", 2], "VALIDATION_FAILED_TWICE"),
        ([], ["--changed-files", 6], "TOO_MANY_FILES"),
        ([], ["--context-at-risk"], "CONTEXT_AT_RISK"),
        ([task("wide", priority="p1", files=list("abcdef"))], [], "TOO_MANY_FILES"),
        ([task("a", depends_on=["b"]), task("b", depends_on=["a"])], [], "DEPENDENCY_CYCLE"),
        ([task("a", depends_on=["a"])], [], "DEPENDENCY_CYCLE"),
        ([task("a", priority="p0", status="blocked"), task("b", "[P0] requires operator")], [], "ALL_P0_BLOCKED"),
        (
            [task("a", "[P0]", depends_on=["b"]), task("b", depends_on=["c"]), task("c", status="blocked")],
            [],
            "ALL_P0_BLOCKED",
        ),
    ],
)
def test_a_stop_condition_blocks_and_claims_nothing(tmp_path, tasks, flags, stop):
    result = pick(tmp_path, [*tasks, task("free")], "--claim", "--subagents-ready", *flags)
    assert (result["stop"], result["task"], result["exit"], result["lane"]) == ([stop], None, 3, "L1")
    assert result["next_action"]
    assert "in-progress" not in (tmp_path / BOARD).read_text()


@pytest.mark.parametrize(
    ("tasks", "flags"),
    [
        ([], ["--failed-validations", 1, "--changed-files", 5]),
        ([task("wide", files=list("abcdef"))], ["--max-files", 6]),
        ([task("a", priority="p0", depends_on=["free"])], []),
        ([task("a", priority="p0", status="in-progress"), task("b", priority="p0", status="blocked")], []),
        ([task("a", "[P0] [COLONY:x]")], []),
        ([task("a", status="completed", depends_on=["b"]), task("b", status="completed", depends_on=["a"])], []),
    ],
)
def test_just_short_of_a_stop_condition_work_goes_on(tmp_path, tasks, flags):
    result = pick(tmp_path, [*tasks, task("free")], *flags)
    assert result["task"]
    assert result["stop"] == []


def test_merge_markers_stop_the_work_at_their_line(tmp_path):
    write(tmp_path, {BOARD: '{"tasks": [\r\n<<<<<<< HEAD\r\n=======\r\n>>>>>>> other\r\n]}'})
    result = stnl(tmp_path, "next")
    assert (result["stop"], result["exit"], result["findings"][0]["line"]) == (["MERGE_CONFLICT"], 3, 2)
    assert stnl(tmp_path, "next", "--done", "a")["stop"] == ["MERGE_CONFLICT"]
    assert pick(tmp_path, [task("a", "Explain\n<<<<<<< markers")])["task"] == "a"


@pytest.mark.parametrize(
    ("flags", "lane"),
    [
        (["--preflight-ok", "--max-cost", 5], "L1"),
        (["--subagents-ready"], "L2"),
        (["--subagents-ready", "--preflight-ok"], "L2"),
        (["--subagents-ready", "--max-cost", 5], "L2"),
        (["--subagents-ready", "--preflight-ok", "--max-cost", 5], "L3"),
    ],
)
def test_a_lane_needs_all_of_its_conditions(tmp_path, flags, lane):
    assert pick(tmp_path, [task("a")], *flags)["lane"] == lane


def test_a_claim_changes_only_the_bytes_of_that_status(tmp_path):
    before = (
        '\ufeff{ "about": {"tasks": [{"status": "planned"}]},\r\n\t"tasks" :[\r\n'
        '{"id":"a","status":"completed","notes":"\\"status\\": \\"planned\\" }], \\u00e9 é", "n": 1.50},\r\n'
        '{"steps":[{"status":"planned"}],"id":"b",  "status"\t:  "planned" }]}'
    )
    board = write(tmp_path, {BOARD: before}) / BOARD
    board.chmod(0o640)
    assert stnl(tmp_path, "next")["claimed"] is False
    assert [path.name for path in tmp_path.iterdir()] == [".project"]
    result = stnl(tmp_path, "next", "--claim")
    assert (result["task"], result["files"]) == ("b", [{"path": BOARD, "action": "updated"}])
    assert board.read_bytes() == before.replace('"planned" }', '"in-progress" }').encode()
    assert board.stat().st_mode & 0o777 == 0o640


values = st.recursive(
    st.none() | st.integers() | st.text('"\\{}[]:, \né') | st.just("planned"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["status", "tasks"]), inner),
    max_leaves=5,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(values, min_size=1, max_size=4), st.sampled_from([None, 2, "\t"]), st.data())
def test_a_claim_finds_its_task_whatever_surrounds_it(extras, indent, data):
    board = {"before": extras, "tasks": [{"x": extra, **task(n), "y": extra} for n, extra in enumerate(extras)]}
    text = json.dumps(board, indent=indent)
    chosen = data.draw(st.sampled_from(parse_board(BOARD, text)))
    board["tasks"][chosen.position]["status"] = "in-progress"
    assert with_fields(text, chosen.position, {"status": "in-progress"}) == json.dumps(board, indent=indent)
    board["tasks"][chosen.position]["claimed_by"] = 'a "b"'
    both = {"status": "in-progress", "claimed_by": 'a "b"'}
    assert with_fields(text, chosen.position, both) == json.dumps(board, indent=indent)


def test_claimers_at_once_get_different_tasks(tmp_path):
    pick(tmp_path, [task(f"t{n}") for n in range(1500)])
    with ThreadPoolExecutor(6) as pool:
        runs = list(
            pool.map(
                lambda n: shell(tmp_path, "stnl", "next", "--repo=.", "--claim", "--claimer", n, "--json"), range(6)
            )
        )
    assert sorted(json.loads(run.stdout)["task"] for run in runs) == [f"t{n}" for n in range(6)]
    assert (tmp_path / BOARD).read_text().count("in-progress") == 6


def test_a_long_chain_of_dependencies(tmp_path):
    chain = [task(n, priority="p0" if n == 0 else "p2", depends_on=[n + 1]) for n in range(5000)]
    assert pick(tmp_path, [*chain, task(5000)])["task"] == 5000


def test_a_board_outside_the_repository_is_read_but_never_written(tmp_path):
    write(tmp_path, {"board.json": json.dumps({"tasks": [task("a")]}), "repo/README.md": ""})
    assert stnl(tmp_path / "repo", "next", "--board", tmp_path / "board.json")["task"] == "a"
    result = stnl(tmp_path / "repo", "next", "--claim", "--board", tmp_path / "board.json")
    assert result["blocked_reason"] == "BLOCKED_OUTSIDE_REPOSITORY"
    assert "planned" in (tmp_path / "board.json").read_text()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no task board"),
        ("", "not valid JSON"),
        ('{"tasks": [],}', "not valid JSON"),
        ("[" * 100_000, "nested"),
        ("[]", '"tasks" list'),
        ('{"tasks": [3]}', '"id"'),
        ('{"tasks": [{"id": "a"}]}', '"status"'),
        (json.dumps({"tasks": [task("a", depends_on="b")]}), '"depends_on"'),
        (json.dumps({"tasks": [task("a"), task("a")]}), "share the id"),
        ('{"tasks": ["é"]}'.encode("cp1252"), "UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_board_names_its_cause(tmp_path, content, cause):
    result = stnl(write(tmp_path, {} if content is None else {BOARD: content}), "next", "--claim")
    assert (result["exit"], result["findings"][0]["path"]) == (2, BOARD)
    assert cause in result["findings"][0]["message"]


def test_the_summary_shows_the_task_as_plain_text(tmp_path):
    pick(tmp_path, [task("T-1", "Add\nexport \x1b[31m", priority="p1"), task("T-2", status="blocked")])
    lines = shell(tmp_path, "stnl", "next", "--repo=.").stdout.splitlines()
    assert lines[:2] == ["T-1 (P1, lane L1): Add export \\x1b[31m", "Operator: T-2: its status is blocked"]


def test_a_secret_in_a_description_is_not_printed(tmp_path):
    token = "ghp_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0iL3oRx"
    result = pick(tmp_path, [task("a", f"Call the API with {token}")])
    assert result["description"].startswith("Call the API with ")
    assert token not in json.dumps(result) + shell(tmp_path, "stnl", "next", "--repo=.").stdout


def test_a_board_in_utf_16_stays_so(tmp_path):
    text = json.dumps({"tasks": [task("é")]}, ensure_ascii=False)
    assert stnl(write(tmp_path, {BOARD: text.encode("utf-16")}), "next", "--claim")["task"] == "é"
    assert (tmp_path / BOARD).read_bytes() == text.replace("planned", "in-progress").encode("utf-16")


def test_a_board_past_the_limit_is_refused_unread(tmp_path):
    with (write(tmp_path, {BOARD: ""}) / BOARD).open("wb") as file:
        file.truncate(50_000_001)
    assert "larger than 50 MB" in stnl(tmp_path, "next")["findings"][0]["message"]
