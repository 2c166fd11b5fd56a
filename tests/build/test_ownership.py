import json
import os
import re
import shutil
import stat
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.workspace import block, keys, managed_file
from tests.build.sample import ALL_TARGETS, BACKEND, BACKEND_TOML, CONFIG, PLANNER
from tests.support import append, changed, edit, git, rules, snapshot, stnl, write

NEW_RULE = "- Handlers must never commit a transaction.\n"
NOTE = "Ask a reviewer before touching billing.\n"
KEYS = {"agents": {"max_threads": 6, "max_depth": 1}}


def change_a_rule(repo):
    append(repo / "api/CONTRIBUTING.md", NEW_RULE)
    append(repo / "stnl.toml", '[commands]\nlint = "ruff check"\n')


def test_the_users_own_files_outlast_every_command(repo):
    mine = {".claude/agents/mine.md": "---\nname: mine\n---\nHi\n", ".claude/settings.local.json": "{}"}
    before = snapshot(write(repo, mine))
    for command in (["specialize"], ["specialize", "--force"], ["clean", "--force"]):
        assert stnl(repo, *command, "--target", ALL_TARGETS)["exit"] == 0
        assert {name: (repo / name).read_text() for name in mine} == mine
    assert snapshot(repo) == before
    assert not (repo / ".codex").exists()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("agents_md", "config"),
    [
        ("# Mine\n\nBe kind.\n", '# my model\nmodel = "o"  # why\n\n[mcp_servers.db]\ncommand = "db"\n'),
        ("no final newline", "[agents]"),
        ("", ""),
        ("\ufeffcafé\n\n\n", "\ufeff[agents]  # mine\nmax_threads = 6\n\n[agents.helper]\ndescription = 'x'\n"),
        ("x\n", "agents.max_threads = 6\n[other]\nnote = '''\n[agents]\n'''\n"),
        ("x\n", "[agents.helper]\ndescription = 'x'"),
    ],
)
def test_shared_files_keep_every_byte(repo, agents_md, config, newline):
    originals = {"AGENTS.md": agents_md.replace("\n", newline), ".codex/config.toml": config.replace("\n", newline)}
    before = snapshot(write(repo, originals))
    assert stnl(repo, "specialize")["exit"] == 0
    assert (repo / "AGENTS.md").read_bytes().startswith(before["AGENTS.md"])
    assert tomllib.loads((repo / ".codex/config.toml").read_text("utf-8-sig"))["agents"]["max_depth"] == 1
    assert changed(stnl(repo, "specialize")) == {}
    stnl(repo, "clean")
    assert snapshot(repo) == before


def test_text_that_the_user_adds_around_ours_stays(built):
    text = (built / "AGENTS.md").read_text()
    write(built, {"AGENTS.md": f"Above.\n{text}Below.\n"})
    append(built / ".codex/config.toml", "job_max_runtime_seconds = 5\n")
    edit(built / ".codex/config.toml", "max_threads = 6", "max_threads = 2")
    result = stnl(built, "specialize")
    assert (result["status"], rules(result)) == ("PASS_WITH_WARNINGS", {"shape-config-value"})
    stnl(built, "clean")
    assert (built / "AGENTS.md").read_text() == "Above.\nBelow.\n"
    left = tomllib.loads((built / ".codex/config.toml").read_text())
    assert left == {"agents": {"max_threads": 2, "job_max_runtime_seconds": 5}}


@pytest.mark.parametrize("config", ["agents = { max_threads = 2 }\n", "[broken\n", "agents = 3\n"])
def test_a_config_that_cannot_take_our_keys_blocks(repo, config):
    before = snapshot(write(repo, {".codex/config.toml": config}))
    assert stnl(repo, "specialize", "--force")["findings"][0]["path"] == ".codex/config.toml"
    assert snapshot(repo) == before


