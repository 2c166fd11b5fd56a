"""The same graph through `doit`, and the command line as its own process."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from stnl import __version__
from tests.build.sample import BACKEND_RULES, FILES, PLANNER
from tests.support import CHECKOUT, append, edit, git, shell, snapshot, stnl, write


@pytest.fixture
def repo(repo):
    stnl(repo, "init", "--dodo")
    return repo


def test_doit_and_stnl_share_their_work_and_their_exit_codes(repo):
    assert shell(repo, "doit", "gate").returncode == 1
    run = shell(repo, "doit", "specialize", "gate")
    assert (run.returncode, run.stdout.count("PASS\n")) == (0, 2)
    assert "render:" not in run.stdout
    assert stnl(repo, "specialize")["rendered"] == []
    edit(repo / PLANNER, "## Handoff", "Mine.\n## Handoff")
    run = shell(repo, "doit", "specialize", "--json")
    assert (run.returncode, json.loads(run.stdout)["blocked_reason"]) == (3, "BLOCKED_MANUAL_EDIT")
    assert shell(repo, "doit", "specialize", "--force").returncode == 0
    assert shell(repo, "doit", "specialize", "target=codx").returncode == 2
    assert "`models=`" in shell(repo, "doit", "specialize", "model=x").stdout


def test_variables_choose_the_repository_targets_and_models(repo, tmp_path):
    other = write(tmp_path / "other", FILES)
    run = shell(tmp_path, "doit", "-f", "repo/dodo.py", "specialize", "repo=other", "target=claude", "models=a,b")
    assert run.returncode == 0
    assert "\nmodel: a\n" in (other / ".claude/agents/planner.md").read_text()
    assert not (repo / ".claude").exists()


def test_cleanup_publishes_first(built):
    shutil.rmtree(built / "web")
    assert shell(built, "doit", "cleanup").returncode == 0
    assert b"coder-frontend" not in b"".join(snapshot(built).values())


def test_list_and_info_work_before_any_build(repo):
    listed = shell(repo, "doit", "list", "--all", "--status")
    assert (listed.returncode, listed.stderr) == (0, "")
    assert all(name in listed.stdout for name in ("specialize", "gate", "watch", "docs:00", "render:planner"))
    info = shell(repo, "doit", "info", "render:planner")
    assert "frames.planner" in info.stdout
    assert "staged.planner" in info.stdout


def test_doit_clean_honours_dry_run_and_the_users_text(repo):
    write(repo, {"AGENTS.md": "# Mine\n"})
    before = snapshot(repo)
    stnl(repo, "specialize")
    assert "would delete" in shell(repo, "doit", "clean", "--dry-run").stdout
    assert (repo / PLANNER).exists()
    assert shell(repo, "doit", "clean").returncode == 0
    assert snapshot(repo) == before


@pytest.mark.parametrize("imported", ["DOIT_CONFIG, task_stnl", "task_stnl"])
def test_beside_the_users_own_tasks(repo, imported):
    own = "".join(
        f"def task_{name}():\n    return {{'actions': ['echo {name} > {name}.out']}}\n" for name in ("check", "docs")
    )
    write(repo, {"dodo.py": f"from stnl.dodo import {imported}\n{own}"})
    assert shell(repo, "doit", "specialize").returncode == 0
    assert not (repo / "check.out").exists()
    append(repo / "api/CONTRIBUTING.md", "- Handlers must never commit a transaction.\n")
    assert shell(repo, "doit", "gate").returncode == 1
    assert shell(repo, "doit", "specialize").returncode == 0
    assert "transaction" in (repo / BACKEND_RULES).read_text()
    write(repo, {"stnl.toml": "broken ["})
    run = shell(repo, "doit", "check")
    assert (run.returncode, run.stdout) == (0, ".  check\n")
    assert shell(repo, "doit", "specialize").returncode == 2


def test_stnl_ignores_the_users_doit_config(repo):
    write(repo, {"doit.cfg": "[GLOBAL]\nbackend = nope\n", "pyproject.toml": "[tool.doit]\nreporter = 'nope'\n"})
    assert shell(repo, "stnl", "specialize").returncode == 0


def test_its_own_checkout_builds_a_scratch_copy(tmp_path):
    checkout = tmp_path / "checkout"
    (tmp_path / ".git").mkdir()
    shutil.copytree(CHECKOUT / "examples", checkout / "examples")
    for name in ("dodo.py", ".stnl-cache-gitignore"):
        shutil.copy(CHECKOUT / name, checkout)
    before = snapshot(checkout)
    assert shell(checkout, "doit", "specialize", "gate").returncode == 0
    assert (checkout / ".scratch/shop" / PLANNER).exists()
    assert {name: data for name, data in snapshot(checkout).items() if not name.startswith(".scratch/")} == before


def test_from_a_subfolder_of_a_git_worktree_with_ignored_docs(built, tmp_path):
    write(built, {".gitignore": "docs/private.md\n"})
    for args in (["init"], ["add", "."], ["commit", "-m", "all"], ["worktree", "add", str(tmp_path / "tree")]):
        git(built, *args)
    for root in (tmp_path / "tree", built):
        write(root, {"docs/private.md": "# Rules\n\n- You must never tell anyone about zebras.\n"})
        assert shell(root / "api/app", "stnl", "gate").returncode == 0
        assert "zebras" not in shell(root, "stnl", "explain", "--json").stdout
        assert git(root, "status", "--short").stdout == ""
    shutil.rmtree(built / ".git")
    assert shell(built / "api", "stnl", "gate").returncode == 0


def test_an_ascii_locale_with_other_scripts_in_paths(repo, tmp_path):
    docs = {"docs/设计 规则/Regras.MD": "# Regras\n\n- Nunca faça consultas fora da transação.\n"}
    other = write(tmp_path / "other", {**FILES, **docs, "dodo.py": (repo / "dodo.py").read_text()})
    stnl(write(repo, docs), "specialize")
    run = shell(other, "stnl", "specialize", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert (run.returncode, run.stderr) == (0, "")
    assert "transação".encode() in b"".join(data for name, data in snapshot(other).items() if name[0] == ".")
    assert snapshot(other) == snapshot(repo)
    assert shell(other, "stnl", "explain", "coder-backend", LC_ALL="C", PYTHONUTF8="0").returncode == 0


def test_version_help_and_no_colour_in_a_pipe(repo):
    assert shell(repo, "stnl", "--version").stdout == f"stnl {__version__}\n"
    assert "examples:" in shell(repo, "stnl").stdout
    assert "examples:" in shell(repo, "stnl", "gate", "--help").stdout
    assert "\x1b" not in shell(repo, "stnl", "specialize").stdout


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(("words", "offered"), [("stnl spe", "specialize"), ("stnl gate --format sa", "sarif")])
def test_bash_completes_commands_and_values(repo, words, offered):
    script = shell(repo, "stnl", "completion", "bash").stdout
    ask = f'COMP_WORDS=({words}); COMP_CWORD={words.count(" ")}; _shtab_stnl; echo "${{COMPREPLY[@]}}"'
    assert subprocess.run(["bash", "-c", f"{script}\n{ask}"], capture_output=True, text=True).stdout.split() == [
        offered
    ]


def test_the_users_own_tasks_still_follow_their_files(repo):
    append(repo / "dodo.py", "def task_test():\n    return {'actions': ['exit 0'], 'file_dep': ['README.md']}\n")
    assert [shell(repo, "doit", "test").stdout for _ in range(2)] == [".  test\n", "-- test\n"]
    append(repo / "README.md", "More.\n")
    assert shell(repo, "doit", "test").stdout == ".  test\n"


def test_doit_ignore_cannot_make_the_gate_pass(built):
    shell(built, "doit", "ignore", "facts")
    append(built / "api/CONTRIBUTING.md", "- Handlers must never commit a transaction.\n")
    assert [shell(built, program, "gate").returncode for program in ("doit", "stnl")] == [1, 1]


def test_a_repository_that_git_refuses_is_not_read_without_it(built):
    git(built, "init")
    run = shell(built, "stnl", "specialize", GIT_TEST_ASSUME_DIFFERENT_OWNER="1", GIT_CONFIG_GLOBAL=os.devnull)
    assert run.returncode == 3
    assert "safe.directory" in run.stdout


def test_without_git_its_ignore_files_still_hold_even_with_malformed_lines(built):
    rule = "# Rules\n\n- You must never tell anyone about zebras.\n"
    write(built, {".gitignore": "!\nbuild\\\nb.md\n", "docs/b.md": rule})
    assert shell(built, "stnl", "gate", PATH="").returncode == 0


@pytest.mark.skipif(not (os.path.exists("/dev/full") and shutil.which("bash")), reason="needs bash and /dev/full")
@pytest.mark.parametrize(("redirection", "code"), [("| true; exit ${PIPESTATUS[0]}", 0), (">&-", 0), (">/dev/full", 3)])
def test_output_that_goes_nowhere(built, redirection, code):
    command = f"'{sys.executable}' -m stnl gate {redirection}"
    run = subprocess.run(["bash", "-c", command], cwd=built, capture_output=True, text=True)
    assert (run.returncode, "Traceback" in run.stderr) == (code, False)


@pytest.mark.parametrize("args", [["-s"], ["-s", "gate"], ["run", "--single", "specialize"]])
def test_a_goal_is_not_run_without_its_stages(built, args):
    refused = shell(built, "doit", *args)
    assert (refused.returncode, "without `-s`" in refused.stdout + refused.stderr) == (2, True)
    assert shell(built, "doit", "list", "-s", "gate").returncode == 0


def doit_as(program, repo, *args, first=""):
    """Runs doit from a script of this name, which prints a last word if Python ends in the usual way."""
    script = repo.parent / "bin" / program
    script.parent.mkdir(exist_ok=True)
    script.write_text(
        f"import atexit, sys, doit.__main__\n{first}\natexit.register(print, 'bye')\ndoit.__main__.main()\n"
    )
    ran = subprocess.run([sys.executable, script, *args], cwd=repo, capture_output=True, text=True)
    return ran.returncode, ran.stdout.split()[-1]


def test_doit_ends_at_once_only_after_a_pass_with_no_code_of_the_users(repo):
    stnl(repo, "init", "--dodo")
    assert doit_as("doit", repo, "specialize", first="sys.modules['jinja2'] = None") == (2, "bye")
    assert doit_as("doit", repo, "gate") == (1, "bye")
    assert doit_as("doit", repo, "specialize") == (0, "PASS")
    assert doit_as("build.py", repo, "specialize") == (0, "bye")
    append(repo / "dodo.py", "import atexit\n")
    assert doit_as("doit", repo, "specialize") == (0, "bye")


def test_a_file_that_the_users_own_task_leaves_open_is_still_written(repo):
    stnl(repo, "init", "--dodo")
    task = 'LOG = open("log", "w")\ndef task_note():\n    return {"actions": [lambda: bool(LOG.write("hello"))]}\n'
    append(repo / "dodo.py", task)
    assert shell(repo, "doit", "note", "specialize").returncode == 0
    assert (repo / "log").read_text() == "hello"
