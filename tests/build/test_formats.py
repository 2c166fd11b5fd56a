"""Files as each released format wrote them. Add a folder for a new format; never change an old one."""

import shutil
from pathlib import Path

import pytest

from tests.support import snapshot, stnl


@pytest.mark.parametrize("sample", sorted((Path(__file__).parent / "formats").iterdir()), ids=lambda path: path.name)
def test_stored_files_open_whole(repo, sample):
    shutil.copytree(sample, repo, dirs_exist_ok=True)
    result = stnl(repo, "specialize")
    assert result["status"] == "PASS"
    assert not [entry for entry in result["files"] if "backup" in entry]
    assert all(b"Keep this note." in (repo / name).read_bytes() for name in snapshot(sample))
    stnl(repo, "clean")
    assert (repo / "AGENTS.md").read_text() == "Keep this note.\n"
    assert (repo / ".codex/config.toml").read_text() == "# Keep this note.\n"
