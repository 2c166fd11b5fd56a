"""The install step that comes with a Python project's commands."""

import pytest

from tests.docs_evidence.helpers import build
from tests.project.support import NODE, PYTHON, guide, look, package, several, workflow

CI = ".github/workflows/ci.yml"
PROJECT = '[build-system]\n[project]\nname = "kiln"\n'
EXTRAS = PROJECT + "[project.optional-dependencies]\n"
LINT = {"tox.ini": "[testenv:lint]\ncommands = ruff check .\n"}
SCRIPT = {path: text for path, text in PYTHON.items() if path != "pyproject.toml"}


@pytest.mark.parametrize(
    ("files", "setup"),
    [
        ({}, "pip install -e . pytest"),
        ({"pyproject.toml": EXTRAS + 'all = ["pytest"]\ndev = ["pytest-cov"]'}, "pip install -e '.[dev]'"),
        ({"pyproject.toml": EXTRAS + 'tests = ["freezegun"]'}, "pip install -e '.[tests]' pytest"),
        ({"pyproject.toml": EXTRAS + 'test = ["pytest"]\nqa = ["ruff"]'}, "pip install -e '.[test,qa]'"),
        ({"pyproject.toml": EXTRAS + 'a = ["pytest"]\nb = ["ruff"]\nc = ["kiln[a,b]"]'}, "pip install -e '.[c]'"),
        (
            {"pyproject.toml": PROJECT + '[dependency-groups]\ndev = ["pytest"]'},
            "pip install -U pip && pip install -e . --group dev",
        ),
        ({"setup.cfg": "[options.extras_require]\nqa =\n  pytest\n"}, "pip install -e '.[qa]'"),
        ({"setup.py": "setup(extras_require={'qa': ['a[b]', 'pytest']})"}, "pip install -e '.[qa]'"),
        ({"tests/requirements.txt": "pytest\n"}, "pip install -e . -r tests/requirements.txt"),
        (
            {"requirements/dev.txt": "-r x.txt", "requirements/x.txt": "-r y.txt", "requirements/y.txt": "pytest"},
            "pip install -e . -r requirements/dev.txt",
        ),
        (
            {"requirements-dev.in": "pytest", "requirements-dev.txt": "pytest"},
            "pip install -e . -r requirements-dev.txt",
        ),
        ({"tox.ini": "[testenv]\ndeps =\n  pytest >= 7\n  py27: mock\n  pytz\n"}, "pip install -e . 'pytest>=7' pytz"),
        (
            {"pyproject.toml": PROJECT + '[tool.hatch.envs.default]\ndependencies = ["pytest", "pytz"]'},
            "pip install -e . pytest pytz",
        ),
        ({CI: workflow(["- run: python -m pip install -U pip pytest pytz -r more"])}, "pip install -e . pytest pytz"),
        ({"pyproject.toml": EXTRAS + '"$(id)" = ["pytest"]'}, "pip install -e . pytest"),
        (LINT, "pip install -e . pytest tox"),
        (
            {**LINT, "CONTRIBUTING.md": guide("tox -e test"), "tox.ini": "[testenv:test]\ncommands=pytest"},
            "pip install tox",
        ),
        ({"Makefile": "test:\n\tcoverage run -m pytest\n"}, "pip install -e . coverage pytest"),
        ({"Makefile": "test:\n\t.venv/bin/pytest\n"}, None),
        ({"Makefile": "test:\n\tdocker compose run app pytest\n"}, None),
        ({"pyproject.toml": PROJECT + 'dependencies = ["pytest"]'}, "pip install -e ."),
        ({"CONTRIBUTING.md": guide("uv run pytest")}, None),
        (
            {"Makefile": "test:\n\t. venv/bin/activate; pytest\n"},
            "python -m venv venv && . venv/bin/activate && pip install -e . pytest",
        ),
        (
            dict.fromkeys(["requirements-test39.txt", "requirements-test310.txt", "requirements-test38.txt"], "pytest"),
            "pip install -e . -r requirements-test310.txt",
        ),
        ({"AGENTS.md": "Never run `pip install`."}, None),
    ],
    ids=range(25),
)
def test_pip_installs_what_the_commands_run(tmp_path, files, setup):
    seen = look(tmp_path, {**PYTHON, "pyproject.toml": PROJECT, **files})
    assert seen.runs("setup") == [setup] * bool(setup)


@pytest.mark.parametrize(
    ("lock", "tables", "run", "setup"),
    [
        ("uv.lock", 'dev = ["pytest"]', "uv run --extra dev pytest", None),
        ("uv.lock", 'dev = ["pytest"]', "uv run pytest", "uv sync --extra dev"),
        ("uv.lock", "", "uv run pytest", None),
        ("uv.lock", '[dependency-groups]\ndev = ["pytest"]\ntest = ["pytest"]', "uv run pytest", None),
        ("uv.lock", '[dependency-groups]\ndev = ["pytest"]', "pytest", "uv sync && . .venv/bin/activate"),
        ("poetry.lock", '[tool.poetry.group.a.dependencies]\npytest = "1"', "poetry run pytest", None),
        (
            "poetry.lock",
            '[tool.poetry.group.a]\noptional = true\ndependencies = {pytest = "1"}',
            "poetry run pytest",
            "poetry install --with a",
        ),
        ("pdm.lock", 'dev = ["pytest"]', "pdm run pytest", "pdm install -G dev"),
        ("uv.lock", "", "uv run coverage run -m pytest", "uv sync && uv pip install coverage"),
    ],
    ids=range(9),
)
def test_a_manager_s_usual_install_goes_unsaid(tmp_path, lock, tables, run, setup):
    files = {**PYTHON, lock: 'name = "pytest"', "pyproject.toml": EXTRAS + tables, "CONTRIBUTING.md": guide(run)}
    assert look(tmp_path, files).runs("setup") == [setup] * bool(setup)


def test_an_app_is_not_installed_itself(tmp_path):
    files = {**PYTHON, "requirements.txt": "flask\n", "requirements-dev.txt": "pytest\n"}
    assert look(tmp_path, files).runs("setup") == ["pip install -r requirements.txt -r requirements-dev.txt"]
    assert look(tmp_path / "b", {**SCRIPT, "requirements.txt": "pytest\n"}).runs("setup") == [
        "pip install -r requirements.txt"
    ]


def test_it_reaches_those_who_run_that_project_s_commands(tmp_path):
    api = {f"api/{path}": text for path, text in {**PYTHON, **several("kiln/m#.py")}.items()}
    web = {f"web/{path}": text for path, text in {**NODE, "index.html": "", "src/App.tsx": ""}.items()}
    web["web/package.json"] = package("react react-dom", scripts={"test": "jest"})
    api |= {"api/pyproject.toml": PROJECT + 'dependencies = ["flask", "gunicorn"]'}
    files = {**api, **web, "README.md": "# Kiln\n", "stnl.toml": 'allowed_models = ["inherit"]\n'}
    agents = build(tmp_path, files)
    given = {name for name, text in agents.items() if "- setup: `pip install -e . pytest` in `api`\n" in text}
    assert given == {"coder-backend", "validation-runner"}
    files["stnl.toml"] += '[commands]\nsetup = "make deps"\n'
    assert "- setup: `make deps`\n" in build(tmp_path / "corrected", files)["coder-frontend"]
