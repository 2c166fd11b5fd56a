import os

import pytest

from tests.guard.support import build, edit_refused, refused, run_refused
from tests.support import write

BACKEND, FRONTEND, RUNNER = "coder-backend", "coder-frontend", "validation-runner"


@pytest.mark.parametrize(
    ("agent", "path", "reason"),
    [
        (BACKEND, "api/src/new.py", ""),
        (BACKEND, "web/src/App.tsx", "belongs to `coder-frontend`"),
        (BACKEND, "api/../web/new.ts", "belongs to `coder-frontend`"),
        (BACKEND, "web/README.md", ""),
        (BACKEND, "webhooks/new.py", ""),
        (BACKEND, "Makefile", ""),
        (BACKEND, "../outside.py", ""),
        (FRONTEND, "api/src/main.py", "belongs to `coder-backend`"),
        ("planner", "docs/plan.md", "is read-only"),
        ("planner", "../outside.md", "is read-only"),
        (RUNNER, "api/src/main.py", "runs checks"),
        (RUNNER, "../scratch.py", ""),
        ("finalizer", "docs/features/tracking/CONTEXT.md", ""),
        ("finalizer", "docs/releases/1.2.txt", ""),
        ("finalizer", "CHANGES.txt", ""),
        ("finalizer", ".changeset/carts.md", ""),
        ("finalizer", "progress.txt", "only docs"),
        ("finalizer", "api/NEWS", ""),
        ("finalizer", "api/requirements.txt", "only docs"),
        ("resync", "docs/conf.py", "only docs"),
        ("finalizer", ".claude/agents/planner.md", "sets up the agents"),
        (BACKEND, ".github/agents/planner.agent.md", "sets up the agents"),
        (BACKEND, ".codex/agents/planner.toml", "sets up the agents"),
        (BACKEND, ".opencode/plugins/stnl-guard.js", "sets up the agents"),
        (BACKEND, ".claude/settings.json", "sets up the agents"),
        (BACKEND, ".stnl/anything", "sets up the agents"),
        (BACKEND, "stnl.toml", "sets up the agents"),
        (BACKEND, ".claude/agents/mine.md", ""),
        (BACKEND, ".cursor/hooks.json", ""),
        (BACKEND, "AGENTS.md", ""),
        (None, "stnl.toml", ""),
        (None, "api/src/parcel_pb2.py", ""),
        ("my-own-agent", "web/src/App.tsx", ""),
    ],
)
def test_an_edit(repo, agent, path, reason):
    given = edit_refused(repo, agent, path)
    assert reason in given if reason else not given


@pytest.mark.parametrize(
    ("agent", "command"),
    [
        (BACKEND, "echo x > web/a.ts"),
        (BACKEND, "stnl clean"),
        (BACKEND, "rm -r .opencode"),
        (BACKEND, "cd web/src && sed -i s/a/b/ App.tsx"),
        (BACKEND, "bash -c 'cp api/src/main.py web/'"),
        (BACKEND, "rm web/src/*.tsx"),
        (BACKEND, "mkdir web/new"),
        (BACKEND, "echo x > $PWD/web/a.ts"),
        (BACKEND, "cd web && npx prettier --write ."),
        (BACKEND, "git checkout -- web/index.html"),
        (BACKEND, "rm -rf .claude"),
        (BACKEND, "stnl clean"),
        (BACKEND, "git push -f"),
        (BACKEND, "git restore --staged --worktree web/index.html"),
        (RUNNER, "find . -name '*.py' -delete"),
        (RUNNER, "find . -name __pycache__; rm api/src/main.py"),
        (RUNNER, "git stash"),
        (RUNNER, "ruff format"),
        (RUNNER, "pytest > keep.log"),
        ("finalizer", "echo x > api/a.py"),
        ("finalizer", "pytest"),
    ],
)
def test_a_command_that_plainly_writes_counts_as_an_edit(repo, agent, command):
    assert run_refused(repo, agent, command)


@pytest.mark.parametrize(
    ("agent", "command"),
    [
        (BACKEND, "cd api && echo x > web.py"),
        (BACKEND, "cat web/index.html > api/page.html"),
        (BACKEND, "echo 'x > web/a.ts'"),
        (BACKEND, "ruff format ."),
        (BACKEND, "git add web/index.html"),
        (BACKEND, "cd web && git stash"),
        (BACKEND, "rm -rf web/dist .venv"),
        (BACKEND, "rm web/*.nothing"),
        (BACKEND, "echo x > $OUT/web/a.ts"),
        (BACKEND, "prettier --write .github"),
        (BACKEND, "stnl clean --dry-run && stnl specialize"),
        (RUNNER, "cd api && pytest 2>&1 | tee run.log"),
        (RUNNER, "ruff format --check && npm test > /dev/null"),
        (RUNNER, "mkdir -p web/dist"),
        (RUNNER, "mkdir -p tmp test-results && pytest > tmp/out.txt; rm -rf api/.pytest_cache .coverage"),
        (RUNNER, "find . -name __pycache__ -exec rm -rf {} + && find . -name '*.pyc' | xargs rm"),
        (BACKEND, "git restore --staged web/index.html && git reset HEAD -- web/index.html"),
        ("finalizer", "mkdir -p docs/new && cat > docs/new/a.md <<'EOF'\nrm -rf api\nEOF"),
        (None, "git push --force"),
    ],
)
def test_its_neighbours_go_ahead(repo, agent, command):
    assert not run_refused(repo, agent, command)


