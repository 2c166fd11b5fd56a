import json
import subprocess

import pytest

from stnl.repo import git as git_module
from stnl.repo import history
from tests.stale.test_stale import PROJECT, SCRIPTS, delivered
from tests.support import git, stnl, write

# None of these is a finding without history.
DOC = """# Rules

- Settings are in check-settings.json.
- Name tests after the module, such as `test/e2e/index.test.js`.
- Never run `npm run release` or `make seed`.
- Colours: `colors.css`.
"""
FILES = {
    **PROJECT,
    "AGENTS.md": DOC,
    "check-settings.json": '{"strict": true}\n',
    "web/src/theme/light/colors.css": "a { color: red }\n",
}


def commit(root, files=None):
    write(root, files or {})
    git(root, "add", "-A")
    assert git(root, "commit", "--allow-empty", "-m", "Change").returncode == 0


def start(root, files=None):
    root.mkdir(exist_ok=True)
    git(root, "init")
    commit(root, {**FILES, **(files or {})})
    return root


def found(root, command="gate"):
    """(line, name, likely new name) of each finding."""
    findings = [each for each in stnl(root, command)["findings"] if each["rule"].startswith("dead-")]
    return sorted((f["line"], f["message"].split("`")[1], [*f["remedy"].split("`"), ""][1]) for f in findings)


def rename_all(root):
    git(root, "mv", "check-settings.json", "options.json")
    git(root, "mv", "test/e2e", "test/browser")
    git(root, "mv", "web/src/theme/light", "web/src/theme/day")
    git(root, "mv", "web/src/theme/day/colors.css", "web/src/theme/day/palette.css")
    write(
        root,
        {
            name: FILES[name].replace('"release"', '"ship"').replace("seed:", "fill:")
            for name in ("package.json", "Makefile")
        },
    )


@pytest.mark.parametrize("later_commits", [0, 1, 3])
def test_a_line_that_is_older_than_a_rename_is_stale_however_it_is_worded(tmp_path, later_commits):
    assert found(start(tmp_path), "specialize") == []
    rename_all(tmp_path)
    for _ in range(later_commits):
        commit(tmp_path)
    assert (
        found(tmp_path)
        == found(tmp_path, "specialize")
        == found(tmp_path, "explain")
        == [
            (3, "check-settings.json", "options.json"),
            (4, "test/e2e/index.test.js", "test/browser/index.test.js"),
            (5, "make seed", "make fill"),
            (5, "npm run release", "npm run ship"),
            (6, "colors.css", "web/src/theme/day/palette.css"),
        ]
    )
    assert stnl(tmp_path, "gate", "--strict")["blocked_reason"] == "BLOCKED_WARNINGS"


def test_a_shallow_clone_builds_the_same_files_and_warns_once_it_is_deepened(tmp_path):
    rule = "# Contributing\n\n## Rules\n\n- You must always keep `check-settings.json` sorted by key.\n"
    whole, clone = start(tmp_path / "whole", {"CONTRIBUTING.md": rule, "AGENTS.md": "# Parcels\n"}), tmp_path / "clone"
    commit(whole, {"check-settings.json": None})
    git(tmp_path, "clone", "--depth=1", whole.as_uri(), "clone")
    assert found(clone, "specialize") == []
    git(clone, "fetch", "--unshallow")
    assert found(clone) == found(whole, "specialize") == [(5, "check-settings.json", "")]
    assert "check-settings.json" in delivered(whole) == delivered(clone)


def test_a_project_below_the_top_of_a_linked_work_tree_follows_its_head(tmp_path):
    main = tmp_path / "main"
    write(main / "my app", {name: text for name, text in FILES.items() if name != "check-settings.json"})
    git(main, "init")
    commit(main)
    git(main, "worktree", "add", "../side")
    app = tmp_path / "side/my app"
    assert found(app) == []
    commit(app, {"check-settings.json": "{}", "my docs/AGENTS.md": "# Docs\n"})
    commit(app, {"check-settings.json": None, "my docs/AGENTS.md": None})
    assert found(app) == [(3, "check-settings.json", "")]


def test_a_file_that_was_moved_without_git_is_found_with_its_near_name(tmp_path):
    (start(tmp_path) / "check-settings.json").rename(tmp_path / "check-settings-v2.json")
    assert found(tmp_path) == [(3, "check-settings.json", "check-settings-v2.json")]


def test_history_proves_more_of_one_doc_than_its_wording_may_report(tmp_path):
    paths = [f"src/money/{name}.js" for name in ("tax", "vat", "fee", "tip", "duty")]
    start(tmp_path, {"AGENTS.md": "".join(f"- Read `{path}`.\n" for path in paths), **dict.fromkeys(paths, "")})
    commit(tmp_path, dict.fromkeys(paths))
    assert [name for _, name, _ in found(tmp_path)] == paths


def test_a_page_is_held_to_a_lone_name_only_in_a_link(tmp_path):
    page = "Read [taxes](tax.md#rates) and [fees](./fee.md), or `tip.md`.\n"
    others = {f"docs/{name}.md": f"# {name}\n" for name in ("tax", "fee", "tip")}
    commit(start(tmp_path, {"docs/money.md": page, **others}), dict.fromkeys(others))
    assert found(tmp_path) == [(1, "./fee.md", ""), (1, "tax.md", "")]


def test_a_sample_of_a_private_file_is_no_private_file(tmp_path):
    start(tmp_path, {"AGENTS.md": "Copy .env.example to .env\n", ".env.example": "A=1\n"})
    git(tmp_path, "mv", ".env.example", "env.ini")
    assert found(tmp_path) == [(1, ".env.example", "env.ini")]


