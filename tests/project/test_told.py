"""What maintainers tell agents about commands outranks what stnl could guess."""

import pytest

from tests.project.support import GO, NODE, PYTHON, look, package, several, workflow
from tests.project.test_owners import RAILS, WEB, command_lines, monorepo, under
from tests.support import stnl, write

SCRIPTS = {**NODE, "package.json": package(scripts={"test": "jest", "build": "tsup", "test:ai": "jest ai"})}


def test_the_project_s_own_program_may_have_a_known_one_s_name(tmp_path):
    told = "- Run `./bin/brew typecheck`.\n- Run `./bin/brew tests --changed`, or `./bin/brew tests --only=cmd/a`.\n"
    files = {"Gemfile": 'gem "rubocop"', "lib/a.rb": "", "test/a_spec.rb": "", "bin/brew": "", "AGENTS.md": told}
    seen = look(tmp_path, files)
    assert (seen.runs("test"), seen.runs("typecheck")) == (["./bin/brew tests --changed"], ["./bin/brew typecheck"])
    assert seen.runs("lint") == []


@pytest.mark.parametrize(("doc", "builds"), [("AGENTS.md", []), ("CONTRIBUTING.md", ["go build ./..."])])
def test_a_manifest_adds_nothing_to_the_checks_that_agents_are_told_of(tmp_path, doc, builds):
    told = "# Commands\n\n```sh\ngo test ./...\ngo vet ./...\n```\n"
    assert look(tmp_path, {**GO, doc: told}).runs("build") == builds


@pytest.mark.parametrize(
    ("text", "is_banned"),
    [
        ("Do not use the root `npm run build`; it is slow.", True),
        ("Use `npm run build` only when explicitly asked.", True),
        ("Run `npm run build` after every change, and commit only when asked.", False),
        ("Do not run `build` directly; use `npm run build`.", False),
        ("Use `npm run build` only when asked or when the change is broad.", False),
        ("While the dev server is up, do not run `build`.", False),
        ("Never use `build` as a name.", False),
    ],
)
def test_ways_to_forbid_a_task(tmp_path, text, is_banned):
    assert look(tmp_path, {**SCRIPTS, "AGENTS.md": text}).runs("build") == ["npm run build"] * (not is_banned)


def test_a_doc_may_forbid_locally_what_it_shows_of_ci(tmp_path):
    told = "CI does this:\n\n```sh\nnpm test\n```\n\nLocally, always run `npx jest src`, not `npm test`.\n"
    assert look(tmp_path, {**SCRIPTS, "AGENTS.md": told}).runs("test") == ["npx jest src"]


@pytest.mark.parametrize(
    "told", ["Before a PR, make sure that `npm run test:unit` is clean.", "The test command is `npm run test:unit`."]
)
def test_prose_names_the_tests_in_many_ways(tmp_path, told):
    scripts = {"test": "playwright test && vitest run", "test:unit": "vitest run"}
    seen = look(tmp_path, {**NODE, "package.json": package(scripts=scripts), "AGENTS.md": told})
    assert seen.runs("test")[0] == "npm run test:unit"


def test_a_formatter_is_no_check_that_would_leave_out_the_others(tmp_path):
    told = "# Commands\n\n```sh\ngo test ./...\ngofmt -w .\n```\n"
    assert look(tmp_path, {**GO, "AGENTS.md": told}).runs("build") == ["go build ./..."]


def test_a_manifest_adds_a_linter_that_only_reports(tmp_path):
    files = {**NODE, "package.json": package(dev="eslint", scripts={"test": "jest", "lint": "eslint --fix src"})}
    seen = look(tmp_path, files | {"AGENTS.md": "Run `npm test` and `npm run lint`."})
    assert seen.runs("lint") == ["npm run lint", "npx eslint src"]


def test_a_system_s_program_is_no_script_of_the_project(tmp_path):
    assert look(tmp_path, {**NODE, "Makefile": "lint:\n\t/bin/echo none yet\n"}).runs("lint") == []


@pytest.mark.parametrize(
    ("header", "run"), [("alwaysApply: true", "npm run test:ai"), ("description: Evals", "npm test")]
)
def test_a_rule_that_is_read_on_demand_is_no_guide(tmp_path, header, run):
    files = {**SCRIPTS, "README.md": "# A", "stnl.toml": 'targets = ["claude"]\nallowed_models = ["inherit"]\n'}
    stnl(
        write(tmp_path, files | {".cursor/rules/a.mdc": "---\nglobs: src/*\n---\nRun `npm run test:ai`."}), "specialize"
    )
    stnl(write(tmp_path, {".cursor/rules/a.mdc": f"---\n{header}\n---\nRun `npm run test:ai`."}), "specialize")
    assert command_lines(tmp_path, "coder")[0] == f"- test: `{run}`"


