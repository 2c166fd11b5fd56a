"""Installs the prompt hook in each real client, exactly as docs/route.md gives it."""

import json
import re
import shutil
import sys

import pytest

from tests.clients.script import MAIN, Spawn
from tests.clients.session import SYSTEM_PATH, run_session
from tests.operate.runs import main_log
from tests.support import CHECKOUT, stnl, write

HOOK_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "vscode": ".github/hooks/stnl.json",
    "gemini": ".gemini/settings.json",
}
# A person trusts a Codex hook in its interactive review, which a scripted session lacks.
ARGUMENTS = {"codex": ("--dangerously-bypass-hook-trust",)}


@pytest.fixture(params=HOOK_FILES)
def target(request):
    return request.param


@pytest.fixture
def ask(target, built, modules, tmp_path):
    manual = (CHECKOUT / "docs/route.md").read_text("utf-8")
    config = re.search(rf"`{re.escape(HOOK_FILES[target])}`.*?```json\n(.*?)```", manual, re.DOTALL)[1]

    def session(prompt, *steps, files=(), program=f"{sys.executable} -m stnl"):
        hook = {HOOK_FILES[target]: config.replace('"stnl route', f'"{program} route')}
        repo = write(shutil.copytree(built(), tmp_path / "source"), {**hook, **dict(files)})
        arguments = ARGUMENTS.get(target, ())
        outcome = run_session(target, repo, steps, modules=modules, work=tmp_path, prompt=prompt, arguments=arguments)
        assert outcome.exit_code == 0, outcome.stderr
        assert prompt in outcome.requests[MAIN][0].text
        return outcome

    return session


def test_the_plan_reaches_the_model_and_the_audit(ask, target):
    outcome = ask("!agents fix zanzibar in web/src/App.tsx", Spawn("orchestrator"))
    assert re.search(r"stnl route: .*`coder-frontend`", outcome.requests[MAIN][0].text)
    (record,) = outcome.repo.glob(".stnl-cache/route-*.json")
    assert [entry["agent"] for entry in json.loads(record.read_text())] == ["orchestrator"]
    assert "zanzibar" not in record.read_text()
    # With its evidence gone the repository can no longer be routed, so only the record can give this plan.
    for doc in [*outcome.repo.glob("*.md"), *outcome.repo.glob("docs/**/*.md")]:
        doc.unlink()
    result = stnl(outcome.repo, "audit", "--run", main_log(outcome.home, target))
    assert result["reason_codes"] == ["AGENT_EXACT_MATCH"]


def test_an_ordinary_prompt_gets_nothing_added(ask):
    assert "stnl route:" not in ask("what does the reviewer do?").requests[MAIN][0].text


def test_a_broken_setup_lets_the_prompt_through(ask):
    outcome = ask("use the reviewer now", files={"stnl.toml": "targets = ["})
    assert "stnl route:" not in outcome.requests[MAIN][0].text


def test_a_teammate_who_has_no_stnl_is_not_locked_out(ask):
    if shutil.which("stnl", path=SYSTEM_PATH):
        pytest.skip("stnl is installed for the whole system")
    outcome = ask("!agents fix the totals", program="stnl")
    assert "stnl route:" not in outcome.requests[MAIN][0].text
    assert "not found" not in outcome.stderr
