"""Git lists the files while the libraries load, unless that list could be out of date."""

import pytest

from stnl.workspace import lock
from tests.support import append, git, shell, snapshot, stnl, write

NEW_DOC = {"docs/rules.md": "# Rules\n\n- Handlers must never commit a zebra.\n"}


@pytest.fixture
def tracked(built):
    stnl(built, "init", "--dodo")
    git(built, "init")
    git(built, "add", ".")
    return write(built, NEW_DOC)


def is_built_in(repo):
    return any(b"zebra" in content for path, content in snapshot(repo).items() if path not in NEW_DOC)


@pytest.mark.parametrize("program", ["stnl", "doit"])
def test_git_is_asked_once(tracked, tmp_path, program):
    assert shell(tracked, program, "specialize", GIT_TRACE=str(tmp_path / "trace")).returncode == 0
    assert (tmp_path / "trace").read_text().count("git ls-files") == 1


def test_a_doc_added_while_the_build_waits_for_the_lock_is_read(tracked, monkeypatch):
    take = lock._try_lock

    def held_once(holder):
        monkeypatch.setattr(lock, "_try_lock", take)
        git(tracked, "status")  # By its end, the early listing is done too.
        git(tracked, "add", ".")
        return False

    monkeypatch.setattr(lock, "_try_lock", held_once)
    stnl(tracked, "specialize")
    assert is_built_in(tracked)


def test_a_doc_that_the_users_own_task_adds_is_read(tracked):
    append(tracked / "dodo.py", 'def task_add():\n    return {"actions": ["git add docs"]}\n')
    assert shell(tracked, "doit", "add", "specialize").returncode == 0
    assert is_built_in(tracked)