def test_listing_the_tasks_runs_none(tmp_path):
    files = {"Gemfile": 'gem "rspec"', "Rakefile": "", "lib/a.rb": "", "spec/a_spec.rb": ""}
    assert look(tmp_path, files | {"AGENTS.md": "Run `bundle exec rake -T test`."}).runs("test") == [
        "bundle exec rspec"
    ]


@pytest.mark.parametrize(("source", "run"), [("main.go", "go build"), ("pkg/a.go", "go build ./...")])
def test_a_bare_go_build_needs_a_source_in_its_folder(tmp_path, source, run):
    files = {"go.mod": "module kiln\n", source: "package kiln\n", "AGENTS.md": "Run `go build`."}
    assert look(tmp_path, files).runs("build") == [run]


def test_a_prescribed_script_may_lie_deep(tmp_path):
    files = {**GO, "hack/ci/unit/test.sh": "go test -tags unit ./...", "AGENTS.md": "Run `./hack/ci/unit/test.sh`."}
    assert look(tmp_path, files).runs("test")[0] == "./hack/ci/unit/test.sh"


def test_beside_a_prescribed_command_no_odd_one_fills_a_gap(tmp_path):
    makefile = "test:\n\tcd api && go test ./...\ntest-dev-quick:\n\t./run-them\nlint:\n\tgo vet ./...\n"
    files = under("api", GO | {"Makefile": "lint-more:\n\tstaticcheck ./...\n"}) | under("web", WEB)
    seen = look(tmp_path, files | {"Makefile": makefile, "AGENTS.md": "Run `make test` and `make lint`."})
    assert (seen.runs("test"), seen.runs("lint")) == (["make test"], ["make lint"])


def test_building_an_image_is_no_check(tmp_path):
    assert look(tmp_path, {**NODE, "Makefile": "build:\n\tdocker buildx build .\n"}).runs("build") == []


def test_a_unit_test_script_needs_more_than_end_to_end_tests(tmp_path):
    files = {"package.json": package(scripts={"test": "vitest run", "e2e": "playwright test"}), "e2e/a.spec.ts": ""}
    assert look(tmp_path, files | several("src/a#.ts")).runs("test") == ["npm run e2e"]
    assert look(tmp_path, files | NODE).runs("test")[0] == "npm test"


@pytest.mark.parametrize("script", ["vitest run", "vitest run && playwright test"])
def test_the_only_test_script_runs_the_end_to_end_tests(tmp_path, script):
    files = {"package.json": package(scripts={"test": script}), "e2e/a.spec.ts": ""}
    assert look(tmp_path, files | several("src/a#.ts")).runs("test") == ["npm test"]


def test_a_coder_keeps_the_repository_s_linter(tmp_path):
    files = monorepo(4)
    for path in (path for path in files if path.endswith("package.json")):
        files[path] = files[path].replace('"test": "jest"', '"lint": "eslint ."').replace("test", "lint")
    stnl(write(tmp_path, files), "specialize")
    lines = (tmp_path / ".claude/agents/coder.md").read_text().splitlines()
    assert [line for line in lines if line.startswith("- lint")] == ["- lint: `pnpm lint`"]


def test_a_command_that_leaves_a_suite_out_is_not_that_suite(tmp_path):
    told = "# Tests\n\n```sh\nmake test\npytest -m 'not e2e'\n```\n"
    assert look(tmp_path, {**PYTHON, "Makefile": "test:\n\trun-them\n", "AGENTS.md": told}).runs("test") == [
        "make test"
    ]


def test_a_check_of_the_release_is_no_build(tmp_path):
    assert "make verify" not in look(tmp_path, {**PYTHON, "Makefile": "verify:\n\tuv build\n"}).runs("build")


def test_many_packages_add_neither_their_set_up_nor_their_samples_to_the_root_s(tmp_path):
    manifest = '[project]\nname = "a"\n[project.optional-dependencies]\ndev = ["pytest"]\n'
    unit = {**PYTHON, **several("kiln/m#.py"), "pyproject.toml": manifest, "Makefile": "test:\n\tpytest\n"}
    files = unit | {"AGENTS.md": "Run `make test`. Run one test with `pytest -k <name>`.\n"}
    for name in "abcd":
        files |= under(f"plugins/{name}", unit | {"README.md": "Run one test: `pytest tests/test_core.py::test_a`\n"})
    stnl(write(tmp_path, files), "specialize", "--target", "claude", "--model", "inherit")
    text = (tmp_path / ".claude/agents/validation-runner.md").read_text()
    assert (text.count("- setup:"), "::test_a" in text, "pytest -k <name>" in text) == (1, False, True)


def test_a_command_that_prose_only_speaks_of_is_not_offered(tmp_path):
    files = {"Cargo.toml": '[package]\nname = "a"', "src/lib.rs": ""}
    seen = look(tmp_path, files | {"AGENTS.md": "These rules are enforced by CI (`cargo clippy -D warnings`)."})
    assert "cargo clippy -D warnings" not in seen.runs("lint")


