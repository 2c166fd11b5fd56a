"""Commands as they must be spelled to run, and those that would pass without checking anything."""

import json

import pytest

from tests.project.support import GO, NODE, PYTHON, guide, look, package, several, workflow

CI = ".github/workflows/ci.yml"
APP = {"requirements.txt": "pytest\n", "app/main.py": "x\n", "tests/test_a.py": "import app\ndef test_a(): ..."}


def under(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


@pytest.mark.parametrize(
    ("tables", "lock", "offered"),
    [
        ('[project.optional-dependencies]\nall = ["pytest"]\ndev = ["pytest"]', "", "uv run --extra dev pytest"),
        ('[dependency-groups]\ntest = ["pytest-cov"]', "", "uv run --group test pytest"),
        ('[dependency-groups]\ntest = ["pytest"]\ndev = [{include-group = "test"}]', "", "uv run pytest"),
        ('[dependency-groups]\nqa = ["pytest"]\n[tool.uv]\ndefault-groups = "all"', "", "uv run pytest"),
        (
            '[dependency-groups]\ndev = ["kiln[t]"]\n[project.optional-dependencies]\nt = ["pytest"]',
            "",
            "uv run pytest",
        ),
        ("", "", "uv run --with pytest pytest"),
        ("", '[[package]]\nname = "pytest"\n', "uv run pytest"),
    ],
)
def test_uv_is_told_where_the_tool_is(tmp_path, tables, lock, offered):
    files = {**PYTHON, "pyproject.toml": PYTHON["pyproject.toml"] + tables, "uv.lock": lock}
    assert look(tmp_path, {**files, CI: workflow(["- run: uv run pytest"])}).runs("test") == [offered]


@pytest.mark.parametrize(
    ("files", "offered"),
    [
        (APP, "python -m pytest"),
        ({**APP, "conftest.py": ""}, "pytest"),
        ({**APP, "setup.py": ""}, "pytest"),
        ({**APP, "pytest.ini": "[pytest]\npythonpath = .\n"}, "pytest"),
        ({path.replace("app/", "src/app/"): text for path, text in APP.items()}, "PYTHONPATH=src pytest"),
    ],
)
def test_pytest_can_import_the_project(tmp_path, files, offered):
    assert look(tmp_path, files).runs("test") == [offered]


@pytest.mark.parametrize(
    ("fields", "beside", "offered"),
    [
        ({}, ["pnpm-lock.yaml"], "pnpm run test --run"),
        ({}, ["deno.lock"], "deno task test --run"),
        ({}, ["deno.lock", "package-lock.json"], "npm test -- --run"),
        ({"devEngines": {"packageManager": {"name": "yarn"}}}, ["package-lock.json"], "yarn test --run"),
        ({"devEngines": {"packageManager": [{"name": "bun"}]}}, [], "bun run test --run"),
    ],
)
def test_the_project_s_own_package_manager(tmp_path, fields, beside, offered):
    files = {**NODE, "package.json": package(scripts={"test": "vitest"}, **fields), **dict.fromkeys(beside, "")}
    assert look(tmp_path, files).runs("test") == [offered]


def test_a_deno_project(tmp_path):
    config = '{\n// tasks\n"tasks": {"test": {"command": "deno test -A"}}}'
    seen = look(tmp_path, {"deno.jsonc": config, "main.ts": "Deno.serve(app)", "main_test.ts": ""})
    assert (seen.runs("test"), seen.runs("lint")) == (["deno task test"], ["deno lint"])
    assert "server" in seen.surfaces


@pytest.mark.parametrize(
    ("root", "offered"),
    [
        ('[workspace]\nmembers = ["a", "b"]', "cargo test"),
        ('[workspace]\nmembers = ["a", "b"]\ndefault-members = ["a"]', "cargo test --workspace"),
        ('[package]\nname = "c"\n[workspace]', "cargo test --workspace"),
    ],
)
def test_cargo_tests_every_member(tmp_path, root, offered):
    crate = {"Cargo.toml": "[package]", "src/lib.rs": "#[test]"}
    seen = look(tmp_path, {"Cargo.toml": root, **under("a", crate), **under("b", crate)})
    assert (seen.runs("test"), seen.runs("test", examples=True)) == ([offered], ["cargo test -p <crate>"])


@pytest.mark.parametrize(
    ("build", "offered"),
    [
        ({"meson.build": "project()"}, "meson setup build && meson test -C build"),
        (
            {"CMakeLists.txt": 'option(KILN_BUILD_TESTS "x" OFF)\nenable_testing()'},
            "cmake -B build -DKILN_BUILD_TESTS=ON && cmake --build build && ctest --test-dir build --no-tests=error",
        ),
    ],
)
def test_a_native_build_is_set_up_first(tmp_path, build, offered):
    others = {"README.md": guide("ctest -V"), CI: workflow(["- run: meson test -C out", "- run: ctest --test-dir out"])}
    assert look(tmp_path, {"a.c": "", "tests/a.c": "", **build, **others}).runs("test") == [offered]


@pytest.mark.parametrize(
    ("ci", "offered"),
    [
        ({".gitlab-ci.yml": "t:\n  script:\n    - cd api\n    - pytest -x\n"}, "pytest -x"),
        (
            {".gitlab-ci.yml": ".py:\n  before_script: [cd api, export A=1]\nt:\n  extends: .py\n  script: [pytest]\n"},
            "A=1 pytest",
        ),
        (
            {".gitlab-ci.yml": ".py: &py\n  before_script: [cd api]\nt:\n  <<: [*py]\n  script: [pytest -x]\n"},
            "pytest -x",
        ),
        (
            {
                ".circleci/config.yml": "jobs:\n  t:\n    working_directory: ~/p/api\n"
                "    steps:\n      - checkout: {path: ~/p}\n      - run: pytest -x\n"
            },
            "pytest -x",
        ),
        (
            {
                ".circleci/config.yml": "jobs:\n  t:\n    working_directory: ~/p\n"
                "    steps:\n      - checkout\n      - run: {command: pytest -x, working_directory: api}\n"
            },
            "pytest -x",
        ),
        (
            {
                CI: "jobs:\n  a:\n    defaults: &d {run: {working-directory: api}}\n"
                "  b:\n    defaults: *d\n    steps: [run: pytest -x]\n"
            },
            "pytest -x",
        ),
        (
            {
                CI: "env: {REGISTRY: a, PYTHONPATH: '$PWD/src:$PYTHONPATH'}\njobs:\n  a:\n    steps:\n"
                "      - run: cd api && pytest\n        env: {A: b c, FORCE_COLOR: 1, B: '${{ matrix.b }}'}\n"
            },
            "PYTHONPATH=./src A='b c' pytest",
        ),
        (
            {
                CI: workflow(
                    [
                        "- uses: actions/checkout@v4",
                        "  with: {path: a}",
                        "- run: pytest -x",
                        "  working-directory: a/api",
                    ]
                )
            },
            "pytest -x",
        ),
        ({CI: workflow(["- run: cd api && pytest -x"], job="test-windows")}, "pytest"),
        ({CI: workflow(["- run: cd api && pytest -x", "  env: {AWS_ID: '${{ secrets.ID }}'}"])}, "pytest"),
        ({CI: workflow(["- run: cd api && pytest -x", "  env: {DB_PASSWORD: hunter2}"])}, "pytest"),
    ],
)
def test_a_ci_step_keeps_its_folder_and_variables(tmp_path, ci, offered):
    assert look(tmp_path, {**under("api", PYTHON), **ci}).runs("test") == [f"{offered} @ api"]


@pytest.mark.parametrize(
    ("runner", "offered"),
    [
        ({"Makefile": "test:\n\t-go test ./...\n"}, None),
        ({"Makefile": "test:\n\tgo test ./... || true\n"}, None),
        ({"Makefile": "test:\n\tgo test ./... | tee log\n"}, None),
        ({"Makefile": "SHELL = bash -o pipefail\ntest:\n\tgo test ./... | tee log\n"}, "make test"),
        ({"Makefile": "test:\n\tgo test -json ./... | judge\n"}, "make test"),
        ({"Makefile": "test:\n\tgo test ./...; s=$$?; rm a; exit $$s\n"}, "make test"),
        ({"Makefile": "test:\n\t-go vet ./...\n\tgo test ./...\n"}, "make test"),
        ({"Makefile": "F = -v\nF += --watch\ntest:\n\tgotestsum $(F)\n"}, None),
        ({"Makefile": "test: F += --watch\ntest:\n\tgotestsum $(F)\n"}, None),
        ({"Makefile": "ifdef W\nF += --watch\nendif\ntest:\n\tgotestsum $(F)\n"}, "make test"),
        ({"justfile": "[windows]\ntest:\n  go test ./...\n"}, None),
        ({"justfile": "[windows]\ntest:\n  a\n[unix]\ntest:\n  go test ./...\n"}, "just test"),
        ({"justfile": "[private]\nalias t := test\ntest:\n  go test ./...\n"}, "just test"),
        ({"justfile": "[private]\na := 'b'\ntest:\n  go test ./...\n"}, "just test"),
        ({"justfile": "[confirm]\ntest:\n  go test ./...\n"}, None),
        ({"Taskfile.yml": "tasks:\n  test:\n    ignore_error: true\n    cmd: go test ./...\n"}, None),
        ({"Taskfile.yml": "tasks:\n  test:\n    platforms: [windows]\n    cmd: go test ./...\n"}, None),
        ({"Makefile": "test:\n\tgo test\n", "AGENTS.md": "Run `make -n test`."}, "make test"),
        ({"Taskfile.yml": "tasks:\n  test:\n    prompt: Sure?\n    cmd: go test ./...\n"}, None),
        ({"test.sh": "go test ./...\necho done\n", "AGENTS.md": "Run `./test.sh`."}, None),
        ({"test.sh": "#!/bin/sh -e\ngo test ./...\necho done\n", "AGENTS.md": "Run `./test.sh`."}, "./test.sh"),
        ({"test.sh": 'set -e\ngo test\necho "<< ok >>"\ngit push\n', "AGENTS.md": "Run `./test.sh`."}, None),
        ({"Makefile": "test:\n\tgo test\n", "AGENTS.md": "`make test` needs AWS credentials."}, None),
        ({"Makefile": "test:\n\tgo test\n", "AGENTS.md": guide("make test  # requires an API key")}, None),
        ({"Makefile": "test:\n\tgo test\n", "AGENTS.md": "You need AWS credentials to run `make test`."}, None),
        ({"Makefile": "test:\n\tgo test\n", "AGENTS.md": "This needs credentials:\n\n    make test\n"}, None),
        ({"Makefile": "tests:\n\tcc a.c\ntest: tests\n\t./a.out\n"}, "make test"),
        ({"tests/unit.sh": "go test\nrm a\n", CI: workflow(["- run: cd tests && ./unit.sh"])}, None),
        ({"Makefile": "test:\n\tgo test\n", "AGENTS.md": "`make test` needs no credentials."}, "make test"),
        ({"Makefile": "test:\n\tgo test\n", "AGENTS.md": "`make test` will fail if a test does."}, "make test"),
        ({"Makefile": "test:\n\tgo test\n", "AGENTS.md": "Use CI, not bare `make test`, because it is slow."}, None),
    ],
)
def test_a_task_that_would_mislead_gives_way(tmp_path, runner, offered):
    assert look(tmp_path, {**GO, **runner}).runs("test") == [offered or "go test ./..."]


@pytest.mark.parametrize("loop", ["$(MAKE) -C $$d test", "(cd $$d && make test)"])
def test_a_loop_that_hides_a_failure_gives_way_to_each_library_s_task(tmp_path, loop):
    library = {**PYTHON, "Makefile": "test:\n\tpytest\n"}
    files = {"Makefile": f"test:\n\t@for d in libs/*; do {loop}; done\n", "AGENTS.md": "- `make test`"}
    seen = look(tmp_path, {**files, **under("libs/a", library), **under("libs/b", library)})
    assert seen.runs("test") == ["make test @ libs/a", "make test @ libs/b"]


@pytest.mark.parametrize(
    ("script", "writes"),
    [("if [ $1 ]; then eslint --fix .; else eslint .; fi", False), ("set -e; eslint .; prettier -w .", True)],
)
def test_whether_a_lint_script_rewrites_files(tmp_path, script, writes):
    seen = look(tmp_path, {**NODE, "package.json": package(scripts={"lint": "bash lint.sh"}), "lint.sh": script})
    assert [(each.run, each.writes) for each in seen.commands] == [("npm run lint", writes)]


@pytest.mark.parametrize(
    ("path", "shebang", "offered"),
    [("test.sh", "/usr/bin/env zsh", "zsh test.sh"), ("bin/test-bash", "/usr/bin/python3", "python3 bin/test-bash")],
)
def test_a_script_is_run_by_its_own_interpreter(tmp_path, path, shebang, offered):
    assert look(tmp_path, {"a.c": "", "tests/a.c": "", path: f"#!{shebang}\n./a\n"}).runs("test") == [offered]


def test_a_bare_go_test_would_skip_the_other_packages(tmp_path):
    assert look(tmp_path, {**GO, "CONTRIBUTING.md": guide("go test -v")}).runs("test") == ["go test ./..."]


def test_what_is_prescribed_beats_a_mention_ci_and_the_usual_name(tmp_path):
    files = {
        **NODE,
        "package.json": package(scripts={"test": "jest", "test:agent": "jest --silent"}),
        "README.md": "## Developer tools\n\nIts output is tidier than that of `npm test`.\n",
        CI: workflow(["- run: npm test"]),
        "AGENTS.md": "Run `npm run test:agent`.",
    }
    assert look(tmp_path, files).runs("test") == ["npm run test:agent"]


@pytest.mark.parametrize(
    ("command", "is_kept"),
    [
        ("pytest tests/<file>.py -k <name>", True),
        ("pytest path/to/test_x.py", True),
        ("pytest tests/test_core.py::test_y", True),
        ("pytest tests/test_core.py  # a single file", True),
        ("pytest tests/test_core.py", False),
        ("python tests/test_core.py", False),
        ("pytest elsewhere/test_x.py  # a single file", False),
        ("pytest [options]", False),
        ("pytest --seed <n>", False),
        ("pytest --pdb <file>", False),
        ("NOT_HEADLESS=1 pytest <file>", False),
    ],
)
def test_the_documented_way_to_run_one_test(tmp_path, command, is_kept):
    seen = look(tmp_path, {**PYTHON, "CONTRIBUTING.md": guide(command)})
    assert (seen.runs("test"), seen.runs("test", examples=True)) == (["pytest"], [command.split("  ")[0]] * is_kept)


def test_the_documented_way_to_run_one_package(tmp_path):
    library = {**NODE, **several("src/a#.js"), "package.json": package(scripts={"test": "jest"})}
    files = {"package.json": json.dumps({}), "AGENTS.md": guide("pnpm --filter <pkg> test", "pnpm -F <pkg> test:gone")}
    seen = look(tmp_path, {**files, **under("packages/a", library)})
    assert seen.runs("test", examples=True) == ["pnpm --filter <pkg> test"]


def test_a_script_is_not_told_to_accept_new_snapshots(tmp_path):
    files = {**NODE, "package.json": package(scripts={"test": "jest"}), "AGENTS.md": guide("npm test -- -u <file>")}
    assert look(tmp_path, files).runs("test", examples=True) == []


def test_aliases_cannot_expand_without_end(tmp_path):
    doubling = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    seen = look(tmp_path, {**GO, ".gitlab-ci.yml": f"a0: &a0 x\n{doubling}t:\n  script: [go test -v ./...]\n"})
    assert seen.runs("test") == ["go test -v ./..."]


def test_a_poe_sequence_of_tables_is_read(tmp_path):
    tasks = '[tool.poe.tasks.lint]\nsequence = [{cmd = "ruff check ."}, {cmd = "ruff format --check ."}]\n'
    assert look(tmp_path, {**PYTHON, "pyproject.toml": tasks}).runs("lint") == ["poe lint"]


MAKE = {**GO, "Makefile": "test:\n\tgo test -tags cloud ./...\ntest-unit:\n\tgo test -short ./...\n"}


@pytest.mark.parametrize(
    ("text", "is_banned"),
    [
        ("`make test` talks to real AWS, so don't run it.", True),
        ("`make test` fails without AWS credentials.", True),
        ("`make test` is CI-only.", True),
        ("Please never run\n`make test`.", True),
        ("`make test` needs a\nset of credentials.", True),
        ("```sh\nmake test  # CI only\n```", True),
        ("| Command | Note |\n|---|---|\n| `make test` | Do not run; hits production |", True),
        ("Do not run the full suite (`make test`).", True),
        ("Never run `make test` without a filter.", True),
        ("Never run `make test` without a database.", False),
        ("`make test` is fine, but never run `make clean`.", False),
        ("`make test` works without credentials.", False),
        ("Run `make test`, and don't use mocks.", False),
    ],
)
def test_a_warning_after_a_command_bans_it_too(tmp_path, text, is_banned):
    assert ("make test" not in look(tmp_path, {**MAKE, "AGENTS.md": f"# A\n\n{text}\n"}).runs("test")) == is_banned


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("`make test-cloud` needs AWS credentials.", "go test ./..."),
        ("Never run `make test-cloud` directly; use `make test`.", "make test"),
    ],
)
def test_a_ban_passes_to_the_tasks_that_call_it_unless_a_doc_gives_them(tmp_path, text, first):
    makefile = (
        "test: test-all\ntest-all:\n\t$(MAKE) vet test-cloud\nvet:\n\tgo vet ./...\ntest-cloud:\n\tgo test ./...\n"
    )
    assert look(tmp_path, {**GO, "Makefile": makefile, "AGENTS.md": f"# A\n\n{text}\n"}).runs("test") == [first]


