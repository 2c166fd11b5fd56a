"""Branches that each rebuilt a file merge whenever its text does, and hand edits stay protected."""

import shutil

import pytest

from tests.build.sample import BACKEND, PLANNER
from tests.support import append, changed, edit, git, rules, stnl, write

RECORD = ".stnl/checksums"
QUEUES = "".join(f"## Queue {name}\n\n- Jobs must never write to `{name}_log` directly.\n\n" for name in "abcdef")


def rebuild(repo, branch, old, new, doc="api/AGENTS.md"):
    git(repo, "checkout", branch)
    edit(repo / doc, old, new)
    assert stnl(repo, "specialize")["exit"] == 0
    git(repo, "commit", "-am", new)


@pytest.fixture
def forked(repo):
    write(repo, {"api/AGENTS.md": f"# Jobs\n\n{QUEUES}"})
    stnl(repo, "specialize")
    for args in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "base"], ["branch", "other"]):
        git(repo, *args)
    return repo


@pytest.fixture
def merged(forked, tmp_path):
    """A fresh clone of the merge. One side was rebuilt twice, and the other once."""
    rebuild(forked, "other", "f_log", "f_audit")
    rebuild(forked, "main", "a_log", "a_trail")
    rebuild(forked, "main", "a_trail", "a_audit")
    assert git(forked, "merge", "other", "--no-edit").returncode == 0
    git(forked, "clone", ".", str(tmp_path / "clone"))
    return tmp_path / "clone"


def holders(repo, *words):
    files = [path for path in repo.glob(".*/**/*.md") if "backup" not in str(path)]
    return [path for path in files if all(word in path.read_text() for word in words)]


def test_a_merge_passes_the_gate_and_the_next_build_only_tidies_the_record(merged):
    assert holders(merged, "a_audit", "f_audit")
    assert stnl(merged, "gate")["status"] == "PASS"
    assert changed(stnl(merged, "specialize")) == {RECORD: "updated"}


@pytest.mark.parametrize("first", [[], ["--target", "codex"]])
def test_a_merged_file_is_no_edit_even_when_the_docs_have_moved_on(merged, first):
    edit(merged / "api/AGENTS.md", "a_audit", "a_journal")
    for flags in (first, []):
        result = stnl(merged, "specialize", *flags)
        assert (result["status"], [entry for entry in result["files"] if "backup" in entry]) == ("PASS", [])
    assert not holders(merged, "a_audit")


@pytest.mark.parametrize("is_committed", [True, False])
def test_after_a_squash_a_side_is_gone_so_a_copy_is_saved(forked, is_committed):
    rebuild(forked, "other", "f_log", "f_audit")
    rebuild(forked, "main", "a_log", "a_audit")
    for args in (
        ["merge", "--squash", "other"],
        ["commit", "-m", "both"] if is_committed else ["status"],
        ["branch", "-D", "other"],
    ):
        assert git(forked, *args).returncode == 0
    path = holders(forked, "a_audit", "f_audit")[0]
    edit(path, "c_log", "c_mine")
    assert stnl(forked, "specialize")["blocked_reason"] == "BLOCKED_MANUAL_EDIT"
    edit(path, "c_mine", "c_log")
    edit(forked / "api/AGENTS.md", "f_audit", "f_journal")
    result = stnl(forked, "specialize")
    assert (result["status"], any("backup" in entry for entry in result["files"])) == ("PASS", True)


@pytest.mark.parametrize("new", ["- Jobs must never write to `c_mine` directly.\n", ""])
def test_a_hand_edit_on_top_of_a_merge_is_protected(merged, new):
    edit(holders(merged, "a_audit", "f_audit")[0], "- Jobs must never write to `c_log` directly.\n", new)
    assert stnl(merged, "specialize")["blocked_reason"] == "BLOCKED_MANUAL_EDIT"


def test_a_conflict_in_the_record_alone_needs_no_force(built):
    text = (built / RECORD).read_text()
    write(built, {RECORD: text.replace("sums ", "<<<<<<< HEAD\nsums 00\n=======\nsums ") + ">>>>>>> other\n"})
    assert stnl(built, "specialize")["status"] == "PASS"
    assert (built / RECORD).read_text() == text


