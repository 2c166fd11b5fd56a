import pytest

from tests.bundle.repository import with_own_bundle
from tests.bundle.specs import CATALOG
from tests.support import append, edit, rules, shell, snapshot, stnl, write

SPAWN = 'Call spawn_agent(agent_type="worker", message=chunk).\n'
PIN = "---\nname: mine\ndescription: Mine.\nmodel: gpt-5.4\n---\nHelp.\n"


def references(result):
    return [(entry["name"], entry["path"], entry["line"], entry["class"]) for entry in result["references"]]


def test_a_fresh_build_has_every_role_on_every_runtime_and_pins_no_model(repo):
    before = snapshot(repo)
    result = stnl(repo, "audit")
    assert (result["status"], result["references"], set(result["counts"].values())) == ("PASS", [], {0})
    assert len(result["parity"]) == 5 * len(CATALOG["roles"])
    states = {
        (row["generated"], row["installed"], row["availability"], row["model_policy"]) for row in result["parity"]
    }
    assert states == {(True, True, "configured", "inherit")}
    assert snapshot(repo) == before
    assert "codex: 13 of 13 agents installed" in shell(repo, "stnl", "audit").stdout


def test_the_shipped_bundle_names_no_model_and_no_outside_agent(tmp_path):
    with_own_bundle(tmp_path)
    assert stnl(tmp_path, "audit")["references"] == []


def test_an_agent_missing_on_one_runtime(repo):
    write(repo, {".codex/agents/reviewer.toml": None})
    result = stnl(repo, "audit")
    assert (result["exit"], [f["path"] for f in result["findings"]]) == (1, [".codex/agents/reviewer.toml"])
    assert stnl(repo, "audit", "--target", "claude")["exit"] == 0
    assert stnl(repo, "specialize")["exit"] == stnl(repo, "audit")["exit"] == 0


def test_agents_that_left_the_team_the_catalog_or_the_targets(repo):
    write(repo, {".claude/agents/scout.md": (repo / ".claude/agents/planner.md").read_text("utf-8")})
    edit(repo / "stnl.toml", ', "opencode"', "")
    append(repo / "stnl.toml", '[team]\nexclude = ["resync"]\n')
    result = stnl(repo, "audit")
    stale = {finding["path"] for finding in result["findings"] if finding["rule"] == "parity-stale"}
    assert result["exit"] == 1
    assert {".claude/agents/scout.md", ".claude/agents/resync.md", ".opencode/agents/planner.md"} <= stale
    assert [row["agent"] for row in result["parity"] if not row["in_catalog"]] == ["scout"]


def test_an_outdated_agent_needs_a_build_and_an_edited_one_a_person(repo):
    append(repo / "docs/architecture.md", "- Handlers in `api/app` must never log an address.\n")
    result = stnl(repo, "audit")
    assert (result["exit"], rules(result)) == (1, {"drift-outdated"})
    edit(repo / ".claude/agents/planner.md", "## Handoff", "Skip the brief.\n\n## Handoff")
    assert stnl(repo, "audit")["exit"] == 3


def test_a_users_file_in_an_agents_place(repo):
    write(repo, {".claude/agents/reviewer.md": "---\nname: reviewer\ndescription: Mine.\n---\nReview.\n"})
    result = stnl(repo, "audit")
    assert (result["exit"], rules(result)) == (3, {"parity-unusable"})


@pytest.mark.parametrize(
    ("path", "standing", "status"),
    [
        (".agents/skills/graph/SKILL.md", "live", "BLOCKED"),
        (".claude/skills/test/SKILL.md", "live", "BLOCKED"),
        (".claude/commands/changelog.md", "live", "BLOCKED"),
        ("skills/graph/steps.md", "live", "BLOCKED"),
        ("skills/graph/2026-03-01-old.md", "historical", "PASS"),
        ("plugins/graph/agents/scout.md", "live", "BLOCKED"),
        ("web/.windsurf/rules/style.md", "live", "BLOCKED"),
        ("notes/agents/http-api.md", "live", "PASS_WITH_WARNINGS"),
        ("notes/V3_RELEASE_NOTES.md", "historical", "PASS"),
        ("notes/guide.md", "live", "PASS_WITH_WARNINGS"),
        ("notes/archive/guide.md", "historical", "PASS"),
        ("notes/20260923_audit.md", "historical", "PASS"),
        ("CHANGELOG.md", "historical", "PASS"),
        ("tests/fixtures/session.jsonl", "fixture", "PASS"),
        ("api/tests/agents/AGENTS.md", "fixture", "PASS"),
    ],
)
def test_only_live_references_fail(repo, path, standing, status):
    result = stnl(write(repo, {path: f'\ufeff{SPAWN}model = "gpt-5.4-mini"\r\n'}), "audit")
    assert references(result) == [("worker", path, 1, standing), ("gpt-5.4-mini", path, 2, standing)]
    assert result["status"] == status
    assert rules(result) == ({"spawn-outside-catalog", "model-pinned"} if standing == "live" else set())


