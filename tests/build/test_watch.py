import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest

from tests.build.sample import CONFIG, FRONTEND, PLANNER
from tests.support import append, changed, edit, git, snapshot, stnl, write

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
PATIENCE = 30


class Watch:
    def __init__(self, repo, *command):
        self.process = subprocess.Popen(
            [sys.executable, "-m", *command],
            cwd=repo,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.lines = queue.Queue()
        threading.Thread(target=lambda: [*map(self.lines.put, self.process.stdout)], daemon=True).start()

    def until(self, wanted):
        """The results up to the first that `wanted` accepts."""
        seen = [json.loads(self.lines.get(timeout=PATIENCE))]
        return seen if wanted(seen[0]) else seen + self.until(wanted)

    def line_with(self, text):
        while text not in (line := self.lines.get(timeout=PATIENCE)):
            assert "Traceback" not in line
        return line

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()


@pytest.fixture
def watch(built):
    running = Watch(built, "stnl", "watch", "--json")
    running.until(lambda result: result["status"] == "PASS")
    yield running
    assert running.stop() == 0
    assert not [line for line in running.lines.queue if not line.startswith("{")]


def holds(repo, text):
    return lambda _: any(text in path.read_text() for path in repo.glob(".github/**/*.md"))


def test_it_follows_edits_atomic_saves_new_folders_renames_and_deletions(built, watch):
    append(built / "api/CONTRIBUTING.md", "- Handlers must never commit a transaction.\n")
    assert watch.until(holds(built, "transaction"))[-1]["saved"] == ["api/CONTRIBUTING.md"]
    write(built, {"api/.save": "# API\n\n## Rules\n\n- Queries must always have a timeout.\n"})
    (built / "api/.save").replace(built / "api/CONTRIBUTING.md")
    watch.until(holds(built, "have a timeout"))
    write(built, {"docs/deep/er/rules.md": "# Rules\n\n- Migrations must never drop a column.\n"})
    watch.until(holds(built, "drop a column"))
    (built / "docs/deep").rename(built / "docs/moved")
    watch.until(holds(built, "docs/moved/er/rules.md"))
    append(built / "docs/moved/er/rules.md", "- Migrations must always be reversible.\n")
    watch.until(holds(built, "reversible"))
    shutil.rmtree(built / "web")
    watch.until(lambda result: "deleted" in changed(result).values())
    write(built, FRONTEND)
    watch.until(lambda _: (built / ".github/agents/coder-frontend.agent.md").exists())
    edit(built / "web/package.json", '"build"', '"lint": "eslint .", "build"')
    watch.until(lambda _: "run lint" in (built / ".github/agents/coder-frontend.agent.md").read_text())
    assert stnl(built, "gate")["status"] == "PASS"


def test_it_never_triggers_itself(built, watch):
    for number in range(2):
        append(built / "api/CONTRIBUTING.md", f"- Handlers must never hold lock {number}.\n")
        assert len(watch.until(holds(built, f"lock {number}"))) == 1
        time.sleep(0.4)
    assert watch.lines.empty()


def test_it_outlasts_blocked_builds_and_never_forces(built, watch):
    write(built, {"stnl.toml": "broken ["})
    watch.until(lambda result: result["status"] == "USAGE_ERROR")
    stnl(built, "init", "--reference", "bundle")
    write(built, {"stnl.toml": f'reference = "bundle"\n{CONFIG}'})
    watch.until(lambda result: result["status"] == "PASS")
    append(built / "bundle/agents/coder-backend.md", "\nMind the gap.\n")
    watch.until(holds(built, "Mind the gap"))
    edit(built / PLANNER, "## Handoff", "Mine.\n## Handoff")
    watch.until(lambda result: result["blocked_reason"] == "BLOCKED_MANUAL_EDIT")
    assert "Mine." in (built / PLANNER).read_text()
    (built / PLANNER).unlink()
    watch.until(lambda result: changed(result) == {PLANNER: "created"})


@pytest.mark.parametrize("half_saved", [b"", b"{}"])
def test_a_file_in_mid_save_deletes_no_agent(built, watch, half_saved):
    write(built, {name: None for name in FRONTEND if name.startswith("web/src") or name.endswith(".html")})
    write(built, {"web/src/App.js": "export default 1;\n"})
    append(built / "api/CONTRIBUTING.md", "- Handlers must never block.\n")
    watch.until(holds(built, "never block"))
    before = snapshot(built)
    write(built, {"web/package.json": half_saved})
    time.sleep(0.3)
    write(built, {"web/package.json": before["web/package.json"]})
    append(built / "api/CONTRIBUTING.md", "- Handlers must never sleep.\n")
    assert not [result for result in watch.until(holds(built, "never sleep")) if "deleted" in changed(result).values()]


def test_doit_watch_prints_a_line_and_holds_no_lock(built):
    stnl(built, "init", "--dodo")
    running = Watch(built, "doit", "watch")
    running.line_with("Watching")
    assert stnl(built, "specialize")["exit"] == 0
    append(built / "api/CONTRIBUTING.md", "- Handlers must never commit a transaction.\n")
    assert "rules/for-api" in running.line_with("api/CONTRIBUTING.md: updated")
    assert running.stop() == 0


def test_it_follows_ignore_files_and_outlasts_odd_names(built):
    write(built, {".gitignore": "docs/later/\n!\n"})
    (built / "docs/later").mkdir(parents=True)
    watch = Watch(built, "stnl", "watch", "--json")
    watch.until(lambda result: result["status"] == "PASS")
    write(built, {".gitignore": ""})
    time.sleep(0.5)
    if sys.platform == "linux":
        os.mkdir(os.fsencode(built) + b"/caf\xe9")
    write(built, {"docs/later/rules.md": "# Rules\n\n- Migrations must never drop a column.\n"})
    watch.until(holds(built, "drop a column"))
    assert watch.stop() == 0


def test_it_notices_git_add(built):
    git(built, "init")
    git(built, "add", ".")
    write(built, {"api/AGENTS.md": "# Rules\n\n- Handlers must never feed the zebra.\n"})
    running = Watch(built, "stnl", "watch", "--json")
    assert "git add" in running.until(bool)[0]["findings"][0]["remedy"]
    git(built, "add", ".")
    running.until(lambda result: result["status"] == "PASS")
    assert b"zebra" in b"".join(data for name, data in snapshot(built).items() if name.startswith("."))
    assert running.stop() == 0
