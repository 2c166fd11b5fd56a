"""doit decides what runs, and its commands and flags work on our tasks as on any other."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from stnl.graph.stages import docs
from stnl.graph.workers import workers
from tests.build.sample import PLANNER
from tests.support import append, edit, git, shell, snapshot, stnl, write

SPAWNING_DOIT = """
import multiprocessing, sys
from doit.doit_cmd import DoitMain
multiprocessing.set_start_method("spawn")
sys.exit(DoitMain().run(sys.argv[1:]))
"""


@pytest.fixture
def built(built):
    stnl(built, "init", "--dodo")
    return built


def rendered(repo, *args):
    return json.loads(shell(repo, "doit", *args, "specialize", "--json").stdout)["rendered"]


@pytest.mark.parametrize(
    "doit", [["-m", "doit", "-n2"], ["-m", "doit", "-n2", "-Pthread"], ["-c", SPAWNING_DOIT, "-n2"]], ids=range(3)
)
def test_workers_write_the_same_files_and_keep_the_exit_codes(built, doit):
    def run(*args):
        return subprocess.run([sys.executable, *doit, *args], cwd=built, capture_output=True, text=True)

    before = snapshot(built)
    stnl(built, "clean")
    shutil.rmtree(built / ".stnl-cache")
    assert run("specialize", "gate").returncode == 0
    assert snapshot(built) == before
    assert stnl(built, "specialize")["rendered"] == []
    edit(built / PLANNER, "## Handoff", "Mine.\n## Handoff")
    blocked = run("specialize", "--json")
    assert (blocked.returncode, json.loads(blocked.stdout)["blocked_reason"]) == (3, "BLOCKED_MANUAL_EDIT")
    assert run("specialize", "--force").returncode == 0


@pytest.mark.parametrize(
    ("flags", "files", "failing", "status"),
    [
        (["-r", "json"], {"api/CONTRIBUTING.md": "# Rules\n\n- Handlers must never commit.\n"}, "gate", "NEEDS_FIX"),
        (["--reporter=json"], {"stnl.toml": "x = 1\n"}, "lock", "USAGE_ERROR"),
        (["-rjson"], {"api/pyproject.toml": b"\xff\xfe\x00"}, "project", "BLOCKED"),
    ],
)
def test_doits_json_reporter_gets_a_failed_task_with_our_result(built, flags, files, failing, status):
    assert shell(built, "doit", *flags, "gate").returncode == 0
    write(built, files)
    run = shell(built, "doit", *flags, "gate")
    (failed,) = [task for task in json.loads(run.stdout)["tasks"] if task["result"] == "fail"]
    assert (run.returncode, failed["name"], json.loads(failed["error"])["status"]) == (1, failing, status)


def test_a_plan_is_reused_only_while_the_managed_files_stay_as_they_were(built):
    def plan_is_current():
        return "up-to-date" in shell(built, "doit", "info", "plan").stdout

    stnl(built, "specialize")
    assert plan_is_current()
    stale = (built / PLANNER).with_name("old.agent.md")
    shutil.copy(built / PLANNER, stale)
    assert not plan_is_current()
    assert stnl(built, "specialize")["blocked_reason"] == "BLOCKED_MANUAL_EDIT"
    stale.unlink()
    stnl(built, "specialize")
    edit(built / PLANNER, "## Handoff", "Mine.\n## Handoff")
    assert stnl(built, "specialize")["blocked_reason"] == "BLOCKED_MANUAL_EDIT"
    assert not plan_is_current()


def test_always_and_forget_render_again(built):
    assert {"vscode/planner", "codex/finalizer"} <= set(rendered(built, "run", "-a"))
    assert rendered(built) == []
    shell(built, "doit", "forget", "render:planner")
    assert rendered(built) == ["codex/planner", "vscode/planner"]


def test_info_says_why_a_task_would_run(built):
    assert "up-to-date" in shell(built, "doit", "info", "render:planner").stdout
    write(built, {"stnl.toml": (built / "stnl.toml").read_text().replace("inherit", "big")})
    shell(built, "doit", "frames")
    info = shell(built, "doit", "info", "render:planner").stdout
    assert "frames.planner" in info.partition("have changed")[2].partition("file_dep")[0]


def test_a_doc_saved_between_its_hash_and_its_shard_and_then_restored(built, monkeypatch):
    doc, extract = built / "api/CONTRIBUTING.md", docs._extract
    append(doc, "- Handlers must never commit a transaction.\n")
    hashed = doc.read_text()

    def saved_just_now(number, files):
        doc.write_text(hashed.replace("transaction", "zebra"))
        extract(number, files)

    with monkeypatch.context() as patch:
        patch.setattr(docs, "_extract", saved_just_now)
        stnl(built, "specialize")
    assert b"zebra" in b"".join(snapshot(built).values())
    doc.write_text(hashed)
    stnl(built, "specialize")
    assert b"zebra" not in b"".join(snapshot(built).values())


def test_publish_alone_leaves_files_that_a_clone_can_rebuild(built):
    append(built / "api/CONTRIBUTING.md", "- Handlers must never commit a transaction.\n")
    shell(built, "doit", "publish")
    assert not [name for name in snapshot(built) if name.endswith("-tmp")]
    edit(built / "api/CONTRIBUTING.md", "a transaction", "a session")
    assert stnl(built, "specialize")["status"] == "PASS"


@pytest.mark.skipif(sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores")
def test_a_first_build_of_many_docs_starts_workers_and_writes_the_same(repo, tmp_path):
    write(repo, {f"docs/jobs/j{n}.md": f"# Rules\n\n- Job {n} must never retry.\n" for n in range(200)})
    assert workers(str(repo)) == 0
    git(repo, "init")
    git(repo, "add", ".")
    serial = shutil.copytree(repo, tmp_path / "serial")
    assert workers(str(repo)) == 2
    assert shell(repo, "stnl", "specialize").returncode == 0
    assert workers(str(repo)) == 0
    write(serial, {".stnl-cache/doit.memo": ""})
    stnl(serial, "specialize")
    assert snapshot(repo) == snapshot(serial)
