"""Which commands are offered, in which order and folder, and which never are."""

import pytest

from stnl.evidence.programs.task_names import name_words
from tests.project.support import GO, NODE, PYTHON, guide, look, package, several, workflow

CI = ".github/workflows/ci.yml"


def node(**scripts):
    return {**NODE, "package.json": package(scripts={name.replace("_", ":"): run for name, run in scripts.items()})}


@pytest.mark.parametrize(
    ("script", "offered"),
    [
        ("vitest", "npm test -- --run"),
        ("vitest run", "npm test"),
        ("tsc && vitest --coverage", "npm test -- --run"),
        ("ng test", "npm test -- --watch=false"),
        ("react-scripts test", "npm test -- --watchAll=false"),
        ("CI=true react-scripts test", "npm test"),
        ("cross-env CI=true react-scripts test", "npm test"),
        ('concurrently -k "vite" "playwright test"', "npm test"),
        ("vite & cypress run", "npm test"),
        ("BASE_URL=http://localhost:3000 playwright test", "npm test"),
        ("vitest && tsc", None),
        ("jest --watch", None),
        ("jest -u", None),
        ("nodemon --exec mocha", None),
        ("cypress open", None),
        ("playwright test --ui", None),
        ("BASE_URL=https://shop.example.com playwright test", None),
        ("jest && npm publish", None),
        ("docker compose exec app bash", None),
        ('echo "Error: no test specified" && exit 1', None),
    ],
)
def test_what_a_test_script_does_decides(tmp_path, script, offered):
    assert look(tmp_path, node(test=script)).runs("test") == ([offered] if offered else [])


def test_a_flag_that_npm_would_swallow_goes_to_the_inner_script(tmp_path):
    assert look(tmp_path, node(test="npm run test:unit", test_unit="vitest")).runs("test") == [
        "npm run test:unit -- --run"
    ]


@pytest.mark.parametrize(("name", "words"), [("HTTPServer", "http server"), ("testE2eCi", "test e2e ci")])
def test_a_name_is_cut_at_its_capitals(name, words):
    assert " ".join(name_words(name)) == words


def test_a_hook_script_counts(tmp_path):
    assert look(tmp_path, node(build="tsup", postbuild="gh-pages -d dist")).runs("build") == []


def test_a_script_s_steps_outweigh_its_name(tmp_path):
    seen = look(tmp_path, node(test_code="eslint .", test_types="tsc", test_app="jest"))
    assert [each.run for each in seen.commands] == ["npm run test:app", "npm run test:code", "npm run test:types"]


def test_a_linter_that_only_reports_comes_before_one_that_fixes(tmp_path):
    assert look(tmp_path, node(lint="eslint --fix .", lint_check="eslint .")).runs("lint") == ["npm run lint:check"]


def test_other_suites_follow_but_variants_do_not(tmp_path):
    files = node(test="jest", test_cov="jest --coverage", test_e2e="playwright test", test_e2e_prod="playwright test")
    assert look(tmp_path, files).runs("test") == ["npm test", "npm run test:e2e"]


def test_a_documented_end_to_end_suite_does_not_hide_the_unit_tests(tmp_path):
    files = {**node(test_unit="jest", e2e="playwright test"), "CONTRIBUTING.md": guide("npm run e2e")}
    assert look(tmp_path, files).runs("test") == ["npm run test:unit", "npm run e2e"]


def test_no_test_command_without_tests(tmp_path):
    files = {"src/a.js": "", "package.json": package(scripts={"test": "jest"}), "CONTRIBUTING.md": guide("npm test")}
    assert look(tmp_path, files).runs("test") == []


def test_the_documented_command_comes_first_with_its_place(tmp_path):
    seen = look(tmp_path, {**GO, "CONTRIBUTING.md": guide("$ go test -race ./...  # slow", "ok  kiln 0.1s")})
    assert seen.runs("test") == ["go test -race ./..."]
    assert [(ref.path, ref.line) for ref in seen.commands[0].evidence_refs] == [("CONTRIBUTING.md", 6)]


def test_the_lock_file_decides_the_package_manager(tmp_path):
    files = {**node(test="jest"), "pnpm-lock.yaml": "", "CONTRIBUTING.md": guide("npm test")}
    assert look(tmp_path, files).runs("test") == ["pnpm test"]


def test_a_bare_tool_gets_its_launcher(tmp_path):
    files = {**node(), "pnpm-lock.yaml": "", "CONTRIBUTING.md": guide("vitest")}
    assert look(tmp_path, files).runs("test") == ["pnpm exec vitest --run"]


def test_bun_test_is_not_the_test_script(tmp_path):
    files = {**node(test="jest"), "bun.lock": "", "CONTRIBUTING.md": guide("bun test")}
    assert look(tmp_path, files).runs("test") == ["bun run test"]


