"""What the commands print for a person."""

import json

import pytest

from stnl.cli.main import main
from tests.bundle.repository import FULL_STACK
from tests.support import append, write


@pytest.fixture
def printed(capsys):
    def run(repo, *args):
        main([*args, "--repo", str(repo)])
        return capsys.readouterr().out

    return run


def test_init_names_its_files_and_the_next_step(printed, tmp_path):
    said = printed(tmp_path, "init", "--dodo", "--reference", "bundle")
    assert all(part in said for part in ("created  stnl.toml", "created  dodo.py", "files in bundle/", "Set `targets`"))
    assert "Targets: claude (Claude Code)." in printed(write(tmp_path, {"stnl.toml": None, "CLAUDE.md": ""}), "init")
    assert "Add this line to it" in printed(write(tmp_path, {"dodo.py": ""}), "init", "--dodo")


def test_a_first_build_lists_no_rules_and_a_later_one_does(printed, tmp_path):
    assert "Nothing here is managed" in printed(write(tmp_path, FULL_STACK), "clean")
    build = ("specialize", "--target", "claude", "--model", "inherit")
    assert "gained" not in printed(tmp_path, *build)
    append(tmp_path / "docs/architecture.md", "- Handlers in `api/app` must never log an address.\n")
    assert "+ Handlers in `api/app`" in printed(tmp_path, *build)


def test_a_build_shows_a_few_warnings_and_the_gate_all(printed, repo):
    write(repo, {f"{name}/README.md": f"# Part\n\nRead [the guide](../docs/gone-{name}.md).\n" for name in "abcdefgh"})
    assert "more warnings" in printed(repo, "specialize")
    assert printed(repo, "gate").count("[dead-path]") == 8


def test_route_says_how_to_get_a_plan_and_what_it_leaves_out(printed, repo):
    assert "Put `!agents` in front" in printed(repo, "route", "fix a typo in api/app/main.py")
    append(repo / "stnl.toml", '[team]\nexclude = ["resync"]\n')
    said = printed(repo, "route", "!agents fix a typo in api/app/main.py")
    assert "Quick round: it mends a typo." in said
    assert (said.count("a quick round does without it"), "resync" in said) == (1, False)
    said = printed(repo, "route", "!agents add login, search and export", "--runtime", "claude")
    assert all(part in said for part in ("Vertical slice 3:", "Risk tracks: security", "Reason codes:"))


def test_next_names_the_task_its_files_and_what_waits(printed, tmp_path):
    tasks = [{"id": "a", "description": "Do\nit", "status": "planned"}, {"id": "b", "status": "blocked"}]
    write(tmp_path, {".project/tasks.json": json.dumps({"tasks": tasks}), "app.py": ""})
    said = printed(tmp_path, "next", "--claim")
    assert said.startswith("a (lane L1, claimed): Do it\nOperator: b: its status is blocked\nSkipped 1 open task;")
    assert "Files: app.py" in printed(tmp_path, "next", "--done", "a", "--validation", "3 passed", "--file", "app.py")
    assert "No task is eligible." in printed(tmp_path, "next")


def test_explain_writes_a_page(printed, repo):
    assert printed(repo, "explain", "--html", str(repo / "team.html")).startswith(f"Wrote {repo / 'team.html'}.")


@pytest.mark.parametrize(
    ("args", "remedy"),
    [
        (["speciallize"], "Did you mean `specialize`?"),
        (["--json"], "Put the command first"),
        (["gate", "--stricter"], "--help"),
        (["next", "--max-files", "many"], "must be a whole number"),
        (["next", "--max-cost", "0"], "must be a number above 0"),
        (["audit", "--session", "s"], "Add `--run LOG`."),
        (["audit", "--run", "log", "--expect", "reviewr"], "Did you mean `reviewer`?"),
    ],
)
def test_wrong_usage_gets_a_remedy(printed, team, args, remedy):
    assert remedy in printed(team, *args)
