import pytest

from stnl.targets import target
from tests.targets.specs import header, spec


@pytest.mark.parametrize(
    ("role_class", "effort", "sandbox"),
    [
        ("router", "high", "read-only"),
        ("design-contributor", "medium", "read-only"),
        ("executor", "medium", "workspace-write"),
        ("proof-execution", "low", "workspace-write"),
        ("closure", "low", "workspace-write"),
    ],
)
def test_effort_and_sandbox_follow_the_class_and_there_is_no_other_key(role_class, effort, sandbox):
    assert header("codex", role_class) == {
        "name": "agent",
        "description": "Use it: always.",
        "model_reasoning_effort": effort,
        "sandbox_mode": sandbox,
    }


def test_the_instructions_are_last_and_can_be_edited_line_by_line():
    text = target("codex").write(spec("planning"), 'Match \\d, not """.\n\n## Local Notes\n')
    assert text.endswith('developer_instructions = """\nMatch \\\\d, not ""\\".\n\n## Local Notes\n"""\n')
