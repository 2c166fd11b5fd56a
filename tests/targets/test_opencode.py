import pytest

from stnl.targets import target
from tests.targets.specs import header

READ = {"*": "allow", "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"}


def test_everything_is_denied_first_and_the_env_rules_follow_read():
    written = header("opencode", "planning")
    assert written["mode"] == "subagent"
    assert list(written["permission"].items()) == [("*", "deny"), ("read", READ), ("grep", "allow"), ("glob", "allow")]
    assert list(written["permission"]["read"]) == list(READ)


def test_the_orchestrator_is_primary_with_a_closed_list():
    written = header("opencode", "router")
    assert written["mode"] == "primary"
    assert list(written["permission"]["task"].items()) == [("*", "deny"), ("planner", "allow"), ("coder", "allow")]


@pytest.mark.parametrize(
    "permission",
    [
        {},
        {"edit": "deny"},
        {"*": "deny", "bash": {"git *": "allow"}},
        {"*": "deny", "edit": "ask"},
        {"*": "deny", "b*": "allow"},
    ],
)
def test_whatever_is_not_denied_last_is_granted(permission):
    assert target("opencode").access({"permission": permission}).writes
