import json
import os
import re
import tomllib
from pathlib import Path

import pytest

from stnl import targets
from stnl.operate.guard_status import findings
from stnl.targets.codex.guard import fingerprints
from tests.guard.support import PROJECT, build
from tests.support import append, changed, edit, snapshot, stnl, write

RULES = {"AGENTS.md": "# Rules\n\n- Never run `make deploy`.\n"}
THEIRS = {
    ".claude/settings.json": '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "./mine"}]}]}}',
    ".gemini/settings.json": '\ufeff{\r\n\t// mine\r\n\t"policyPaths": ["mine"] // too\r\n}\r\n',
    ".codex/hooks.json": "{}\n",
}


def guard_files(result):
    return {path for path in changed(result) if "guard" in path or path.endswith(".json")}


def test_clean_gives_the_user_back_every_byte(tmp_path):
    config = 'targets = ["claude", "gemini", "codex", "vscode", "opencode"]\nallowed_models = ["inherit"]\n'
    before = snapshot(write(tmp_path, {**PROJECT, **THEIRS, "stnl.toml": config}))
    assert guard_files(stnl(tmp_path, "specialize")) >= {*THEIRS, ".stnl/guard.toml"}
    assert stnl(tmp_path, "gate")["exit"] == 0
    assert ".stnl/guard.toml" not in changed(stnl(tmp_path, "clean", "--target", "codex"))
    stnl(tmp_path, "clean")
    assert snapshot(tmp_path) == before


def test_a_new_settings_file_is_indented_like_the_projects_package_json(tmp_path):
    root = build(tmp_path, {"package.json": '{\n\t"private": true\n}\n'}, targets=["claude"])
    assert (root / ".claude/settings.json").read_text().startswith('{\n\t"hooks": {\n\t\t"')
    assert not changed(stnl(root, "specialize"))
    assert changed(stnl(root, "clean"))[".claude/settings.json"] == "deleted"


def test_only_a_changed_prohibition_rewrites_a_guard_file(tmp_path):
    root = build(tmp_path, RULES, targets=["claude", "gemini"])
    edit(root / "AGENTS.md", "- Never", "- Always keep handlers thin.\n- Never")
    assert not guard_files(stnl(root, "specialize"))
    append(root / "AGENTS.md", "- Never run `make reset`.\n")
    assert guard_files(stnl(root, "specialize")) == {".stnl/guard.toml", ".gemini/policies/stnl-guard.toml"}


def test_leaving_the_guard_out_removes_it(tmp_path):
    root = build(tmp_path, THEIRS, targets=["claude", "opencode"])
    append(root / "stnl.toml", 'outputs = ["agents", "rules"]\n')
    assert len(guard_files(stnl(root, "specialize"))) == 3
    assert (root / ".claude/settings.json").read_text("utf-8") == THEIRS[".claude/settings.json"]


def test_broken_settings_are_named_and_left_alone(tmp_path):
    root = write(build(tmp_path), {".claude/settings.json": '{\n  "a": 1\n  "b": 2\n}'})
    before, result = snapshot(root), stnl(root, "specialize")
    assert (result["exit"], result["findings"][0]["path"], result["findings"][0]["line"]) == (3, next(iter(THEIRS)), 3)
    assert snapshot(root) == before


@pytest.mark.parametrize(
    "entry",
    [
        'deny_commands = ["a && b"]',
        'deny_commands = { "cd x" = "why" }',
        'deny_edits = { "a\\\\" = "why" }',
        'allow_edits = ["!a"]',
        'deny_edits = ["../a"]',
    ],
)
def test_an_entry_that_could_not_work_is_a_config_error(tmp_path, entry):
    result = stnl(write(tmp_path, {**PROJECT, "stnl.toml": f"[guard]\n{entry}\n"}), "specialize")
    assert (result["exit"], result["findings"][0]["line"]) == (2, 2)


def test_no_doc_text_or_local_path_reaches_a_hook(repo):
    for site in (site for name in targets.NAMES for site in targets.guard(name).SITES if site.owning == "keys"):
        assert not (repo / site.path).exists() or json.loads((repo / site.path).read_bytes()) == json.loads(site.keys)
    assert not any(str(repo).encode() in data for data in snapshot(repo).values())


def gemini_refuses(repo, agent, tool, **arguments):
    """As Gemini matches: against the arguments' JSON, with a NUL around each pair."""
    text = "{" + ",".join(f'\0"{key}":{json.dumps(value)}\0' for key, value in arguments.items()) + "}"
    rules = tomllib.loads((repo / ".gemini/policies/stnl-guard.toml").read_text("utf-8"))["rule"]
    assert all(len(rule["argsPattern"]) <= 2048 and not re.search(r"\)[*+?{]", rule["argsPattern"]) for rule in rules)
    return any(r["subagent"] == agent and tool in r["toolName"] and re.search(r["argsPattern"], text) for r in rules)


