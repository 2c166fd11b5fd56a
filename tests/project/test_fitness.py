"""Commands and surfaces that exist but would mislead an agent, and those that are easy to miss."""

import pytest

from tests.docs_evidence.helpers import build
from tests.project.support import GO, PYTHON, guide, look, package, several, workflow

NODE = {"package.json": package(scripts={"build": "tsc", "test": "jest"}), "src/a.ts": "", "src/a.test.ts": ""}
API = {"api/pyproject.toml": '[project]\nname = "api"\ndependencies = ["flask"]\n', **several("api/app/m#.py")}


def test_a_command_to_run_only_on_request_is_not_offered(tmp_path):
    seen = look(tmp_path, {**NODE, "AGENTS.md": "Don't run `npm run build` unless you are asked to.\n"})
    assert seen.runs("build") == []
    assert seen.runs("test") == ["npm test"]


def test_flutter_builds_only_a_named_target(tmp_path):
    app = {"pubspec.yaml": "name: a\ndependencies:\n  flutter:\n    sdk: flutter\n", "lib/main.dart": ""}
    seen = look(tmp_path, {**app, "CONTRIBUTING.md": guide("flutter build", "flutter build web")})
    assert seen.runs("build") == ["flutter build web"]


@pytest.mark.parametrize(("task", "others"), [("//a:test", ["go test ./... @ b"]), ("//...:test", [])])
def test_a_mise_task_covers_only_the_folders_that_it_names(tmp_path, task, others):
    files = {f"{folder}/{path}": text for folder in "ab" for path, text in (GO | several("m#.go")).items()}
    files |= {f"{folder}/mise.toml": 'tasks.test = "go test"' for folder in ("a" if others else "ab")}
    found = look(tmp_path, {**files, "AGENTS.md": guide(f"mise run {task}")}).commands
    shown = [
        each.run + f" @ {each.cwd}" * (each.cwd != ".")
        for each in found
        if each.kind == "test" and each.scope in ("folder", "packages", "package")
    ]
    assert shown[0] == f"mise run {task}" and ("go test ./... @ b" in shown) == bool(others)


def test_a_guides_command_for_one_package_does_not_go_before_the_workspaces(tmp_path):
    files = {"package.json": package(scripts={"test": "pnpm -r test"}), "pnpm-lock.yaml": "", "py/pyproject.toml": ""}
    for name, needs, count in (("api", "express log", 30), ("log", "", 2), ("web", "vue", 3)):
        files[f"{name}/package.json"] = package(needs, scripts={"test": "jest"}, name=name)
        files |= {**several(f"{name}/m#.js", count), f"{name}/a.test.js": ""}
    files["AGENTS.md"] = guide("pnpm --filter log test")
    assert look(tmp_path, files | {"web/index.html": ""}).runs("test")[0] == "pnpm test"


def test_a_run_of_a_models_evals_is_no_test(tmp_path):
    files = {"AGENTS.md": "Run a single test with `pytest tests/evals -k <name>`.", "Makefile": "test-evals:\n\tpytest"}
    assert "evals" not in str([each.run for each in look(tmp_path, PYTHON | files).commands])


def test_a_formatter_with_no_files_is_not_offered(tmp_path):
    assert "gofmt -w" not in look(tmp_path, {**GO, "AGENTS.md": guide("gofmt -w")}).runs("format")


def test_a_bare_tsc_does_not_stand_for_a_workspace_whose_packages_each_run_it(tmp_path):
    files = {"package.json": package(scripts={"typecheck": "pnpm -r typecheck"}), "pnpm-lock.yaml": ""}
    files |= {"tsconfig.json": "{}", "AGENTS.md": guide("tsc --noEmit"), **several("a/m#.ts"), **several("b/m#.ts")}
    files |= {f"{name}/package.json": package(scripts={"typecheck": "tsc --noEmit"}) for name in "ab"}
    assert look(tmp_path, files).runs("typecheck")[0] == "pnpm typecheck"


@pytest.mark.parametrize("run", [".bin/tsc --noEmit", "./tools/build-failure-summary.js"])
def test_neither_half_a_path_nor_a_script_about_a_check_is_a_check(tmp_path, run):
    files = {"src/a.ts": "", "package.json": "{}", "tsconfig.json": "{}", "tools/build-failure-summary.js": ""}
    assert look(tmp_path, {**files, "AGENTS.md": guide(run)}).commands == []


