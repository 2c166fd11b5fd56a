import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.clients.session import SYSTEM_PATH, run_session
from tests.clients.team import build_team

MANIFEST = Path(__file__).with_name("package.json")
PINNED = json.loads(MANIFEST.read_text("utf-8"))["dependencies"]


def _installed_versions(modules):
    manifests = {name: modules / name / "package.json" for name in PINNED}
    return {name: json.loads(file.read_text("utf-8"))["version"] for name, file in manifests.items() if file.exists()}


@pytest.fixture(scope="session")
def modules(pytestconfig):
    """A node_modules folder with the pinned clients: the one that STNL_CLIENTS names, or else our own."""
    absent = [tool for tool in ("unshare", "ip", "git") if not shutil.which(tool, path=SYSTEM_PATH)]
    absent += [tool for tool in ("node", "npm") if not shutil.which(tool)]
    if sys.platform != "linux" or absent:
        pytest.exit(f"The real-client tests need Linux, unshare, ip, git, node and npm. Missing: {absent}", 2)
    if given := os.environ.get("STNL_CLIENTS"):
        folder = Path(given).resolve()
    else:
        folder = pytestconfig.cache.mkdir("clients") / "node_modules"
        if _installed_versions(folder) != PINNED:
            shutil.copy(MANIFEST, folder.parent)
            subprocess.run(["npm", "install", "--ignore-scripts", "--no-package-lock"], cwd=folder.parent, check=True)
    if _installed_versions(folder) != PINNED:
        pytest.exit(f"{folder} does not hold the versions that {MANIFEST} pins.", 2)
    return folder


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """built(prefix) is a repository with all thirteen agents, for every client. Tests only read it."""
    return cache(
        lambda prefix="": build_team(tmp_path_factory.mktemp("team"), f'[team]\nprefix = "{prefix}"\n' * bool(prefix))
    )


@pytest.fixture(scope="session")
def run(modules, tmp_path_factory):
    """Run a session. Tests that ask for the same one share it."""

    @cache
    def session(target, repo, *steps, arguments=()):
        work = tmp_path_factory.mktemp(target)
        outcome = run_session(target, repo, steps, modules=modules, work=work, arguments=arguments)
        assert outcome.exit_code == 0, outcome.stderr
        return outcome

    return session
