"""Each ecosystem: the surfaces of typical projects and of their look-alikes, and the test command they imply."""

import json

import pytest

from tests.project.support import GO, NODE, PYTHON, look, package, several

IOS_PROJECT = "SDKROOT = iphoneos;\n"
SWIFT_PACKAGE = "import PackageDescription\n"
GO_MAIN = {"main.go": "package main\n", "main_test.go": "package main\n"}
WEB_SDK = '<Project Sdk="Microsoft.NET.Sdk.Web"><PackageReference Include="Npgsql" /></Project>'
TEST_SDK = '<Project Sdk="Microsoft.NET.Sdk"><PackageReference Include="xunit" /></Project>'
JAVA = {"src/main/java/com/example/Shop.java": "x", "src/test/java/com/example/ShopTest.java": "x"}
DJANGO = {"site/manage.py": "execute_from_command_line()", "site/shop/wsgi.py": "get_wsgi_application()"}


def go_mod(*modules):
    return "module kiln\nrequire (\n" + "".join(f"\t{module}\n" for module in modules) + ")\n"


def pyproject(*needs, more=""):
    return f'[project]\nname = "kiln"\ndependencies = {json.dumps(needs)}\n{more}'


CASES = {
    "api with a hugo site": (
        {"go.mod": "module a", "main.go": "ListenAndServe", **several("website/layouts/a#.html")},
        "server",
        None,
    ),
    "rails engine": ({"a.gemspec": "", "lib/a.rb": "", **several("app/views/a#.erb", 30)}, "web_ui code", None),
    "gem with a few views": ({"a.gemspec": "", "lib/a.rb": "", **several("app/views/a#.erb")}, "code", None),
    "go with a server for its tests": (
        {"go.mod": "module a", "main.go": "", "repotest/server.go": "ListenAndServe"},
        "code",
        None,
    ),
    "lambda function": ({"A.csproj": "<AWSProjectType>Lambda</AWSProjectType>", "A.cs": ""}, "server", None),
    "embedded jetty": ({"build.gradle": "libs.bundles.jetty", "AServer.java": "void main("}, "server", None),
    "editor extension that listens": (
        {"package.json": package("express", engines={"vscode": "1"}), "a.ts": ""},
        "code",
        None,
    ),
    "go cli that serves its web app": (
        {"go.mod": go_mod("github.com/spf13/cobra v1.0.0"), "main.go": "ListenAndServe"}
        | {"ui/package.json": package("vue"), "ui/index.html": "", "ui/A.vue": ""},
        "server web_ui",
        None,
    ),
    "c with one test program": ({"xml.c": "", "xmltest.c": ""}, "code tests", None),
    "c with a look-alike": ({"xml.c": "", "latest.c": ""}, "code", None),
    "crate with doc tests": ({"Cargo.toml": "", "src/lib.rs": "/// ```\n/// a"}, "code tests", "cargo test"),
    "php with a file called migrations": (
        {"composer.json": "{}", "public/index.php": "", "migrations": ""},
        "server",
        None,
    ),
    "solution with a space": (
        {"My App.sln": "", "A.csproj": TEST_SDK, "A.cs": ""},
        "tests",
        "dotnet test 'My App.sln'",
    ),
    "private api that exports its types": (
        {"package.json": package("hono", scripts={"dev": "x"}, exports={}, private=True), "index.ts": "a.listen(1)"},
        "server",
        None,
    ),
    "a page alone in a client's folder": (
        {**GO, **several("a#.go"), "frontend/index.html": ""},
        "code web_ui tests",
        "go test ./...",
    ),
    "angular that renders in advance": (
        {"package.json": package("@angular/core", "@angular/cli"), "src/index.html": "", "src/main.server.ts": ""},
        "web_ui",
        None,
    ),
    "vite with its page elsewhere": (
        {"package.json": package(dev="vite"), "src/app/index.html": "", "src/app/main.ts": ""},
        "web_ui",
        None,
    ),
    "one styled component": (
        {"package.json": package(dev="react", exports={}), "src/Toast.tsx": "", "src/toast.css": ""},
        "web_ui",
        None,
    ),
    "ios app as a package": (
        {"Package.swift": SWIFT_PACKAGE + ".iOS(.v17)", "Shop/ShopApp.swift": "@main WindowGroup {}"},
        "ios",
        None,
    ),
    "rust service in layers": (
        {"Cargo.toml": "[workspace]", "run/Cargo.toml": "", "run/src/main.rs": ""}
        | {"api/Cargo.toml": '[dependencies]\naxum = "1"', "api/src/lib.rs": ""}
        | {"infra/store/Cargo.toml": '[dependencies]\nsqlx = "1"', "infra/store/src/lib.rs": ""},
        "server persistence",
        None,
    ),
    "php scripts": ({"composer.json": "{}", "api/pay.php": "$_POST['a']", "sql/a.sql": ""}, "server persistence", None),
    "flask under mod_wsgi": ({"pyproject.toml": pyproject("flask"), "a.py": "", "web/a.wsgi": ""}, "server", None),
    "published flask app": (
        {"pyproject.toml": pyproject("flask", "peewee", more="classifiers = []\nscripts = {}"), "a.py": "a = Flask()"},
        "server persistence",
        None,
    ),
    "node without a framework": (
        {"package.json": "{}", "server.js": "createServer(); '/api/a'", "db.js": "require('node:sqlite')"},
        "server persistence",
        None,
    ),
    "node that only hands out files": ({"package.json": "{}", "server.js": "createServer()"}, "code", None),
    "library that mentions a store": ({"package.json": package(files=[]), "db.js": "'node:sqlite'"}, "code", None),
    "vite with hosted functions": (
        {"package.json": package("vue"), "index.html": "", "A.vue": "", "netlify/functions/pay.js": "handler"},
        "web_ui server",
        None,
    ),
    "vite with a client for an api": (
        {"package.json": package("vue"), "index.html": "", "A.vue": "", "api/pay.js": "fetch(url)"},
        "web_ui",
        None,
    ),
    "flask with no manifest and one long page": (
        {"app.py": "app = Flask(); sqlite3.connect(a)", "templates/index.html": "<p>a</p>" * 600},
        "server web_ui persistence",
        None,
    ),
    "flask with a short landing page": ({"app.py": "app = Flask()", "templates/index.html": "<p>"}, "server", None),
    "plain php": (
        {"index.php": "", "config.php": "new PDO()", **dict.fromkeys(several("views/a#.php"), "<div>")},
        "server web_ui persistence",
        None,
    ),
    "a page with scripts beside an api": (
        {"go.mod": "module a", "main.go": "ListenAndServe", "board/index.html": "", "board/js/a.js": ""},
        "server web_ui",
        None,
    ),
    "zig with inline tests": (
        {"build.zig": "", "src/main.zig": 'const a = 1;\ntest "adds" {}'},
        "code tests",
        "zig build test",
    ),
    "c that zig builds": ({"build.zig": "", "a.c": "", "tests/a.c": ""}, "code tests", None),
    "haskell api": (
        {
            "api.cabal": "executable api\n  build-depends: scotty, hasql",
            "stack.yaml": "",
            "A.hs": "",
            "test/Spec.hs": "",
        },
        "server persistence tests",
        "stack test",
    ),
    "haskell middleware": (
        {"a.cabal": "library\n  build-depends: scotty\n  -- no executable", "A.hs": "", "test/Spec.hs": ""},
        "code tests",
        "cabal test",
    ),
    "clojure on both sides": (
        {"project.clj": ":main a [compojure] [reagent]", "src/a.clj": "", "ui/a.cljs": "", "test/a_test.clj": ""},
        "server web_ui tests",
        "lein test",
    ),
    "perl module": ({"cpanfile": "", "lib/A.pm": "", "t/basic.t": ""}, "code tests", "prove -lr t"),
    "r package": (
        {"DESCRIPTION": "Package: a", "R/a.R": "", "tests/testthat.R": ""},
        "code tests",
        "Rscript -e 'library(testthat); test_local()'",
    ),
    "julia": (
        {"Project.toml": "", "src/A.jl": "", "test/runtests.jl": ""},
        "code tests",
        "julia --project -e 'using Pkg; Pkg.test()'",
    ),
    "play": ({"build.sbt": "enablePlugins(PlayScala)", "conf/routes": "", "app/A.scala": ""}, "server", None),
    "ansible": ({"roles/web/tasks/main.yml": "", "molecule/default/verify.yml": ""}, "code tests", None),
    "helm": ({"charts/shop/Chart.yaml": "", "charts/shop/templates/a.yaml": ""}, "code", None),
    "terraform in its folder": ({"terraform/main.tf": ""}, "code", None),
    "settings alone": ({"mkdocs.yml": "", "data/a.yaml": ""}, "", None),
    "c with a home page": ({"index.html": "", **several("src/a#.c", 20)}, "code", None),
    "terraform provider": (
        {"go.mod": go_mod("github.com/hashicorp/terraform-plugin-go v1.0.0"), "main.go": "tf5server.Serve("},
        "code",
        None,
    ),
    "express api": (
        {**NODE, "package.json": package("express pg", scripts={"test": "jest"}), "yarn.lock": ""},
        "server persistence tests",
        "yarn test",
    ),
    "express middleware": (
        {**NODE, "package.json": package("express", "pg mocha", files=["src"])},
        "code tests",
        "npx mocha",
    ),
    "vue app": ({"package.json": package("vue"), "index.html": "", "src/App.vue": ""}, "web_ui", None),
    "next site": ({"package.json": package("next"), "app/page.tsx": "", "lib/api/route.ts": ""}, "web_ui", None),
    "next with routes": (
        {"package.json": package("next"), "app/page.tsx": "", "app/api/a/route.ts": ""},
        "web_ui server",
        None,
    ),
    "client with firestore": (
        {"package.json": package("vue firebase"), "index.html": "", "src/App.vue": "", "firestore.rules": ""},
        "web_ui persistence",
        None,
    ),
    "hooks library": (
        {**NODE, "package.json": package(dev="react-dom vitest", exports={}), **several("tests/a#.test.tsx")},
        "code tests",
        "npx vitest run",
    ),
    "terminal ui in react": ({"package.json": package("ink react", bin="a"), **several("src/a#.tsx")}, "code", None),
    "bun": ({**NODE, "package.json": package(scripts={"test": "jest"}), "bun.lock": ""}, "code tests", "bun run test"),
    "package manager field": (
        {**NODE, "package.json": package(scripts={"test": "jest"}, packageManager="pnpm@9"), "yarn.lock": ""},
        "code tests",
        "pnpm test",
    ),
    "react native": (
        {
            "package.json": package("react react-native"),
            **several("src/Screen#.tsx"),
            "ios/Shop.xcodeproj/project.pbxproj": IOS_PROJECT,
            "ios/Shop/AppDelegate.swift": "@main class A: UIResponder {}",
            "ios/ShopTests/ShopTests.m": "",
        },
        "code",
        None,
    ),
    "fastapi under uv": (
        {
            **PYTHON,
            "pyproject.toml": pyproject("FastAPI[all]>=1", "SQLAlchemy"),
            "kiln/main.py": "app = FastAPI()",
            "uv.lock": "",
        },
        "server persistence tests",
        "uv run --with pytest pytest",
    ),
    "flask extension": (
        {**PYTHON, "pyproject.toml": pyproject("flask", more="classifiers = []"), "kiln/app.py": "app = Flask()"},
        "code tests",
        "pytest",
    ),
    "poetry": ({**PYTHON, "pyproject.toml": '[tool.poetry]\nname = "kiln"\n'}, "code tests", "poetry run pytest"),
    "unittest": (
        {"requirements.txt": "requests\n", "kiln.py": "", "tests/test_a.py": "import unittest\ndef test_a(): ..."},
        "code tests",
        "python -m unittest discover tests",
    ),
    "django below its manifest": (
        {
            "pyproject.toml": pyproject("django"),
            **{path.replace("site/", "website/"): text for path, text in DJANGO.items()},
            "website/shop/models.py": "class A(models.Model): ...",
            "website/shop/tests.py": "def test_a(): ...",
            **several("website/shop/templates/shop/page#.html"),
        },
        "server web_ui persistence tests",
        "python manage.py test @ website",
    ),
    "django api with stubs and mail templates": (
        {
            "manage.py": "execute_from_command_line()",
            "shop/tests.py": "# Create your tests here.",
            **several("templates/emails/a#.html"),
            **several("templates/admin/a#.html"),
        },
        "server",
        None,
    ),
    "go api": (
        {**GO_MAIN, "go.mod": go_mod("github.com/go-chi/chi/v5 v5.0.0", "github.com/jackc/pgx/v5 v5.0.0")},
        "server persistence tests",
        "go test ./...",
    ),
    "go with the standard library": (
        {"go.mod": "module kiln\n", "cmd/api/main.go": "http.ListenAndServe()"},
        "server",
        None,
    ),
    "go cli that listens": (
        {
            "go.mod": go_mod("github.com/spf13/cobra v1.0.0", "gorm.io/gorm v1.0.0 // indirect"),
            "main.go": "ListenAndServe",
        },
        "code",
        None,
    ),
    "go cli that serves a database": (
        {"go.mod": go_mod("github.com/spf13/cobra v1.0.0", "modernc.org/sqlite v1.0.0"), "main.go": "ListenAndServe"},
        "server persistence",
        None,
    ),
    "go middleware": ({**GO, "go.mod": go_mod("github.com/gin-gonic/gin v1.0.0")}, "code tests", "go test ./..."),
    "axum api": (
        {"Cargo.toml": '[dependencies]\naxum = "1"\nsqlx = "1"\n', "src/main.rs": "#[cfg(test)]"},
        "server persistence tests",
        "cargo test",
    ),
    "rust library": ({"Cargo.toml": '[dependencies]\naxum = "1"\n', "src/lib.rs": ""}, "code", None),
    "spring": (
        {
            **JAVA,
            "pom.xml": "<artifactId>spring-boot-starter-data-jpa</artifactId>",
            "mvnw": "",
            "src/main/java/com/example/ShopApplication.java": "@SpringBootApplication",
        },
        "server persistence tests",
        "./mvnw test",
    ),
    "java library": (
        {**JAVA, "build.gradle": "testImplementation 'org.postgresql:postgresql'\napi 'x:spring-webmvc'"},
        "code tests",
        "gradle test",
    ),
    "android": (
        {
            "settings.gradle": "",
            "gradlew": "",
            "app/build.gradle": "id 'com.android.application'",
            "app/src/main/java/NoteDatabase.kt": "class A : RoomDatabase()",
            "app/src/test/java/NoteTest.kt": "",
        },
        "code persistence tests",
        "./gradlew test",
    ),
    "razor pages": (
        {
            "Shop.sln": "",
            "src/Web/Web.csproj": WEB_SDK,
            "src/Web/Program.cs": "",
            **several("src/Web/Pages/Page#.cshtml"),
            "src/Checks/Checks.csproj": TEST_SDK,
            "src/Checks/Cart.cs": "",
        },
        "server web_ui persistence tests",
        "dotnet test",
    ),
    "two solutions": (
        {"A.sln": "", "All.sln": "", "a/A.csproj": "", "a/A.cs": "", "b/B.csproj": TEST_SDK, "b/B.cs": ""},
        "code tests",
        "dotnet test A.sln",
    ),
    "rails": (
        {
            "Gemfile": 'gem "rails"\ngem "pg"\n',
            "app/models/a.rb": "",
            **several("app/views/a/page#.html.erb"),
            "spec/a_spec.rb": "",
        },
        "server web_ui persistence tests",
        "bundle exec rspec",
    ),
    "gem tested against rails": (
        {
            "Gemfile": 'gem "rails"\ngem "pg"\n',
            "a.gemspec": "",
            "lib/a.rb": "",
            "test/a_test.rb": "",
            "Rakefile": "TestTask",
        },
        "code tests",
        "bundle exec rake test",
    ),
    "laravel api with its skeleton": (
        {
            "composer.json": '{"require": {"laravel/framework": "1"}}',
            "artisan": "",
            "app/A.php": "",
            "database/migrations/a.php": "",
            "package.json": package(dev="vite axios"),
            **several("resources/js/a#.js", 2),
            "resources/views/welcome.blade.php": "",
            "tests/ATest.php": "",
        },
        "server persistence tests",
        "php artisan test",
    ),
    "php package": (
        {
            "composer.json": '{"scripts": {"test": ["@unit"], "unit": "phpunit"}}',
            "src/A.php": "",
            "tests/ATest.php": "",
        },
        "code tests",
        "composer test",
    ),
    "ios app with a local package": (
        {
            "My Shop.xcodeproj/project.pbxproj": IOS_PROJECT,
            "Shop/ShopApp.swift": "import SwiftData\n@main",
            "Cart/Package.swift": SWIFT_PACKAGE,
            "Cart/Sources/Cart.swift": "",
            "ShopTests/ShopTests.swift": "",
            "Gemfile": 'gem "fastlane"',
        },
        "ios persistence tests",
        "xcodebuild test -project 'My Shop.xcodeproj' -scheme 'My Shop'",
    ),
    "ios set in an xcconfig": (
        {"A.xcodeproj/project.pbxproj": "", "Config/A.xcconfig": IOS_PROJECT, "A/AApp.swift": "@main"},
        "ios",
        None,
    ),
    "mac app": ({"A.xcodeproj/project.pbxproj": "SDKROOT = macosx;", "A/AApp.swift": "@main"}, "code", None),
    "swift library with a demo app": (
        {
            "Package.swift": SWIFT_PACKAGE,
            "Sources/A/Package.swift": "struct Package {}",
            "Tests/ATests/ATests.swift": "",
            "Demo/Demo.xcodeproj/project.pbxproj": IOS_PROJECT,
            "Demo/DemoApp.swift": "@main",
        },
        "code tests",
        "swift test",
    ),
    "vapor": (
        {"Package.swift": SWIFT_PACKAGE + "vapor/vapor vapor/fluent .executableTarget", "Sources/App/main.swift": ""},
        "server persistence",
        None,
    ),
    "flutter": (
        {
            "pubspec.yaml": "name: shop\nfunding: [https://a.example/b]\n"
            "dependencies:\n  flutter:\n    sdk: flutter\n  drift: ^2\n",
            "lib/main.dart": "",
            "test/a_test.dart": "",
            "web/index.html": "",
            "ios/Runner.xcodeproj/project.pbxproj": IOS_PROJECT,
            "ios/Runner/AppDelegate.swift": "@main",
        },
        "code persistence tests",
        "flutter test",
    ),
    "phoenix": (
        {"mix.exs": '{:phoenix, "1"}, {:postgrex, "1"}', "lib/web/router.ex": "", "test/a_test.exs": ""},
        "server persistence tests",
        "mix test",
    ),
    "c with make": ({"src/a.c": "", "tests/a.c": "", "Makefile": "test:\n\t./run\n"}, "code tests", "make test"),
    "plain web page": ({"index.html": "", "app.js": ""}, "web_ui", None),
    "only prose": ({"README.md": "An iOS app with a React frontend and a Postgres server.\n"}, "", None),
}


@pytest.mark.parametrize(("files", "surfaces", "test"), CASES.values(), ids=CASES)
def test_surfaces_and_first_test_command(tmp_path, files, surfaces, test):
    seen = look(tmp_path, files)
    assert seen.surfaces == set(surfaces.split())
    assert seen.runs("test")[:1] == ([test] if test else [])
    assert seen.findings == []
