"""What stnl reports as installed is what the client loads."""

import os

import pytest

from tests.support import append, changed, edit, example, git, rules, snapshot, stnl, write

MINE = "---\nname: planner\ndescription: Plans: the quarter.\n---\n\nPlan.\n"
OVERRIDE = "AGENTS.override.md"


@pytest.mark.parametrize(
    ("target", "path", "text"),
    [
        ("claude", ".claude/agents/team/roadmap.md", MINE),
        ("vscode", ".github/agents/roadmap.agent.md", MINE),
        ("gemini", ".gemini/agents/roadmap.md", MINE.replace("planner", "'planner' # mine")),
        ("opencode", ".opencode/agent/planner.md", "---\nmode: subagent\n---\nPlan.\n"),
        ("codex", ".codex/agents/roadmap.toml", 'developer_instructions = """\nname = "x"\n"""\nname = "planner"\n'),
    ],
)
def test_an_agent_of_the_same_name_in_another_file_blocks(repo, target, path, text):
    assert stnl(repo, "specialize", "--target", target)["status"] == "PASS"
    write(repo, {path: text})
    for command in ("specialize", "gate"):
        result = stnl(repo, command, "--target", target)
        assert (result["blocked_reason"], result["findings"][0]["path"]) == ("BLOCKED_UNMANAGED_CONFLICT", path)
        assert rules(result) == {"name-conflict"}
    write(repo, {"stnl.toml": 'allowed_models = ["inherit"]\n[team]\nprefix = "stnl-"\n'})
    assert stnl(repo, "specialize", "--target", target)["status"] == "PASS"


def test_the_block_moves_to_the_file_that_codex_reads_and_back(built):
    before = snapshot(built)
    write(built, {OVERRIDE: "# Ours\n"})
    stnl(built, "specialize")
    assert "stnl:begin codex" in (built / OVERRIDE).read_text()
    assert b"stnl:begin codex" not in snapshot(built).get("AGENTS.md", b"")
    assert stnl(built, "gate")["status"] == "PASS"
    edit(built / OVERRIDE, "# Ours\n\n", "")
    stnl(built, "specialize")
    assert snapshot(built) == before


def test_a_private_override_is_named_and_left_alone(repo):
    write(repo, {OVERRIDE: "# Mine\n", ".gitignore": f"{OVERRIDE}\n"})
    assert [(f["rule"], f["path"]) for f in stnl(repo, "specialize")["findings"]] == [("shadowed-block", OVERRIDE)]
    assert (repo / OVERRIDE).read_text() == "# Mine\n"


def test_a_pattern_that_ignores_the_output_is_named_and_fails_a_strict_gate(repo):
    write(repo, {".gitignore": "dist/\n.codex/\n"})
    git(repo, "init")
    git(repo, "add", ".")
    (finding,) = stnl(repo, "specialize")["findings"]
    assert (finding["rule"], finding["path"], finding["line"]) == ("ignored-output", ".gitignore", 2)
    assert [stnl(repo, "gate", *flags)["exit"] for flags in ([], ["--strict"])] == [0, 3]
    git(repo, *finding["remedy"].split("`")[3].split()[1:])
    assert [stnl(repo, *command)["status"] for command in (["specialize"], ["gate", "--strict"])] == ["PASS", "PASS"]


@pytest.mark.parametrize("pattern", ["/.claude/*", ".codex/", ".stnl/", "AGENTS.md"])
def test_a_clone_that_lacks_only_what_git_ignores_passes_the_gate(repo, tmp_path, pattern):
    write(repo, {".gitignore": pattern, "stnl.toml": 'targets = ["claude", "codex"]\nallowed_models = ["inherit"]\n'})
    stnl(repo, "specialize")
    for args in (["init"], ["add", "."], ["commit", "-m", "adopt"], ["clone", ".", str(tmp_path / "clone")]):
        git(repo, *args)
    result = stnl(tmp_path / "clone", "gate")
    assert (result["exit"], rules(result), result["rules"]["gained"]) == (0, {"ignored-output"}, [])