def test_a_ban_on_another_package_manager_is_none_on_the_script(tmp_path):
    files = {
        "pnpm-lock.yaml": "",
        "package.json": package(scripts={"test": "jest"}),
        "AGENTS.md": "Never use `npm test`.",
    }
    assert look(tmp_path, {**NODE, **files}).runs("test") == ["pnpm test"]


@pytest.mark.parametrize(
    ("path", "text", "first"),
    [
        ("Makefile", ".ONESHELL:\ntest:\n\tgo test ./...\n\t@echo done\n", None),
        ("Makefile", ".ONESHELL:\n.SHELLFLAGS = -ec\ntest:\n\tgo test ./...\n\t@echo done\n", "make test"),
        ("Makefile", ".IGNORE:\ntest:\n\tgo test ./...\n", None),
        ("Makefile", ".IGNORE: clean\ntest:\n\tgo test ./...\n", "make test"),
        ("Makefile", "test:\n\tfind . -name go.mod -execdir go test ./... \\;\n", None),
        ("justfile", "test:\n  #!/bin/bash\n  go test ./...\n  echo done\n", None),
        ("justfile", "test:\n  #!/bin/bash -e\n  go test ./...\n  echo done\n", "just test"),
        ("tox.ini", "[testenv:test]\ncommands = - go test ./...\n", None),
        ("tox.ini", "[testenv:test]\nignore_outcome = True\ncommands = go test ./...\n", None),
    ],
)
def test_a_runner_s_own_settings_can_hide_a_failure(tmp_path, path, text, first):
    assert look(tmp_path, {**GO, path: text}).runs("test")[0] == (first or "go test ./...")


