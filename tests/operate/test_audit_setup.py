import shutil

import pytest

from tests.bundle.repository import with_own_bundle
from tests.bundle.specs import CATALOG
from tests.operate.conftest import CONFIG
from tests.support import append, edit, rules, shell, snapshot, stnl, write

SPAWN = 'Call spawn_agent(agent_type="scout", message=chunk).\n'
PIN = "---\nname: mine\ndescription: Mine.\nmodel: gpt-5.4\n---\nHelp.\n"


@pytest.fixture(scope="module")
def unguarded(team, tmp_path_factory):
    """Whether the guard is in force depends on the machine."""
    root = shutil.copytree(team, tmp_path_factory.mktemp("unguarded") / "repo")
    assert stnl(write(root, {"stnl.toml": f'{CONFIG}outputs = ["agents", "rules"]\n'}), "specialize")["exit"] == 0
    return root


@pytest.fixture
def repo(unguarded, tmp_path):
    return shutil.copytree(unguarded, tmp_path / "repo")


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


def test_a_repository_with_rules_alone_lacks_no_agent(repo):
    edit(repo / "stnl.toml", '"agents", ', "")
    assert rules(stnl(repo, "audit")) >= {"parity-stale"}
    assert stnl(repo, "specialize")["exit"] == stnl(repo, "audit")["exit"] == 0
    assert '"agents" to `outputs`' in stnl(repo, "route", "use the reviewer", "--runtime", "claude")["next_action"]
    append(repo / "docs/architecture.md", "- Handlers in `api/app` must never log an address.\n")
    assert rules(stnl(repo, "audit")) == {"drift-outdated"}
    write(repo, {".claude/commands/check.md": "Use the `reviewer` subagent.\n"})
    assert "name one that exists" in stnl(repo, "audit")["next_action"]


def test_a_users_file_in_an_agents_place(repo):
    write(repo, {".claude/agents/reviewer.md": "---\nname: reviewer\ndescription: Mine.\n---\nReview.\n"})
    result = stnl(repo, "audit")
    assert (result["exit"], rules(result)) == (3, {"parity-unusable"})


def test_a_hand_written_member_of_the_round_is_no_drift(repo):
    write(repo, {".claude/agents/auditor.md": "---\nname: auditor\ndescription: Mine.\n---\nReview.\n"})
    append(repo / "stnl.toml", '[agents.auditor]\nclass = "semantic-review"\ndescription = "Mine."\nexternal = true\n')
    assert stnl(repo, "specialize")["exit"] == 0
    assert stnl(repo, "audit")["findings"] == []