def test_hatch_runs_in_each_project_and_not_above_them(tmp_path):
    files = {f"{name}/{path}": text for name in "ab" for path, text in (PYTHON | several("kiln/m#.py")).items()}
    seen = look(tmp_path, files | {"AGENTS.md": guide("hatch run unit-tests")})
    assert seen.runs("test")[:2] == ["hatch run unit-tests @ a", "hatch run unit-tests @ b"]


def test_just_takes_a_folder_before_the_recipe(tmp_path):
    files = {**API, "api/justfile": "lint:\n    ruff check .\n", "CONTRIBUTING.md": guide("just api/lint")}
    seen = look(tmp_path, files)
    assert seen.runs("lint")[0].startswith("just ")
    assert seen.findings == []


def test_a_project_kept_for_the_tests_gives_no_lint_command(tmp_path):
    guest = {"tests/guest/package.json": package(scripts={"lint": "eslint ."}), "tests/guest/a.js": ""}
    assert look(tmp_path, {**API, **guest}).runs("lint") == []


def test_a_manifest_kept_as_test_input_gives_no_command(tmp_path):
    guest = {"tests/guest/pyproject.toml": '[project]\nname = "guest"\n[tool.poe.tasks]\nlint = "ruff check ."\n'}
    assert look(tmp_path, {**PYTHON, **guest}).runs("lint") == []


def test_tsc_is_not_offered_where_it_has_no_settings(tmp_path):
    files = {**NODE, "CONTRIBUTING.md": guide("npx tsc --noEmit")}
    assert look(tmp_path, files).runs("typecheck") == []
    assert look(tmp_path, {**files, "tsconfig.json": "{}"}).runs("typecheck") == ["npx tsc --noEmit"]


def test_a_script_from_one_packages_readme_is_not_the_build(tmp_path):
    member = {"shim/Cargo.toml": '[package]\nname = "shim"\n', "shim/README.md": guide("scripts/build-shim.sh")}
    files = {"Cargo.toml": '[package]\nname = "a"\n', **several("src/m#.rs"), **several("shim/src/m#.rs"), **member}
    assert look(tmp_path, {**files, "scripts/build-shim.sh": "docker build .\n"}).runs("build")[0] == "cargo build"


def test_a_command_that_a_doc_only_mentions_is_not_offered(tmp_path):
    files = {**NODE, "tsconfig.json": "{}", "docs/guides/tools.md": guide("npx tsc --noEmit")}
    assert look(tmp_path, files).runs("typecheck") == []


def test_a_client_of_plain_pages_is_a_web_ui(tmp_path):
    seen = look(tmp_path, {**API, "frontend/index.html": "<p>", "frontend/js/app.js": ""})
    assert seen.paths("web_ui") == ["frontend"]


def test_a_web_app_is_cited_before_a_servers_pages(tmp_path):
    web = {"web/package.json": package("react react-dom"), "web/index.html": "", "web/src/App.tsx": ""}
    seen = look(tmp_path, {**API, **several("api/templates/p#.html"), **web})
    assert seen.layout.surfaces["web_ui"].reason.startswith("web/")


def test_a_validator_gets_no_second_linter_that_rewrites_files(tmp_path):
    files = {
        **API,
        "stnl.toml": 'allowed_models = ["inherit"]\n',
        "CONTRIBUTING.md": guide("cd api", "ruff check ."),
        "web/package.json": package("react react-dom", scripts={"lint": "eslint --fix ."}),
        "web/index.html": "",
        "web/src/App.tsx": "",
    }
    agents = build(tmp_path, files)
    assert "npm run lint" in agents["coder-frontend"]
    assert "ruff check ." in agents["validation-runner"]
    assert "npm run lint" not in agents["validation-runner"]


def test_tests_that_skip_the_build_yield_to_those_that_see_an_edit(tmp_path):
    files = {
        "Package.swift": 'let package = Package(name: "Kiln")\n',
        "Sources/Kiln/Kiln.swift": "",
        "Tests/KilnTests/KilnTests.swift": "",
        "Makefile": "test: build run-tests\nbuild:\n\tswift build\nrun-tests:\n\tswift test --skip-build\n",
        ".github/workflows/ci.yml": workflow(["- run: make build", "- run: make run-tests"]),
    }
    assert look(tmp_path, files).runs("test") == ["make test"]


def test_cargo_keeps_the_features_that_ci_tests_with_under_any_profile(tmp_path):
    run = "cargo test --profile ci --features sqlite"
    files = {"Cargo.toml": '[package]\nname = "a"\n', "src/main.rs": "", "tests/a.rs": ""}
    assert look(tmp_path, {**files, ".github/workflows/ci.yml": workflow([f"- run: {run}"])}).runs("test") == [run]