def test_a_formatter_s_exit_code_does_not_stand_for_the_linter_s(tmp_path):
    manifest = package(dev="eslint", scripts={"lint": "eslint . ; prettier -c ."})
    assert look(tmp_path, {**NODE, "package.json": manifest}).runs("lint") == ["npx eslint ."]


_PROJECT = '[project]\nname = "kiln"\n'
_UV = {**PYTHON, "uv.lock": "", "pyproject.toml": _PROJECT + '[project.optional-dependencies]\ndev = ["pytest"]\n'}
_RUBY = {"Gemfile": "gem 'rspec'\n", "lib/a.rb": "x", "spec/a_spec.rb": "x"}
_BARE = {"setup.py": "", "kiln/core.py": "x"}
_GRADLE = {"gradlew": "", "build.gradle": "", "src/main/java/A.java": "x", "src/test/java/ATest.java": "x"}


def _scripts(**scripts):
    return {**NODE, "package.json": package(scripts={name.replace("_", ":"): run for name, run in scripts.items()})}


@pytest.mark.parametrize(
    ("files", "first"),
    [
        ({**_UV, CI: workflow(["- run: uv run pytest -q"])}, "uv run --extra dev pytest -q"),
        ({**_UV, CI: workflow(["- run: pytest -q"])}, "uv run --extra dev pytest -q"),
        ({**_UV, "CONTRIBUTING.md": guide("uv sync --extra dev", "uv run pytest")}, "uv run pytest"),
        ({**PYTHON, "pyproject.toml": _PROJECT + "[tool.uv]\npackage = true\n"}, "uv run --with pytest pytest"),
        ({"package.json": package(), "a.js": "x", "test/a.test.js": "import t from 'node:test'"}, "node --test"),
        ({**_GRADLE, "CONTRIBUTING.md": guide("gradlew test")}, "./gradlew test"),
        ({**_RUBY, "CONTRIBUTING.md": guide("bundle exec rake")}, "bundle exec rake"),
        ({**_RUBY, "README.md": guide("bundle exec rspec -O .rspec.benchmark")}, "bundle exec rspec"),
        ({**GO, "CONTRIBUTING.md": guide("nix run .#test")}, "nix run .#test"),
        ({**PYTHON, "extra/test_fuzz.py": "def test_b(): ..."}, "pytest tests"),
        ({**_UV, CI: workflow(["- run: python -m pytest -q"])}, "uv run --extra dev python -m pytest -q"),
        ({**_UV, CI: workflow(["- run: uv run --all-extras pytest -q"])}, "uv run --all-extras pytest -q"),
        ({**GO, CI: workflow(["- run: GOARCH=386 go test ./..."])}, "go test ./..."),
        (
            {**GO, CI: workflow(["- {uses: actions/checkout@v4, with: {repository: a/b}}", "- run: go test -v ./..."])},
            "go test ./...",
        ),
        (
            {
                "Package.swift": "import PackageDescription",
                "meson.build": "",
                "a.c": "x",
                "test/a.m": "x",
                "test/a.c": "x",
            },
            "meson setup build && meson test -C build",
        ),
        ({**PYTHON, "kiln/test_more.py": "def test_b(): ..."}, "pytest"),
        ({**_BARE, "kiln/tests/tests.py": "def test_a(): ..."}, "pytest kiln/tests/tests.py"),
        ({**_BARE, "tests/a_test.py": "import unittest\nassert 1"}, "python -m unittest discover tests -p '*_test.py'"),
        ({**under("a", {**PYTHON, "tests/test_core.py": "unittest; assert 1"}), "pytest.ini": ""}, "pytest @ a"),
        ({**PYTHON, "setup.py": "", "Makefile": "test:\n\tpython setup.py test\n"}, "pytest"),
        ({**PYTHON, "CONTRIBUTING.md": guide("trial")}, "pytest"),
        ({**PYTHON, CI: workflow(["- run: env SLOW_TESTS=1 pytest -x"])}, "pytest"),
        ({**GO, CI: workflow(["- run: go test -json ./..."])}, "go test ./..."),
        ({**_scripts(test="tap"), CI: workflow(["- run: npm test -- -c"])}, "npm test"),
        ({**_scripts(test="tap", test_ci="nyc tap"), CI: workflow(["- run: npm run test:ci"])}, "npm test"),
        (
            {**_scripts(test="vitest", test_ci="vitest run"), CI: workflow(["- run: npm run test:ci"])},
            "npm run test:ci",
        ),
        (
            {
                **_scripts(test="jest", verify="run-p 'test -- -i' e2e", e2e="cypress run"),
                "AGENTS.md": guide("npm run verify"),
            },
            "npm test",
        ),
        ({**_scripts(test="jest"), **PYTHON, **several("kiln/m#.py", 12)}, "pytest"),
        ({**_scripts(test="node test.js"), "test.js": "", CI: workflow(["- run: node test.js"])}, "npm test"),
        ({**MAKE, "AGENTS.md": guide("make test-*")}, "make test"),
        ({**GO, "tests/a/test-b.sh": "", "AGENTS.md": guide("./tests/a/test-b.sh")}, "go test ./..."),
        ({**GO, "a/test-two-nodes.sh": "./a", "AGENTS.md": guide("bash a/test-two-nodes.sh")}, "go test ./..."),
        ({**_scripts(), "AGENTS.md": guide("nx test kiln")}, "npx nx test kiln"),
        ({**_scripts(test="uvu"), CI: workflow(["- run: c8 npm test"])}, "npm test"),
        ({**_scripts(), CI: workflow(["- run: nyc mocha"])}, "npx nyc mocha"),
        ({**PYTHON, "pyproject.toml": _PROJECT + "[tool.uv]\npackage = true\n", "requirements.txt": ""}, "pytest"),
        ({**PYTHON, "Makefile": "test:\n\tpytest --co -q | xargs -n 1 pytest\n"}, "make test"),
    ],
    ids=range(37),
)
def test_the_first_test_command_starts_the_tests_in_a_fresh_checkout(tmp_path, files, first):
    assert look(tmp_path, files).runs("test")[0] == first


