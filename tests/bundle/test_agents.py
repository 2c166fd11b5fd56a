"""What the shipped templates say, on every client."""

import re
from itertools import product

import pytest

from stnl import targets
from stnl.render.shared import render_block
from stnl.team.section import facts_section
from tests.bundle.repository import FULL_STACK
from tests.bundle.specs import CATALOG, NO_FACTS, SOURCES, rendered, spec_of, team_of
from tests.guard.support import build, edit_refused
from tests.support import stnl, write

ROLES = CATALOG["roles"]
LONG_PREFIX = "our-company-"
PUBLISHING_ADDS = 60  # the checksum line, and a long revision number
SPINE = {"orchestrator", "planner", "finalizer"}
AROUND_A_CODER = {"validation-eval-designer", "execution-package-designer", "validation-runner"}
TEAMS = [
    *(SPINE | AROUND_A_CODER | {coder} for coder in ("coder", "coder-backend", "coder-frontend", "coder-ios")),
    *(set(ROLES) - {optional} for optional in ("designer", "reviewer", "resync")),
]


def ids_in(text):
    return set(re.findall(r"[a-z][a-z_-]*", re.sub(r"resync: \S+", "", text.lower()))) & set(ROLES)


@pytest.mark.parametrize("id", ROLES)
def test_the_largest_template_and_a_full_briefing_fit_in_14000_characters(id):
    team = team_of(prefix=LONG_PREFIX, paths=["p" * 57])
    models = dict.fromkeys(targets.NAMES, "m" * 48)
    # With no backend coder to own stored data, every coder gets that guardrail.
    rails = [*spec_of(id)["guardrails"], CATALOG["guardrails"]["stnl_backend_sql_quality"]]
    rails = list({rail["id"]: rail for rail in rails}.values())
    largest = max(len(rendered(id, target, team, models=models, guardrails=rails)) for target in targets.NAMES)
    without_facts = largest - len(facts_section(NO_FACTS, "claude").strip())
    assert without_facts + ROLES[id]["facts_budget"] + PUBLISHING_ADDS <= 14_000


@pytest.mark.parametrize("text", ["plain words", r"`\d\w\s\d\w\s\d\w\s` and `${A}_b {{cwd}}`"])
def test_a_real_build_with_more_rules_than_fit_stays_within_14000_characters(tmp_path, text):
    rules = "".join(f"- Handler number {number} must always log {text} on line {number}.\n" for number in range(300))
    config = f'targets = {list(targets.NAMES)}\nallowed_models = ["inherit"]\nteam.prefix = "{LONG_PREFIX}"\n'
    write(tmp_path, {**FULL_STACK, "CONTRIBUTING.md": f"# Rules\n\n{rules}", "stnl.toml": config})
    assert stnl(tmp_path, "specialize")["exit"] == 0
    sizes = [len(file.read_text("utf-8")) for file in tmp_path.glob(f".*/agents/{LONG_PREFIX}*")]
    assert len(sizes) == len(ROLES) * len(targets.NAMES)
    assert max(sizes) <= 14_000


def test_the_orchestrator_is_told_only_the_first_of_an_executors_many_folders():
    many = team_of(paths=[f"services/service-{number}" for number in range(500)])
    assert "(web UI in `services/service-0`, `services/service-1` and more)" in rendered("orchestrator", team=many)


@pytest.mark.parametrize(("id", "target"), list(product(ROLES, targets.NAMES)))
def test_every_agent_has_the_fixed_sections_once_and_says_nothing_twice(id, target):
    body = targets.target(target).parse(rendered(id, target)).body
    headings = re.findall(r"^#+ .*", body, re.MULTILINE)
    assert len(headings) == len(set(headings))
    assert {"## Handoff", "## Consistency without legacy propagation"} <= set(headings)
    assert "## Tools" not in headings
    assert headings[-2:] == ["## Project specialization", "## Local Notes"]
    assert body.endswith("\n## Local Notes\n")
    sentences = [sentence for sentence in re.split(r"(?<=\.)\s+", body) if len(sentence) > 30]
    assert len(sentences) == len(set(sentences))
    assert not re.search(r"\n\n\n| \n|[^\n]\n#|\{[{%]", body)


@pytest.mark.parametrize("id", [id for id, role in ROLES.items() if role["role_class"] == "executor"])
def test_a_coders_fixed_text_is_about_4000_characters_with_its_guardrails(id):
    body = targets.target("claude").parse(rendered(id, "claude", team_of({*SPINE, id}))).body
    assert body.index("## Project specialization") < 4100


@pytest.mark.parametrize("id", ROLES)
def test_kit_paths_are_named_only_in_a_project_with_a_kit(id):
    assert not re.search(r"docs/\w", rendered(id, kit=False))
    assert ("docs/core" in rendered(id)) == (id in ("validation-eval-designer", "finalizer", "resync"))


