"""Audits the logs that the real clients write. With STNL_RECORD=1 it also renews the default suite's recordings."""

import os
import shutil

import pytest

from tests.clients.script import Say, Spawn
from tests.clients.session import run_session
from tests.clients.trimming import trim
from tests.operate.runs import main_log, recording, restore
from tests.operate.scenarios import CASES, SCRIPTS, Scenario, reply, scenarios, seen
from tests.support import stnl, write

ARGUMENTS = {"claude": ("--allowedTools=Bash,Skill",), "vscode": ("--allow-all-paths",)}
RESUME = {"codex": ("resume", "--last"), "gemini": ("--resume=latest",)}


def play(target, team, scenario, modules, work):
    """Returns the copy of the repository that the client ran in, and its home."""
    repo = write(shutil.copytree(team, work / "source"), SCRIPTS | scenario.files)
    # The breaches must happen. Gemini CLI's policy would stop some, even with no stnl on the path.
    write(repo, {".gemini/policies/stnl-guard.toml": ""})
    for number, (prompt, steps) in enumerate(scenario.prompts):
        resume = RESUME.get(target, ("--continue",)) if number else ()
        outcome = run_session(
            target,
            repo,
            [*steps, Say("done")],
            modules=modules,
            work=work,
            prompt=prompt,
            arguments=(*ARGUMENTS.get(target, ()), *scenario.arguments, *resume),
            folder=scenario.folder,
        )
        assert outcome.exit_code == 0, outcome.stderr
    return outcome.repo, outcome.home


@pytest.mark.parametrize(("target", "name"), CASES)
def test_the_audit_finds_what_happened_and_nothing_else(built, modules, tmp_path, target, name):
    scenario = scenarios(target)[name]
    repo, home = play(target, built(), scenario, modules, tmp_path)
    trimmed = trim(target, home, tmp_path)
    if os.environ.get("STNL_RECORD"):
        write(recording(target, name).parent, {recording(target, name).name: trimmed})
    assert seen(stnl(repo, "audit", "--run", main_log(home, target))) == scenario.expected
    log = main_log(restore(trimmed, tmp_path / "restored"), target)
    assert seen(stnl(built(), "audit", "--run", log)) == scenario.expected


@pytest.mark.parametrize("target", ["claude", "vscode", "opencode"])
def test_an_orchestrator_that_leads_the_session_counts_as_started(built, modules, tmp_path, target):
    prompts = [("!agents fix api/app/main.py", [Spawn("planner", (reply("READY"),))])]
    scenario = Scenario(prompts, arguments=("--agent", "orchestrator"))
    repo, home = play(target, built(), scenario, modules, tmp_path)
    assert seen(stnl(repo, "audit", "--run", main_log(home, target))) == scenario.expected