def test_settings_alone_imply_only_ruff_which_then_comes_with_its_set_up(tmp_path):
    files = {**PYTHON, "pyproject.toml": _PROJECT + "[tool.ruff]\nfix = false\n[tool.mypy]\nstrict = true\n"}
    assert [each.run for each in look(tmp_path / "configured", files).commands] == [
        "pytest",
        "ruff check .",
        "pip install -e . pytest ruff",
    ]
    assert look(tmp_path / "declared", {**files, "requirements-dev.txt": "mypy\n"}).runs("typecheck") == ["mypy ."]
    assert look(tmp_path / "uv", {**files, "uv.lock": ""}).runs("typecheck") == ["uv run --with mypy mypy ."]


@pytest.mark.parametrize(("setting", "flag"), [("", " -DENABLE_TESTS=ON"), ('option(ENABLE_TESTS "" ON)', "")])
def test_cmake_is_told_to_build_the_tests_and_ctest_fails_without_any(tmp_path, setting, flag):
    cmake = f"{setting}\nif(ENABLE_TESTS)\nenable_testing()\nendif()\n"
    assert look(tmp_path, {"CMakeLists.txt": cmake, "a.c": "x", "test/a.c": "x"}).runs("test") == [
        f"cmake -B build{flag} && cmake --build build && ctest --test-dir build --no-tests=error"
    ]


