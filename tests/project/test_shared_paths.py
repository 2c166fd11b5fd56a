"""Where the owner is in doubt, no coder is refused; and the guard enforces just what the coders are told."""

import re
import tomllib

import pytest

from tests.guard.support import build, edit_refused
from tests.project.support import package, several
from tests.project.test_owners import API, NEXT, RAILS, WEB, layout_of, under
from tests.support import stnl, write

BACKEND, FRONTEND = "coder-backend", "coder-frontend"
GO_SERVER = {"go.mod": "module shop\nrequire github.com/gin-gonic/gin v1.9.0\n", "main.go": "package main\n"}


def library(name, needs="", **more):
    return under(f"packages/{name}", {"package.json": package(needs, name=name, **more), **several("m#.ts")})


def refused_to(root, path):
    return [agent for agent in (BACKEND, FRONTEND) if edit_refused(root, agent, path)]


def listed(root, agent, heading):
    text = (root / f".claude/agents/{agent}.md").read_text().partition(f"### {heading}\n\n")[2]
    return set(re.findall(r"`(.+)`", text.partition("\n\n")[0]))


def test_a_package_that_either_side_may_use_is_open_to_both(tmp_path):
    stores = [f"store{number}" for number in range(5)]
    files = under("shop", NEXT | {"package.json": package(f"next pg vault {' '.join(stores)}")})
    files |= (
        library("vault")
        | library("unused")
        | library("hooks", "react")
        | library("adapter")
        | several("packages/tiny/a#.ts", 2)
    )
    files |= {"web/package.json": package("react react-dom hooks adapter")}
    root = build(tmp_path, files | {path: text for name in stores for path, text in library(name, "pg").items()})
    for name in ("vault", "unused", "tiny", "adapter"):
        assert refused_to(root, f"packages/{name}/m1.ts") == []
    assert refused_to(root, "packages/store1/m1.ts") == [FRONTEND]
    assert refused_to(root, "packages/hooks/m1.ts") == [BACKEND]
    assert "packages" not in listed(root, BACKEND, "Owned paths")
    assert stnl(root, "explain", "packages/vault/m1.ts")["owner"] == BACKEND


def test_a_background_job_is_the_backend_s(tmp_path):
    jobs = dict.fromkeys(several("shop/jobs/a#.ts", 2), 'import { task } from "@trigger.dev/sdk/v3";')
    root = build(tmp_path, under("shop", NEXT | {"package.json": package("next pg @trigger.dev/sdk")}) | jobs)
    assert stnl(root, "explain", "shop/jobs/a1.ts")["owner"] == BACKEND


def test_what_the_config_takes_from_a_coder_goes_to_no_other(tmp_path):
    files = under("shop", NEXT | {"db/schema.sql": "", "package.json": package("next pg")})
    root = build(tmp_path, files, '[agents.coder-backend]\npaths = ["api"]\n', ("claude", "gemini"))
    assert refused_to(root, "shop/db/schema.sql") == []
    assert stnl(root, "explain", "shop/db/schema.sql")["owner"] is None
    assert refused_to(root, "shop/src/App.tsx") == [BACKEND]
    rules = (root / ".gemini/policies/stnl-guard.toml").read_text()
    assert "belongs to `*`" not in rules and not re.search(r"belongs to `coder-frontend`.*shop", rules)


def test_the_lists_and_the_guard_agree_on_a_large_app(tmp_path):
    files = NEXT | {"package.json": package("next pg")} | several("app/page#/page.tsx", 60)
    files |= dict.fromkeys(several("app/page#/load.ts", 60), 'import pg from "pg";')
    files |= dict.fromkeys(several("app/page#/actions.ts"), '"use server";')
    root = build(tmp_path, under("shop", files))
    owners = tomllib.loads((root / ".stnl/guard.toml").read_text())["owners"]
    enforced = {path for path, owner in owners.items() if owner == BACKEND}
    assert enforced == listed(root, BACKEND, "Owned paths") == {"api", "shop/app/**/actions.ts", "shop/app/api"}
    assert set(owners) - enforced == listed(root, FRONTEND, "Owned paths") == {"shop/**/*.tsx", "web"}
    assert refused_to(root, "shop/app/page59/load.ts") == []
    write(root, {"shop/app/page1/save.ts": 'import pg from "pg";'})
    assert stnl(root, "gate")["status"] == "PASS"


def test_tests_and_tooling_that_serve_both_sides_are_open(tmp_path):
    files = under("shop", RAILS | {"spec/cart_spec.rb": ""}) | {"e2e/cart.ts": "", "docker/start.py": ""}
    root = build(tmp_path, files | library("ui", "react") | {"packages/benchmarks/a.ts": "", "db/schema.sql": ""})
    for path in ("shop/spec/page_spec.rb", "e2e/cart.ts", "docker/start.py", "packages/benchmarks/a.ts"):
        assert refused_to(root, path) == []
    assert refused_to(root, "shop/app/models/a.rb") == refused_to(root, "db/schema.sql") == [FRONTEND]