def test_renames_are_followed_to_the_name_of_today_and_each_thing_is_named_once(tmp_path):
    start(tmp_path, {"AGENTS.md": "Run `./scripts/check.sh`. All are in `scripts/`.\n"})
    for old, new in (("scripts", "tools"), ("tools", "bin")):
        git(tmp_path, "mv", old, new)
        commit(tmp_path)
    assert found(tmp_path) == [(1, "./scripts/check.sh", "bin/check.sh"), (1, "scripts/", "bin")]


def test_findings_follow_the_doc_the_manifests_and_the_ignore_files(tmp_path):
    start(tmp_path, {"AGENTS.md": "See check-settings.json, and npm run release.\n", ".gitignore": ""})
    scripts = {name: job for name, job in SCRIPTS.items() if name != "release"}
    commit(tmp_path, {"check-settings.json": None, "package.json": json.dumps({"scripts": scripts})})
    assert found(tmp_path) == [(1, "check-settings.json", ""), (1, "npm run release", "")]
    write(tmp_path, {"AGENTS.md": "\nSee check-settings.json, and npm run release.\n"})
    assert found(tmp_path) == [(2, "check-settings.json", ""), (2, "npm run release", "")]
    write(tmp_path, {"README.md": "# Parcels\n"})
    assert len(found(tmp_path)) == 2
    assert found(write(tmp_path, {"package.json": PROJECT["package.json"]})) == [(2, "check-settings.json", "")]
    assert found(write(tmp_path, {".gitignore": "check-*\n"})) == []


REMOVED = [
    "old.lock",
    "app.ini",
    "build/a.js",
    "notes/next.md",
    "web/src/util.js",
    "hub/gone.js",
    "web/hub/b.js",
    ".env",
]
STILL_RIGHT = """# Rules

Never add old.lock to a commit.

Copy the sample to app.ini, and the same for `.env`. Then `build` it, as `npm install` does.

Write notes/next.md for each release. Helpers go in a `util.js` or `<name>/gone.js`, or in `hub/gone*.js`.

The route is `/hub/b.js`; see https://h.test/hub/gone.js too.

Keys start with `old.lock/`.

<!-- hub/gone.js -->

In `web`, run `npm run dev`.

```sh
cd web
npm run dev
```
"""


def test_what_a_removal_leaves_right_is_no_finding(tmp_path):
    scripts = json.dumps({"scripts": {**SCRIPTS, "dev": "vite", "install": "x", "pack:all": "x"}})
    others = {"README.md": "# Parcels\n\nPut `old.lock` in your project.\n", "docs/plans/a.md": "Read hub/gone.js.\n"}
    start(tmp_path, {"AGENTS.md": STILL_RIGHT, "package.json": scripts, **others, **{path: path for path in REMOVED}})
    for _ in range(2):
        commit(tmp_path, {"notes/next.md": None})
        commit(tmp_path, {"notes/next.md": "More"})
    written_after = "\nIt once had hub/gone.js, and never `npm run pack:all` again.\n"
    files = {"AGENTS.md": STILL_RIGHT + written_after, "app.sample.ini": "", "package.json": PROJECT["package.json"]}
    commit(tmp_path, {**dict.fromkeys(REMOVED), **files})
    assert found(tmp_path) == []


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("Not allowed: `a.ts` barrels, `b.ts`, `check-settings.json`.", 0),
        ("One file (no separate `check-settings.json`).", 0),
        ("Do not guess, and keep the settings in `check-settings.json`.", 1),
    ],
)
def test_a_ban_on_a_removed_file_is_no_finding(tmp_path, line, count):
    start(tmp_path, {"AGENTS.md": f"{line}\n"})
    git(tmp_path, "rm", "check-settings.json")
    commit(tmp_path)
    assert len(found(tmp_path)) == count


def test_only_the_last_commits_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "MAX_COMMITS", 2)
    commit(start(tmp_path), {"check-settings.json": None})
    commit(tmp_path)
    assert len(found(tmp_path)) == 1
    commit(tmp_path)
    assert found(tmp_path) == []


def test_a_clone_without_old_objects_or_a_first_commit_gives_no_error(tmp_path):
    whole = start(tmp_path / "whole")
    rename_all(whole)
    commit(whole, {"AGENTS.md": DOC + "\nMore.\n"})
    git(whole, "config", "uploadpack.allowFilter", "true")
    for lacking in ("blob:none", "tree:0"):
        git(tmp_path, "clone", f"--filter={lacking}", whole.as_uri(), lacking[:4])
        assert stnl(tmp_path / lacking[:4], "specialize")["exit"] == 0
    git(whole, "checkout", "--orphan", "new")
    assert found(whole, "specialize") == []


def test_a_file_that_the_clone_never_had_was_not_removed(tmp_path):
    name = git(start(tmp_path), "rev-parse", "HEAD:check-settings.json").stdout.strip()
    assert found(write(tmp_path, {"check-settings.json": None, f".git/objects/{name[:2]}/{name[2:]}": None})) == []


def test_history_is_not_read_while_all_resolves_nor_twice(tmp_path, monkeypatch):
    def commands(files):
        started, popen = [], subprocess.Popen
        with monkeypatch.context() as patch:
            patch.setattr(
                git_module.subprocess, "Popen", lambda args, **more: started.append(args) or popen(args, **more)
            )
            found(write(tmp_path, files), "specialize")
        return {"rev-list", "diff-tree", "ls-tree", "cat-file"} & {word for args in started for word in args}

    start(tmp_path)
    assert commands({"AGENTS.md": "Read `src/index.js`, then run `npm test`.\n"}) == set()
    assert "rev-list" in commands({"AGENTS.md": "Read `src/main.js`.\n"})
    assert commands({}) == set()
    assert "rev-list" not in commands({"AGENTS.md": "Read `src/other.js`.\n"})
