import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.evidence.docs.citations import find_citations
from stnl.evidence.docs.formats import blocks_of
from tests.support import git, stnl, write

SCRIPTS = {"test": "jest", "lint:all": "eslint .", "release": "changeset publish"}
PROJECT = {
    "stnl.toml": 'targets = ["claude"]\nallowed_models = ["inherit"]\n',
    "README.md": "# Parcels\n\nTracks parcels, at https://github.com/src/parcels.\n",
    "package.json": json.dumps({"scripts": SCRIPTS, "dependencies": {"express": "4", "react": "19", "knip": "^5"}}),
    "Makefile": ".PHONY: check old\ncheck: $(SRC:.a=.b)\n\tnpm test\n$(OUT)-%:\nimage-%:\n\tdocker\nseed:\n\tnode .\n",
    "justfile": "mod ship\n\nfmt:\n    prettier -w .\n",
    "src/index.js": 'const app = require("express")();\napp.listen(3000);\n',
    "src/money/format-price.js": "",
    "src/money/round.ts": "",
    "src/local/.gitignore": "keys.json\n",
    "config/app.example.json": "{}",
    "scripts/check.sh": "npm test\n",
    "test/e2e/index.test.js": 'test("x", () => {});\n',
    "web/package.json": '{"name": "web", "scripts": {"dev": "vite"}}',
    "web/src/App.jsx": "",
    "web/Shop.Core.Tests/a.cs": "",
    "libs/ui/lib/deep/src/cart.js": "",
    "libs/ui/package.json": '{"name": "ui", "scripts": {"test": "jest"}}',
    "check-settings.json": "{}",
    "mise.toml": 'tasks.up = "node ."',
    "web/vendor/semver.js": "",
    "web/tools/pack-all.sh": "",
    "web/src/theme/light/colors.css": "",
    "packages/ui/package.json": '{"scripts": {"build": "tsc"}}',
    "examples/demo/package.json": '{"scripts": {"demo": "node ."}}',
    ".agents/skills/effects/SKILL.md": "# Effects\n",
}


def stale(root, files, command="specialize"):
    result = stnl(write(root, {**PROJECT, **files}), command)
    assert result["exit"] == 0
    return [finding for finding in result["findings"] if finding["rule"].startswith("dead-")]


def delivered(root):
    return "".join(path.read_text() for path in (root / ".claude").rglob("*.md"))


GONE = [
    ("Prices must go through `src/money/tax.js`.", "dead-path", "src/money/tax.js", None),
    ("Round with `src/util/round.ts:12`.", "dead-path", "src/util/round.ts", "src/money/round.ts"),
    ("Read `lib/money/format-price.js` first.", "dead-path", "lib/money/format-price.js", "src/money/format-price.js"),
    ("Handlers live in `src/handlers/**/*.js`.", "dead-path", "src/handlers/", None),
    ("Types are in `/packages/types`.", "dead-path", "/packages/types", None),
    ("The entry point is src/main.js, as ever.", "dead-path", "src/main.js", None),
    ("Follow [the guide](docs/style%20guide.md#names).", "dead-path", "docs/style guide.md", None),
    ("Never edit `src/money/format.js` by hand.", "dead-path", "src/money/format.js", "src/money/format-price.js"),
    ("Helpers, e.g. `src/moneys/round.ts`, are pure.", "dead-path", "src/moneys/round.ts", "src/money/round.ts"),
    ("Run `npx eslint src/indexs.js`.", "dead-path", "src/indexs.js", "src/index.js"),
    ("See [it](web/Shop.Core.Test/a.cs).", "dead-path", "web/Shop.Core.Test/a.cs", "web/Shop.Core.Tests/a.cs"),
    ("Always run `npm run verify` before you commit.", "dead-command", "npm run verify", None),
    ("Start it with `yarn warm:up`.", "dead-command", "yarn warm:up", None),
    ("Run `CI=1 pnpm lint --fix`.", "dead-command", "pnpm lint", "pnpm lint:all"),
    ("Run `pnpm --filter web smoke`.", "dead-command", "pnpm --filter web smoke", None),
    ("Run `make old`.", "dead-command", "make old", None),
    ("Run `bash scripts/checks.sh`.", "dead-command", "scripts/checks.sh", "scripts/check.sh"),
    ("Never query in a route; call `src/money/rounds_db.ts`.", "dead-path", "src/money/rounds_db.ts", None),
    ("Don't round by hand, use `src/money/cents.js`.", "dead-path", "src/money/cents.js", None),
    ("Add each new rate to `src/money/rates.js`.", "dead-path", "src/money/rates.js", None),
    ("Create each parser in `src/parsers/`.", "dead-path", "src/parsers/", None),
    ("For an example, see `src/money/vat.js`.", "dead-path", "src/money/vat.js", None),
    ("From the repo root, run `make vet`.", "dead-command", "make vet", None),
    ("Start from [the handlers](./src/routes/).", "dead-path", "./src/routes/", None),
    ("Themes are in `web/theme/light`.", "dead-path", "web/theme/light", "web/src/theme/light"),
    ("Always keep state in Redux.", "dead-framework", "Redux", None),
]