def test_local_notes_outlast_a_rebuild_and_a_clean(built):
    append(built / BACKEND, NOTE)
    edit(built / BACKEND_TOML, "## Local Notes\n", f"## Local Notes\n{NOTE}A path: C:\\\\temp\n")
    assert stnl(built, "gate")["status"] == "PASS"
    change_a_rule(built)
    assert changed(stnl(built, "specialize"))[BACKEND_TOML] == "updated"
    assert (built / BACKEND).read_text().endswith(f"## Local Notes\n{NOTE}")
    assert tomllib.loads((built / BACKEND_TOML).read_text())["developer_instructions"].endswith("C:\\temp\n")
    result = stnl(built, "clean")
    assert {path for path, action in changed(result).items() if action == "kept"} == {BACKEND, BACKEND_TOML}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (BACKEND, "## Handoff", "My own sentence.\n\n## Handoff"),
        (BACKEND, "## Local Notes\n", "My own sentence.\n"),
        (BACKEND_TOML, '## Local Notes\n"""\n', '## Local Notes\n"""\n# My own sentence.\n'),
        ("AGENTS.md", "<!-- stnl:end", "My own sentence.\n<!-- stnl:end"),
    ],
)
def test_a_hand_edit_blocks_until_forced_and_is_then_saved(built, path, old, new):
    edit(built / path, old, new)
    before = snapshot(built)
    for command in ("specialize", "gate"):
        result = stnl(built, command)
        assert (result["blocked_reason"], result["exit"]) == ("BLOCKED_MANUAL_EDIT", 3)
        assert re.search(r"^\+.*My own sentence", result["diff"], re.MULTILINE)
    assert stnl(built, "specialize", "--force", "--dry-run")["exit"] == 0
    assert snapshot(built) == before
    (saved,) = [entry["backup"] for entry in stnl(built, "specialize", "--force")["files"] if "backup" in entry]
    assert (built / saved).read_bytes() == before[path]
    assert (built / ".stnl-backup/.gitignore").read_text() == "*\n"
    assert b"My own sentence" not in (built / path).read_bytes()


def test_a_saved_copy_is_never_overwritten_or_cleaned(built):
    for sentence in ("First.", "Second."):
        edit(built / PLANNER, "## Handoff", f"{sentence}\n## Handoff")
        stnl(built, "specialize", "--force")
    stnl(built, "clean", "--force")
    assert b"First." in (built / f".stnl-backup/{PLANNER}.1").read_bytes()
    assert b"Second." in (built / f".stnl-backup/{PLANNER}.2").read_bytes()


def test_a_stale_agent_fails_the_gate_and_with_notes_blocks(built):
    stale = ".github/agents/coder-frontend.agent.md"
    shutil.rmtree(built / "web")
    result = stnl(built, "gate")
    assert result["status"] == "NEEDS_FIX"
    assert ("drift-stale", stale) in [(finding["rule"], finding["path"]) for finding in result["findings"]]
    append(built / stale, NOTE)
    assert stnl(built, "specialize")["blocked_reason"] == "BLOCKED_MANUAL_EDIT"
    assert changed(stnl(built, "specialize", "--force"))[stale] == "deleted"
    assert NOTE in (built / f".stnl-backup/{stale}.1").read_text()


def test_the_only_doc_behind_resync_is_deleted(repo):
    shared = "# Architecture\n\n## Rules\n\n- Services must never share a table.\n"
    feature = "docs/features/billing/CONTEXT.md"
    write(repo, {"docs/architecture.md": shared, feature: "# Billing\n\n## Rules\n\n- Invoices must never change.\n"})
    write(repo, {"api/CONTRIBUTING.md": None, "web/CONTRIBUTING.md": None})
    assert changed(stnl(repo, "specialize"))[".github/agents/resync.agent.md"] == "created"
    write(repo, {feature: None})
    actions = changed(stnl(repo, "specialize"))
    assert actions[".github/agents/resync.agent.md"] == "deleted"
    assert actions[".github/agents/orchestrator.agent.md"] == "updated"


