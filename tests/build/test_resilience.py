"""Kills, full disks, damaged caches and rival builds: nothing is torn, and the next run is a clean build."""

import os
import random
import shutil
import subprocess
import sys

import pytest

from tests.build.sample import BACKEND
from tests.support import append, shell, snapshot, stnl, write

KILLS = int(os.environ.get("STNL_TEST_KILLS", "12"))
STNL = [sys.executable, "-m", "stnl"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits and permissions")

# Runs stnl, and kills it at the Nth time that it touches the disk or its database.
DIE_AT = """
import os, signal, sys
from stnl.cli.main import main
left = int(sys.argv[1])
def count(event, args):
    global left
    writes = event == "open" and args[1] != "r"
    if writes or event in ("os.rename", "os.remove", "os.mkdir", "os.chmod", "sqlite3.connect"):
        left -= 1
        if left == 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
main(["specialize"])
print(-left)
"""


@pytest.fixture
def pending(built, tmp_path):
    """A built repository with a change waiting that updates and deletes; and its files before and after."""
    write(built, {"AGENTS.md": "# Mine\n\n" + (built / "AGENTS.md").read_text()})
    append(built / BACKEND, "A note of mine.\n")
    shutil.rmtree(built / "web")
    append(built / "CONTRIBUTING.md", "- Every change must keep the public API compatible.\n")
    clean = shutil.copytree(built, tmp_path / "clean", ignore=shutil.ignore_patterns(".stnl-cache"))
    assert stnl(clean, "specialize")["exit"] == 0
    return built, snapshot(built), snapshot(clean)


@posix_only
def test_a_kill_at_any_moment_tears_nothing(pending, tmp_path):
    repo, before, after = pending

    def run(moment):
        copy = shutil.copytree(repo, tmp_path / f"killed{moment}")
        return copy, subprocess.run(
            [sys.executable, "-c", DIE_AT, str(moment)], cwd=copy, capture_output=True, text=True
        )

    moments = int(run(0)[1].stdout.split()[-1])
    for moment in random.Random(1).sample(range(1, moments + 1), min(KILLS, moments)):
        copy, process = run(moment)
        assert process.returncode == -9
        now = snapshot(copy)
        assert all(now.get(name) in (before.get(name), after.get(name)) for name in before | after)
        assert stnl(copy, "specialize")["exit"] == 0
        assert snapshot(copy) == after


@posix_only
def test_a_kill_between_two_renames_and_then_a_revert(built):
    before, config = snapshot(built), (built / "stnl.toml").read_text()
    write(built, {"stnl.toml": config.replace("inherit", "big")})
    only_renames = DIE_AT.replace("if writes or event in (", 'if event == "os.rename" and event in (')
    assert subprocess.run([sys.executable, "-c", only_renames, "5"], cwd=built).returncode == -9
    write(built, {"stnl.toml": config})
    assert stnl(built, "specialize")["exit"] == 0
    assert snapshot(built).keys() == before.keys()


@posix_only
@pytest.mark.parametrize("warm", [False, True])
def test_a_disk_that_takes_no_more_changes_nothing(pending, warm):
    import resource

    repo, before, after = pending
    if warm:  # The cache is complete, so the first write to fail is that of an agent.
        stnl(repo, "specialize", "--dry-run")
    run = subprocess.run(
        [*STNL, "specialize"],
        cwd=repo,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000)),
    )
    assert (run.returncode, run.stderr) == (3, "")
    assert "BLOCKED_IO" in run.stdout
    assert snapshot(repo) == before
    stnl(repo, "specialize")
    assert snapshot(repo) == after


@posix_only
@pytest.mark.parametrize("folder", [".github/agents", ".stnl-cache", "."])
def test_a_read_only_folder_changes_nothing(pending, folder):
    repo, before, after = pending
    as_root = os.geteuid() == 0
    if as_root and not shutil.which("setpriv"):
        pytest.skip("root ignores permissions, and setpriv is not here to drop that power")
    (repo / folder).chmod(0o555)
    plain_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if as_root else []
    run = subprocess.run([*plain_user, *STNL, "specialize"], cwd=repo, capture_output=True, text=True)
    (repo / folder).chmod(0o755)
    assert (run.returncode, run.stderr) == (3, "")
    assert snapshot(repo) == before
    stnl(repo, "specialize")
    assert snapshot(repo) == after


@pytest.mark.parametrize("seed", range(6))
def test_a_damaged_cache_changes_no_result(pending, seed):
    repo, _, after = pending
    rng = random.Random(seed)
    if seed % 2:
        stnl(repo, "specialize")
    for path in sorted((repo / ".stnl-cache").iterdir()):
        data = path.read_bytes()
        cut = rng.randrange(len(data) + 1)
        damaged = [data, data[:cut], rng.randbytes(200), data[:cut] + b"7" + data[cut + 1 :], b"{}"]
        path.write_bytes(rng.choice(damaged))
    assert stnl(repo, "specialize")["exit"] == 0
    assert snapshot(repo) == after


def test_a_link_in_the_cache_is_not_written_through(pending, tmp_path):
    repo, _, after = pending
    theirs = write(tmp_path / "theirs", {"file": "precious"})
    for path in (repo / ".stnl-cache").iterdir():
        path.unlink()
        path.symlink_to(theirs / "file")
    assert stnl(repo, "specialize")["exit"] == 0
    assert (snapshot(theirs), snapshot(repo)) == ({"file": b"precious"}, after)


@pytest.mark.parametrize("cache", ["warm", "absent"])
def test_four_builds_at_once(pending, cache):
    repo, _, after = pending
    if cache == "absent":
        shutil.rmtree(repo / ".stnl-cache")
    builds = [subprocess.Popen([*STNL, "specialize"], cwd=repo, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    printed = [build.communicate()[0] for build in builds]
    assert [build.returncode for build in builds] == [0] * 4, printed
    assert sum("Up to date" in text for text in printed) == 3
    assert snapshot(repo) == after
    assert shell(repo, "stnl", "gate").returncode == 0
