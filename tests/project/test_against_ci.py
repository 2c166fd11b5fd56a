"""Where the docs and CI are at odds, and where packages in several languages each need their own tests."""

import pytest

from tests.project.support import GO, NODE, PYTHON, guide, look, package, several, workflow
from tests.project.test_owners import command_lines, monorepo, under
from tests.support import stnl, write

CI = ".github/workflows/ci.yml"
BACKEND = under("backend", PYTHON | several("kiln/m#.py"))
CONFIG = 'targets = ["claude"]\nallowed_models = ["inherit"]\n'


def in_backend(*runs):
    return {CI: workflow([f"- run: cd backend && {run}" for run in runs])}


@pytest.mark.parametrize(
    ("checked", "told", "run"),
    [
        ("ruff format --check .", ["black .", "ruff format ."], "ruff format ."),
        ("isort --check .", ["black .", "ruff format ."], "black ."),
        ("ruff format --check notebooks", ["black ."], "black ."),
    ],
)
def test_of_two_formatters_ci_s_is_given(tmp_path, checked, told, run):
    files = BACKEND | in_backend(checked) | {"backend/notebooks/a.py": "", "AGENTS.md": guide("cd backend", *told)}
    assert look(tmp_path, files).runs("format") == [f"{run} @ backend"]


def test_a_package_s_doc_gives_no_formatter_that_undoes_what_ci_checks(tmp_path):
    files = BACKEND | in_backend("ruff format --check .") | {"backend/CLAUDE.md": guide("black .")}
    files["backend/pyproject.toml"] += '[tool.black]\n[dependency-groups]\ndev = ["black"]\n'
    assert look(tmp_path, files).runs("format") == ["ruff format --check . @ backend"]


def test_another_package_may_have_another_formatter(tmp_path):
    files = BACKEND | under("worker", PYTHON | several("kiln/m#.py")) | in_backend("ruff format --check .")
    told = guide("cd worker", "black .", "cd ../backend", "ruff format .")
    assert "black . @ worker" in look(tmp_path, files | {"AGENTS.md": told}).runs("format")


def test_all_of_go_s_packages_are_no_narrow_choice(tmp_path):
    files = {"Makefile": "test:\n\tgo test $(PKGS)\n", "AGENTS.md": guide("PKGS=./... make test")}
    assert look(tmp_path, GO | files).runs("test")[0] == "PKGS=./... make test"


@pytest.mark.parametrize(
    ("in_ci", "told", "run"),
    [
        (["pytest tests/unit kiln --cov=kiln"], "pytest tests/e2e", "pytest tests/unit kiln"),
        (["pytest tests/unit kiln"], "", "pytest"),
        (["pytest tests/unit", "pytest kiln"], "pytest tests/e2e", "pytest"),
        (["pytest kiln --cov-fail-under=90"], "pytest tests/e2e", "pytest"),
        (["pytest tests/unit --junitxml report.xml"], "pytest tests/e2e", "pytest"),
        (["pytest -x"], "pytest tests/e2e", "pytest"),
    ],
)
def test_beside_a_suite_ci_knows_which_tests_to_run(tmp_path, in_ci, told, run):
    files = BACKEND | under("backend/tests", {"unit/test_a.py": "", "e2e/test_b.py": ""}) | in_backend(*in_ci)
    assert (
        look(tmp_path, files | {"AGENTS.md": guide("cd backend", "pytest", told)}).runs("test")[0] == f"{run} @ backend"
    )


def test_a_package_of_end_to_end_tests_gives_no_example(tmp_path):
    suite = {"requirements.txt": "pytest", "test_a.py": "", "README.md": "Run one test: `pytest test_a.py::test_b`"}
    assert look(tmp_path, BACKEND | under("backend/tests/e2e", suite)).runs("test", examples=True) == []


@pytest.mark.parametrize(
    ("run", "stays"), [("black backend/", False), ("black backend/ tools", True), ("black . --exclude backend", True)]
)
def test_a_folder_s_correction_replaces_a_command_that_is_given_only_that_folder(tmp_path, run, stays):
    files = BACKEND | {"tools/a.py": "", "AGENTS.md": guide(run)}
    write(tmp_path, files | {"stnl.toml": f'{CONFIG}[commands.backend]\nformat = "ruff format ."\n'})
    assert (run in [each["run"] for each in stnl(tmp_path, "explain")["commands"]]) == stays


def test_a_task_s_name_is_no_folder(tmp_path):
    config = f'{CONFIG}[commands.test]\ntest = "pytest a.py"\n'
    files = {"README.md": "# A", "Makefile": "test:\n\tpytest\n", "test/a.py": "", "stnl.toml": config}
    assert "make test" in [each["run"] for each in stnl(write(tmp_path, PYTHON | files), "explain")["commands"]]


def test_a_folder_s_correction_leaves_the_config_s_own_commands(tmp_path):
    config = f'{CONFIG}[commands]\nformat = "black backend/"\n[commands.backend]\nformat = "isort ."\n'
    write(tmp_path, BACKEND | {"README.md": "# A", "stnl.toml": config})
    assert {"black backend/", "isort ."} <= {each["run"] for each in stnl(tmp_path, "explain")["commands"]}


def test_the_tests_of_each_language_come_before_further_checks(tmp_path):
    crate = {"Cargo.toml": '[package]\nname = "a"', "tests/a.rs": "", **several("src/m#.rs")}
    files = monorepo(4) | {"sdks/rust/Cargo.toml": '[workspace]\nmembers = ["core"]'} | under("sdks/rust/core", crate)
    for number in range(8):
        told = guide(*(f"go {verb} -tags t{number} ./..." for verb in ("test", "vet", "build")))
        module = GO | several("m#.go", 9) | {"README.md": told}
        files |= under(
            f"sdks/a-library-with-a-name-long-enough-that-only-some-of-the-commands-have-room-{number}", module
        )
    stnl(write(tmp_path, files | {"stnl.toml": CONFIG}), "specialize")
    for agent in ("coder", "validation-runner"):
        lines = "\n".join(command_lines(tmp_path, agent))
        assert "`cargo test` in `sdks/rust" in lines
        assert all(f"test -tags t{number}" in lines for number in range(8))


def test_a_coder_of_many_packages_gets_twenty_lines(tmp_path):
    files = {"README.md": "# A", "stnl.toml": CONFIG}
    for number in range(18):
        files |= under(f"m{number}", GO | several("m#.go") | {"README.md": guide(f"go test -tags t{number} ./...")})
    stnl(write(tmp_path, files), "specialize")
    commands = (tmp_path / ".claude/agents/coder.md").read_text().partition("### Commands\n\n")[2].partition("\n\n")[0]
    assert (commands.count("- test:"), len(commands.splitlines())) == (18, 20)


def test_a_pattern_keeps_the_folder_that_its_packages_end_in(tmp_path):
    files = {}
    for name in "abc":
        files |= under(
            f"plugins/{name}/js", NODE | several("src/m#.js") | {"package.json": package(scripts={"test": "jest"})}
        )
    assert "npm test @ plugins/<package>/js" in look(tmp_path, files).runs("test")