FINE = [
    "Always use React.",
    "```sh\ncurl -O https://example.test/setup.sh\n./setup.sh\n```",
    "Always follow Angular commit conventions, and [my notes](~/notes/node.md).",
    "```mermaid\nU --> W[Client / packages/ui]\n```",
    "Run one with `pytest test/e2e/indexs.test.js::adds`.",
    "The suite is in `./test/e2e`, the app in `src/App.jsx`, and rounding in `src/money/round.js`.",
    "Import `money/round`, call `api/v1` and `net/http`, and branch as `fix/login`.",
    "Do not bring back `src/globals.js`, `src/state.js` or `npm run legacy`.",
    "`src/old.js` was removed.",
    "Never use these:\n  - `src/money/float.js`",
    "Create `src/money/fees.js` for new fees.",
    "Name tests after the module, such as `test/e2e/orders.test.js`.",
    "Run `npx jest test/e2e/orders.test.js` or `npx tsc --outFile src/all.js`.",
    "Keys are in `src/local/keys.json`, settings in `config/app.json`, and output in `dist/index.js`.",
    "Each feature has `src/my-feature/index.js` and `src/<name>/index.js`.",
    "Agents are in `.claude/agents/mine.md`; read `../other/README.md` too.",
    "Run `make check`, `make image-web`, `npm install`, `pnpm audit`, `pnpm knip` and `pnpm changeset`.",
    "In `examples/demo`, run `npm run demo`, `npm run <script>` or `cd ../other && npm run build`.",
    "Run `just ship now` or `just ship::sign` on `parcels/src/index.js`.",
    "Here is how:\n\n```sh\ngit clone https://example.test/tool\ncd tool\nmake binary\n```",
    "旧 `src/old/` 形式は廃止",
    "Serve `/config/health` from `/src/app.js` in the image, and see `/packages/ui`.",
    "Run `npm run dev`.",
    "```sh\nnpx create-parcels my-app\nnpm run claim\n```",
    "Run `mise run mine`.",
    "Answer `src/list` and `src/money/Ledger`. Put the rule at `src/money/rule.js`.",
    'Run `ssh box "true && make vet"`.',
    "The cart is `src/cart.js`, a writer goes in `src/writer_mytype.js`, and notes in `Inbox/`.",
    "Run `dotnet test web/Project.Tests/Project.Tests.csproj`.",
    "Pages are `src/[page]/index.js`, and checks `src/money/CHECK_NAME.js`. We call @src/money.js too.",
    "Users may use Vue, Svelte, or nothing. Follow [Django](https://h.test) in style.",
    "`npm run deploy:all` 자동 실행 금지",
    "File an issue in `src/community`, and label it `kind/*`; the src/moneys errors go there too.",
    "In the infra repository, run `make apply`. Create a folder in `src/NewFeature/`.",
    "See [`money/round.md`](src/money/round.ts), [Order](shop.Order) and [the notes](../tree/main/README.md).",
    "Turn on `web/ssr`, call `src/useMoney`, run `make CI=1 target` and `go get example.com/src/tool.go`.",
    "Colours are in `web/colors.css`.",
    "```sh\napt install gcc \\\n  make git\n```",
    "Schemas are in `src/money/[kind]/`, and packagers ship `usr/share/round.ts`.",
    "Run `cd src && node local/keys.json`.",
    "| Right | Wrong |\n|---|---|\n| `src/money/round.ts` | `src/money/helpers.ts` |",
    "```\nscript/\n```",
    "TODO: [Taxes](./taxes.md). Name it `check.json`.",
    "```\nPASS src/moneys/round.ts\n```",
    '```json\n"quick": "jest -o"\n```\n\nThen run `npm run quick`.',
    "Prefer plain state instead of Redux. Vue inspired it.",
    "### Planned\n\n- [Taxes](src/money/taxes.js)",
    "Migrations are `src/money/YYYYMMDD-subject.js`.",
    "Carts are in `libs/ui/src`.",
    "Subjects could be:\n\n- `make tidy`",
    "Run something like this:\n\n```sh\n./t100-split.sh -r\n```",
    "```sh\n# Wrong\nnpm run gone\n```",
    "```js\nimport x from 'src/gone.js'\n```",
]


