"""What is the product, who owns which folder, and how a kit and the config change that."""

import pytest

from tests.project.support import GO, NODE, PYTHON, look, package, several
from tests.support import rules, stnl, write

API = {
    "api/package.json": package("fastify @shop/money", scripts={"test": "jest"}),
    "api/app.js": "",
    "api/a.test.js": "",
}
WEB = {"web/package.json": package("vue"), "web/index.html": "", "web/src/App.vue": ""}
README = {"README.md": "# Shop\n\n## Rules\n\n- Never log card numbers.\n"}


def kit(*rows, header="", out_of_scope=""):
    table = "".join(f"| {name} | {kind} | `{path}` | present |\n" for name, kind, path in rows)
    return {
        "docs/core/STATE.md": f"SCOPE: core\n{header}\n# State\n\n## Superfícies principais\n\n"
        f"| Superfície | Tipo | Path principal | Status |\n|---|---|---|---|\n{table}\n"
        f"## Fora de escopo\n\n{out_of_scope}\n"
    }


def with_commands(text):
    return {"docs/core/TESTING.md": f"SCOPE: core\n\n# Testing\n\n## Matriz\n\n{text}"}


def under(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


@pytest.mark.parametrize(
    "folder",
    ["examples", "tests/fixtures", "vendor", "third_party", "docs", "packages/demo-app", ".cache", "benchmarks"],
)
def test_apps_that_are_not_the_product(tmp_path, folder):
    seen = look(tmp_path, {**PYTHON, **under(folder, {**API, **WEB})})
    assert seen.surfaces == {"code", "tests"}
    assert seen.runs("test") == ["pytest"]


def test_a_docs_site_is_not_a_web_ui_and_its_build_is_not_the_build(tmp_path):
    site = {
        "portal/package.json": package("@docusaurus/core react-dom", scripts={"build": "node b"}),
        **several("portal/a#.tsx"),
    }
    seen = look(tmp_path, {**GO, **site, "README.md": "## Build\n\n```sh\ncd portal\nnpm run build\n```\n"})
    assert "web_ui" not in seen.surfaces
    assert seen.runs("build") == ["go build ./..."]
    assert seen.findings == []


def test_a_website_folder_is_a_home_page_for_a_library_and_a_client_for_a_server(tmp_path):
    site = {path.replace("web/", "website/"): text for path, text in WEB.items()}
    assert "web_ui" not in look(tmp_path / "library", {**GO, **site}).surfaces
    assert "web_ui" in look(tmp_path / "service", {**API, **site}).surfaces


def test_a_starter_kit_s_template_is_its_product(tmp_path):
    seen = look(tmp_path, {"package.json": package(), "post-init.js": "", **under("template", WEB)})
    assert seen.surfaces == {"web_ui"}


def test_a_generator_s_template_is_its_product_but_has_no_commands(tmp_path):
    seen = look(tmp_path, under("template/{{name}}", PYTHON))
    assert (seen.surfaces, seen.commands) == ({"code", "tests"}, [])


def test_tooling_beside_an_app_raises_no_code_surface(tmp_path):
    tooling = {
        "package.json": package(dev="prettier"),
        "release.js": "",
        "setup.sh": "",
        **several("scripts/a#.py", 30),
    }
    assert look(tmp_path, {**API, **tooling}).surfaces == {"server", "tests"}


def test_a_cli_beside_an_app_is_code(tmp_path):
    seen = look(tmp_path, {**API, "cli/go.mod": "module cli\n", **several("cli/a#.go"), "cli/main.go": "package main"})
    assert (seen.paths("server"), seen.paths("code")) == (["api"], ["cli"])


def test_a_monorepo_keeps_units_folders_and_surfaces(tmp_path):
    money = {"packages/money/package.json": package(name="@shop/money"), "packages/money/index.js": ""}
    seen = look(tmp_path, {"package.json": package(), "pnpm-lock.yaml": "", **API, **WEB, **money})
    assert [(unit.path, unit.surfaces[0]) for unit in seen.layout.units] == [
        ("api", "server"),
        ("packages/money", "server"),
        ("web", "web_ui"),
    ]
    assert [(each.run, each.cwd, each.surfaces) for each in seen.commands] == [("pnpm test", "api", ["server"])]
    assert (seen.layout.project_type, seen.layout.design_system) == ("FS", None)


def test_many_packages_give_way_to_their_folder(tmp_path):
    files = {f"packages/p{n}/{name}": text for n in range(9) for name, text in [("package.json", "{}"), ("a.js", "")]}
    assert look(tmp_path, files).paths("code") == ["packages"]


def test_the_scripts_of_server_rendered_pages_belong_to_the_web_ui(tmp_path):
    rails = {"Gemfile": 'gem "rails"', "app/models/a.rb": "", **several("app/views/a#.erb")}
    seen = look(tmp_path, {**rails, "package.json": package(dev="esbuild"), "app/javascript/a.js": ""})
    assert seen.paths("web_ui") == ["app/javascript", "app/views"]


def test_scripts_and_styles_beside_page_templates_need_no_manifest(tmp_path):
    rails = {"Gemfile": 'gem "rails"', "app/models/a.rb": "", **several("app/views/a#.erb")}
    beside = {"app/javascript/a.js": "", "app/assets/stylesheets/a.css": "", "app/static/data.csv": ""}
    assert look(tmp_path, rails | beside).paths("web_ui") == ["app/assets", "app/javascript", "app/views"]


def test_storybook_or_two_frontends_show_a_design_system(tmp_path):
    assert (
        "storybook"
        in look(tmp_path / "a", {**WEB, "web/package.json": package("vue", "storybook")}).layout.design_system
    )
    assert "separate frontends" in look(tmp_path / "b", {**WEB, **under("admin", WEB)}).layout.design_system


def test_a_kit_with_no_code_is_declared_and_its_commands_are_believed(tmp_path):
    files = {**kit(("API", "api", "src/api")), **with_commands("### backend\n\n- lint: `make lint`\n"), "setup.sh": ""}
    seen = look(tmp_path, files)
    assert (seen.layout.base, seen.layout.project_type, seen.surfaces) == ("declared", "BE", {"server"})
    assert (seen.paths("server"), seen.runs("lint"), seen.findings) == (["src/api"], ["make lint"], [])


def test_a_kit_s_type_alone_declares_its_surfaces(tmp_path):
    assert look(tmp_path, kit(header="Tipo: FS\n")).surfaces == {"server", "web_ui"}


def test_a_kit_says_what_unclassified_code_is(tmp_path):
    seen = look(tmp_path, {**kit(("API", "api", "src")), **NODE, "package.json": package()})
    assert (seen.layout.base, seen.surfaces) == ("observed", {"server", "tests"})


def test_a_kit_s_silence_leaves_the_code_to_decide(tmp_path):
    assert look(tmp_path, {**kit(("API", "api", "api")), **API, **WEB}).surfaces == {"server", "web_ui", "tests"}


def test_a_dead_path_is_left_out_with_a_warning(tmp_path):
    seen = look(tmp_path, {**kit(("API", "api", "api/a/b/gone")), **API})
    assert seen.paths("server") == ["api"]
    assert [finding["rule"] for finding in seen.findings] == ["dead-path"]


@pytest.mark.parametrize(
    ("docs", "cited", "setting"),
    [
        (kit(("API", "api", "api"), out_of_scope="- frontend"), "web/package.json", "web_ui = false"),
        (kit(("App iOS", "mobile", "ios")), "no native iOS app", "ios = false"),
    ],
)
def test_a_contradiction_blocks_until_the_config_settles_it(tmp_path, docs, cited, setting):
    result = stnl(write(tmp_path, {**docs, **API, **WEB}), "specialize", "--model", "inherit")
    assert (result["exit"], result["blocked_reason"]) == (3, "BLOCKED_EVIDENCE_CONFLICT")
    assert all(text in result["findings"][0]["message"] for text in ("docs/core/STATE.md:", cited))
    write(tmp_path, {"stnl.toml": f"[surfaces]\n{setting}\n"})
    assert stnl(tmp_path, "specialize", "--model", "inherit")["exit"] == 0


def test_a_kit_s_commands_all_come_first_and_go_to_their_surface_s_folder(tmp_path):
    text = "### backend\n\n- suites de teste relevantes: `npm test`, `./check && npm test`\n- lint: `npm run lint`\n"
    seen = look(tmp_path, {**kit(("API", "api", "api")), **with_commands(text), **API, **WEB, "api/check": ""})
    assert seen.runs("test") == ["npm test @ api", "./check && npm test @ api"]
    assert [finding["message"] for finding in seen.findings] == [
        "`npm run lint` was left out: npm has no task `lint` there."
    ]


@pytest.mark.parametrize(
    ("files", "setting", "coders"),
    [
        ({**API, **WEB}, "web_ui = false", {"coder-backend"}),
        (API, "server = false", {"coder"}),
        (GO, "server = true", {"coder-backend"}),
        (GO, "web_ui = true", {"coder", "coder-frontend"}),
    ],
)
def test_corrected_surfaces_leave_no_code_without_an_owner(tmp_path, files, setting, coders):
    result = stnl(write(tmp_path, {**files, **README, "stnl.toml": f"[surfaces]\n{setting}\n"}), "explain")
    assert {each["id"] for each in result["agents"] if each["included"] and each["id"].startswith("coder")} == coders


def test_corrected_commands_replace_their_kind(tmp_path):
    config = '[commands]\ntest = "cd api && just all"\nlint = []\n'
    result = stnl(write(tmp_path, {**GO, **API, **README, "stnl.toml": config}), "explain")
    assert [(each["kind"], each["run"], each["cwd"]) for each in result["commands"]] == [
        ("test", "just all", "api"),
        ("build", "go build ./...", "."),
    ]


def test_a_secret_in_a_corrected_command_is_refused_unseen(tmp_path):
    config = '[commands]\ntest = "API_TOKEN=hunter22 make test"\n'
    result = stnl(write(tmp_path, {**GO, **README, "stnl.toml": config}), "explain")
    assert (result["exit"], rules(result)) == (2, {"config"})
    assert "hunter22" not in str(result)