@pytest.mark.parametrize(("by_hand", "reason"), [("", None), ("- Mine.\n", "BLOCKED_MANUAL_EDIT")])
def test_a_conflict_between_two_builds_is_mended_unless_it_holds_an_edit(forked, by_hand, reason):
    rebuild(forked, "other", "a_log", "a_audit")
    rebuild(forked, "main", "a_log", "a_trail")
    assert git(forked, "merge", "other").returncode
    git(forked, "checkout", "--theirs", "api/AGENTS.md")
    git(forked, "add", "api/AGENTS.md")
    edit(holders(forked, "<<<<<<<")[0], "=======\n", f"{by_hand}=======\n")
    assert stnl(forked, "specialize")["blocked_reason"] == reason
    assert bool(holders(forked, "<<<<<<<")) == bool(reason)


@pytest.mark.parametrize("parent", ["api", "zone"])  # The second's rows are the last lines of the block.
def test_new_rule_folders_conflict_in_the_table_of_a_linked_file_and_are_mended(forked, parent):
    write(forked, {"stnl.toml": 'targets = ["codex", "gemini"]\nallowed_models = ["inherit"]\n'})
    (forked / "GEMINI.md").symlink_to("AGENTS.md")
    stnl(forked, "specialize")
    for args in (["add", "."], ["commit", "-m", "link"], ["branch", "-f", "other"]):
        git(forked, *args)
    for branch in ("other", "main"):
        git(forked, "checkout", branch)
        write(forked, {f"{parent}/{branch}/job.py": "", f"{parent}/{branch}/AGENTS.md": f"- Never use {branch}.\n"})
        git(forked, "add", ".")
        stnl(forked, "specialize")
        git(forked, "add", ".")
        git(forked, "commit", "-m", branch)
    assert "AGENTS.md" in git(forked, "merge", "other").stdout.partition("CONFLICT")[2]
    assert stnl(forked, "specialize")["exit"] == 0
    assert (forked / "AGENTS.md").read_text().count(f"`{parent}/other/**`") == 2


def test_an_ignored_file_that_another_branch_built_is_no_edit(forked):
    path = holders(forked, "a_log")[0]
    write(forked, {".gitignore": f"{path.name}\n"})
    for args in (["rm", "--cached", path], ["add", "."], ["commit", "-m", "ignore"], ["branch", "-f", "other"]):
        git(forked, *args)
    rebuild(forked, "other", "a_log", "a_audit")
    git(forked, "checkout", "main")
    assert changed(stnl(forked, "specialize")) == {path.relative_to(forked).as_posix(): "updated"}
    edit(path, "a_log", "a_mine")
    assert stnl(forked, "specialize")["blocked_reason"] == "BLOCKED_MANUAL_EDIT"


def test_conflicting_notes_are_kept_whole(forked):
    for branch, note in (("other", "Caveats\n=======\n- theirs\n"), ("main", "- ours\n")):
        git(forked, "checkout", branch)
        append(forked / BACKEND, note)
        git(forked, "commit", "-am", branch)
    assert git(forked, "merge", "other").returncode
    assert "--force" in stnl(forked, "specialize")["next_action"]
    assert stnl(forked, "specialize", "--force")["exit"] == 0
    text = (forked / BACKEND).read_text()
    assert ("- ours\n" in text, "Caveats\n=======\n- theirs\n" in text, "<<<" in text) == (True, True, False)


def test_the_gate_asks_for_a_record_that_was_not_committed(built):
    shutil.rmtree(built / ".stnl-cache")
    (built / RECORD).unlink()
    assert [(f["rule"], f["path"]) for f in stnl(built, "gate")["findings"]] == [("drift-missing", RECORD)]


def test_a_users_file_in_the_records_place_is_left_alone(repo):
    write(repo, {RECORD: "mine\n"})
    assert stnl(repo, "specialize", "--force")["blocked_reason"] == "BLOCKED_UNMANAGED_CONFLICT"
    assert stnl(repo, "clean")["files"] == []
    assert (repo / RECORD).read_text() == "mine\n"


def test_git_hosts_are_told_to_fold_the_record_unless_the_user_says_otherwise(forked):
    assert git(forked, "check-attr", "--all", RECORD).stdout.count("-generated: set") == 2
    write(forked, {".stnl/.gitattributes": "checksums -diff\n"})
    assert not changed(stnl(forked, "specialize"))
    stnl(forked, "clean")
    assert [path.read_text() for path in (forked / ".stnl").iterdir()] == ["checksums -diff\n"]


def test_the_gate_of_another_version_says_so_in_place_of_drift(built):
    write(built, {RECORD: (built / RECORD).read_text().replace("\nversion ", "\nversion 9"), PLANNER: None})
    result = stnl(built, "gate")
    assert (result["exit"], rules(result)) == (1, {"drift-version"})
    assert "built by stnl 9" in result["findings"][0]["message"]
