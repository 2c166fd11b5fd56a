import pytest

from tests.clients.drivers import DRIVERS
from tests.clients.script import Spawn
from tests.clients.team import ROLES, build_team, everyone_tries_to_write, instructions
from tests.support import write


@pytest.mark.parametrize("prefix", ["", "stnl-"])
@pytest.mark.parametrize("target", DRIVERS)
def test_every_agent_starts_with_its_whole_instructions(run, built, target, prefix):
    outcome = run(target, built(prefix), *everyone_tries_to_write(prefix))
    for name in (prefix + role for role in ROLES):
        assert name in outcome.requests, f"{name} never ran"
        assert instructions(outcome.repo, target, name) in outcome.requests[name][0].text, name


@pytest.mark.parametrize("target", DRIVERS)
def test_text_that_a_client_could_expand_arrives_as_text(run, tmp_path, target):
    repo = build_team(tmp_path, 'outputs = ["agents"]\n')  # so that the rules stand in the agent's own file
    received = run(target, repo, Spawn("coder-backend")).requests["coder-backend"][0].text
    assert ("`$PHASE` and `${STAGE:-}_name`" if target == "gemini" else "`${PHASE}` and `${STAGE}_name`") in received
    assert ("`{{ cwd }}`" if target == "vscode" else "`{{cwd}}`") in received
    for text in (r"`^\d{4}\x41$`", r"`C:\new\table`", '`"""`', "`'''`", "`{{ 7*7 }}`"):
        assert text in received


@pytest.mark.parametrize(
    ("target", "strong", "cheap"),
    [
        ("vscode", "strong", "cheap"),
        ("codex", "strong", "cheap"),
        ("claude", "strong", "cheap"),
        ("gemini", "gemini-2.5-flash", "gemini-2.5-flash-lite"),
        ("opencode", "mock/strong", "mock/cheap"),
    ],
)
def test_each_agent_runs_on_the_model_chosen_for_it(run, tmp_path, target, strong, cheap):
    repo = build_team(tmp_path, f'[target.{target}]\nallowed_models = ["{strong}", "{cheap}"]\n')
    requests = run(target, repo, Spawn("planner"), Spawn("finalizer")).requests
    assert requests["planner"][0].model == strong.removeprefix("mock/")
    assert requests["finalizer"][0].model == cheap.removeprefix("mock/")


def test_an_agent_that_the_client_cannot_start_is_noticed(run, tmp_path):
    repo = build_team(tmp_path)
    path = ".gemini/agents/planner.md"
    write(repo, {path: (repo / path).read_text("utf-8") + "Read ${PHASE}.\n"})
    requests = run("gemini", repo, Spawn("planner"), Spawn("finalizer")).requests
    assert "planner" not in requests
    assert "finalizer" in requests