def test_a_package_that_the_config_gives_away_has_nothing_open(tmp_path):
    config = '[agents.shopper]\nclass = "executor"\ndescription = "Shops."\nprompt = "shop.md"\npaths = ["shop"]\n'
    files = under("shop", NEXT | {"package.json": package("next pg"), "lib/store.ts": 'import pg from "pg";'})
    root = build(tmp_path, files | {"shop.md": "Keep to cents.\n"}, config)
    for path in ("shop/lib/store.ts", "shop/src/App.tsx"):
        assert (refused_to(root, path), edit_refused(root, "shopper", path)) == ([BACKEND, FRONTEND], "")


def test_the_orchestrator_names_no_absent_surface_and_no_open_path(tmp_path):
    root = build(tmp_path, {"install.sh": ""})
    assert "`coder-backend` (server in `api/`)" in (root / ".claude/agents/orchestrator.md").read_text()


def test_a_server_s_modules_among_its_templates_are_open(tmp_path):
    root = build(tmp_path, under("shop", GO_SERVER | several("views/a#.html") | {"views/render.go": ""}))
    assert refused_to(root, "shop/views/render.go") == []
    assert refused_to(root, "shop/views/a1.html") == [BACKEND]


@pytest.mark.parametrize(
    ("page", "neighbour", "is_ui"),
    [("<html><p>Gone", "token_error", False), ("<html><form>", "token_error", True), ("<html><p>Sales", "home", True)],
)
def test_pages_that_only_report_a_failure_are_no_web_ui(page, neighbour, is_ui):
    pages = dict.fromkeys([*several("proxy/views/a#.html"), f"proxy/views/{neighbour}.html"], page)
    assert layout_of(GO_SERVER | pages).surfaces["web_ui"].present == is_ui


def test_a_hosted_docs_site_is_no_surface():
    site = under("fern", WEB | {"fern.config.json": "{}"} | under("worker", API))
    surfaces = layout_of(site | library("sdk", files=[])).surfaces
    assert [name for name, surface in surfaces.items() if surface.present] == ["code"]


def test_an_app_does_not_take_the_published_libraries_that_it_is_only_developed_with():
    files = under("web", WEB | {"package.json": package("react react-dom widgets", "openai")} | several("a#.ts", 20))
    files |= library("openai", "schema", files=[]) | library("schema", files=[]) | library("widgets", files=[])
    surfaces = layout_of(files | library("cli", bin="m0.ts") | several("packages/cli/a#.ts", 20)).surfaces
    assert surfaces["web_ui"].paths == ["packages/widgets", "web"]


def test_a_module_that_only_its_language_ties_to_the_web_app_is_open(tmp_path):
    shipping = under("docker/boot", {"requirements.txt": "flask", "app.py": "app = Flask()"})
    root = build(tmp_path, library("rollout") | shipping | {"npm/install.js": ""})
    assert (
        refused_to(root, "packages/rollout/m1.ts")
        == refused_to(root, "npm/install.js")
        == refused_to(root, "docker/boot/app.py")
        == []
    )


def test_loose_pages_beside_a_web_app_are_open(tmp_path):
    loose = {"tool/app.py": "app = Flask(__name__)", **several("tool/m#.py", 30), **several("skills/public/a#.html")}
    root = build(tmp_path, loose)
    assert stnl(root, "explain", "skills/public/a1.html")["owner"] == FRONTEND
    assert refused_to(root, "skills/public/a1.html") == []


def test_the_owner_of_the_root_shares_what_is_not_code(tmp_path):
    root = build(tmp_path, GO_SERVER)
    for path in (".secrets.baseline", "Dockerfile", "docs/img/cart.png", "specs/cart.feature"):
        assert refused_to(root, path) == []
    assert refused_to(root, "cart.go") == [FRONTEND]


def test_the_owner_of_the_root_gets_the_commands_of_a_package_that_it_shares(tmp_path):
    app = NEXT | {"package.json": package("next pg", scripts={"test": "jest"}), "a.test.ts": ""}
    root = build(tmp_path, GO_SERVER | under("shop", app))
    assert "- test: `npm test` in `shop`" in (root / f".claude/agents/{BACKEND}.md").read_text()


def test_gemini_keeps_the_runner_out_of_a_shared_package_and_no_coder(tmp_path):
    root = build(tmp_path, under("shop", NEXT | {"package.json": package("next pg")}), targets=("gemini",))
    rules = tomllib.loads((root / ".gemini/policies/stnl-guard.toml").read_text())["rule"]
    call = '"command":"rm shop/src/App.tsx"'
    held = {
        rule["subagent"]
        for rule in rules
        if "rm" in rule.get("argsPattern", "") and re.search(rule["argsPattern"].replace("(?i:", "(?:"), call)
    }
    assert held == {"validation-runner"}


def test_a_web_app_keeps_its_few_server_modules_beside_a_real_server(tmp_path):
    files = NEXT | {"lib/session.ts": 'import "server-only";'}
    assert refused_to(build(tmp_path, under("shop", files)), "shop/lib/session.ts") == [BACKEND]


def test_a_loose_folder_is_enforced_only_in_the_product(tmp_path):
    root = build(tmp_path, {"jobs/a.py": "", "tests/test_a.py": "", "examples/a.py": "", "webpack/a.js": ""})
    assert refused_to(root, "jobs/a.py") == [FRONTEND]
    assert refused_to(root, "tests/test_a.py") == refused_to(root, "examples/a.py") == []
    assert refused_to(root, "webpack/a.js") == []
