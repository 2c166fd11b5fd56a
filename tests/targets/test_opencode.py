import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.targets import target
from stnl.targets.opencode.permissions import ACTIONS, decide, flatten
from tests.targets.specs import header, spec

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


ARGUMENTS = ["*", "git *", "git push *", "*.env", "app/*", "coder"]
actions = st.sampled_from(ACTIONS)
permissions = st.dictionaries(
    st.sampled_from(["*", "bash", "read", "edit", "task", "g*", "webfetch"]),
    actions | st.dictionaries(st.sampled_from(ARGUMENTS), actions),
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(permission=permissions, role_class=st.sampled_from(["executor", "planning", "router"]))
def test_a_header_is_never_weaker_than_the_project_or_wider_than_the_role(permission, role_class):
    client, files = target("opencode"), {"opencode.json": json.dumps({"permission": permission})}
    written = client.header({**spec(role_class), "client_settings": files})
    plain = flatten(header("opencode", role_class)["permission"])
    for tool in ("bash", "read", "edit", "task", "grep", "webfetch"):
        for argument in ("git push x", "git log", "ls", "app/a.py", "coder", "planner"):
            limits = decide(flatten(permission), tool, argument), decide(plain, tool, argument)
            assert decide(flatten(written["permission"]), tool, argument) == max(limits, key=ACTIONS.index)
        assert ACTIONS.index(decide(flatten(written["permission"]), tool, ".env")) >= ACTIONS.index(
            decide(flatten(permission), tool, ".env")
        )
    assert not list(client.overrides(written, files))
