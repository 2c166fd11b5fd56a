"""Helpers for tests: repositories built from dicts, and the real commands run on them."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from stnl.cli.main import main
from stnl.repo.listing import list_repository
from stnl.repo.tree import Tree

CHECKOUT = Path(__file__).parent.parent


def write(root, files):
    """Create or replace files from {path: text or bytes}; None deletes one."""
    for name, content in files.items():
        path = root / name
        if content is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def tree_of(root, files=None):
    write(root, files or {})
    return Tree.of(str(root.resolve()), list_repository(str(root)))


def stnl(repo, *args):
    """Run the real command line in this process. Returns its JSON result, with the exit code under "exit"."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed):
        code = main([*map(str, args), "--repo", str(repo), "--json"])
    return {**json.loads(printed.getvalue()), "exit": code}


def shell(cwd, program, *args, **env):
    """Run `stnl` or `doit` as its own process."""
    command = [sys.executable, "-m", program, *map(str, args)]
    return subprocess.run(command, cwd=cwd, env={**os.environ, **env}, capture_output=True, encoding="utf-8")


def git(repo, *args):
    if not shutil.which("git"):
        pytest.skip("needs git")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *args], cwd=repo, capture_output=True, text=True)


def example(tmp_path):
    return Path(
        shutil.copytree(CHECKOUT / "examples/shop", tmp_path / "shop", ignore=shutil.ignore_patterns(".stnl-*"))
    )


def edit(path, old, new):
    text = path.read_bytes().decode()
    assert old in text
    path.write_bytes(text.replace(old, new, 1).encode())


def append(path, text):
    with path.open("ab") as file:
        file.write(text.encode())


def snapshot(root):
    """Every file outside the cache and .git, by path."""
    files = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
    ignored = (".stnl-cache/", ".git/", "__pycache__/")
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(ignored)}


def changed(result):
    """{path: action} for the files that a run changed."""
    return {entry["path"]: entry["action"] for entry in result["files"] if entry["action"] != "unchanged"}


def rules(result):
    return {finding["rule"] for finding in result["findings"]}