def test_a_guard_that_is_not_in_force_is_a_warning(team, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    result = stnl(team, "audit", "--target", "codex")
    assert (result["status"], rules(result)) == ("PASS_WITH_WARNINGS", {"guard-not-in-force"})


def test_only_live_references_fail(repo):
    places = {
        ".agents/skills/graph/SKILL.md": ("live", "error"),
        ".claude/skills/test/SKILL.md": ("live", "error"),
        ".claude/commands/changelog.md": ("live", "error"),
        "api/.cursor/rules/style.mdc": ("live", "error"),
        "api/CLAUDE.md": ("live", "error"),
        "skills/graph/steps.md": ("live", "error"),
        "plugins/graph/commands/map.md": ("live", "error"),
        "web/.windsurf/rules/style.md": ("live", "error"),
        "notes/agents/http-api.md": ("live", "warning"),
        ".claude/plans/export.md": ("live", "warning"),
        "skills/graph/2026-03-01-old.md": ("historical", None),
        "notes/V3_RELEASE_NOTES.md": ("historical", None),
        "notes/archive/guide.md": ("historical", None),
        "CHANGELOG.md": ("historical", None),
        "tests/fixtures/session.jsonl": ("fixture", None),
        "api/tests/agents/AGENTS.md": ("fixture", None),
    }
    text = f'\ufeff{SPAWN}Give it model = "gpt-5.4-mini".\r\n'
    result = stnl(write(repo, dict.fromkeys(places, text)), "audit")
    for path, (standing, severity) in places.items():
        listed = [entry for entry in references(result) if entry[1] == path]
        assert listed == [("scout", path, 1, standing), ("gpt-5.4-mini", path, 2, standing)]
        found = {finding["rule"]: finding["severity"] for finding in result["findings"] if finding["path"] == path}
        assert found == dict.fromkeys(("spawn-outside-catalog", "model-pinned") if severity else (), severity), path
    assert (
        result["counts"]["noncanonical_spawn_reference_count"] == result["counts"]["model_pin_count_live_config"] == 8
    )


def findings_by_paragraph(repo, paragraphs):
    """Audits them as one skill. A warning's rule ends in a question mark."""
    result = stnl(write(repo, {".agents/skills/x/SKILL.md": "\n\n".join(paragraphs)}), "audit")
    owners = [paragraph for paragraph in paragraphs for _ in range(paragraph.count("\n") + 2)]
    found = dict.fromkeys(paragraphs, "")
    for finding in (finding for finding in result["findings"] if finding["path"].endswith("SKILL.md")):
        found[owners[finding["line"] - 1]] += finding["rule"] + "?" * (finding["severity"] == "warning")
    return found


def test_only_the_spawn_of_an_agent_that_does_not_exist_fails(repo):
    own = {
        ".claude/agents/team/security.md": "---\nname: security-reviewer\ndescription: Mine.\n---\nReview.\n",
        ".github/agents/triage.agent.md": "---\ndescription: Mine.\n---\nSort.\n",
        "plugins/kit/agents/mapper.md": "Map.\n",
        "opencode.jsonc": '// ours\n{"agent": {"docs-writer": {"mode": "subagent"}}}',
        ".gemini/settings.json": "{broken",
    }
    append(write(repo, own) / ".codex/config.toml", '[agents.extractor]\ndescription = "Mine."\n')
    append(repo / "stnl.toml", '[team]\nexclude = ["resync"]\n')
    missing = "spawn-outside-catalog"
    paragraphs = {
        "subagent_type: Scout": missing,
        "Spawn a `scout` subagent for each chunk.": missing,
        "Use the code-reviewer subagent.": missing,
        "Delegue ao agente `pesquisador` a busca.": missing,
        "Use the `resync` agent.": missing,
        '{"subagent_type": "other-kit:backend"}': f"{missing}?",
        'spawn_agent(agent_type="reviewer", persona="accessibility-critic")': "",
        'Agent({ subagent_type: "general-purpose" })': "",
        "Delegate to the Explore subagent.": "",
        "Use the security-reviewer subagent, then launch the `triage` agent.": "",
        'Task(subagent_type="kit:mapper"), and use the docs-writer agent.': "",
        'spawn_agent(agent_type="extractor")': "",
        "Use a read-only agent, and invoke the `tidy-up` agent skill.": "",
        "Controllers delegate to `OrderService`, which logs the user agent.": "",
        'log.info("done", agent_name="billing")': "",
        'Never use subagent_type="scout".': "",
        'Spawn it by its exact name, as in agent_type="<name>".': "",
        'spawn_agent(agent_type="scout") <!-- stnl-audit: allow -->': "",
    }
    assert stnl(repo, "specialize")["exit"] == 0
    assert findings_by_paragraph(repo, paragraphs) == paragraphs
    result = stnl(repo, "audit")
    assert "`reviewer`" in result["findings"][2]["remedy"]
    whose = {entry["name"]: entry["agent"] for entry in result["references"]}
    assert [whose[name] for name in ("scout", "triage", "Explore")] == ["missing", "own", "built-in"]


def test_an_agent_that_a_plugin_may_bring_is_a_warning(repo):
    write(repo, {".claude/settings.json": '{"enabledPlugins": {"kit@ours": true}}'})
    assert findings_by_paragraph(repo, [SPAWN]) == {SPAWN: "spawn-outside-catalog?"}


def test_untyped_spawns_and_context_forks_are_reported(repo):
    paragraphs = {
        "spawn_agent(message=chunk)": "spawn-untyped?",
        'Task(\n  description="search",\n  prompt="Find it",\n)': "spawn-untyped?",
        "Launch 3 parallel sub-agents, one for each folder.": "spawn-untyped?",
        'spawn_agent(agent_type="reviewer", fork_context=true)': "context-fork?",
        '{"agent_type": "reviewer", "fork_turns": "all"}': "context-fork?",
        'Agent(subagent_type="fork", prompt=task)': "context-fork?",
        'spawn_agent(\n  message=chunk,\n  agent_type=role,\n  fork_turns="none",\n)': "",
        "Launch a subagent for it: the planner.": "",
        "You cannot spawn sub-agents, and never set fork_context: true.": "",
        'Skills say "dispatch a subagent" where they mean that tool.': "",
        "let agent = Task(priority: .high) { await run() }": "",
    }
    assert findings_by_paragraph(repo, paragraphs) == paragraphs


def test_a_command_that_names_its_agent_in_its_header(repo):
    files = {
        f".opencode/commands/{name}.md": f"---\nagent: {name}\n---\nLook.\n" for name in ("scout", "reviewer", "plan")
    }
    assert [f["path"] for f in stnl(write(repo, files), "audit")["findings"]] == [".opencode/commands/scout.md"]


def test_local_notes_are_audited_and_what_stnl_wrote_is_not(repo):
    append(repo / "docs/architecture.md", f"- Code in `api/app` must always {SPAWN}")
    assert stnl(repo, "specialize")["exit"] == 0
    append(repo / ".claude/agents/planner.md", SPAWN)
    last_line = len((repo / ".claude/agents/planner.md").read_text("utf-8").splitlines())
    found = [(f["path"], f["line"]) for f in stnl(repo, "audit")["findings"] if f["severity"] == "error"]
    assert found == [(".claude/agents/planner.md", last_line)]


def test_a_model_is_pinned_only_if_the_user_did_not_choose_it(repo):
    unpinned = {f".claude/agents/{name}.md": PIN.replace("gpt-5.4", name) for name in ("inherit", "sonnet")}
    write(
        repo, {".claude/agents/mine.md": PIN, ".opencode/agents/mine.md": PIN.replace("gpt", "openai/gpt"), **unpinned}
    )
    assert stnl(repo, "audit")["counts"]["model_pin_count_live_config"] == 2
    edit(repo / "stnl.toml", '"inherit"', '"gpt-5.4"')
    assert stnl(repo, "specialize")["exit"] == 0
    result = stnl(repo, "audit")
    assert result["status"] == "PASS"
    assert {entry["allowed"] for entry in result["references"]} == {True}


def test_a_pin_is_a_model_that_a_client_is_told_to_use(repo):
    files = {
        ".claude/commands/ship.md": "---\nmodel: claude-opus-4-1\n---\nShip.\n",
        ".codex/agents/mine.toml": 'model = "o3"\ndeveloper_instructions = """\nmodel = "gpt-4o"\n"""\n',
        ".github/agents/mine.agent.md": PIN.replace("gpt-5.4", '["Big One (copilot)", "GPT-5"]'),
        "opencode.jsonc": '{"model": "openai/gpt-5.4", "provider": {"x": {"models": {"gpt-4o": {}}}}}',
        "skills/review/SKILL.md": "Use the `reviewer` agent with model `gpt-5.5`.\n",
    }
    result = stnl(write(repo, files), "audit")
    names = ["claude-opus-4-1", "o3", "Big One (copilot)", "GPT-5", "gpt-5.4", "gpt-5.5"]
    assert [entry["name"] for entry in result["references"]] == names
    assert result["counts"]["model_pin_count_live_config"] == len(names)


def test_model_names_in_the_products_code_data_and_docs_are_no_pins(repo):
    sample = (
        '# Chat\n\nWe use gpt-5.4.\n\n```python\nllm = Chat(model="gpt-5.4")\n```\n\n```yaml\nmodel: gpt-5.4\n```\n'
    )
    data = '{"model": "gpt-5.4"}\n'
    files = {
        **dict.fromkeys(
            ("CLAUDE.md", ".claude/skills/chat/SKILL.md", ".claude/agents/mine.md", "notes/llm.md"), sample
        ),
        **dict.fromkeys((".claude/skills/chat/prices.json", ".codex/runs/a.jsonl", "api/models.json"), data),
        "prompts/summary.md": PIN,
        ".claude/hooks/speak.py": 'model = "gpt-5.4"\n',
        "api/app/llm.py": f'model = "gpt-5.4"\n{SPAWN}',
        ".gitignore": "*.local.md\n",
        ".claude/rules/x.local.md": SPAWN,
    }
    assert stnl(write(repo, files), "audit")["references"] == []


def test_your_own_bundle_may_name_no_model(tmp_path):
    with_own_bundle(tmp_path)
    append(next(tmp_path.rglob("agents/planner.md")), "Think like gpt-5.4.\n")
    assert "model-pinned" in rules(stnl(tmp_path, "audit"))