@pytest.mark.parametrize(
    ("agent", "refused", "allowed"),
    [
        ("coder-backend", "web/a.ts", "web/README.MD"),
        ("coder-backend", "/home/me/parcel/web/a.ts", "/srv/web/parcel/Makefile"),
        ("coder-backend", "C:\\Users\\me\\parcel\\web\\a.ts", "webhooks/a.py"),
        ("coder-backend", "./api/vendor/a.py", "api/vendors.py"),
        ("coder-frontend", "web/src/api/a.ts", "/home/me/parcel/web/src/apis.ts"),
        ("finalizer", "docs/conf.py", "docs/a.rst"),
        ("finalizer", ".gemini/agents/planner.md", ".gemini/agents/mine.md"),
    ],
)
def test_geminis_rules_for_edits(repo, agent, refused, allowed):
    assert gemini_refuses(repo, agent, "write_file", file_path=refused)
    assert not gemini_refuses(repo, agent, "write_file", content=f'"file_path":"{refused}"', file_path=allowed)


@pytest.mark.parametrize(
    ("refused", "allowed"),
    [
        ("git push origin --force", "git push --force-with-lease"),
        ("echo x > web/a.ts", "echo 'x > web/a.ts'"),
        ("rm -rf web", "touch web/a.md && ls web/a.ts"),
        ("rm web/a.ts", "rm -rf web/dist"),
    ],
)
def test_geminis_rules_for_commands(repo, refused, allowed):
    assert gemini_refuses(repo, "coder-backend", "run_shell_command", command=refused)
    assert not gemini_refuses(repo, "coder-backend", "run_shell_command", command=allowed)


def test_geminis_rules_pass_over_a_name_that_also_stands_deeper_and_stay_short(tmp_path):
    paths = [f"packages/{'long-name-' * 4}{number}" for number in range(90)]
    files = {f"{path}/a.py": "" for path in [*paths, "api/web"]}
    config = f'[agents.packager]\nclass = "executor"\ndescription = "Packs."\nexternal = true\npaths = {paths}\n'
    root = build(tmp_path, files, config, ["gemini"])
    assert gemini_refuses(root, "coder-backend", "replace", file_path=f"{paths[-1]}/a.py")
    assert gemini_refuses(root, "coder-backend", "replace", file_path="web/a.ts")
    assert not gemini_refuses(root, "coder-backend", "replace", file_path="/home/me/parcel/api/web/a.py")


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, []),
        ({"bin/stnl": None}, ["not on the PATH"]),
        ({"repo/.stnl/guard.toml": None}, ["nothing is enforced"]),
        ({"repo/.claude/settings.json": "{}"}, ["not installed for Claude Code"]),
        ({"repo/.claude/settings.json": "{"}, ["not installed for Claude Code"]),
        ({"home/settings.json": '{"disableAllHooks": true}'}, ["disableAllHooks"]),
    ],
)
@pytest.mark.skipif(os.name == "nt", reason="needs an executable bit")
def test_it_is_said_when_the_guard_is_not_in_force(tmp_path, monkeypatch, repo, files, said):
    copied = {f"repo/{path}": (repo / path).read_bytes() for path in (".stnl/guard.toml", ".claude/settings.json")}
    (write(tmp_path, {**copied, "bin/stnl": ""}) / "bin/stnl").chmod(0o755)
    monkeypatch.setenv("PATH", str(write(tmp_path, files) / "bin"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "home"))
    messages = [finding["message"] for finding in findings(str(tmp_path / "repo"), ["claude", "cursor"])]
    assert all(part in message for part, message in zip(said, messages, strict=True))


@pytest.mark.parametrize(("config", "said"), [("", "not trusted"), ("[features]\nhooks = false", "turns hooks off")])
def test_and_when_codex_skips_it(tmp_path, monkeypatch, repo, config, said):
    monkeypatch.setenv("CODEX_HOME", str(write(tmp_path, {"config.toml": config})))
    assert said in [*findings(str(repo), ["codex"])][-1]["message"]


def test_codex_is_in_force_once_its_hooks_are_trusted(tmp_path, monkeypatch, repo):
    hashes = fingerprints(str(repo), lambda path: json.loads(Path(path).read_bytes()))
    config = "".join(f"[hooks.state.{json.dumps(key)}]\ntrusted_hash = '{value}'\n" for key, value in hashes.items())
    monkeypatch.setenv("CODEX_HOME", str(write(tmp_path, {"config.toml": config})))
    assert not any("Codex" in finding["message"] for finding in findings(str(repo), ["codex"]))
    append(tmp_path / "config.toml", "enabled = false\n")
    assert "not trusted" in [*findings(str(repo), ["codex"])][-1]["message"]


def test_geminis_rules_keep_to_exceptions_and_to_the_reach_of_a_ban(tmp_path):
    files = {
        "AGENTS.md": "Never run `bundle exec rspec`: the whole suite takes an hour.\n",
        "api/AGENTS.md": "Never run `make seed`.\n",
    }
    config = '[guard]\ndeny_edits = ["api/vendor/", "api/*.lock"]\nallow_edits = ["api/vendor/*.patch"]\n'
    root = build(tmp_path, files, config, ["gemini"])
    for tool, key, refused, allowed in [
        ("replace", "file_path", "api/a.lock", "api/vendor/a.patch"),
        ("run_shell_command", "command", "bundle exec rspec", "bundle exec rspec a_spec.rb"),
        ("run_shell_command", "command", "bundle exec rspec", "make seed"),
    ]:
        assert gemini_refuses(root, "coder-backend", tool, **{key: refused})
        assert not gemini_refuses(root, "coder-backend", tool, **{key: allowed})
