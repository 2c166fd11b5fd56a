import json
import os
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.evidence.untracked import untracked_findings
from stnl.repo.listing import Ignore, git_state_files, ignoring, list_repository, require_on_disk, without
from stnl.repo.patterns import IgnoreFiles
from stnl.repo.tree import Tree
from stnl.repo.walk import walk_files
from stnl.result import Blocked
from tests.support import git, write

FILES = {".gitignore": "private.md\n", "app/README.md": "# App\n", "app/docs/rules.md": "rules\n", "lib/a.py": "a\n"}


def committed(root, files=FILES):
    write(root, files)
    for args in (["init"], ["add", "-A"], ["commit", "-m", "start"]):
        git(root, *args)
    return root


@pytest.fixture
def repo(tmp_path):
    return committed(tmp_path / "repo")


def listed(root):
    return json.loads(json.dumps(list_repository(str(root))))


def why_blocked(action, *args):
    with pytest.raises(Blocked) as stop:
        action(*args)
    return f"{stop.value} {stop.value.result['next_action']}"


def test_the_index_decides(repo):
    write(repo, dict.fromkeys(["new.md", "soon.md", "private.md", "lib/private.md", "node_modules/x/README.md"], "x"))
    write(repo, {"lib/a.py": None})
    committed(repo / "other")
    git(repo, "add", "-N", "soon.md")
    git(write(repo, {"app/._README.md": b"\0\5\x16\7"}), "add", "-f", "private.md", "app")
    listing = listed(repo)
    assert listing["files"] == [".gitignore", "app/README.md", "app/docs/rules.md", "private.md", "soon.md"]
    assert listing["untracked"] == ["new.md"]


def test_where_nothing_is_tracked_all_that_is_not_ignored_counts(repo):
    listing = listed(write(repo / "fresh", {"a.md": "a", "private.md": "p"}))
    assert (listing["files"], listing["untracked"], listing["in_git"]) == (["a.md"], [], True)
    assert listed(write(repo / "closed", {"private.md": "p"}))["files"] == []


@pytest.mark.parametrize("pattern", ["scratch/", "*"])
def test_a_folder_that_the_work_tree_ignores_is_its_own_project(repo, pattern):
    write(repo, {".gitignore": pattern, "scratch/a/.gitignore": "b.md", "scratch/a/a.md": "a", "scratch/a/b.md": "b"})
    listing = listed(repo / "scratch/a")
    assert (listing["files"], listing["in_git"]) == ([".gitignore", "a.md"], False)


def test_variables_of_a_hook_change_nothing(repo, tmp_path, monkeypatch):
    git(repo, "worktree", "add", "../linked")
    app = write(tmp_path / "linked/app", {"docs/private.md": "p", "docs/new.md": "n"})
    at_a_prompt = listed(app)
    monkeypatch.setenv("GIT_DIR", str(repo / ".git/worktrees/linked"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "next-index.lock"))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path / "linked"))
    assert listed(app) == at_a_prompt
    assert (at_a_prompt["files"], at_a_prompt["untracked"]) == (["README.md", "docs/rules.md"], ["docs/new.md"])
    store = repo.resolve() / ".git"
    assert git_state_files(str(app)) == [str(store / "worktrees/linked/index"), str(store / "info/exclude")]


def test_a_work_tree_that_only_the_variables_name(repo, tmp_path, monkeypatch):
    shutil.move(repo / ".git", tmp_path / "store")
    write(tmp_path, {"repo/new.md": "n", "elsewhere/a.md": "a"})
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "store"))
    monkeypatch.setenv("GIT_WORK_TREE", str(repo))
    assert listed(repo)["untracked"] == ["new.md"]
    assert listed(tmp_path / "elsewhere")["files"] == ["a.md"]


def test_a_work_tree_is_never_read_without_git(repo, monkeypatch):
    write(repo, {".git/index": ""})
    assert "index file" in why_blocked(listed, repo / "app")
    write(repo, {".git/index": None})
    assert "git reset" in why_blocked(listed, repo / "app")
    monkeypatch.setenv("PATH", "")
    assert "Install git" in why_blocked(listed, repo / "app")


def test_a_plain_folder_needs_no_git(tmp_path, monkeypatch):
    write(tmp_path, {**FILES, "app/private.md": "p", "lib/.gitignore": "!\nbuild\\\n!private.md", "lib/private.md": ""})
    (tmp_path / ".git").mkdir()
    monkeypatch.setenv("PATH", "")
    assert set(listed(tmp_path)["files"]) == {*FILES, "lib/.gitignore", "lib/private.md"}


