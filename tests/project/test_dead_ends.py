"""Commands that a doc or a manifest gives, and that would not run or would not do as they stand."""

import pytest

from tests.project.support import GO, NODE, PYTHON, guide, look, package, several, workflow
from tests.support import stnl, write

CONFIG = {"stnl.toml": 'targets = ["claude"]\nallowed_models = ["inherit"]\n', "README.md": "# Shop\n"}


def inside(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


def given_to(root, files, *agents):
    assert stnl(write(root, CONFIG | files), "specialize")["status"] == "PASS"
    return [(root / f".claude/agents/{agent}.md").read_text().partition("### Commands")[2] for agent in agents]


@pytest.mark.parametrize(
    ("declared", "is_offered"),
    [
        ({"pytest.ini": "[pytest]\nmarkers =\n    slow: not core\n"}, False),
        ({"pytest.ini": "[pytest]\nmarkers =\n    core: quick\n"}, True),
        ({"tests/conftest.py": 'config.addinivalue_line("markers", "core")\n'}, True),
    ],
)
def test_a_doc_s_marker_must_be_declared(tmp_path, declared, is_offered):
    runs = look(tmp_path, {**PYTHON, **declared, "AGENTS.md": guide("pytest -m core")}).runs("test")
    assert runs
    assert ("pytest -m core" in runs) == is_offered


def test_an_example_stays_where_its_path_is(tmp_path):
    files = {"AGENTS.md": guide("# One package", "go test -race ./internal/handlers")}
    for name, folder in (("api", "internal/handlers"), ("db", "internal/rows"), ("shared", "pkg")):
        files |= inside(name, GO | several(f"{folder}/m#.go"))
    runs = look(tmp_path, files).runs("test", examples=True)
    assert [run for run in runs if "-race" in run] == ["go test -race ./internal/handlers @ api"]


@pytest.mark.parametrize(
    ("written", "offered"),
    [
        ("pytest tests/test_gone.py", "pytest <file>"),
        ("pytest 'tests/test_gone.py::test_a' -x", "pytest <file>::<name> -x"),
        ("pytest tests/gone/", "pytest <path>"),
        ("pytest tests/test_core.py::test_a", "pytest tests/test_core.py::test_a"),
    ],
)
def test_a_made_up_path_becomes_a_blank(tmp_path, written, offered):
    files = {**PYTHON, "AGENTS.md": guide("# A single test", written)}
    assert look(tmp_path, files).runs("test", examples=True) == [offered]


def test_a_sample_is_called_an_example(tmp_path):
    (runner,) = given_to(
        tmp_path, {**PYTHON, "AGENTS.md": guide("pytest tests/test_core.py::test_a")}, "validation-runner"
    )
    assert "`pytest tests/test_core.py::test_a` (example)\n" in runner
    assert runner.count("(example)") == 1


@pytest.mark.parametrize(
    ("lock", "written", "is_offered"),
    [
        ("pnpm-lock.yaml", "vitest run --silent", False),
        ("pnpm-lock.yaml", "pnpm -r exec vitest run --silent", True),
        ("package-lock.json", "vitest run --silent", True),
        ("package-lock.json", "cd <directory> && vitest run --silent", False),
        ("package-lock.json", "cd <your-clone> && vitest run --silent", True),
    ],
)
def test_a_package_s_tool_is_not_run_at_the_root(tmp_path, lock, written, is_offered):
    files = {"package.json": package(), lock: "", "AGENTS.md": guide(written)}
    files |= inside("packages/a", {**NODE, "package.json": package(dev="vitest")})
    assert any(run.endswith("--silent") for run in look(tmp_path, files).runs("test")) == is_offered


@pytest.mark.parametrize(
    ("version", "is_offered"), [("^15.1.0", True), ("^16.0.1", False), ("catalog:", False), ("catalog:old", True)]
)
def test_next_16_has_no_lint(tmp_path, version, is_offered):
    manifest = package(scripts={"lint": "next lint"}, dependencies={"next": version})
    catalogs = "catalog:\n  next: 16.2.6\ncatalogs:\n  old:\n    next: 14.0.0\n"
    files = {**NODE, "package.json": manifest, "pnpm-lock.yaml": "", "pnpm-workspace.yaml": catalogs}
    assert look(tmp_path, files).runs("lint") == ["pnpm lint"] * is_offered


@pytest.mark.parametrize("also_plain", [False, True])
def test_a_suite_that_ci_runs_only_with_secrets(tmp_path, also_plain):
    secret = ["  env:", "    LOGIN: ${{ secrets.LOGIN }}"]
    steps = ["- run: npm test", *secret, "- run: npm run test:e2e", *secret, *["- run: npm run test:e2e"] * also_plain]
    files = {**NODE, ".github/workflows/ci.yml": workflow(steps)}
    files["package.json"] = package(scripts={"test": "jest", "test:e2e": "playwright test"})
    assert look(tmp_path, files).runs("test") == ["npm test", *["npm run test:e2e"] * also_plain]


def test_the_runner_gets_a_script_s_linter_without_its_fix(tmp_path):
    files = {**NODE, "package.json": package(dev="eslint", scripts={"lint": "eslint src --fix"})}
    runner, coder = given_to(tmp_path, files, "validation-runner", "coder")
    assert "- lint: `npx eslint src`\n" in runner
    assert "npm run lint" not in runner
    assert "`npm run lint` (rewrites files)" in coder


def test_the_runner_gets_each_module_s_linter_where_the_root_s_fixes(tmp_path):
    files = {".golangci.yml": "", "Makefile": "lint:\n\tls mods | xargs -I{} golangci-lint run mods/{}/... --fix\n"}
    for name in "abc":
        files |= inside(f"mods/{name}", GO | several("m#.go"))
    (runner,) = given_to(tmp_path, files, "validation-runner")
    assert "- lint: `golangci-lint run` in `mods/a`\n" in runner
    assert "make lint" not in runner


def test_python_s_set_up_is_not_for_the_web_app_s_coder(tmp_path):
    manifest = (
        '[project]\nname = "kiln"\ndependencies = ["fastapi"]\n[project.optional-dependencies]\ndev = ["pytest"]\n'
    )
    files = {
        **PYTHON,
        "pyproject.toml": manifest,
        "uv.lock": "",
        "kiln/main.py": "app = FastAPI()\n",
        "web/index.html": "",
        "AGENTS.md": guide("pytest"),
    }
    files |= inside("web", {**several("src/c#.tsx"), "package.json": package("react react-dom", "vite")})
    backend, frontend = given_to(tmp_path, files, "coder-backend", "coder-frontend")
    assert "- setup: `uv sync" in backend
    assert "setup" not in frontend


def test_go_s_own_folder_is_not_the_module(tmp_path):
    assert look(tmp_path, {**GO, "AGENTS.md": guide("go test .")}).runs("test") == ["go test ./..."]


def test_a_made_up_example_does_not_displace_a_real_one(tmp_path):
    real = "poetry run pytest tests/test_core.py::test_a"
    files = {**PYTHON, "AGENTS.md": guide(real, "pytest tests/test_gone.py::test_a")}
    assert look(tmp_path, files).runs("test", examples=True) == [real]


def test_a_made_up_path_leads_to_no_other_project(tmp_path):
    files = {**GO, "AGENTS.md": guide("# One file", "go test src/cmd/root_test.go")}
    files |= {"web/Makefile": "build:\n\tnpm run build\n", "web/package.json": package(), "web/src/a.js": "x"}
    assert not [run for run in look(tmp_path, files).runs("test", examples=True) if "@ web" in run]


@pytest.mark.parametrize(("shared", "run"), [("", "uv run --with pytest pytest @ a"), ('"pytest"', "uv run pytest")])
def test_uv_lends_a_member_only_the_root_s_tools(tmp_path, shared, run):
    root = f'[tool.uv.workspace]\nmembers = ["a"]\n[dependency-groups]\ndev = [{shared}]\n'
    files = {"pyproject.toml": root, "uv.lock": '[[package]]\nname = "pytest"\n', **inside("a", PYTHON)}
    files["a/pyproject.toml"] += "[build-system]\n"
    assert look(tmp_path, files).runs("test") == [run]
