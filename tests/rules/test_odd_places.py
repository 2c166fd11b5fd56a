"""Folders with odd names, linked folders, nested projects and scopes given by hand."""

import pytest

from tests.docs_evidence.helpers import FULL_STACK, bullets, loaded, rule_files, specialize
from tests.support import changed, git, stnl, write

RULE = "Never log a street address of any kind."


def commit(repo):
    for command in (["init"], ["add", "-A"], ["commit", "-m", "all"]):
        git(repo, *command)


@pytest.mark.parametrize("name", ["[id]", "[[...all]]", "{a,b}", "(shop)", "a!#b"])
def test_an_agent_file_reaches_its_own_folder_whatever_its_name(tmp_path, name):
    page = f"frontend/app/{name}/page.tsx"
    specialize(tmp_path, {"CLAUDE.md": "Be brief.\n", f"frontend/app/{name}/AGENTS.md": RULE, page: ""})
    assert RULE in loaded(tmp_path, page) and RULE not in loaded(tmp_path, "frontend/app/i/page.tsx")
    assert f"{name}/AGENTS.md" in str(stnl(tmp_path, "explain", page))


def test_the_output_of_a_nested_project_is_no_evidence(tmp_path):
    clients = ["claude", "codex", "cursor", "gemini", "opencode", "vscode"]
    inner = tmp_path / "services/api"
    config = f'targets = {clients}\nallowed_models = ["inherit"]\n'
    own = {"README.md": bullets(RULE), ".claude/rules/own.md": "Be brief.\n", "GEMINI.md": "Be kind.\n"}
    write(inner, {**FULL_STACK, **own, "stnl.toml": config})
    specialize(tmp_path, {}, clients)
    assert stnl(inner, "specialize")["exit"] == 0
    commit(tmp_path)
    assert not changed(stnl(tmp_path, "specialize"))
    assert "Be brief." in "".join(rule_files(tmp_path, ".stnl/rules").values())


@pytest.mark.parametrize(("link", "target"), [(".claude/rules", "../.ai/rules"), (".claude", ".ai")])
def test_the_tracked_files_of_a_linked_folder_reach_other_clients(tmp_path, link, target):
    write(tmp_path, {**FULL_STACK, ".ai/rules/a.md": RULE, "CONTRIBUTING.md": bullets("Never guess a date.")})
    (tmp_path / link).parent.mkdir(exist_ok=True)
    (tmp_path / link).symlink_to(target)
    commit(tmp_path)
    specialize(tmp_path, {".ai/rules/private.md": "Never say PRIVATE."}, ["claude", "codex"])
    for_codex = "".join(rule_files(tmp_path, ".stnl/rules").values())
    assert for_codex.count(RULE) == 1 and "PRIVATE" not in for_codex and RULE not in loaded(tmp_path)
    commit(write(tmp_path, {".ai/rules/private.md": None}))
    assert not changed(stnl(tmp_path, "specialize"))
    assert stnl(write(tmp_path, {".ai/rules/a.md": "Never round."}), "specialize")["exit"] == 0
    assert "Never round." in rule_files(tmp_path, ".stnl/rules")["from-claude-rules-a.md"]


def test_a_folder_outside_the_repository_is_not_read(tmp_path):
    repo = write(tmp_path / "repo", FULL_STACK)
    (repo / ".clinerules").symlink_to(write(tmp_path / "outside", {"a.md": RULE}))
    commit(repo)
    specialize(repo, {}, ["codex"])
    assert RULE not in "".join(rule_files(repo, ".stnl/rules").values())


@pytest.mark.parametrize(
    ("values", "exit_code", "said"),
    [
        (["../x"], 2, "leads out"),
        (["backend/[a"], 2, "is no glob"),
        (["*.{py"], 2, "is no glob"),
        ([], 2, "no path"),
        (["!backend/**"], 2, "no path"),
        (["nope/**", "*.{py,go}"], 0, "`nope/**` in `scope` under [rules] matches no"),
    ],
)
def test_a_scope_that_cannot_work(tmp_path, values, exit_code, said):
    config = FULL_STACK["stnl.toml"] + f'[rules]\nscope = {{ "CONTRIBUTING.md" = {values} }}\n'
    result = stnl(write(tmp_path, {**FULL_STACK, "CONTRIBUTING.md": bullets(RULE), "stnl.toml": config}), "specialize")
    (finding,) = result["findings"]
    assert result["exit"] == exit_code and said in finding["message"]


@pytest.mark.parametrize("value", ["backend", "./backend/", "/backend/**"])
def test_a_folder_as_a_scope_shares_that_folders_rule_file(tmp_path, value):
    files = {"CONTRIBUTING.md": bullets(RULE), "backend/README.md": bullets("Never guess a date.")}
    specialize(tmp_path, files, settings=f'[rules]\nscope = {{ "CONTRIBUTING.md" = ["{value}"] }}\n')
    assert [name for name, text in rule_files(tmp_path).items() if RULE in text] == ["for-backend.md"]
