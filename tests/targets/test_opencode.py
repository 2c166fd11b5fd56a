import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.targets import target
from stnl.targets.opencode.permissions import decide, flatten
from stnl.team.classes import CLASSES
from tests.targets.specs import header


@pytest.mark.parametrize("role_class", CLASSES)
def test_a_header_only_denies_and_leaves_outside_paths_to_the_user(role_class):
    rules = flatten(header("opencode", role_class)["permission"])
    assert {rule.action for rule in rules} == {"deny"}
    assert decide(rules, "external_directory", "/tmp/*") == decide(rules, "read", ".env") == "allow"


def test_the_orchestrator_is_primary_and_starts_no_built_in_agent():
    written = header("opencode", "router")
    assert (written["mode"], header("opencode", "planning")["mode"]) == ("primary", "subagent")
    rules = flatten(written["permission"])
    assert [decide(rules, "task", agent) for agent in ("planner", "general")] == ["allow", "deny"]


@pytest.mark.parametrize(
    "permission", [{}, {"edit": "deny"}, {"*": "deny", "edit": "ask"}, {"*": "deny", "b*": "allow"}]
)
def test_whatever_is_not_denied_last_is_granted(permission):
    assert target("opencode").access({"permission": permission}).writes


words = st.sampled_from(["db", "github", "linear", "postgres", "get", "create", "query", "card", "x", "directory"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(parts=st.lists(words, min_size=2, max_size=4))
def test_no_mcp_tool_is_left_to_a_coder(parts):
    assert decide(flatten(header("opencode", "executor")["permission"]), "_".join(parts)) == "deny"