def test_which_lines_start_an_agent_outside_the_catalog(repo):
    lines = {
        'Agent({ subagent_type: "general-purpose" })': "general-purpose",
        '{"subagent_type": "kit:03-backend"}': "kit:03-backend",
        "subagent_type: Explore": "Explore",
        "Spawn a `scout` subagent for each chunk.": "scout",
        "Use the code-reviewer subagent.": "code-reviewer",
        "Use the general-purpose agent to search.": "general-purpose",
        "Delegate to the Explore subagent.": "Explore",
        "Use a read-only agent.": None,
        "Delegue ao `pesquisador` a busca.": "pesquisador",
        'spawn_agent(agent_type="reviewer", persona="accessibility-critic")': None,
        'Never use agent_type="worker".': None,
        'Set `agent_type` to the exact name, as in agent_type="<name>".': None,
        "A worker process sends the user agent header.": None,
        'spawn_agent(agent_type="worker") <!-- stnl-audit: allow -->': None,
    }
    result = stnl(write(repo, {".agents/skills/x/SKILL.md": "\n".join(lines)}), "audit")
    found = {finding["line"]: finding["message"].split("`")[1] for finding in result["findings"]}
    assert [found.get(number) for number in range(1, len(lines) + 1)] == list(lines.values())
    assert "`reviewer`" in result["findings"][4]["remedy"]


def test_a_model_is_pinned_only_if_the_user_did_not_choose_it(repo):
    write(repo, {".claude/agents/mine.md": PIN, ".claude/agents/other.md": PIN.replace("gpt-5.4", "inherit")})
    assert stnl(repo, "audit")["counts"]["model_pin_count_live_config"] == 1
    edit(repo / "stnl.toml", '"inherit"', '"gpt-5.4"')
    assert stnl(repo, "specialize")["exit"] == 0
    result = stnl(repo, "audit")
    assert result["status"] == "PASS"
    assert {entry["allowed"] for entry in result["references"]} == {True}


def test_every_model_of_a_list_and_one_in_jsonc_settings_is_a_pin(repo):
    listed = PIN.replace("gpt-5.4", '["Big One (copilot)", "GPT-5"]')
    write(repo, {".github/agents/mine.agent.md": listed, "opencode.jsonc": '{"model": "openai/gpt-5.4"}'})
    result = stnl(repo, "audit")
    assert [entry["name"] for entry in result["references"]] == ["Big One (copilot)", "GPT-5", "gpt-5.4"]
    assert result["counts"]["model_pin_count_live_config"] == 3


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ('llm = Chat(model="gpt-5.4")', "PASS_WITH_WARNINGS"),
        ('spawn_agent(\n    agent_type="reviewer",\n    model="gpt-5.4",\n)', "BLOCKED"),
    ],
)
def test_a_model_in_a_sample_program_is_pinned_only_for_an_agent(repo, code, status):
    result = stnl(write(repo, {"skills/chat/SKILL.md": f"# Chat\n\n```python\n{code}\n```\n"}), "audit")
    assert (result["status"], rules(result)) == (status, {"model-pinned"})


def test_the_products_own_code_and_ignored_files_are_not_the_agent_setup(repo):
    files = {"api/app/llm.py": f'model = "gpt-5.4"\n{SPAWN}', ".gitignore": "*.local.md\n", ".claude/x.local.md": SPAWN}
    assert stnl(write(repo, files), "audit")["references"] == []
