"""Files as each released format wrote them. Add a folder for a new format; never change an old one."""

import shutil
from pathlib import Path

import pytest

from stnl.targets import NAMES, target
from tests.support import CHECKOUT, append, edit, git, rules, shell, snapshot, stnl, write

RELEASES = {1: "81a4572", 2: "792194e", 3: "64b1913", 4: "7971e56"}


@pytest.mark.parametrize("sample", sorted((Path(__file__).parent / "formats").iterdir()), ids=lambda path: path.name)
def test_stored_files_open_whole(repo, sample):
    shutil.copytree(sample, repo, dirs_exist_ok=True)
    result = stnl(repo, "specialize")
    assert result["status"].startswith("PASS")
    assert not [entry for entry in result["files"] if "backup" in entry]
    assert all(b"Keep this note." in (repo / name).read_bytes() for name in snapshot(sample))
    stnl(repo, "clean")
    assert (repo / "AGENTS.md").read_text() == "Keep this note.\n"
    assert (repo / ".codex/config.toml").read_text() == "# Keep this note.\n"


@pytest.fixture(scope="module")
def release(request, tmp_path_factory):
    """The code that wrote a format, from this repository's history."""
    folder = tmp_path_factory.mktemp("release")
    if git(CHECKOUT, "archive", "--output", str(folder / "code.tar"), RELEASES[request.param]).returncode:
        pytest.skip("needs the repository's history")
    shutil.unpack_archive(folder / "code.tar", folder)
    return lambda repo, *args: shell(repo, "stnl", *args, PYTHONPATH=str(folder)).check_returncode()


@pytest.mark.parametrize("release", RELEASES, indirect=True)
@pytest.mark.parametrize("own_bundle", [False, True])
def test_all_that_a_release_wrote_opens_with_no_force(repo, release, own_bundle):
    theirs = {"AGENTS.md": "# Mine\n", "GEMINI.md": "# Mine\r\n", ".codex/config.toml": "# Mine\n"}
    write(repo, {**theirs, "stnl.toml": f'targets = {list(NAMES)}\nallowed_models = ["inherit"]\n'})
    if own_bundle:
        release(repo, "init", "--reference", "bundle")
        append(repo / "bundle/agents/planner.md", "\nPrefer slices of one day.\n")
    release(repo, "specialize")
    planners = [repo / target(name).path("planner") for name in NAMES]
    for path in planners:
        edit(path, "\n## Local Notes\n", "\n## Local Notes\nKeep this note.\n")
    assert "drift-version" in rules(stnl(repo, "gate"))
    result = stnl(repo, "specialize")
    assert (result["exit"], [entry for entry in result["files"] if "backup" in entry]) == (0, [])
    assert all("Keep this note." in path.read_text() for path in planners)
    assert ("slices of one day" in planners[0].read_text(), stnl(repo, "gate")["exit"]) == (own_bundle, 0)
    stnl(repo, "clean")
    assert {path: (repo / path).read_bytes().decode() for path in theirs} == theirs


@pytest.mark.parametrize("release", [2], indirect=True)
def test_a_file_that_was_reformatted_since_a_release_wrote_it_is_no_edit(repo, release):
    release(repo, "specialize", "--target", ",".join(NAMES))
    for path in (repo / target(name).path("planner") for name in NAMES):
        edit(path, "\n## Mission\n", "\n\n## Mission\n\n")
    result = stnl(repo, "specialize", "--target", ",".join(NAMES))
    assert (result["exit"], [entry for entry in result["files"] if "backup" in entry]) == (0, [])


@pytest.mark.parametrize("release", [1], indirect=True)
def test_an_edit_to_a_file_of_the_first_release_is_never_lost(repo, release):
    release(repo, "specialize", "--target", "opencode")
    path = repo / ".opencode/agents/planner.md"
    edit(path, "'*.env': ask", "'.env': ask")
    edit(path.with_name("finalizer.md"), "## Handoff", "Mine.\n## Handoff")
    assert stnl(repo, "specialize", "--target", "opencode")["blocked_reason"] == "BLOCKED_MANUAL_EDIT"
    stnl(repo, "specialize", "--target", "opencode", "--force")
    assert "'.env': ask" in (repo / ".stnl-backup/.opencode/agents/planner.md.1").read_text()