@pytest.mark.parametrize("command", ["npm run test:ci", "make test", "./scripts/test.sh"])
def test_a_documented_command_that_does_not_exist_is_left_out(tmp_path, command):
    seen = look(tmp_path, {**node(test="jest"), "CONTRIBUTING.md": guide(command)})
    assert seen.runs("test") == ["npm test"]


@pytest.mark.parametrize(
    "command",
    [
        "pytest tests/test_core.py",
        "pytest tests/gone/",
        "pytest -k slow",
        "pytest <path>",
        "pytest [options]",
        "pytest {folder}",
        "pytest $ARGS",
        "pytest --pdb",
        "pytest --inline-snapshot=create",
        "pytest --record-mode once",
        "pytest --help",
        "sudo pytest",
        "cargo test",
        "./gradlew test",
        "make test tests/test_core.py",
        "DB_PASSWORD=hunter2 pytest -x",
        "pytest --api-key abc",
        "pytest --db postgres://ann:s3cr3tpw@db/x",
        "cd elsewhere/gone && pytest -x",
    ],
)
def test_documented_commands_that_are_no_check_of_the_project(tmp_path, command):
    seen = look(tmp_path, {**PYTHON, "CONTRIBUTING.md": guide(command)})
    assert (seen.runs("test"), seen.findings) == (["pytest"], [])


def test_an_example_for_the_product_s_users_is_no_command(tmp_path):
    assert (
        look(tmp_path, {**GO, "README.md": "## Usage\n\n```sh\nkiln | xargs clang-format -i\n```\n"}).runs("format")
        == []
    )


@pytest.mark.parametrize(
    ("sentence", "is_banned"),
    [
        ("Do not use `make test`; it wipes the cache.", True),
        ("You should not run `make all` or `make test` as this takes hours.", True),
        ("Use `go test ./...`, not `make test`.", True),
        ("Use `go test ./...` instead of `make test`.", True),
        ("`make test` does not work.", True),
        ("Nunca rode `make test`.", True),
        ("Never run:\n\n```sh\nmake test\n```", True),
        ("```sh\nmake test  # wrong\n```", True),
        ("Don't forget to run `make test`.", False),
        ("Never commit without running `make test`.", False),
        ("Never run `make test` against a shared database.", False),
        ("Avoid `make test` between edits.", False),
        ("Avoid `make test`, `make lint` and `make all` between edits.", False),
        ("You can run `make quick` instead of `make test`.", False),
        ("Recipes are read by the shell, not `make`.", False),
        ("Use the wrapper, not `make`.", True),
        ("Our tool is go, not `make`.", True),
        ("The wrapper, not `make test`.", True),
        ("Please avoid `make`.", True),
    ],
)
def test_forbidden_commands(tmp_path, sentence, is_banned):
    files = {**GO, "Makefile": "test:\n\tgo test ./...\n", "AGENTS.md": f"# Rules\n\n{sentence}\n"}
    assert look(tmp_path, files).runs("test") == ["go test ./..." if is_banned else "make test"]


def test_a_passing_mention_fills_no_gap_for_another_surface(tmp_path):
    web = {"web/package.json": package("react react-dom", scripts={"build": "bun build a.tsx"}), "web/index.html": ""}
    api = {"api/package.json": package("express"), **several("api/src/a#.js")}
    notes = {"docs/pipeline.md": "# Jobs\n\nThe job compiles it with `bun build --compile`.\n"}
    files = web | api | notes | several("web/src/a#.tsx") | {"web/bun.lock": "", "api/bun.lock": ""}
    assert look(tmp_path, files).runs("build") == ["bun run build @ web"]


def test_a_ban_on_the_bare_command_spares_the_documented_longer_one(tmp_path):
    files = {**PYTHON, "AGENTS.md": "Never run `pytest`. Run `pytest -m unit`.\n"}
    assert look(tmp_path, files).runs("test") == ["pytest -m unit"]


@pytest.mark.parametrize(
    "docs",
    [
        {"CONTRIBUTING.md": guide("cd api", "pytest -q")},
        {"CONTRIBUTING.md": guide("git clone x", "cd kiln/api && pytest -q")},
        {"CONTRIBUTING.md": guide("cd worker && make", "cd api && pytest -q")},
        {"CONTRIBUTING.md": guide("pytest -q  # in api")},
        {"CONTRIBUTING.md": "From the `api` directory:\n\n    pytest -q\n"},
        {"CONTRIBUTING.md": "## API\n\n```\npytest -q\n```\n"},
        {"api/README.md": guide("pytest -q")},
    ],
)
def test_a_documented_command_finds_its_folder(tmp_path, docs):
    units = {f"{unit}/{path}": text for unit in ("api", "worker") for path, text in PYTHON.items()}
    assert look(tmp_path, {**units, **docs}).runs("test") == ["pytest -q @ api", "pytest @ worker"]


