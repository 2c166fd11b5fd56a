import pytest

from tests.build.sample import FILES
from tests.support import stnl, write


@pytest.fixture
def repo(tmp_path):
    return write(tmp_path / "repo", FILES)


@pytest.fixture
def built(repo):
    assert stnl(repo, "specialize")["status"] == "PASS"
    return repo
