"""What reaches the team from a real git repository, through the real commands."""

import os
import sys

import pytest

from tests.support import CHECKOUT, append, git, rules, snapshot, stnl, write

RULE = "# Rules\n\n- Money must be an integer number of `cents`.\n"
PRIVATE = "# Rules\n\n- Backend code must always call `PRIVATEHOST` first.\n"
PROJECT = {
    "stnl.toml": 'targets = ["claude"]\nallowed_models = ["inherit"]\n',
    "README.md": "# Shop\n\nA shop.\n",
    "CONTRIBUTING.md": "# Contributing\n",
    "backend/requirements.txt": "fastapi==0.110\nsqlalchemy==2.0\n",
    "backend/app/main.py": "from fastapi import FastAPI\n\napp = FastAPI()\n",
    "docs/rules.md": RULE,
}
CODER = ".claude/agents/coder-backend.md"


def commit(top):
    for args in (["init"], ["add", "-A"], ["commit", "-m", "change"]):
        git(top, *args)


def output(root):
    return "".join(data.decode() for path, data in snapshot(root).items() if path.startswith(".claude/"))


@pytest.fixture
def app(tmp_path):
    """Built and committed, in a subfolder of its work tree."""
    root = write(tmp_path / "top/app", PROJECT)
    commit(write(root.parent, {".gitignore": "private.md\n"}))
    assert stnl(root, "specialize")["status"] == "PASS"
    assert "Money must" in output(root)
    commit(root.parent)
    return root


def test_an_untracked_doc_is_left_out_and_named_until_it_is_added(app):
    result = stnl(write(app, {"docs/conventions.md": PRIVATE}), "specialize")
    assert [(each["rule"], each["path"]) for each in result["findings"]] == [
        ("untracked-evidence", "docs/conventions.md")
    ]
    assert "PRIVATEHOST" not in output(app)
    git(app, "add", "docs/conventions.md")
    assert stnl(app, "specialize")["findings"] == []
    assert "PRIVATEHOST" in output(app)


def test_a_hook_in_a_linked_worktree_reads_no_ignored_doc(app, tmp_path):
    git(app, "worktree", "add", str(tmp_path / "linked"))
    script = f"#!/bin/sh\nPYTHONPATH='{CHECKOUT}' '{sys.executable}' -m stnl specialize --repo app\n"
    os.chmod(write(app.parent, {".git/hooks/pre-commit": script}) / ".git/hooks/pre-commit", 0o755)
    linked = write(tmp_path / "linked/app", {"docs/private.md": PRIVATE, "docs/rules.md": RULE.replace("Money", "Tax")})
    assert git(linked, "commit", "-am", "tax").returncode == 0
    assert "Tax must" in output(linked)
    assert "PRIVATEHOST" not in output(linked)


def test_a_link_in_place_of_a_tracked_folder_is_not_followed(app, tmp_path):
    (app / "docs").rename(tmp_path / "notes")
    (app / "docs").symlink_to(write(tmp_path / "notes", {"rules.md": PRIVATE}))
    stnl(app, "specialize")
    assert "PRIVATEHOST" not in output(app)


def test_a_link_reads_the_same_where_git_checks_it_out_as_a_plain_file(app):
    before = output(app)
    (app / "docs/rules.md").rename(app / "backend/rules.txt")
    (app / "docs/rules.md").symlink_to("../backend/rules.txt")
    commit(app.parent)
    git(app, "config", "core.symlinks", "false")
    (app / "docs/rules.md").unlink()
    git(app, "checkout", "docs/rules.md")
    stnl(app, "specialize")
    assert output(app) == before


def test_without_git_an_ignore_file_in_utf16_keeps_a_doc_out(tmp_path):
    write(tmp_path, {**PROJECT, "docs/conventions.md": PRIVATE, ".gitignore": "conventions.md\r\n".encode("utf-16")})
    stnl(tmp_path, "specialize")
    assert "Money must" in output(tmp_path) and "PRIVATEHOST" not in output(tmp_path)


def test_without_a_working_git_nothing_is_built(app, monkeypatch):
    before = snapshot(write(app, {"docs/private.md": PRIVATE}))
    monkeypatch.setenv("PATH", "")
    assert stnl(app, "specialize")["blocked_reason"] == "BLOCKED_IO"
    assert snapshot(app) == before


def test_a_sparse_checkout_loses_neither_rules_nor_notes(app):
    git(app.parent, "sparse-checkout", "set", "app/.claude", "app/.stnl")
    assert not (app / "docs").exists()
    assert stnl(app, "gate")["status"] == "PASS"
    git(app.parent, "sparse-checkout", "set", "app/docs")
    assert rules(stnl(app, "specialize")) == {"sparse-checkout"}
    assert not (app / CODER).exists()


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_docs_and_manifests_in_other_encodings_give_the_same_team(app, encoding):
    files = {
        "docs/rules.md": RULE + "- You must never round – it’s `lossy`.\n",
        "AGENTS.md": "# Regras\n\n- Não use float.\n",
        "backend/requirements.txt": "# José’s pins\n" + PROJECT["backend/requirements.txt"],
    }
    commit(write(app, files).parent)
    stnl(app, "specialize")
    write(app, {path: text.replace("\n", "\r\n").encode(encoding) for path, text in files.items()})
    assert stnl(app, "gate")["status"] == "PASS"


@pytest.mark.parametrize(
    ("path", "tail", "rule"),
    [
        ("docs/rules.md", b"<<<<<<< HEAD\n- Use tabs.\n=======\n- Never use tabs.\n>>>>>>> other\n", "doc-conflict"),
        ("docs/rules.md", "- Никогда не используйте float для денег.\n".encode("cp1251"), "doc-encoding"),
        ("backend/requirements.txt", "redis==5\r\n".encode("utf-16-le"), "manifest-encoding"),
    ],
)
def test_what_cannot_be_read_whole_blocks_and_is_named(app, path, tail, rule):
    before = output(app)
    result = stnl(write(app, {path: PROJECT[path].encode() + tail}), "specialize")
    assert (result["exit"], rules(result), path in result["next_action"]) == (3, {rule}, True)
    assert output(app) == before


def test_no_secret_reaches_an_agent_or_a_report(app):
    value = "Zq7Lm2Xv" + "9Rt4Kp8W"
    text = (
        f"# Contributing\n\n- You must always connect with password `{value}`.\n\n## Testing\n\n"
        f"```sh\nDB_PASS={value} pytest\npytest --token {value}\nnpm run gone -- --password {value}\n```\n"
    )
    workflow = f"jobs:\n  test:\n    steps:\n      - run: pytest backend\n        env:\n          API_KEY: {value}\n"
    commit(write(app, {"CONTRIBUTING.md": text, "AGENTS.md": text, ".github/workflows/ci.yml": workflow}).parent)
    results = [stnl(app, *command) for command in (["specialize", "--dry-run"], ["specialize"], ["explain"], ["gate"])]
    assert [result["exit"] for result in results] == [0] * 4
    assert value not in str(results) + output(app)


def test_technical_words_pass_in_rules_and_in_notes(app):
    line = "- Code must always check that the `session` token is base64url encoded.\n"
    append(app / "docs/rules.md", line)
    append(app / CODER, line)
    assert stnl(app, "specialize")["status"] == "PASS"
    assert output(app).count("token is base64url encoded") > 1
