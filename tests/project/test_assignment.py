import pytest

from stnl.team.assignment import commands_for, owner_of
from tests.project.support import GO, package, several
from tests.support import stnl, write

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


def test_a_coder_is_told_of_a_user_s_coder_inside_its_folder(tmp_path):
    config = 'targets = ["claude"]\nallowed_models = ["inherit"]\n[agents.payments]\nclass = "executor"\n'
    config += 'description = "Payments."\nprompt = "payments.md"\npaths = ["api/pay"]\n'
    files = {"README.md": "# Shop\n", "payments.md": "Keep to cents.\n", "api/package.json": package("express")}
    write(tmp_path, {**files, "api/index.js": "x", "api/pay/card.js": "x", "stnl.toml": config})
    assert stnl(tmp_path, "specialize")["status"] == "PASS"
    assert "### Other coders' paths\n\n- `api/pay`\n" in (tmp_path / ".claude/agents/coder-backend.md").read_text()


def test_an_example_that_several_packages_share_is_shown_once(tmp_path):
    files = {"stnl.toml": 'targets = ["claude"]\nallowed_models = ["inherit"]\n', "README.md": "# Shop\n"}
    for name in "ab":
        files |= {f"{name}/{path}": text for path, text in (GO | several("m#.go")).items()}
        files[f"{name}/AGENTS.md"] = "Run a single test with `go test -run <name>`.\n"
    stnl(write(tmp_path, files), "specialize")
    assert (tmp_path / ".claude/agents/coder.md").read_text().count("go test -run <name>") == 1
