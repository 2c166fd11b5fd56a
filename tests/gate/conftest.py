import pytest

from tests.gate.project import built, path_of
from tests.support import stnl, write


@pytest.fixture(scope="session")
def ledger(tmp_path_factory):
    return built(tmp_path_factory.mktemp("ledger"))


@pytest.fixture
def gate_with(ledger):
    """Damage one file of the built team and run `stnl gate`. The file is put back after the test."""
    saved = {}

    def run(place, damage):
        path = path_of(place)
        before = (ledger / path).read_text(encoding="utf-8") if (ledger / path).exists() else None
        saved.setdefault(path, before)
        write(ledger, {path: damage(before)})
        return stnl(ledger, "gate")

    yield run
    write(ledger, saved)