def test_a_sparse_checkout_is_read_from_git(repo):
    for link, target in {"app/link.md": "docs/rules.md", "top.md": "app/link.md", "app/loop.md": "loop.md"}.items():
        os.symlink(target, repo / link)
    whole = listed(committed(repo))
    git(repo, "sparse-checkout", "set", "lib")
    listing = listed(repo)
    tree = Tree.of(str(repo.resolve()), listing)
    assert listing["files"] == whole["files"]
    assert [tree.read(path) for path in ("app/docs/rules.md", "app/link.md", "top.md")] == [b"rules\n"] * 3
    assert tree.read("app/loop.md") == b""
    require_on_disk(str(repo), listing, ("lib/",), ())
    assert "sparse-checkout add app/docs" in why_blocked(require_on_disk, str(repo), listing, ("app/docs/",), ())


def test_a_partial_clone_blocks_and_fetches_nothing(repo, tmp_path):
    git(repo, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--sparse", "--filter=blob:none", repo.as_uri(), "partial")
    tree = Tree.of(str(tmp_path / "partial"), listed(tmp_path / "partial"))
    assert "sparse-checkout add lib" in why_blocked(tree.read, "lib/a.py")


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_edits_that_are_hidden_from_git_stay_private(repo, flag):
    git(repo, "update-index", flag, "lib/a.py")
    write(repo, {"lib/a.py": "mine\n"})
    assert Tree.of(str(repo), listed(repo)).read("lib/a.py") == b"a\n"


def test_a_submodule_is_the_same_whether_or_not_it_is_checked_out(repo, tmp_path):
    git(repo, "-c", "protocol.file.allow=always", "submodule", "add", str(committed(tmp_path / "lib")), "shared")
    git(repo, "commit", "-m", "share")
    git(tmp_path, "clone", "repo", "clone")
    (tmp_path / "clone/shared").rmdir()
    assert listed(repo) == listed(tmp_path / "clone")
    assert listed(repo)["submodules"] == ["shared"]
    assert ignoring(str(repo), listed(repo), ["shared/private.md"]) == {}


def test_a_file_in_conflict_is_listed_once(repo):
    git(repo, "branch", "other")
    committed(repo, {"lib/a.py": "ours\n"})
    git(repo, "checkout", "other")
    committed(repo, {"lib/a.py": "theirs\n"})
    assert git(repo, "merge", "-").returncode == 1
    assert (listed(repo)["files"], listed(repo)["stored"]) == (sorted(FILES), {})


def test_the_line_that_ignores_a_path(repo):
    write(repo, {".gitignore": "# tools\n.claude/\n*.md\n!keep.md\n", "app/.claude/x": ""})
    os.symlink(".claude", repo / "app/linked")
    asked = [".claude/agents/a.toml", "linked/b.toml", "README.md", "keep.md", "new.py", ":odd.md"]
    folder = Ignore(".claude/", "../.gitignore", 2)
    assert ignoring(str(repo / "app"), listed(repo / "app"), asked) == {
        ".claude/agents/a.toml": folder,
        "linked/b.toml": folder,
        ":odd.md": Ignore("*.md", "../.gitignore", 3),
    }


def test_only_untracked_docs_and_manifests_are_named(repo):
    names = ["docs/my notes.md", "web/package.json", "lib/b.py", "venv/x/setup.py", "docs/old.md", "own/README.md"]
    listing = without(listed(write(repo, dict.fromkeys(names, "x"))), ("own/",), ())
    assert [finding["remedy"].split("`")[1] for finding in untracked_findings(listing, [], ["old.md"])] == [
        "git add 'docs/my notes.md'",
        "git add web/package.json",
    ]
    many = untracked_findings({**listing, "untracked": [f"docs/{n}x.md" for n in range(50)]}, [], [])
    assert (len(many), "30 more" in many[-1]["message"]) == (21, True)


PATTERNS = st.lists(
    st.sampled_from(["a", "/a", "b/", "*.md", "!x.md", "a/b", "!b/", "**/b/y", "/x.md", "!a"]), max_size=4
)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(PATTERNS, PATTERNS)
def test_the_matcher_agrees_with_git(tmp_path_factory, top, nested):
    ignores = {"": "\n".join(top), "a/": "\n".join(nested)}
    paths = [folder + name for folder in ("", "a/", "b/", "a/b/", "b/a/") for name in ("x.md", "y")]
    root = write(tmp_path_factory.mktemp("r"), dict.fromkeys(paths, ""))
    write(root, {f"{folder}.gitignore": text for folder, text in ignores.items()})
    walked = walk_files(str(root))
    git(root, "init")
    assert walked == listed(root)["files"]
    matcher = IgnoreFiles(lambda folder: ignores.get(folder, ""))
    assert {path for path in paths if not matcher.ignore(path)} == set(paths) & set(walked)