@pytest.mark.parametrize(
    ("command", "reads"),
    [
        ("rg -n order api | head -5", True),
        ("cd api && sed -n 1,20p src/main.py; git diff", True),
        ("Get-Content api/src/main.py", True),
        ("python make.py", False),
        ("bash", False),
        ("cat a > /tmp/b", False),
        ("cat $(touch a)", False),
        ("cat 'unclosed", False),
    ],
)
def test_a_role_with_no_shell_may_only_read_in_codex(repo, command, reads):
    assert bool(run_refused(repo, "planner", command, "codex")) != reads


def test_every_file_of_a_patch_counts(repo):
    patch = "*** Begin Patch\n*** Update File: api/src/main.py\n{}@@\n+*** Add File: web/a.ts\n*** End Patch"
    moved = patch.format("*** Move to: web/main.py\n")
    assert not refused(repo, BACKEND, "apply_patch", "codex", command=patch.format(""))
    assert refused(repo, BACKEND, "apply_patch", "codex", command=moved)
    assert run_refused(repo, BACKEND, f"apply_patch <<'EOF'\n{moved}\nEOF", "codex")


def test_only_the_orchestrator_starts_agents(repo):
    assert not refused(repo, "orchestrator", "Agent", subagent_type="planner")
    assert refused(repo, "planner", "Agent", subagent_type=BACKEND)
    assert refused(repo, "planner", "collaborationspawn_agent", "codex", agent_type=BACKEND)


def test_a_path_that_may_start_in_the_coders_own_folder_is_not_held_against_it(tmp_path):
    root = build(tmp_path, {"api/web/views.py": ""}, targets=["codex"])
    assert not run_refused(root, BACKEND, "touch web/urls.py", "codex")
    assert run_refused(root, BACKEND, f"touch {root}/web/urls.py", "codex")
    assert run_refused(root, BACKEND, "touch web/src/a.ts", "codex")
    assert run_refused(root, BACKEND, "echo x > stnl.toml", "codex")
    assert run_refused(root, BACKEND, "rm web/index.html", "codex")
    assert not run_refused(root, BACKEND, "rm web/views.py", "codex")


def test_a_coder_of_the_whole_repository_has_no_claim_on_new_folders(tmp_path):
    root = build(tmp_path, config='[agents.coder-backend]\npaths = ["."]\n')
    assert edit_refused(root, FRONTEND, "tools/new.py")
    assert not run_refused(root, FRONTEND, "mkdir -p docs/new && prettier --write .")


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_links_are_followed(tmp_path):
    root = build(tmp_path / "repo")
    (root / "api/client").symlink_to("../web/src")
    (root / "docs/main.md").symlink_to("../api/src/main.py")
    (tmp_path / "alias").symlink_to(root)
    assert edit_refused(root, BACKEND, "api/client/new.ts")
    assert edit_refused(root, "finalizer", "docs/main.md")
    assert edit_refused(tmp_path / "alias", BACKEND, "web/new.ts")
    assert not run_refused(root, BACKEND, "rm api/client")


def test_a_work_tree_inside_the_repository_has_the_same_owners(tmp_path):
    root, inner = build(tmp_path), ".claude/worktrees/fix"
    write(root / inner, {".git": "gitdir: elsewhere", ".stnl/guard.toml": (root / ".stnl/guard.toml").read_text()})
    assert edit_refused(root, BACKEND, f"{inner}/web/a.ts")
    assert not edit_refused(root, FRONTEND, f"{inner}/web/a.ts")


def test_agents_are_known_by_their_installed_names(tmp_path):
    root = build(tmp_path, config='[team]\nprefix = "x-"\n')
    assert "`x-coder-frontend`" in edit_refused(root, "x-coder-backend", "web/a.ts")
    assert not edit_refused(root, "planner", "web/a.ts")


def test_coders_who_share_a_package_share_its_plain_modules(tmp_path):
    app = {"shop/package.json": '{"dependencies": {"next": "15", "pg": "8"}}', "shop/app/page.tsx": ""}
    root = build(tmp_path, {**app, "shop/app/api/route.ts": "", "shop/lib/db.ts": 'import pg from "pg"'})
    for path in ("shop/lib/db.ts", "shop/package.json", "shop/tests/api/orders.test.ts"):
        assert edit_refused(root, BACKEND, path) == edit_refused(root, FRONTEND, path) == ""
    assert edit_refused(root, BACKEND, "shop/app/page.tsx") and edit_refused(root, BACKEND, "web/src/new.ts")
    assert edit_refused(root, FRONTEND, "shop/app/api/new.ts")


def test_scripts_and_fixtures_outside_every_coders_folders_are_open(tmp_path):
    root = build(tmp_path, {"fixtures/page/index.html": "", "scripts/seed.py": "", "db/schema.sql": ""})
    assert edit_refused(root, BACKEND, "fixtures/page/index.html") == ""
    assert edit_refused(root, FRONTEND, "scripts/seed.py") == ""
    assert edit_refused(root, FRONTEND, "db/schema.sql")


def test_a_role_from_the_config_shares_no_modules(tmp_path):
    config = '[agents.packager]\nclass = "executor"\ndescription = "Packs."\nprompt = "pack.md"\npaths = ["web/lib"]\n'
    root = build(tmp_path, {"pack.md": "Pack it.\n", "web/lib/pack.ts": ""}, config)
    assert edit_refused(root, "packager", "web/src/new.ts") and edit_refused(root, FRONTEND, "web/lib/pack.ts")
