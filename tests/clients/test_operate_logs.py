"""Audits the logs that the real clients write. With STNL_RECORD=1 it also renews the default suite's recordings."""

import os
import shutil

import pytest

from tests.clients.script import Run, Say, Spawn
from tests.clients.session import run_session
from tests.clients.trimming import trim
from tests.operate.runs import CASES, SCRIPTS, main_log, recording, reply, restore, scenarios
from tests.support import stnl, write

ARGUMENTS = {"claude": ("--allowedTools=Bash",)}
RESUME = {"codex": ("resume", "--last"), "gemini": ("--resume=latest",)}


@pytest.fixture(scope="module")
def repo(built, tmp_path_factory):
    return write(shutil.copytree(built(), tmp_path_factory.mktemp("scripts") / "repo"), SCRIPTS)


def play(target, repo, prompts, modules, work, *more):
    for number, (prompt, steps) in enumerate(prompts):
        arguments = (*ARGUMENTS.get(target, ()), *more, *(RESUME.get(target, ("--continue",)) if number else ()))
        steps = [*steps, Say("done")]
        outcome = run_session(target, repo, steps, modules=modules, work=work, prompt=prompt, arguments=arguments)
        assert outcome.exit_code == 0, outcome.stderr
    return outcome.home


def verdict(repo, home, target):
    result = stnl(repo, "audit", "--run", main_log(home, target))
    return sorted({finding["rule"] for finding in result["findings"]}), tuple(result.get("reason_codes", ()))


@pytest.mark.parametrize(("target", "name"), CASES)
def test_the_audit_finds_what_happened_and_nothing_else(repo, modules, tmp_path, target, name):
    scenario = scenarios(target)[name]
    home = play(target, repo, scenario.prompts, modules, tmp_path)
    expected = (scenario.findings, scenario.reason_codes)
    assert verdict(repo, home, target) == expected
    trimmed = trim(target, home, tmp_path)
    assert verdict(repo, restore(trimmed, tmp_path / "restored"), target) == expected
    if os.environ.get("STNL_RECORD"):
        write(recording(target, name).parent, {recording(target, name).name: trimmed})


@pytest.mark.parametrize("target", ["claude", "vscode", "opencode"])
def test_an_orchestrator_that_leads_the_session_counts_as_started(repo, modules, tmp_path, target):
    prompts = [("!agents fix api/app/main.py", [Spawn("planner", (reply("READY"),))])]
    home = play(target, repo, prompts, modules, tmp_path, "--agent", "orchestrator")
    assert verdict(repo, home, target) == ([], ("AGENT_EXACT_MATCH",))


def test_codex_patches_are_writes(repo, modules, tmp_path):
    patch = Run("apply_patch <<'END'\n*** Begin Patch\n*** Add File: api/fix.py\n+x\n*** End Patch\nEND")
    home = play("codex", repo, [("use the reviewer", [Spawn("reviewer", (patch, reply("DONE")))])], modules, tmp_path)
    assert (tmp_path / "repo/api/fix.py").exists()
    assert verdict(repo, home, "codex")[0] == ["read-only-wrote"]