@pytest.mark.parametrize("id", ROLES)
def test_every_role_has_the_status_blocked_and_is_not_asked_for_the_next_owner(id):
    handoff = rendered(id).partition("## Handoff")[2].partition("###")[0]
    assert "`BLOCKED`" in handoff
    assert ("NEXT_OWNER" in rendered(id, "codex")) == (id == "orchestrator")


def test_the_quick_round_follows_the_catalog():
    assert "to the executor, then `validation-runner`, adding" in rendered("orchestrator")
    reviewed = {**CATALOG["round"], "quick": [*CATALOG["round"]["quick"], "semantic-review"]}
    text = rendered("orchestrator", round=reviewed)
    assert "then `validation-runner`, then `reviewer`, adding" in text
    assert "Add a review only" not in text


def test_the_runner_returns_a_diff_only_in_a_team_that_reviews():
    assert "DIFF" in rendered("validation-runner")
    assert "DIFF" not in rendered("validation-runner", team=team_of(set(ROLES) - {"reviewer"}))


@pytest.mark.parametrize("id", ROLES)
def test_a_description_says_when_to_use_the_agent_and_when_not(id):
    assert re.search(r"\. Use .+\. Not for ", ROLES[id]["description"])


@pytest.mark.parametrize("ids", TEAMS)
@pytest.mark.parametrize("target", ["vscode", "codex"])
def test_no_agent_mentions_an_absent_agent_or_guardrail_even_in_prose(ids, target):
    team = team_of(ids)
    surfaces = {surface for member in team.values() for surface in member["owns"]}
    active = {name for name, rail in CATALOG["guardrails"].items() if rail["surface"] in surfaces}
    for id in ids:
        text = rendered(id, target, team)
        assert ids_in(text) <= ids
        assert set(re.findall(r"stnl_\w+_quality", text)) <= active
    assert ids_in(rendered("orchestrator", target, team)) == ids


@pytest.mark.parametrize("target", targets.NAMES)
def test_every_reference_to_an_agent_carries_the_prefix(target):
    team = team_of(prefix="stnl-")
    for id in ROLES:
        assert ids_in(rendered(id, target, team)) == set()


def test_a_folder_named_like_an_agent_is_not_given_the_prefix():
    assert "in `planner/`" in rendered("orchestrator", team=team_of(prefix="stnl-", paths=["planner"]))


@pytest.mark.parametrize("target", targets.NAMES)
def test_only_clients_that_cannot_nest_agents_route_through_the_main_session(target):
    expected = target in ("codex", "gemini")
    assert ("ROUTE_PACKET" in rendered("orchestrator", target)) == expected
    assert ("start the agents named here" in rendered("orchestrator", target)) != expected
    assert ("must not spawn downstream" in rendered("planner", target)) == expected
    assert ("codex" in rendered("planner", target).lower()) == (target == "codex")


@pytest.mark.parametrize("name", ["codex", "gemini"])
def test_a_block_is_small_limits_itself_to_its_client_and_names_the_team(name):
    target, team = targets.target(name), team_of(prefix=LONG_PREFIX)
    block = render_block(target, team, SOURCES)
    assert len(block.encode()) < 1500
    assert block.startswith(f"Only for {target.label}'s main session")
    assert set(re.findall(rf"`{LONG_PREFIX}(.+?)`", block)) == set(ROLES)
    assert ids_in(block) == set()


def test_active_checklists_are_inlined_where_they_are_applied():
    checklist = SOURCES["guardrails/stnl_backend_sql_quality.md"]
    assert {id for id in ROLES if checklist in rendered(id)} == {
        "coder-backend",
        "reviewer",
        "validation-eval-designer",
    }


@pytest.mark.parametrize("id", ["orchestrator", "validation-eval-designer", "reviewer"])
def test_all_risk_tracks_stay_available_and_the_evidenced_ones_are_named(id):
    without = rendered(id, risk_tracks=[])
    assert all(track in without for track in ("security", "performance", "migration/schema", "release safety"))
    assert "Likely in" not in without + rendered(id)
    assert "Likely in this project: performance." in rendered(id, risk_tracks=["performance"])


def test_a_ledger_that_the_maintainers_ask_for_is_neither_forbidden_nor_refused(tmp_path):
    told = "# Agents\n\n- Keep notes on each request in `.ledger/`, and commit them.\n"
    root = build(tmp_path, {"AGENTS.md": told, ".ledger/template.md": "# Goal\n"})
    texts = {path.stem: path.read_text() for path in root.glob(".claude/agents/*.md")}
    assert all("on all else, they outrank it" in text and "outside `docs/**`" not in text for text in texts.values())
    assert "Leave any edit that they ask for to an executor.\n" in texts["planner"]
    assert "they outrank it.\n" in texts["coder-backend"]
    assert [edit_refused(root, agent, ".ledger/main.md") for agent in ("coder-backend", "finalizer")] == ["", ""]