def test_the_way_to_run_one_test_takes_the_place_of_a_forbidden_suite(tmp_path):
    scripts = {"test": "vitest run", "coverage": "vitest run --coverage", "e2e": "playwright test"}
    ban = "# A\n\n- NEVER run `npm test` (it is slow). Use `vitest path/to/test -t <pattern>`.\n"
    seen = look(tmp_path, {**NODE, "package.json": package(scripts=scripts), "AGENTS.md": ban})
    assert [each.run for each in seen.commands] == ["npx vitest path/to/test -t <pattern> --run", "npm run e2e"]


def test_entering_the_clone_is_not_entering_the_package_of_its_name(tmp_path):
    readme = guide("git clone https://example.com/a/kiln.git", "cd kiln", "pytest -q")
    assert look(tmp_path, {**PYTHON, "README.md": readme}).runs("test") == ["pytest -q"]


def test_a_linter_is_found_in_an_extra_of_setup_cfg_and_in_tox(tmp_path):
    extra, tox = "[options.extras_require]\ndev = flake8\n", "[testenv:codestyle]\ncommands = flake8\n"
    assert look(tmp_path / "a", {**PYTHON, "setup.cfg": extra}).runs("lint") == ["flake8"]
    assert look(tmp_path / "b", {**PYTHON, "tox.ini": tox}).runs("lint") == ["tox -e codestyle"]