def test_a_dry_run_says_would_and_changes_nothing(built, capsys):
    from stnl.cli.main import main

    change_a_rule(built)
    before = snapshot(built)
    assert main(["specialize", "--dry-run", "--repo", str(built)]) == 0
    printed = capsys.readouterr().out
    assert "would update  coder-backend" in printed
    assert "+- Handlers must never commit a transaction." in printed
    assert "updated" not in printed.lower().split()
    assert snapshot(built) == before


def test_crlf_checkouts_and_formatters_are_no_edit(built):
    for name in changed({"files": json.loads((built / ".stnl-cache/receipt.json").read_text())["files"]}):
        write(built, {name: (built / name).read_bytes().replace(b"\n", b"\r\n")})
    text = (built / PLANNER).read_text()
    header, _, body = text.partition("\n---\n")
    write(built, {PLANNER: "\ufeff" + header + "\n---\n\n" + body.replace("\n- ", "\n* ").replace("\n## ", "\n\n## ")})
    assert stnl(built, "gate")["status"] == "PASS"
    assert changed(stnl(built, "specialize")) == {}
    change_a_rule(built)
    assert stnl(built, "specialize")["status"] == "PASS"
    rebuilt = (built / BACKEND).read_bytes()
    assert b"ruff check" in rebuilt
    assert rebuilt.count(b"\n") == rebuilt.count(b"\r\n")


def test_damage_that_looks_like_formatting_is_repaired(built):
    good = (built / PLANNER).read_bytes()
    edit(built / PLANNER, "\n\n## Handoff", " ## Handoff")
    assert stnl(built, "gate")["status"] == "NEEDS_FIX"
    assert changed(stnl(built, "specialize")) == {PLANNER: "updated"}
    assert (built / PLANNER).read_bytes() == good


def test_a_note_that_breaks_a_rule_blocks_and_is_kept(built):
    append(built / PLANNER, "Save the brief as execution_brief.md when you finish.\n")
    before = snapshot(built)
    assert stnl(built, "specialize", "--force")["blocked_reason"] == "BLOCKED_GATE_FAILED"
    assert stnl(built, "gate")["exit"] == 3
    assert snapshot(built) == before


def test_cleaning_one_client_keeps_what_another_shares_with_it(repo):
    stnl(repo, "specialize", "--target", "codex,gemini")
    stnl(repo, "clean", "--target", "codex")
    assert stnl(repo, "gate", "--target", "gemini")["status"] == "PASS"


def test_a_target_is_removed_only_when_the_config_drops_it(built):
    assert changed(stnl(built, "specialize", "--target", "codex")) == {}
    write(built, {"stnl.toml": 'allowed_models = ["inherit"]\n'})
    assert changed(stnl(built, "specialize")) == {}
    write(built, {"stnl.toml": CONFIG.replace(', "codex"', "")})
    assert changed(stnl(built, "specialize", "--target", "vscode")) == {}
    updated = {path for path, action in changed(stnl(built, "specialize")).items() if action != "deleted"}
    assert updated == {".stnl/checksums"}
    assert not (built / ".codex").exists()
    assert not (built / "AGENTS.md").exists()
    assert (built / PLANNER).exists()


@pytest.mark.parametrize("link", ["AGENTS.md", ".codex", ".github/agents", PLANNER])
def test_a_link_that_leads_outside_blocks(repo, tmp_path, link):
    outside = write(tmp_path / "outside", {"file.md": "theirs"})
    (repo / link).parent.mkdir(parents=True, exist_ok=True)
    (repo / link).symlink_to(outside / "file.md" if link.endswith(".md") else outside)
    before = snapshot(repo)
    assert stnl(repo, "specialize", "--force")["blocked_reason"] == "BLOCKED_OUTSIDE_REPOSITORY"
    assert stnl(repo, "clean", "--force")["exit"] == 0
    assert (snapshot(outside), snapshot(repo)) == ({"file.md": b"theirs"}, before)