def test_unit_tests_go_before_a_test_script_that_only_drives_a_browser(tmp_path):
    files = {**NODE, "package.json": package(scripts={"test": "playwright test", "test:unit": "vitest run"})}
    assert look(tmp_path, files).runs("test") == ["npm run test:unit", "npm test"]


def test_a_variable_may_pick_out_one_package_s_tests(tmp_path):
    told = "# Tests\n\n```sh\nTEST_PKGS=./cart/... ./run-unit-tests.sh\n```\n"
    files = {
        **GO,
        "Makefile": "unit-test:\n\t./run-unit-tests.sh\n",
        "run-unit-tests.sh": "go test ./...",
        "AGENTS.md": told,
    }
    assert look(tmp_path, files).runs("test") == ["make unit-test"]


def test_a_rails_api_with_templates_for_its_invoices(tmp_path):
    files = {**RAILS, "Gemfile": 'gem "rails"\ngem "standard"\ngem "rubocop-rails"', ".rubocop.yml": ""}
    files |= {"config/application.rb": "  config.api_only = true\n", "spec/a_spec.rb": ""}
    seen = look(tmp_path, files | {"AGENTS.md": "You must run `rspec` in the api container."})
    assert "web_ui" not in seen.surfaces
    assert seen.runs("test") + seen.runs("lint") == ["bundle exec rspec", "bundle exec rubocop"]


def test_a_program_s_name_is_not_the_folder_of_that_name(tmp_path):
    files = under("api", {"Cargo.toml": '[package]\nname = "api"', "src/main.rs": "", "tests/a.rs": ""})
    seen = look(tmp_path, files | {"AGENTS.md": "Run a single test with `cargo test --bin api db::tests`."})
    assert seen.runs("test", examples=True) == ["cargo test --bin api db::tests @ api"]


@pytest.mark.parametrize(
    ("path", "text", "run"),
    [
        ("mise.toml", '[tasks."go:all"]\nalias = "test"\nrun = "go test ./..."', "mise run test"),
        ("Taskfile.yml", "tasks:\n  all:\n    aliases: [test]\n    cmd: go test ./...", "task test"),
    ],
)
def test_a_doc_may_call_a_task_by_its_alias(tmp_path, path, text, run):
    assert look(tmp_path, {**GO, path: text, "AGENTS.md": f"Run `{run}`."}).runs("test") == [run]


def test_the_runner_keeps_a_package_s_tests_beside_a_command_that_may_not_run_them(tmp_path):
    web = WEB | {"package.json": package("react", scripts={"test": "jest"}), "a.test.js": ""}
    write(tmp_path, GO | under("ui", web) | {"Makefile": "test:\n\trun-them\n", "AGENTS.md": "Run `make test`."})
    stnl(tmp_path, "specialize", "--target", "claude", "--model", "inherit")
    assert command_lines(tmp_path, "validation-runner") == ["- test: `make test`", "- test: `npm test` in `ui`"]


def test_an_example_s_agent_file_does_not_speak_for_the_repository(tmp_path):
    told = {"examples/e2e/AGENTS.md": "Run `EXAMPLE=cart npm test`."}
    assert look(tmp_path, SCRIPTS | told).runs("test") == ["npm test"]


def test_a_folder_s_agent_file_may_forbid_a_command(tmp_path):
    assert look(tmp_path, SCRIPTS | {"src/AGENTS.md": "Never run `npm run build`."}).runs("build") == []


def test_a_module_may_be_named_for_the_version_that_it_supports(tmp_path):
    seen = look(tmp_path, under("adapter-2.0", SCRIPTS | {"LICENSE": "MIT"}))
    assert seen.runs("test") == ["npm test @ adapter-2.0"]


def test_a_script_deep_in_the_tree_is_not_the_repository_s_test(tmp_path):
    ci = workflow(["- run: ruby show/bin/spec/all_tests.rb"])
    files = {**NODE, "package.json": package(scripts={"test": "nx test"}), "show/bin/spec/all_tests.rb": ""}
    assert (
        look(tmp_path, files | under("py", PYTHON | several("m#.py")) | {".github/workflows/ci.yml": ci}).runs("test")[
            0
        ]
        == "npm test"
    )


def test_a_command_in_a_container_fills_no_gap_beside_a_plain_one(tmp_path):
    told = "# Development\n\n```sh\nmake format\ndocker compose exec web npm run format\n```\n"
    web = WEB | {"package.json": package("react", scripts={"format": "prettier -w ."})}
    files = under("api", GO | several("m#.go")) | under("web", web) | {"Makefile": "format:\n\tcd api && gofmt -w .\n"}
    assert not any("docker" in run for run in look(tmp_path, files | {"CONTRIBUTING.md": told}).runs("format"))