@pytest.mark.parametrize(
    ("path", "old", "new", "is_edit"),
    [
        (".opencode/agents/planner.md", "*_*_*", "*_*_", True),
        (".opencode/agents/planner.md", "  bash: deny", "bash: deny", True),
        (".opencode/agents/planner.md", "  bash: deny", '  "bash":   "deny"', False),
        (".claude/agents/planner.md", "Read, Grep", "Read Grep", True),
        (".claude/agents/coder-backend.md", "pytest`", "py test`", True),
        (".claude/agents/planner.md", "name: planner", "# Keep this.\nname: planner", True),
        (".claude/rules/stnl/for-api.md", '"api/**"', "api/**", True),
        (".claude/rules/stnl/for-api.md", "parameters", "para_meters", True),
        (".claude/rules/stnl/for-api.md", "parameters", "_parameters_", False),
        (".claude/rules/stnl/for-api.md", '"api/**"', "'api/**'", False),
        (".opencode/plugins/stnl-guard.js", '"edit", "write"', '"edit, write"', True),
        (".opencode/plugins/stnl-guard.js", "(out) => JSON", "out => JSON", False),
        (".codex/agents/planner.toml", '"read-only"', "'read-only'", False),
    ],
)
def test_a_change_to_what_a_client_parses_or_runs_is_never_formatting(repo, path, old, new, is_edit):
    flags = ["--target", path.split("/")[0][1:]]
    stnl(repo, "specialize", *flags)
    edit(repo / path, old, new)
    result = stnl(repo, "specialize", *flags)
    assert result["blocked_reason"] == ("BLOCKED_MANUAL_EDIT" if is_edit else None)
    assert is_edit or not changed(result)


def test_a_sparse_checkout_without_the_agents_blocks_and_loses_no_note(built):
    for args in (["init"], ["add", "."], ["commit", "-m", "all"], ["sparse-checkout", "set", "api", "web"]):
        git(built, *args)
    for command in ("specialize", "clean"):
        assert "git sparse-checkout add" in stnl(built, command)["next_action"]


@pytest.mark.parametrize("failures", [1, 99])
def test_a_rename_that_fails_halfway_is_taken_back_or_named(built, monkeypatch, failures):
    write(built, {"stnl.toml": (built / "stnl.toml").read_text().replace("inherit", "big")})
    before, replace, calls = snapshot(built), os.replace, []

    def failing(*paths):
        calls.append(paths)
        if 2 < len(calls) <= 2 + failures:
            raise OSError(28, "No space left on device")
        replace(*paths)

    monkeypatch.setattr(os, "replace", failing)
    result = stnl(built, "specialize")
    left = {path for path, content in snapshot(built).items() if before.get(path) != content}
    assert result["blocked_reason"] == "BLOCKED_IO"
    assert left == (set() if failures == 1 else {finding["path"] for finding in result["findings"]})


def test_an_ignored_prompt_reaches_no_agent(repo):
    write(repo, {".gitignore": "private/\n", "private/p.md": "Zebras.\n"})
    append(repo / "stnl.toml", '[agents.reviewer]\nprompt = "private/p.md"\n')
    git(repo, "init")
    git(repo, "add", ".")
    assert rules(stnl(repo, "specialize")) == {"ignored-input"}


def test_a_changed_hook_is_saved_before_it_is_renewed(repo):
    stnl(repo, "specialize", "--target", "claude")
    edit(repo / ".claude/settings.json", '"timeout": 10', '"timeout": 60')
    stnl(repo, "specialize", "--target", "claude")
    assert '"timeout": 60' in (repo / ".stnl-backup/.claude/settings.json.1").read_text()


@pytest.mark.parametrize(
    ("ignored", "has_own"),
    [(".claude/\n", True), (".claude/\n!.claude/rules/\n", True), (".claude/*\n!.claude/rules/\n", False)],
)
def test_copilot_does_not_count_on_rule_files_that_no_clone_has(tmp_path, ignored, has_own):
    root = write(example(tmp_path), {"stnl.toml": 'targets = ["claude", "vscode"]\nallowed_models = ["inherit"]\n'})
    git(write(root, {".gitignore": "*.log\n"}), "init")
    git(root, "add", ".")
    stnl(root, "specialize")
    assert stnl(write(root, {".gitignore": ignored}), "specialize")["exit"] == 0
    assert (root / ".github/instructions/stnl/for-backend.instructions.md").exists() == has_own
    assert (".claude/" in (root / ".github/agents/coder-backend.agent.md").read_text()) != has_own


def test_an_ignore_file_above_the_project_counts_too(tmp_path):
    root = write(example(tmp_path), {"stnl.toml": 'targets = ["claude", "vscode"]\nallowed_models = ["inherit"]\n'})
    git(write(root.parent, {".gitignore": ".claude/\n"}), "init")
    git(root, "add", ".")
    stnl(root, "specialize")
    assert (root / ".github/instructions/stnl/for-backend.instructions.md").exists()


def test_an_ignored_config_is_named_with_the_other_files(tmp_path):
    root = write(example(tmp_path), {".gitignore": "/stnl.toml\n"})
    for args in (["init"], ["add", "."]):
        git(root, *args)
    assert "git add --force stnl.toml" in str(stnl(root, "specialize")["findings"])
