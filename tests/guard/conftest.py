import pytest

from stnl import targets
from tests.guard.support import build

CONFIG = '[guard]\ndeny_commands = { "git push --force" = "Push a new commit." }\ndeny_edits = ["api/vendor/"]\n'


@pytest.fixture(scope="session")
def repo(tmp_path_factory):
    """Built for every client. Tests only read it."""
    files = {".gitattributes": "web/src/api/** linguist-generated\n"}
    return build(tmp_path_factory.mktemp("guarded"), files, CONFIG, targets.NAMES)
