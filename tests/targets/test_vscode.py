from stnl.targets import target
from tests.targets.specs import header


def test_the_orchestrator_has_the_protocols_keys_in_order():
    assert list(header("vscode", "router", model="large").items()) == [
        ("name", "agent"),
        ("description", "Use it: always."),
        ("target", "vscode"),
        ("tools", ["read", "search", "agent"]),
        ("agents", ["planner", "coder"]),
        ("model", "large"),
        ("include-custom-instructions", True),
        ("reading_scope_class", "routing-minimal"),
        ("base_agent_version", "1.0"),
        ("specialization_revision", 1),
        ("managed_artifact", True),
    ]


def test_only_copilots_own_placeholders_are_rewritten():
    assert target("vscode").neutralise("{{cwd}} {{homedir}} {{user}} ${X}") == "{{ cwd }} {{ homedir }} {{user}} ${X}"
