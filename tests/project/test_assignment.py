import pytest

from stnl.team.assignment import commands_for, owner_of

TEAM = {
    "planner": {"role_class": "planning", "paths": ["web"]},
    "coder-backend": {"role_class": "executor", "paths": [".", "web/api"]},
    "coder-frontend": {"role_class": "executor", "paths": ["web", "."]},
}


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("main.go", "coder-backend"),
        ("web", "coder-frontend"),
        ("web/app.tsx", "coder-frontend"),
        ("web/api/route.ts", "coder-backend"),
        ("webhooks/a.go", "coder-backend"),
        ("web/README.md", None),
    ],
)
def test_the_nearest_owned_path_decides(path, owner):
    assert owner_of(path, TEAM) == owner


def test_a_path_gets_the_nearest_commands_of_each_kind():
    given = [("test", "make test", "."), ("test", "npm test", "web"), ("lint", "make lint", "."), ("test", "go", "api")]
    commands = [{"kind": kind, "run": run, "cwd": cwd} for kind, run, cwd in given]
    assert [each["run"] for each in commands_for("web/src/a.ts", commands)] == ["npm test", "make lint"]
    assert [each["run"] for each in commands_for("a.ts", commands)] == ["make test", "make lint"]
