"""The gate and a project's own OpenCode permissions."""

import json

import pytest

from tests.gate.project import built, path_of
from tests.support import edit, rules, stnl, write

OPENCODE = {"stnl.toml": 'targets = ["opencode"]\nallowed_models = ["inherit"]\n'}


@pytest.mark.parametrize(
    "permission",
    [
        "ask",
        "deny",
        "allow",
        {"bash": "deny"},
        {"task": {"planner": "deny"}},
        {"read": {"*": "deny", "app/*": "allow"}},
    ],
)
def test_a_team_that_keeps_to_them_passes(tmp_path, permission):
    repo = built(tmp_path, {**OPENCODE, "opencode.json": json.dumps({"permission": permission})})
    assert stnl(repo, "gate")["status"] == "PASS"


def test_a_header_that_lifts_one_fails_until_it_is_rebuilt(tmp_path):
    repo = write(built(tmp_path, OPENCODE), {"opencode.jsonc": '{"permission": {"bash": {"git push *": "deny",},},}'})
    outcome = stnl(repo, "gate")
    assert (outcome["status"], rules(outcome)) == ("NEEDS_FIX", {"drift-outdated", "tools-least-privilege"})
    assert stnl(repo, "specialize")["status"] == "PASS"
    edit(repo / path_of("opencode/coder-backend"), "git push *: deny", "git push *: ask")
    assert "tools-least-privilege" in rules(stnl(repo, "gate"))


@pytest.mark.parametrize(
    ("text", "line"), [('{\n"permission": oops}', 2), ('{"permission": []}', None), ('["tools"]', None)]
)
def test_settings_that_cannot_be_read_block_the_build(tmp_path, text, line):
    outcome = stnl(write(built(tmp_path, OPENCODE), {"opencode.json": text}), "specialize")
    assert outcome["blocked_reason"] == "BLOCKED_CLIENT_SETTINGS_UNREADABLE"
    assert [(finding["path"], finding["line"]) for finding in outcome["findings"]] == [("opencode.json", line)]