@pytest.mark.parametrize("gone", [GONE[start::4] for start in range(4)])
def test_what_is_gone_is_named_with_its_line_and_likely_name(tmp_path, gone):
    text = "# Rules\n\n" + "".join(f"- Mind this.\n  {line}\n" for line, *_ in gone)
    found = stale(tmp_path, {"AGENTS.md": text})
    assert [
        (each["line"], each["rule"], each["message"].split("`")[1], [*each["remedy"].split("`"), None][1])
        for each in found
    ] == [(4 + 2 * number, *expected) for number, (_, *expected) in enumerate(gone)]
    assert [each for each in stnl(tmp_path, "gate")["findings"] if each["rule"].startswith("dead-")] == found


def test_no_vendored_namesake_is_suggested_nor_one_in_a_folder_that_the_doc_cannot_mean(tmp_path):
    found = stale(tmp_path, {"AGENTS.md": "- Parse with `src/money/semver.js`.\n- Run `./tools/pack.sh`.\n"})
    assert [each["remedy"] for each in found] == ["Correct the doc, or remove the line."] * 2


def test_what_exists_or_need_not_is_no_finding(tmp_path):
    text = "# Rules\n\n" + "".join(f"## Mind\n\n{line}\n\n" for line in FINE)
    nested = "# Web\n\n- You must read `../.agents/skills/effects/SKILL.md`.\n- Follow React/Next.js guidance.\n"
    others = {
        "docs/site/README.md": "See [a](../shop/order.list/), [b](../shop/order.js/), [c](../shop/order.get).\n",
        "docs/money.md": "Read [the reference](reference/index.md).\n",
        "docs/design/README.md": "Change [the store](../../src/store.js).\n",
        "eng/common/README.md": "See [the pipeline](../../azure-pipelines.yml).\n",
        "web/AGENTS.md": nested + "- Go [back](../script/).\n",
        "web/rest/README.md": "See [the API](docs/Api.md).\n",
        "web/rest/.openapi-generator-ignore": "",
        "libs/ui/AGENTS.md": "Import `ui/forms/button`.\n",
    }
    assert stale(tmp_path, {"AGENTS.md": text, **others}) == []


def test_a_dead_order_is_withheld_and_a_ban_or_an_aside_is_delivered(tmp_path):
    rules = [
        "You must always run `npm run verify` before you commit.",
        "You must never bring back `src/globals.js`.",
        "Money must always be an integer number of `cents` (see `src/money/notes.js`).",
        "You must always follow [the price guide](docs/prices.md) for each `Money` field.",
        "You must never call `new` on a `Ledger`. Its factory is in [Ledgers](src/ledgers.js).",
    ]
    text = "# Contributing\n\n## Rules\n\n" + "".join(f"- {rule}\n" for rule in rules)
    assert len(stale(tmp_path, {"CONTRIBUTING.md": text})) == 4
    assert [rule[:32] in delivered(tmp_path) for rule in rules] == [False, True, True, False, True]


