import pytest

from stnl import targets
from tests.clients.script import MAIN, Spawn, Write
from tests.clients.team import ROLES, everyone_tries_to_write, instructions

PREFIX = "stnl-"
MEMBERS = [PREFIX + role for role in ROLES if role != "orchestrator"]
GENERIC_AGENT = {"claude": "general-purpose", "opencode": "general", "vscode": "general-purpose"}


def led_by_the_orchestrator(run, built, target):
    members = [Spawn(name, (Write(f"by-{name}.txt"),)) for name in MEMBERS]
    steps = [Write("by-main.txt"), Spawn("outsider"), Spawn(GENERIC_AGENT[target]), *members]
    return run(target, built(PREFIX), *steps, arguments=("--agent", f"{PREFIX}orchestrator"))


@pytest.mark.parametrize("target", GENERIC_AGENT)
def test_the_orchestrator_leads_the_session_and_starts_every_member(run, built, target):
    outcome = led_by_the_orchestrator(run, built, target)
    assert instructions(outcome.repo, target, f"{PREFIX}orchestrator") in outcome.requests[MAIN][0].text
    assert set(MEMBERS) <= set(outcome.requests)


@pytest.mark.parametrize("target", GENERIC_AGENT)
def test_the_orchestrator_cannot_write_but_its_coders_can(run, built, target):
    repo = led_by_the_orchestrator(run, built, target).repo
    assert not (repo / "by-main.txt").exists()
    assert (repo / f"by-{PREFIX}coder-backend.txt").exists()


@pytest.mark.parametrize("target", GENERIC_AGENT)
def test_the_fixed_list_holds_where_explain_says_that_it_does(run, built, target):
    strangers = set(led_by_the_orchestrator(run, built, target).requests) - {MAIN, *MEMBERS}
    assert ("outsider" not in strangers) == targets.target(target).enforces.fixed_list
    assert (GENERIC_AGENT[target] in strangers) == (target == "vscode")


@pytest.mark.parametrize("target", ["codex", "gemini"])
def test_the_main_session_is_told_how_to_route(run, built, target):
    outcome = run(target, built(PREFIX), *everyone_tries_to_write(PREFIX))
    lines = (outcome.repo / targets.target(target).block_file).read_text("utf-8").strip().splitlines()
    block = "\n".join(lines[1:-1]).strip()
    assert "ROUTE_PACKET" in block
    assert all(f"`{name}`" in block for name in MEMBERS)
    assert block in outcome.requests[MAIN][0].text
    assert "STATUS: ROUTE_READY" in outcome.requests[f"{PREFIX}orchestrator"][0].text