@pytest.mark.parametrize(
    "command",
    ["pnpm --filter web test", "pnpm -C apps/web test", "pnpm -r test", "pnpm --filter ./apps/web run test"],
)
def test_workspace_commands_are_checked_against_the_package(tmp_path, command):
    web = {f"apps/web/{path}": text for path, text in NODE.items()}
    files = {**web, "package.json": "{}", "pnpm-lock.yaml": "", "CONTRIBUTING.md": guide(command)}
    with_script = {**files, "apps/web/package.json": package(name="@shop/web", scripts={"test": "jest"})}
    assert look(tmp_path / "with", with_script).runs("test") == [command]
    assert look(tmp_path / "without", {**files, "apps/web/package.json": package(name="@shop/web")}).runs("test") == []


@pytest.mark.parametrize(
    ("runner", "offered"),
    [
        (
            {"Makefile": "include mk/*.mk\n", "mk/a.mk": "GO ?= go\ntest: unit\nunit:\n\t@$(GO) test \\\n\t./...\n"},
            "make test",
        ),
        ({"Makefile": "test: push\n\tgo test ./...\npush:\n\tdocker push a\n"}, "go test ./..."),
        ({"Makefile": "test: update-deps\n\tgo test ./...\nupdate-deps:\n\t./deps\n"}, "make test"),
        ({"Makefile": "test-db-up:\n\t./db\ntest-shell:\n\t./enter\n"}, "go test ./..."),
        ({"Makefile": "test: again\nagain: test\n\tgo test ./...\n"}, "make test"),
        ({"justfile": "go := 'go'\n\n# All tests.\ntest *args:\n    {{go}} test {{args}}\n"}, "just test"),
        ({"justfile": "test name:\n    go test -run {{name}}\n"}, "go test ./..."),
        (
            {"justfile": "import 'more.just'\n", "more.just": "test: ship\n  go test\nship:\n  git push\n"},
            "go test ./...",
        ),
        ({"Taskfile.yml": "tasks:\n  test:\n    cmds:\n      - go test ./...\n"}, "task test"),
        ({"Taskfile.yml": "tasks:\n  test:\n    watch: true\n    cmd: go test ./...\n"}, "go test ./..."),
        (
            {
                "Taskfile.yml": "includes:\n  go: ./t.yml\n",
                "t.yml": "tasks:\n  test: go test\n",
                "AGENTS.md": "`task go:test`",
            },
            "task go:test",
        ),
        ({"mise.toml": '[tasks]\ntest = "go test ./..."'}, "mise run test"),
        ({"mise.toml": '[tasks.test]\nrun = "go test ./..."\nconfirm = "Sure?"'}, "go test ./..."),
        ({"mise.toml": '[tasks.test]\nrun = "go test ./..."\nhide = true'}, "go test ./..."),
        ({"mise.toml": '[tasks]\nup = "git push"\ntest = {depends = [":up"], run = "go test"}'}, "go test ./..."),
        ({"mise.toml": '[tasks]\nup = "git push"\ntest.run = [{task = "up"}, "go test"]'}, "go test ./..."),
        ({"mise.toml": "", "mise-tasks/test/unit.sh": "#!/bin/sh\ngo test ./..."}, "mise run test:unit"),
        ({".mise.toml": 'task_config.includes = ["t.toml"]', "t.toml": 'test = "go test ./..."'}, "mise run test"),
        ({"AGENTS.md": "Run `mage coverage:pr`."}, "go test ./..."),
        ({"script/test": "#!/bin/sh\ngo test ./...\n", "AGENTS.md": "Run `script/test`."}, "script/test"),
        ({"test.sh": "go test ./...\ngit push\n", "AGENTS.md": "Run `./test.sh`."}, "go test ./..."),
        ({"test.sh": 'if [ "$1" ]; then\n  air\nfi\ngo test\n', "AGENTS.md": "Run `./test.sh`."}, "./test.sh"),
    ],
)
def test_task_runners(tmp_path, runner, offered):
    assert look(tmp_path, {**GO, **runner}).runs("test") == [offered]


@pytest.mark.parametrize(
    "config",
    [
        {"tox.ini": "[testenv]\ncommands = pytest {posargs}\n[testenv:lint]\ncommands =\n  flake8\n"},
        {"tox.toml": '[env_run_base]\ncommands = [["pytest"]]\n[env.lint]\ncommands = [["flake8"]]\n'},
    ],
)
def test_tox(tmp_path, config):
    seen = look(tmp_path, {**PYTHON, **config, "CONTRIBUTING.md": guide("tox -e py312", "tox -e docs")})
    assert (seen.runs("test"), seen.runs("lint"), seen.findings) == (["tox -e py312"], ["tox -e lint"], [])