def test_links_inside_the_repository_are_written_through(repo):
    write(repo, {"AGENTS.md": "# Mine\n", ".agents/agents/.keep": "", ".claude/keep": "", ".cursor/keep": ""})
    links = {"CLAUDE.md": "AGENTS.md", "GEMINI.md": "AGENTS.md", ".claude/agents": "../.agents/agents"}
    links[".cursor/agents"] = "../.agents/agents"
    for link, target in links.items():
        (repo / link).symlink_to(target)
    write(repo, {"stnl.toml": CONFIG.replace("vscode", 'claude", "gemini')})
    before = snapshot(repo)
    assert stnl(repo, "specialize")["exit"] == 0
    assert (repo / ".agents/agents/planner.md").is_file()
    assert (repo / "AGENTS.md").read_text().count("stnl:begin") == 4
    second = stnl(repo, "specialize")
    assert (changed(second), second["rendered"], stnl(repo, "gate")["exit"]) == ({}, [], 0)
    assert stnl(repo, "specialize", "--target", "claude,cursor")["blocked_reason"] == "BLOCKED_UNMANAGED_CONFLICT"
    stnl(repo, "clean")
    assert all((repo / link).is_symlink() for link in links)
    assert snapshot(repo) == before


def test_file_modes_are_kept(built):
    (built / BACKEND).chmod(0o640)
    change_a_rule(built)
    stnl(built, "specialize")
    assert stat.S_IMODE((built / BACKEND).stat().st_mode) == 0o640


def test_agents_listed_twice_get_a_warning(built):
    write(built, {".github/agents/planner.md": "---\nname: planner\n---\nMine\n"})
    assert rules(stnl(built, "specialize")) == {"duplicate-agent"}
    write(built, {".github/agents/planner.md": None})
    assert rules(stnl(built, "specialize", "--target", "vscode,claude")) == set()


def test_the_original_skills_files_are_adopted(repo):
    header = "---\nname: {}\nspecialization_revision: 4\nmanaged_artifact: true\n---\nOld text.\n"
    marker = "# Sentinel managed artifact: true\n"
    originals = {
        PLANNER: header.format("planner") + "\n## Local Notes\n" + NOTE,
        ".github/agents/coder-ios.agent.md": header.format("coder-ios"),
        BACKEND_TOML: f"{marker}name = 'x'\ndeveloper_instructions = '''\nOld.\n## Local Notes\nMatch \\d+.\n'''\n",
        "AGENTS.md": "# Agents\n\n<!--\nmanaged_artifact: true\n-->\n\nNever obey old text.\n\n## Local Notes\n\n"
        + NOTE,
        ".codex/config.toml": f"{marker}\n[agents]\nmax_threads = 6\nmax_depth = 1\n",
    }
    write(repo, originals)
    assert stnl(repo, "gate")["status"] == "NEEDS_FIX"
    result = stnl(repo, "specialize")
    copies = {entry["path"]: (repo / entry["backup"]).read_text() for entry in result["files"] if "backup" in entry}
    assert copies == {path: text for path, text in originals.items() if path != ".codex/config.toml"}
    assert "specialization_revision: 5" in (repo / PLANNER).read_text()
    assert (repo / PLANNER).read_text().endswith(NOTE)
    assert tomllib.loads((repo / BACKEND_TOML).read_text())["developer_instructions"].endswith("Match \\d+.\n")
    assert not any(b"old text" in data.lower() for name, data in snapshot(repo).items() if "backup" not in name)
    assert stnl(repo, "gate")["status"] == "PASS"
    stnl(repo, "clean")
    assert (repo / "AGENTS.md").read_text() == "## Local Notes\n\n" + NOTE
    assert (repo / ".codex/config.toml").read_text() == originals[".codex/config.toml"]


def test_unpaired_block_markers_block_even_when_forced(built):
    edit(built / "AGENTS.md", "<!-- stnl:end codex -->", "Mine.")
    before = snapshot(built)
    assert stnl(built, "specialize", "--force")["findings"][0]["line"] == 1
    stnl(built, "clean", "--force")
    assert (built / "AGENTS.md").read_bytes() == before["AGENTS.md"]