def test_one_doc_cannot_flood_the_report(tmp_path):
    def rules(lines):
        return [each["rule"] for each in stale(tmp_path, {"AGENTS.md": "".join(f"- {line}\n" for line in lines)})]

    links = [f"[Step](docs/step{number}.md)" for number in range(12)]
    assert rules([*links, "`npm run verify`"]) == ["dead-path"] * 3 + ["dead-command"]
    assert rules(f"`npm run step{number}`" for number in range(12)) == ["dead-command"] * 10


def test_a_readme_counts_only_where_it_speaks_to_contributors(tmp_path):
    text = "# Parcels\n\nRun `npm run ship`. [More](docs/more.md)\n\n## Development\n\n```sh\nnpm run verify\n```\n"
    found = stale(tmp_path, {"README.md": text, "docs/plans/2020.md": "# Testing\n\nRun `npm run then`.\n"})
    assert [(each["rule"], each["line"]) for each in found] == [("dead-path", 3), ("dead-command", 8)]


def test_a_rule_on_any_page_is_checked_before_it_is_quoted(tmp_path):
    text = "# Money\n\n## Rules\n\n- You must always round prices with `src/money/tax.js`, never with `Math.round`.\n"
    assert [each["line"] for each in stale(tmp_path, {"docs/money.md": text})] == [5]
    assert "tax.js" not in delivered(tmp_path)


def test_a_guide_whose_paths_are_nearly_all_absent_describes_another_project(tmp_path):
    plugin = "# Plugins\n\n" + "".join(f"- `src/{name}.js`\n" for name in ("load", "save", "quit", "index"))
    assert stale(tmp_path, {"CONTRIBUTING.md": plugin}) == []
    assert len(stale(tmp_path, {"CONTRIBUTING.md": plugin + "- `scripts/check.sh`\n"})) == 3


def test_a_folder_may_be_a_project_of_its_own(tmp_path):
    text = "# Testing\n\nRun `make vet`. See [the notes](notes.md).\n"
    assert len(stale(tmp_path, {"libs/ui/README.md": text})) == 2
    assert len(stale(tmp_path, {"libs/CMakeLists.txt": ""})) == 1
    assert stale(tmp_path, {"libs/ui/LICENSE": ""}) == []


def test_what_follows_a_clone_of_another_repository_is_its_own(tmp_path):
    step = "## Step\n\nRun `git clone https://h.test/me/{0}.git`.\n\nRun `make {0}`.\n\n"
    text = step.format("tool") + step.format("parcels")
    found = stale(tmp_path, {"CONTRIBUTING.md": text, "web/README.md": text.replace("Step", "Testing")})
    assert [(each["path"], each["message"].split("`")[1]) for each in found] == [("CONTRIBUTING.md", "make parcels")]


def test_a_page_is_held_to_no_path_and_to_a_task_only_if_a_new_name_shows(tmp_path):
    text = "# Testing\n\nTaxes: `src/money/tax.js`, `src/moneys/round.ts`.\n\n```sh\nmake vet\n(host)$ yarn lint\n```\n"
    found = stale(tmp_path, {"docs/money.md": text})
    assert [each["message"].split("`")[1] for each in found] == ["yarn lint"]


def test_a_recipe_is_checked_where_it_takes_a_file_to_exist(tmp_path):
    text = "# Adding a tax\n\n1. File: `src/money/vat.js`\n2. Register it in `src/money/taxes.js`.\n"
    assert [each["line"] for each in stale(tmp_path, {"AGENTS.md": text})] == [4]


def test_a_renamed_file_is_told_by_how_its_name_starts(tmp_path):
    (finding,) = stale(tmp_path, {"AGENTS.md": "Call `src/orders.js`.\n", "src/order_service.js": ""})
    assert finding["remedy"] == "Did you mean `src/order_service.js`?"