def test_a_command_is_not_run_where_its_path_is_missing(tmp_path):
    files = {**_scripts(), **under("apps/a", {**_scripts(), "AGENTS.md": guide("npx eslint --fix apps/a")})}
    assert look(tmp_path, files).runs("lint") == []


def test_of_two_documented_forms_the_thorough_one_leads(tmp_path):
    files = {
        "Cargo.toml": "[package]",
        "src/lib.rs": "",
        "AGENTS.md": guide("cargo clippy", "cargo clippy --all-targets"),
    }
    assert look(tmp_path, files).runs("lint") == ["cargo clippy --all-targets"]


def test_one_test_is_run_on_a_fresh_build(tmp_path):
    files = {"Package.swift": "import PackageDescription", "Sources/a.swift": "", "Tests/aTests.swift": ""}
    seen = look(tmp_path, {**files, "AGENTS.md": guide("swift test --skip-build --filter <name>")})
    assert seen.runs("test", examples=True) == ["swift test --filter <name>"]


def test_only_clippy_keeps_ci_s_ban_on_warnings(tmp_path):
    ci = "env: {RUSTFLAGS: -Dwarnings}\n" + workflow(["- run: cargo test", "- run: cargo clippy"])
    seen = look(tmp_path, {"Cargo.toml": "[package]", "src/lib.rs": "#[test]", CI: ci})
    assert (seen.runs("test"), seen.runs("lint")) == (["cargo test"], ["RUSTFLAGS=-Dwarnings cargo clippy"])


