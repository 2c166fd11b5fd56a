import shutil

import pytest

from tests.bundle.repository import FULL_STACK
from tests.support import stnl, write

CONFIG = 'targets = ["vscode", "codex", "claude", "gemini", "opencode"]\nallowed_models = ["inherit"]\n'


@pytest.fixture(scope="session")
def team(tmp_path_factory):
    """A repository with all thirteen agents installed. Tests change nothing in it but the cache."""
    root = write(tmp_path_factory.mktemp("team"), {**FULL_STACK, "stnl.toml": CONFIG})
    assert stnl(root, "specialize")["exit"] == 0
    return root


@pytest.fixture
def repo(team, tmp_path):
    """A copy of it, to change."""
    return shutil.copytree(team, tmp_path / "repo", ignore=shutil.ignore_patterns("route-*"))