@pytest.mark.parametrize(
    ("link", "real", "shown"),
    [("AGENTS.md", "web/AGENTS.md", "web/AGENTS.md"), ("CONTRIBUTING.md", "web/notes.txt", "CONTRIBUTING.md")],
)
def test_a_guide_that_is_linked_elsewhere_need_be_right_in_one_place(tmp_path, link, real, shown):
    (tmp_path / link).symlink_to(real)
    found = stale(tmp_path, {real: "Read [the app](./src/App.jsx) and [its store](./src/store.js).\n"})
    assert [(each["path"], each["message"].split("`")[1]) for each in found] == [(shown, "./src/store.js")]


def test_a_dead_order_is_not_quoted_through_a_link(tmp_path):
    (tmp_path / "CONTRIBUTING.md").symlink_to("docs/CONTRIBUTING.md")
    text = "# Contributing\n\n## Rules\n\n- You must always run `npm run verify` before you commit.\n"
    assert len(stale(tmp_path, {"docs/CONTRIBUTING.md": text})) == 1
    assert "You must always run" not in delivered(tmp_path)


def test_a_rule_file_whose_folder_is_gone(tmp_path):
    rule = "---\ndescription: Money\nglobs: src/cash/**/*.js, src/money/**, **/*.ts\n---\nUse cents.\n"
    (finding,) = stale(tmp_path, {".cursor/rules/money.mdc": rule})
    assert (finding["line"], "`src/cash/`" in finding["message"]) == (3, True)


def test_a_finding_follows_its_line_and_goes_when_the_file_is_back(tmp_path):
    rule = "Prices must go through `src/money/tax.js`.\n"
    assert [each["line"] for each in stale(tmp_path, {"AGENTS.md": rule})] == [1]
    assert [each["line"] for each in stale(tmp_path, {"AGENTS.md": "\n\n" + rule})] == [3]
    assert stale(tmp_path, {"src/money/tax.js": ""}) == []


def test_a_submodule_and_the_ignore_files_above_the_root_are_not_judged(tmp_path):
    app = write(tmp_path / "app", {**PROJECT, "AGENTS.md": "Use `src/shared/money.js` and `src/private.json`.\n"})
    write(tmp_path, {".gitignore": "/app/src/private.json\n"})
    git(tmp_path, "init")
    git(tmp_path, "add", "-A")
    git(tmp_path, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},app/src/shared")
    assert stale(app, {}) == []


PIECES = st.sampled_from([*"`/.() \n*#;|", "\n```\n", "cd ", "npm run ", "src", "a.js", "](", "[", "never ", "../"])


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(PIECES, max_size=30))
def test_any_text_gives_citations_within_its_lines(pieces):
    text = "".join(pieces)
    for citation in find_citations(blocks_of("AGENTS.md", text)):
        assert citation["text"] and 1 <= citation["line"] <= citation["end_line"] <= text.count("\n") + 1


def test_a_suggested_script_gets_the_verb_that_npm_needs(tmp_path):
    files = {"package.json": '{"scripts": {"test:unit": "jest"}}', "libs/ui/package.json": "{}"}
    (found,) = stale(tmp_path, {**files, "AGENTS.md": "Always run `npm test`."})
    assert found["remedy"] == "Did you mean `npm run test:unit`?"


def test_a_doc_that_was_copied_in_is_not_judged(tmp_path):
    readme = "# Json\n\nRead [the guide](doc/guide.md).\n"
    found = stale(tmp_path, {"libs/externals/README.md": readme, "libs/ui/README.md": readme})
    assert [each["path"] for each in found] == ["libs/ui/README.md"]


def test_a_namesake_elsewhere_is_not_suggested_for_a_common_name(tmp_path):
    (found,) = stale(tmp_path, {"AGENTS.md": "Cases are in `src/money/index.test.js`."})
    assert found["remedy"] == "Correct the doc, or remove the line."