def test_the_program_named_script_is_no_script(tmp_path):
    assert look(tmp_path, {**GO, CI: workflow(["- run: script -q -c true"])}).runs("test") == ["go test ./..."]


@pytest.mark.parametrize(("in_ci", "offered"), [("npm ci", "npm test"), ("yarn && npm publish", "yarn test")])
def test_ci_decides_between_two_lock_files(tmp_path, in_ci, offered):
    files = {**NODE, "package.json": package(scripts={"test": "jest"}), "yarn.lock": "", "package-lock.json": ""}
    assert look(tmp_path, {**files, CI: workflow([f"- run: {in_ci}"])}).runs("test") == [offered]


@pytest.mark.parametrize(
    ("compiler", "offered"),
    [("${CC}", "CC=gcc ./ci/test.sh"), ("$CC", "CC=gcc ./ci/test.sh"), ("${CC:-cc}", "./ci/test.sh")],
)
def test_a_script_gets_the_variables_that_it_reads(tmp_path, compiler, offered):
    job = "    strategy: {matrix: {cc: [gcc, clang]}}\n    env: {CC: '${{ matrix.cc }}', C: 1}\n"
    step = "    steps:\n      - run: ./ci/test.sh\n"
    ci = f"jobs:\n  test:\n{job}{step}  arm:\n{step}"
    files = {"kiln.c": "x\n", "test/a.c": "x\n", "ci/test.sh": f"{compiler} test/a.c && ./a.out\n", CI: ci}
    assert look(tmp_path, files).runs("test") == [offered]