@pytest.mark.parametrize(
    ("ci", "offered"),
    [
        (
            {CI: workflow(["- run: |", "    go mod download", "    go test -race ./... | tee log"])},
            "go test -race ./...",
        ),
        ({CI: workflow(["- uses: a/b", "  with:", "    script: go test -v ./..."])}, "go test -v ./..."),
        ({".gitlab-ci.yml": "unit:\n  script:\n    - go test -v ./...\n"}, "go test -v ./..."),
        ({CI: workflow(["- run: go test -tags ${{ matrix.tags }} ./..."])}, "go test ./..."),
        ({CI: workflow(["- run: go test -coverprofile=c.out ./..."])}, "go test ./..."),
        ({CI: workflow(["- run: go test -v ./..."], job="deploy")}, "go test ./..."),
        (
            {CI: workflow(["- run: go test -v ./...", "  working-directory: examples"]), "examples/a.go": ""},
            "go test ./...",
        ),
    ],
)
def test_ci(tmp_path, ci, offered):
    assert look(tmp_path, {**GO, **ci}).runs("test") == [offered]


@pytest.mark.parametrize("task", [":app:test", "connectedCheck", "pixelDebugAndroidTest", "{variant}Test"])
def test_a_gradle_task_for_one_module_or_a_device_ranks_below_the_plain_one(tmp_path, task):
    files = {"build.gradle": "", "gradlew": "", "src/main/A.kt": "", "src/test/ATest.kt": ""}
    assert look(tmp_path, {**files, CI: workflow([f"- run: ./gradlew {task}"])}).runs("test")[0] == "./gradlew test"


@pytest.mark.parametrize("command", ["cargo test parser", "cargo test --doc", "cargo nextest run -E 'test(name)'"])
def test_a_documented_filter_ranks_below_all_the_tests(tmp_path, command):
    files = {"Cargo.toml": "", "src/lib.rs": "#[test]", "CONTRIBUTING.md": guide(command)}
    assert look(tmp_path, files).runs("test") == ["cargo test"]


def test_among_equals_the_larger_unit_comes_first(tmp_path):
    files = {f"{unit}/{path}": text for unit in "ab" for path, text in GO.items()} | several("b/f#.go", 12)
    assert look(tmp_path, files).runs("test") == ["go test ./... @ b", "go test ./... @ a"]


def test_skipping_the_tests_makes_a_build(tmp_path):
    files = {"pom.xml": "", "src/main/A.java": "", "src/test/ATest.java": "", "AGENTS.md": "`mvn verify -DskipTests`"}
    seen = look(tmp_path, files)
    assert (seen.runs("test"), seen.runs("build")) == (["mvn test"], ["mvn verify -DskipTests"])


def test_a_task_named_for_one_side_or_language_serves_only_that(tmp_path):
    scripts = {"test:client": "jest --selectProjects=client", "test:server": "jest --selectProjects=server"}
    both = {"package.json": package("next react", scripts=scripts), "app/page.tsx": "x", "app/api/route.ts": "x"}
    seen = look(tmp_path / "sides", {**both, "app/a.test.ts": "x"})
    assert {each.run: each.surfaces for each in seen.commands} == {
        "npm run test:client": ["web_ui"],
        "npm run test:server": ["server"],
    }
    mixed = {**GO, **several("a#.go"), **{f"web/{path}": text for path, text in both.items()}}
    seen = look(
        tmp_path / "languages", {**mixed, "Makefile": "test-go:\n\trunner\n", "AGENTS.md": guide("make test-go")}
    )
    assert {each.run: each.surfaces for each in seen.commands}["make test-go"] == ["code"]


def test_a_check_that_runs_only_tsc_is_a_type_check(tmp_path):
    seen = look(tmp_path, {**NODE, "package.json": package(scripts={"check": "tsc -b"})})
    assert (seen.runs("typecheck"), seen.runs("build")) == (["npm run check"], [])


def test_packages_with_the_same_script_each_get_it_unless_it_depends_on_their_files(tmp_path):
    files = {"package.json": package()}
    for name in "ab":
        files[f"{name}/package.json"] = package(scripts={"test": "vitest", "lint": "./check.sh"})
        files |= {f"{name}/{path}": text for path, text in {**NODE, **several("src/#.js")}.items()}
    seen = look(tmp_path, {**files, "a/check.sh": "eslint .\ngit push\n", "b/check.sh": "eslint .\n"})
    assert seen.runs("test") == ["npm test -- --run @ a", "npm test -- --run @ b"]
    assert seen.runs("lint") == ["npm run lint @ b"]
