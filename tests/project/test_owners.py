"""Which coder owns which file, and which commands go with it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.evidence.project.records import PRODUCT
from stnl.evidence.project.scan import scan_project
from stnl.facts.surfaces import resolve_layout
from stnl.repo.tree import Tree
from stnl.team.assignment import commands_for, owner_of
from tests.project.support import GO, NODE, PYTHON, look, package, several
from tests.support import rules, stnl, write

REACT = {"index.html": "", "src/App.tsx": "", "src/main.tsx": ""}
WEB = {"package.json": package("react react-dom"), **REACT}
API = {"package.json": package("express"), "app.js": ""}
NEXT = {**REACT, "package.json": package("next"), "app/api/route.ts": ""}
RAILS = {"Gemfile": 'gem "rails"', "app/models/a.rb": "", **several("app/views/a#.erb")}
DJANGO = {"manage.py": "execute_from_command_line", "shop/wsgi.py": "x"}
SERVES = 'const express = require("express");\napp.use(express.static("dist"));\napp.get("*", send);\n'
README = {"README.md": "# Shop\n\n## Rules\n\n- Never log card numbers.\n"}


def under(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


def layout_of(files):
    tree = Tree("", sorted(files))
    tree.contents = {path: text.encode() for path, text in files.items()}
    return resolve_layout(scan_project(tree), [], {}, tree)


def team_of(files):
    surfaces = layout_of(files).surfaces
    present = {name: surfaces[name] for name in PRODUCT if surfaces[name].present}
    return {
        name: {"role_class": "executor", "paths": [*each.paths, *each.patterns, *each.other_paths]}
        for name, each in present.items()
    }


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            under("web", WEB) | under("api", API),
            {"db/a.sql": "server", "e2e/a.ts": "web_ui", "vite.config.ts": "web_ui", "up.sh": "server", "a.yml": None},
        ),
        (
            {**REACT, "package.json": package("next @prisma/client"), "lib/store.ts": 'import a from "@prisma/client"'},
            {"lib/store.ts": "server", "lib/dates.ts": "web_ui", "app/api/route.ts": "server", "package.json": None},
        ),
        (
            {**WEB, "package.json": package("react express"), "index.js": SERVES + 'app.post("/orders", save)'},
            {"index.js": "server", "src/App.tsx": "web_ui"},
        ),
        ({**WEB, "package.json": package("react express"), "server.js": SERVES}, {"server.js": "web_ui"}),
        (RAILS, {"lib/a.rb": "server", "public/a.js": "web_ui", "tailwind.config.js": "web_ui"}),
        (
            {"requirements.txt": "flask", "api/index.py": "app = Flask(__name__)", "package.json": package("vue")}
            | {"index.html": "", "ui/App.vue": ""},
            {"api/index.py": "server", "ui/App.vue": "web_ui", "tools/a.py": "server"},
        ),
        (
            {**NEXT, **dict.fromkeys(several("lib/a#.ts", 3), 'import "server-only";'), **several("data/a#.ts")},
            {"lib/dates.ts": "server", "data/a1.ts": "web_ui", "charts/a.js": "server", "src/App.tsx": "web_ui"},
        ),
        ({"package.json": package("next react"), "app/users/route.ts": ""}, {"lib/a.ts": "server"}),
        (
            {**NEXT, **dict.fromkeys(several("app/p#/actions.ts"), '"use server";'), **several("app/p#/page.tsx")}
            | {"app/p1/load.ts": 'import { db } from "@/lib/db";', "app/p2/rows.ts": 'import { type A } from "@/db";'}
            | {"app/p3/use-cart.ts": 'import { db } from "@/lib/db"; useState()', "app/p4/server/a.ts": ""},
            {"app/p1/load.ts": "server", "app/p1/load.test.ts": "server", "app/p4/server/a.ts": "server"}
            | {"app/new/actions.ts": "server", "store/actions.ts": "web_ui", "app/p1/page.tsx": "web_ui"}
            | {"app/p2/rows.ts": "web_ui", "app/p3/use-cart.ts": "web_ui"},
        ),
        (
            {**DJANGO, **several("cart/templates/a#.html"), **several("cart/static/a#.css")},
            {"cart/views.py": "server", "cart/static/a1.css": "web_ui", "cart/tests/pages/a.html": "server"},
        ),
        (
            {**RAILS, "package.json": package("vue"), "index.html": "", "lib/cart/ui/A.vue": "", "lib/cart/a.rb": ""},
            {"lib/cart/ui/A.vue": "web_ui", "lib/cart/a.rb": "server"},
        ),
        (
            {"pubspec.yaml": "dependencies: {flutter: 1}", "lib/main.dart": "", **under("api", API)},
            {"ios/Runner/A.swift": "code", "web/index.html": "code", "stats/a.R": "server"},
        ),
        (
            {**DJANGO, **several("shop/ui/templates/a#.html")},
            {"shop/ui/edit.py": "server", "shop/ui/templates/a1.html": "web_ui"},
        ),
        (
            under("web", WEB) | under("api", API) | {"ui/package.json": "{}", **several("ui/A#.tsx")},
            {"ui/A1.tsx": "web_ui"},
        ),
        (
            {**NEXT, "package.json": package("next pg"), "src/cart/ui/Cart.tsx": ""},
            {"src/cart/domain/cart.ts": "server", "src/cart/ui/format.ts": "web_ui"},
        ),
        (
            {"package.json": package("next express pg", workspaces=[]), "seed.js": ""}
            | under("a", WEB)
            | under("b", API),
            {"package.json": None, "a/src/App.tsx": "web_ui", "b/app.js": "server"},
        ),
        (
            under("web", NEXT) | under("api", API),
            {"web/app/api/route.ts": "web_ui", "api/app.js": "server", "api/locale/de.po": None},
        ),
        (
            {"cli/Cargo.toml": '[dependencies]\ngit = "1"', "cli/src/main.rs": "", **several("cli/src/a#.rs")}
            | {"api/Cargo.toml": '[dependencies]\naxum = "1"\ngit = "1"', "api/src/main.rs": "", **under("web", WEB)}
            | {"git/Cargo.toml": '[package]\nname = "git"', **several("git/src/a#.rs")},
            {"git/src/a1.rs": "code", "api/src/main.rs": "server"},
        ),
        (
            {f"java/{name}/{path}": "" for name in ("a", "b/v1", "b/v2") for path in ("pom.xml", *several("A#.java"))}
            | under("web", WEB),
            {"java/new/pom.xml": "code"},
        ),
        (API | several("src/m#.js") | under("web", WEB), {"src/receipt.html": "server", "src/m1.js": "server"}),
        (
            under("api", API | {"package.json": package("express client")})
            | under("cli", GO | several("a#.go"))
            | {"sdks/js/package.json": package(name="client", files=[]), **several("sdks/js/a#.js")}
            | {"sdks/py/requirements.txt": "flask", "sdks/py/app.py": "app = Flask(__name__)"},
            {"sdks/js/a1.js": "code", "sdks/py/app.py": "code", "api/app.js": "server"},
        ),
        (
            under("web", WEB | {"package.json": package("react react-dom core")})
            | {"core/package.json": package(name="core", files=[]), **several("core/a#.js")}
            | {"cli/package.json": package("core", bin="a0.js"), **several("cli/a#.js", 20)},
            {"core/a1.js": "code", "web/src/App.tsx": "web_ui"},
        ),
        (
            {"src/Panel/Panel.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web">', **several("src/Panel/A#.cs")}
            | {"src/Kit/Kit.csproj": '<IsPackable>true <Reference Include="Aspire.Hosting">'}
            | {**several("src/Kit/A#.cs", 20), "src/Util/Util.csproj": "", **several("src/Util/A#.cs")},
            {"src/Panel/A1.cs": "server", "src/Kit/A1.cs": "code", "src/Util/A1.cs": "code"},
        ),
        (
            under("web", WEB) | under("api", API) | {".github/label.sh": ""},
            {".github/label.sh": "server", ".github/workflows/web.yml": None},
        ),
        (API | {"public/index.html": "", "mail.js": ""}, {"mail.js": "server", "public/cart.js": "web_ui"}),
        (
            under("web", NEXT | several("app/api/r#/route.ts", 6)) | under("api", RAILS),
            {"web/app/api/r1/route.ts": "web_ui", "api/app/models/a.rb": "server"},
        ),
        (
            under("chat", WEB | {"package.json": package("react react-dom core")})
            | {"core/package.json": package(name="core", files=[]), **several("core/a#.js", 30)},
            {"core/a1.js": "code", "chat/src/App.tsx": "web_ui"},
        ),
        (under("cli", GO), {"scripts/a.sh": "code", "go.work": "code", "docs/a.md": None}),
    ],
)
def test_who_owns_a_file(files, expected):
    team = team_of(dict.fromkeys(expected, "") | files)
    assert {path: owner_of(path, team) for path in expected} == expected


@pytest.mark.parametrize(
    ("manifest", "owner"),
    [
        (package("@prisma/client", name="lib", peerDependencies={"react": "19"}), "server"),
        (package(name="lib", peerDependencies={"react": "19"}), "web_ui"),
    ],
)
def test_a_shared_package_goes_to_the_one_app_that_it_suits(manifest, owner):
    apps = under("web", {**WEB, "package.json": package("next lib")}) | {"web/pages/api/a.ts": ""}
    apps |= under("api", {**API, "package.json": package("express lib")})
    assert owner_of("lib/a.ts", team_of({**apps, "lib/package.json": manifest, **several("lib/m#.tsx")})) == owner


@pytest.mark.parametrize(
    ("needs", "owner"), [("ioredis", "server"), ("db", "server"), ("zod", "server"), ("react", "web_ui")]
)
def test_a_package_of_a_web_app_with_routes_goes_by_what_it_needs(needs, owner):
    files = under("web", {**NEXT, "package.json": package("next lib db")}) | several("lib/m#.ts") | several("db/m#.ts")
    files |= {"lib/package.json": package(needs, name="lib"), "db/package.json": package("pg", name="db")}
    assert owner_of("lib/m1.ts", team_of(files)) == owner


def test_a_few_published_components_take_neither_the_other_libraries_nor_a_server():
    plugin = package("core", name="plugin", files=[], peerDependencies={"next": "15", "react": "19"})
    files = {"plugin/package.json": plugin, **several("plugin/src/C#.tsx", 2), "plugin/src/server/a.ts": ""}
    files |= {"core/package.json": package(name="core", files=[]), **several("core/m#.ts", 9)}
    team = team_of(files)
    assert [owner_of(path, team) for path in ("core/m1.ts", "plugin/src/server/a.ts")] == ["code", "web_ui"]


UNITS = [WEB, API, RAILS, GO, PYTHON, {**WEB, "package.json": package("next pg")}, {"a.sql": ""}, {"b.sh": ""}, NODE]


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(
    st.lists(st.tuples(st.sampled_from(["", "a/", "a/b/", "c/", "tests/", ".x/"]), st.sampled_from(UNITS)), max_size=5)
)
def test_every_source_file_has_exactly_one_owner(units):
    files = {folder + path: text for folder, unit in units for path, text in unit.items()}
    team = team_of(files)
    paths = [path for member in team.values() for path in member["paths"]]
    assert len(paths) == len(set(paths))
    sources = [path for path in files if path.endswith((".js", ".tsx", ".rb", ".go", ".py", ".sql", ".sh"))]
    assert not team or all(owner_of(path, team) for path in sources)


def spec(target):
    return f"name: Shop\ntargetTemplates:\n  App: {{type: application, platform: iOS}}\ntargets:\n  Shop: {target}\n"


@pytest.mark.parametrize(
    ("target", "is_app"),
    [
        ('{type: application, platform: "iOS", sources: [Sources]}', True),
        ("{type: application, supportedDestinations: [macOS, iOS]}", True),
        ("{templates: [App]}", True),
        ("{templates: [App], sources: [Example]}", False),
        ("{type: framework, platform: iOS}", False),
    ],
)
def test_an_ios_app_whose_project_is_generated(tmp_path, target, is_app):
    seen = look(tmp_path, {"project.yaml": spec(target), "Sources/Start.swift": "", "Example/A.swift": ""})
    assert ("ios" in seen.surfaces) == is_app
    assert seen.runs("build") == ["xcodegen generate && xcodebuild build -project Shop.xcodeproj -scheme Shop"] * is_app


@pytest.mark.parametrize(
    "folder", ["TestApp", "dev-packages/test-applications/a", "integration/apps/a", "test-server", "a/_integration"]
)
def test_an_app_kept_for_the_tests_is_no_surface(folder):
    ios = {"project.yml": spec("{templates: [App]}"), "A.swift": ""}
    mobile = {"rn/package.json": package("react-native"), "rn/App.tsx": ""}
    layout = layout_of({**GO, **under(folder, {**ios, **mobile, **under("web", WEB), **under("web2", WEB)})})
    assert ([name for name in PRODUCT if layout.surfaces[name].present], layout.design_system) == (["code"], None)


def monorepo(count, config=""):
    library = {**NODE, **several("src/a#.js"), "package.json": package(scripts={"test": "jest"}, files=[])}
    files = {"package.json": package(scripts={"test": "pnpm -r test"}), "pnpm-lock.yaml": "", **README}
    files |= under("web", {**WEB, "package.json": package("react", scripts={"test": "jest"}), "a.test.js": ""})
    for number in range(count):
        files |= under(f"packages/p{number}", library)
    return files | {"stnl.toml": f'targets = ["claude"]\nallowed_models = ["inherit"]\n{config}'}


def command_lines(root, agent):
    return [line for line in (root / f".claude/agents/{agent}.md").read_text().splitlines() if line[:7] == "- test:"]


def test_a_coder_gets_its_packages_commands_and_not_the_whole_suite(tmp_path):
    assert stnl(write(tmp_path, monorepo(30)), "specialize")["exit"] == 0
    assert command_lines(tmp_path, "coder") == ["- test: `pnpm test` in `packages/<package>`"]
    assert command_lines(tmp_path, "coder-frontend") == ["- test: `pnpm test` in `web`"]
    assert command_lines(tmp_path, "validation-runner")[0] == "- test: `pnpm test`"
    commands = stnl(tmp_path, "explain")["commands"]
    assert [each["cwd"] for each in commands_for("packages/p29/src/a1.js", commands)] == ["packages/p29"]


def test_a_validator_keeps_the_first_command_beside_the_pattern(tmp_path):
    files = {path: text for path, text in monorepo(9).items() if path[:4] != "web/"} | {"package.json": "{}"}
    assert stnl(write(tmp_path, files), "specialize")["exit"] == 0
    assert command_lines(tmp_path, "validation-runner") == [
        "- test: `pnpm test` in `packages/p0`",
        "- test: `pnpm test` in `packages/<package>`",
    ]


def test_one_folder_s_commands_can_be_corrected(tmp_path):
    result = stnl(write(tmp_path, monorepo(2, '[commands."packages/p1"]\ntest = "just quick"\n')), "specialize")
    assert result["exit"] == 0
    assert command_lines(tmp_path, "coder") == [
        "- test: `pnpm test` in `packages/p0`",
        "- test: `just quick` in `packages/p1`",
    ]


def test_a_correction_for_a_folder_that_is_not_there_is_refused(tmp_path):
    result = stnl(write(tmp_path, monorepo(1, '[commands."packages/gone"]\ntest = "a"\n')), "specialize")
    assert (result["exit"], rules(result)) == (2, {"config"})


def test_the_owner_of_the_root_is_told_what_is_not_its_own(tmp_path):
    files = {
        **RAILS,
        **under("web", WEB),
        **README,
        "stnl.toml": 'targets = ["claude"]\nallowed_models = ["inherit"]\n',
    }
    stnl(write(tmp_path, files), "specialize")
    text = (tmp_path / ".claude/agents/coder-backend.md").read_text()
    assert "- `.`\n" in text and "- `web`\n" in text.partition("- `.`\n")[2]


_NEXT = {"package.json": package("next react"), "app/page.tsx": "x"}


@pytest.mark.parametrize(
    ("files", "surfaces"),
    [
        ({**_NEXT, "app/test/page.tsx": "x"}, {"web_ui"}),
        ({**_NEXT, "app/cart/actions.ts": "'use server'"}, {"web_ui", "server"}),
        ({**DJANGO, "pyproject.toml": '[dependency-groups]\nmain = ["Django"]\n'}, {"server"}),
        (
            {"package.json": package("sqlite3", "react"), "src/renderer/index.html": "x", "src/renderer/App.tsx": "x"},
            {"web_ui", "persistence"},
        ),
    ],
    ids=range(4),
)
def test_surfaces_in_less_usual_places(tmp_path, files, surfaces):
    assert look(tmp_path, files).surfaces == surfaces


def test_a_database_package_is_the_server_s_even_if_only_the_web_app_depends_on_it(tmp_path):
    files = {f"web/{path}": text for path, text in {**_NEXT, "package.json": package("next react db")}.items()}
    files |= {"api/package.json": package("express"), "api/index.js": "x"}
    files |= {"db/package.json": package("drizzle-orm", name="db"), "db/index.ts": "x"}
    assert look(tmp_path, files).paths("server") == ["api", "db"]


@pytest.mark.parametrize(("size", "owner"), [(30, "server"), (10, "code")])
def test_a_tool_gets_a_coder_unless_it_is_small_beside_an_app_in_its_language(size, owner):
    files = under("api", API | several("m#.js", size)) | under("cli", {"package.json": package(bin="a")})
    assert owner_of("cli/a1.js", team_of(files | several("cli/a#.js"))) == owner


@pytest.mark.parametrize(("size", "is_stored"), [(5, True), (60, False)])
def test_a_library_s_small_database_adapter_is_no_persistence(size, is_stored):
    files = {"core/package.json": package(files=[]), **several("core/a#.js", size)}
    files |= {"pg/package.json": package("pg", files=[]), **several("pg/a#.js")}
    assert layout_of(files).surfaces["persistence"].present == is_stored


def test_a_module_called_setup_is_no_manifest():
    files = {**PYTHON, "kiln/__init__.py": "", "kiln/setup.py": ""}
    assert [unit.path for unit in layout_of(files).units] == ["."]


def test_a_helper_s_manifest_does_not_outweigh_a_small_c_library():
    files = {**several("a#.c", 3), "data/Project.toml": "", "data/generate.jl": ""}
    assert layout_of(files).surfaces["code"].paths == ["."]


def test_code_at_the_root_takes_no_folder_for_a_few_stray_files():
    root = {"requirements.txt": "", "export.py": "", **several("checks/m#.py"), "web/i18n/pull.py": ""}
    api = {"api/requirements.txt": "flask", "api/app.py": "app = Flask()"}
    team = team_of(root | api | under("web", WEB))
    assert [owner_of(path, team) for path in ("web/src/App.tsx", "checks/m1.py")] == ["web_ui", "server"]


def test_a_few_components_among_a_large_librarys_files_are_no_web_ui():
    samples = several("kiln/report/part#.tsx", 3)
    assert list(team_of(PYTHON | samples | several("kiln/m#.py", 80))) == ["code"]
    assert "web_ui" in team_of(PYTHON | samples)


def test_a_servers_folder_stays_its_own_beside_many_small_ones_of_another_coder():
    server = {"go.mod": "module a\nrequire github.com/gorilla/mux v1", **several("cmd/daemon/m#.go", 30)}
    team = team_of(server | several("cmd/helper#/main.c", 6) | several("native/m#.c", 20))
    assert [owner_of(path, team) for path in ("cmd/daemon/m1.go", "cmd/helper1/main.c")] == ["server", "code"]


def test_a_module_among_components_is_the_clients_unless_it_is_an_action():
    files = {**NEXT, "package.json": package("next @prisma/client"), "ui/form/save.ts": '"use server"'}
    files |= {"ui/badges.ts": 'import { Status } from "@prisma/client"', "components/application/zones.ts": ""}
    team = team_of(files)
    paths = ("ui/badges.ts", "components/application/zones.ts", "ui/form/save.ts")
    assert [owner_of(path, team) for path in paths] == ["web_ui", "web_ui", "server"]


@pytest.mark.parametrize(("beside", "coders"), [(2, ["web_ui", "code"]), (12, ["code"])])
def test_libraries_whose_components_lie_all_over_have_one_coder(beside, coders):
    files = {"core/package.json": package("react react-dom", name="core", files=[]), **several("core/C#.tsx")}
    files |= {"editor/package.json": package("core", files=[]), **several("editor/V#.tsx", beside)}
    assert list(team_of(files | several("editor/m#.ts", 20))) == coders


def test_an_app_that_serves_its_own_docs_is_no_docs_site():
    app = under("front", WEB | {"package.json": package("next react nextra")}) | under("api", API)
    assert list(team_of(app)) == ["server"]
    assert list(team_of(app | several("front/tests/a#.test.ts", 30))) == ["server", "web_ui"]


def test_a_large_library_inside_a_server_s_folder_is_the_server_s():
    server = {"pyproject.toml": '[project]\nname = "a"\ndependencies = ["fastapi"]', "app.py": "app = FastAPI()"}
    library = {"pyproject.toml": '[project]\nname = "b"\n[project.scripts]\nb = "b"', **several("b/m#.py", 30)}
    assert list(team_of(under("api", server) | under("api/packages/b", library))) == ["server"]
    assert list(team_of(under("api", server) | under("packages/b", library))) == ["server", "code"]


@pytest.mark.parametrize(("text", "is_server"), [("", False), ('import polka from "polka";', True)])
def test_a_workspace_s_root_is_a_server_only_if_its_own_code_is(text, is_server):
    files = {"package.json": package("polka", workspaces=[]), **several("lib/m#.js"), "lib/start.js": text}
    assert ("server" in team_of(files | under("web", WEB))) == is_server


def test_a_tool_s_home_page_is_set_aside_under_a_private_name():
    assert list(team_of(PYTHON | under("js/_website", NEXT))) == ["code"]


@pytest.mark.parametrize(("size", "has_server"), [(5, True), (40, False)])
def test_a_few_routes_of_a_large_library_s_page_are_no_server(size, has_server):
    assert ("server" in team_of(PYTHON | several("kiln/m#.py", size) | under("ui", NEXT))) == has_server