def test_a_ci_step_that_needs_a_running_server_is_left_out(tmp_path):
    ci = workflow(["- run: pytest -x", "  env: {API: 'http://localhost:8090'}"])
    assert look(tmp_path, {**PYTHON, CI: ci}).runs("test") == ["pytest"]


def test_ci_is_believed_where_code_has_no_manifest(tmp_path):
    files = {"bench.sh": "x\n", "kiln.go": "x\n", "kiln_test.go": "x\n", ".travis.yml": "script: go test ./...\n"}
    assert look(tmp_path, files).runs("test") == ["go test ./..."]


def test_dotnet_format_is_not_implied(tmp_path):
    seen = look(tmp_path, {"Kiln.sln": "", "Kiln/Kiln.csproj": "<Project/>", "Kiln/A.cs": "x\n"})
    assert (seen.runs("build"), seen.runs("format")) == (["dotnet build"], [])


def test_one_way_to_test_a_package_is_enough(tmp_path):
    crate = {"Cargo.toml": '[package]\nname = "kiln"\n', "src/lib.rs": "x\n", "tests/a.rs": "x\n"}
    files = {"Cargo.toml": '[workspace]\nmembers = ["crates/*"]\n', **under("crates/kiln", crate)}
    files |= {"AGENTS.md": guide("cargo test -p CRATE_NAME"), "crates/kiln/AGENTS.md": guide("cargo test -p <crate>")}
    assert len(look(tmp_path, files).runs("test", examples=True)) == 1


@pytest.mark.parametrize(
    ("prose", "is_banned"),
    [
        ("Never run all tests without the quarantine filter in automation.", True),
        ("Do not run the full test suite; it takes an hour.", True),
        ("Avoid running the whole suite unless you are asked.", True),
        ("Don't run the full suite after each edit.", False),
        ("You are likely not running all tests.", False),
    ],
)
def test_prose_can_forbid_the_whole_suite(tmp_path, prose, is_banned):
    docs = {"AGENTS.md": f"{guide('pytest <file>')}\n{prose}\n", "docs/contributing.md": guide("pytest -x")}
    assert look(tmp_path, {**PYTHON, **docs}).runs("test") == ["pytest -x"] * (not is_banned)


@pytest.mark.parametrize(
    ("agents", "contributing"),
    [
        (guide("pytest -x", "pytest <file>") + "\nNever run the full suite.\n", ""),
        (guide("pytest -x"), guide("pytest <file>") + "\nNever run the full suite.\n"),
        ("Never run the full suite.\n", guide("pytest -x")),
    ],
    ids=["its own command", "a more trusted doc's", "nothing in its place"],
)
def test_what_a_ban_on_the_whole_suite_leaves(tmp_path, agents, contributing):
    files = {**PYTHON, "AGENTS.md": agents, "docs/contributing.md": contributing}
    assert look(tmp_path, files).runs("test") == ["pytest -x"]


def test_a_list_of_tools_prescribes_no_command(tmp_path):
    files = {**NODE, "package.json": package(dev="eslint", scripts={"lint": "eslint src && stylelint src"})}
    files["CONTRIBUTING.md"] = "# Contributing\n\nHave you run `eslint` and `stylelint`?\n"
    assert look(tmp_path, files).runs("lint") == ["npm run lint"]


@pytest.mark.parametrize(("usage", "offered"), [("pytest [--lf] -x", []), ("pytest [-v] <file>", ["pytest <file>"])])
def test_an_option_in_brackets_is_no_blank(tmp_path, usage, offered):
    assert look(tmp_path, {**PYTHON, "AGENTS.md": guide(usage)}).runs("test", examples=True) == offered


@pytest.mark.parametrize(("doc", "offered"), [(guide("make check"), ["make check"]), ("", [])])
def test_automake_s_tests_where_a_doc_gives_them(tmp_path, doc, offered):
    files = {"configure.ac": "", "Makefile.am": "", "a.c": "", "tests/a.c": "", "CONTRIBUTING.md": doc}
    assert look(tmp_path, files).runs("test") == offered
