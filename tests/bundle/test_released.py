"""What each release wrote: `init --reference bundle`, an edited prompt, an added role, a build and a note.

Add an archive for a new release; never change an old one.
"""

import shutil
from pathlib import Path

import pytest

from stnl import targets
from tests.bundle.repository import FULL_STACK
from tests.support import snapshot, stnl, write


@pytest.mark.parametrize("archive", sorted((Path(__file__).parent / "released").iterdir()), ids=lambda path: path.stem)
def test_an_edited_copy_of_a_released_bundle_builds_for_every_client(tmp_path, archive):
    write(tmp_path, FULL_STACK)
    shutil.unpack_archive(archive, tmp_path)
    bundle = snapshot(tmp_path / "bundle")
    every_client = ("--target", ",".join(targets.NAMES))
    result = stnl(tmp_path, "specialize", *every_client)
    assert (result["exit"], [entry for entry in result["files"] if "backup" in entry]) == (0, [])
    assert stnl(tmp_path, "gate", *every_client)["exit"] == 0
    planner = (tmp_path / ".claude/agents/planner.md").read_text("utf-8")
    assert "Name the ticket in the brief." in planner
    assert "Keep this note." in planner
    assert "sign-in code for `orchestrator`" in (tmp_path / ".codex/agents/security-reviewer.toml").read_text("utf-8")
    assert snapshot(tmp_path / "bundle") == bundle
