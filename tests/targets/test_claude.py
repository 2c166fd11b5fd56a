import pytest

from stnl.targets import target
from tests.targets.specs import header


def test_tools_have_claudes_names():
    assert header("claude", "router")["tools"] == "Agent(planner, coder), Read, Grep, Glob"
    assert header("claude", "proof-execution")["tools"] == "Read, Grep, Glob, Bash"


@pytest.mark.parametrize(
    ("tools", "delegates"),
    [
        ("Agent(a, b), Read", ("a", "b")),
        (["Agent(a, b)", "Read"], ("a", "b")),
        ("Agent(a), Agent", None),
        ("Read", None),
    ],
)
def test_the_fixed_list_is_read_from_either_syntax(tools, delegates):
    assert target("claude").access({"tools": tools}).delegates == delegates


def test_no_tools_key_means_every_tool():
    assert target("claude").access({}).writes
