import pytest

from stnl.targets import target
from tests.targets.specs import header


def test_the_orchestrator_has_no_tool_or_key_that_gemini_would_reject():
    assert header("gemini", "router") == {
        "name": "agent",
        "description": "Use it: always.",
        "tools": ["read_file", "list_directory", "grep_search", "glob"],
    }


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("deploy ${PHASE}", "deploy $PHASE"),
        ("${A}${B}/x", "$A$B/x"),
        ("${APP}_test", "${APP:-}_test"),
        ("${A:-1} ${{ secrets.A }} {{cwd}}", "${A:-1} ${{ secrets.A }} {{cwd}}"),
    ],
)
def test_template_inputs_become_their_shell_equivalent(text, safe):
    assert target("gemini").neutralise(text) == safe
