"""Each fault is caught by the rule meant for it, through the real command on real files."""

import json

import pytest

from stnl.gate.rules import RULES
from stnl.targets import NAMES, target
from tests.gate.faults import FAULTS
from tests.gate.project import TOKEN, path_of
from tests.support import stnl

CASES = [
    pytest.param(rule, place, damage, "".join(guilty), id=f"{rule}: {name}")
    for rule, faults in FAULTS.items()
    for name, place, damage, *guilty in faults
]
# These are reported on an agent that is left without its colleague.
ABOUT_THE_TEAM = {"references-package-designer", "references-validation-pair", "references-unowned-code"}
# tests/build/test_loading.py and test_merges.py have these.
NEED_MORE_THAN_ONE_FILE = {"drift-version", "name-conflict", "shadowed-block", "ignored-output"}


def test_the_undamaged_team_has_no_finding_of_its_own(ledger):
    outcome = stnl(ledger, "gate")
    assert (outcome["exit"], outcome["findings"]) == (0, [])


def test_every_rule_has_a_fault():
    assert set(RULES) - set(FAULTS) == NEED_MORE_THAN_ONE_FILE


@pytest.mark.parametrize(("rule", "place", "damage", "guilty"), CASES)
def test_a_fault_is_caught_by_its_rule(ledger, gate_with, rule, place, damage, guilty):
    outcome = gate_with(place, damage)
    path = path_of(place)
    where = target(place.partition("/")[0]).folder if rule in ABOUT_THE_TEAM else path
    found = [f for f in outcome["findings"] if f["rule"] == rule and f["path"].startswith(where)]
    assert found, outcome["findings"]
    assert all(f["severity"] == RULES[rule].severity and f["message"] and f["remedy"] for f in found)
    if RULES[rule].severity == "error":
        assert outcome["exit"] in (1, 3)
        assert outcome["next_action"]
    if RULES[rule].family != "drift":
        lines = (ledger / found[0]["path"]).read_text(encoding="utf-8").split("\n")
        assert any(guilty in lines[f["line"] - 1] for f in found), found
    assert TOKEN not in json.dumps(outcome)


def test_the_faults_cover_the_clients_that_ship():
    damaged = {place.partition("/")[0] for faults in FAULTS.values() for _, place, *_ in faults}
    assert damaged & set(NAMES) >= {"vscode", "codex", "claude", "gemini", "opencode", "cursor"}