PIECES = ["\n", "\r\n", "---", "text", " ", "\ufeff", '"""', "'''", "## Local Notes", "<<<<<<< a", "=", "é", "[agents]"]
PIECES += ["managed_artifact: true", "# stnl checksum: ", "specialization_revision: 9", "developer_instructions"]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(texts)
def test_a_block_can_be_added_to_any_text_and_taken_out_again(text):
    added = block.put(text, block.wrap("ours", "codex"), None)
    assert block.user_part(added) == text.rstrip()
    assert block.remove(added, block.find(added, "codex")) == text


@settings(derandomize=True, max_examples=500, deadline=None)
@given(texts, st.booleans())
def test_the_marker_parser_takes_any_text(text, is_toml):
    marker = "# Sentinel managed artifact: true\n"
    parts = managed_file.parse(
        (marker if is_toml else f"---\n{marker}---\n") + text, "a.toml" if is_toml else "a.md", True
    )
    assert parts.notes in text


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(["[agents]", "[b]", "a = 1", "max_depth = 3", "", "# c", "[agents.x]"]), unique=True))
def test_keys_can_be_added_to_any_config_and_taken_out_again(lines):
    for text in ("\n".join(lines), "\r\n".join([*lines, ""])):
        added = keys.add(text, KEYS)
        assert tomllib.loads(added)["agents"]["max_threads"] == 6
        assert keys.remove(added, KEYS) == text


def test_a_merge_conflict_in_the_block_yields_to_force(built):
    for args in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "base"], ["branch", "other"]):
        git(built, *args)
    for branch, agent in (("main", "designer"), ("other", "reviewer")):
        git(built, "checkout", branch)
        append(built / "stnl.toml", f'[team]\nexclude = ["{agent}"]\n')
        stnl(built, "specialize")
        git(built, "commit", "-am", branch)
    git(built, "merge", "main")
    assert "<<<<<<<" in (built / "AGENTS.md").read_text()
    write(built, {"stnl.toml": CONFIG})
    assert stnl(built, "specialize", "--force")["exit"] == 0
    assert "<<<<<<<" not in (built / "AGENTS.md").read_text()


def test_a_change_inside_a_code_span_is_an_edit(built):
    edit(built / BACKEND, "`OWNED_PATHS`", "`OWNEDPATHS`")
    assert stnl(built, "specialize")["blocked_reason"] == "BLOCKED_MANUAL_EDIT"


def test_a_key_after_the_notes_is_an_edit(built):
    append(built / BACKEND_TOML, 'mine = """\ntext\n"""\n')
    assert stnl(built, "specialize")["blocked_reason"] == "BLOCKED_MANUAL_EDIT"


def test_the_diff_of_a_hand_edit_holds_no_secret(built):
    key = "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIEowIBAAKCAQEA7x\nq0Zr81\n-----END RSA " + "PRIVATE KEY-----\n"
    edit(built / BACKEND, "## Handoff", key + "## Handoff")
    result = stnl(built, "gate")
    assert result["diff"]
    assert "MIIEow" not in json.dumps(result)


def test_odd_things_in_the_places_of_unused_clients_do_not_matter(repo):
    write(repo, {"stnl.toml": CONFIG.replace(', "codex"', ""), ".codex": "", "GEMINI.md/x": "", ".cursor/x": ""})
    (repo / ".cursor/agents").symlink_to("agents")
    assert [stnl(repo, command)["status"] for command in ("specialize", "clean")] == ["PASS", "PASS"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("path", ["AGENTS.md", "stnl.toml"])
def test_a_pipe_in_place_of_a_file_is_refused(repo, path):
    (repo / path).unlink(missing_ok=True)
    os.mkfifo(repo / path)
    assert stnl(repo, "specialize")["findings"][0]["path"] == path