def test_a_task_named_analyze_is_the_linter_only_if_it_runs_one(tmp_path):
    assert look(tmp_path, {**PYTHON, "Makefile": "analyze:\n\tkiln analyze --limit 1\n"}).runs("lint") == []
    assert look(tmp_path, {**PYTHON, "Makefile": "analyze:\n\truff check .\n"}).runs("lint") == ["make analyze"]


@pytest.mark.parametrize(
    ("given", "offered"),
    [
        ("uvx ruff check --fix --unsafe-fixes .", "uvx ruff check ."),
        ("npm run lint -- --fix", "npm run lint"),
        ("pre-commit run -a", "pre-commit run -a"),
    ],
)
def test_a_linter_is_offered_without_its_option_to_fix(tmp_path, given, offered):
    files = {**PYTHON, **NODE, "package.json": package(scripts={"lint": "eslint ."}), "AGENTS.md": guide(given)}
    assert offered in look(tmp_path, files).runs("lint")


@pytest.mark.parametrize(
    "run",
    [
        "git ls-files | xargs flake8",
        "flake8 or one file",
        "flake8 --config=foo.cfg",
        "black --check",
        "py -m pytest -q",
        r"pytest -q tests\unit",
        "./test.ps1",
        "A=1 B=2 C=3 D=4 E=5 pytest -q",
        "PYTHONPATH=/opt/ci/lib pytest -q",
        "pytest --scan",
        "tox -l",
        "bats login.bats",
        "make build-in-docker",
        "make linting",
        "./bump-tool.sh test",
    ],
)
def test_a_command_that_would_not_check_this_checkout_is_left_out(tmp_path, run):
    tasks = "build-in-docker:\n\tpython -m build\nlinting:\n\tpytest -m style\n"
    files = {**PYTHON, "Makefile": tasks, "test.ps1": "", "bump-tool.sh": "", "AGENTS.md": guide(run)}
    files["tox.ini"] = "[testenv]\ncommands = pytest\n"
    assert [each.run for each in look(tmp_path, files).commands if each.evidence_refs[0].path == "AGENTS.md"] == []


def test_a_projects_own_runner_is_judged_by_its_verb(tmp_path):
    said = "Run `./bin/kiln tests --online`, then `./bin/kiln typecheck`. Never mind `./bin/kiln install`."
    seen = look(tmp_path, {**PYTHON, "bin/kiln": "#!/bin/sh\n", "AGENTS.md": said})
    assert (seen.runs("test")[0], seen.runs("typecheck")) == ("./bin/kiln tests --online", ["./bin/kiln typecheck"])


@pytest.mark.parametrize(("licence", "runs"), [("COPYING", []), ("NOTES", ["npm test @ lib/zip-1.5.7"])])
def test_another_projects_unpacked_release_has_no_commands(tmp_path, licence, runs):
    copied = {f"lib/zip-1.5.7/{path}": text for path, text in (NODE | several("src/m#.ts") | {licence: ""}).items()}
    assert look(tmp_path, several("src/m#.c", 30) | copied).runs("test") == runs


@pytest.mark.parametrize(("options", "runs"), [("--dry-run", ["npm run build"]), ("--minify", [])])
def test_a_build_may_rehearse_its_deployment(tmp_path, options, runs):
    manifest = package(scripts={"build": f"wrangler deploy {options}"})
    assert look(tmp_path, {**NODE, "package.json": manifest}).runs("build") == runs


def test_ctest_alone_yields_to_a_command_that_builds_first(tmp_path):
    files = {"CMakeLists.txt": "enable_testing()", **several("src/m#.c"), "tests/a.c": ""}
    runs = look(tmp_path, {**files, "AGENTS.md": guide("ctest --test-dir build")}).runs("test")
    assert runs[0].startswith("cmake -B build && cmake --build build && ctest")


def test_a_tersely_named_task_that_only_checks_types_is_offered(tmp_path):
    files = {**NODE, "package.json": package(scripts={"ts": "tsgo --noEmit"}), **several("src/m#.ts")}
    files |= {f"tool/{path}": text for path, text in NODE.items()}
    files["tool/package.json"] = package(scripts={"typecheck": "tsc"})
    seen = look(tmp_path, {**files, "AGENTS.md": guide("npm run ts", "npm --prefix tool run typecheck")})
    assert "npm run ts" in seen.runs("typecheck")
