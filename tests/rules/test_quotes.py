"""The blocks that are quoted, their scopes, and the index."""

import re

import pytest

from stnl.evidence.records import SURE
from stnl.facts.rules.room import GENERAL_INDEX_ROOM, ROOM
from stnl.team.rule_table import CONDITION
from tests.docs_evidence.helpers import FULL_STACK, bullets, claims, loaded, rule_files, specialize
from tests.support import append, changed, edit, example, rules, stnl, write

RULE = "Never call `retry()` from a handler."
MANY = [f"Always check limit {number} of the `quota` table before saving a row." for number in range(400)]
EVERY = [
    "backend/app/main.py",
    "backend/migrations/0001_start.py",
    "backend/tests/test_main.py",
    "frontend/src/App.tsx",
]
BACKEND, (_, MIGRATION, TEST, FRONTEND) = EVERY[:3], EVERY


@pytest.mark.parametrize(
    ("path", "text", "where"),
    [
        ("CONTRIBUTING.md", bullets(RULE), EVERY),
        ("backend/README.md", bullets(RULE), BACKEND),
        ("backend/docs/rules.md", bullets(RULE), BACKEND),
        ("backend/docs/contributing.md", bullets(RULE), EVERY),
        ("backend/app/docs/contributing.md", bullets(RULE), BACKEND[:1]),
        ("frontend/CONTRIBUTING.md", bullets(RULE), [FRONTEND]),
        (".github/workflows/README.md", bullets(RULE), []),
        (".changeset/README.md", bullets(RULE), EVERY),
        ("docs/frontend.md", bullets(RULE), [FRONTEND]),
        ("docs/frontend.md", bullets(RULE, heading="Backend calls"), [FRONTEND]),
        ("CONTRIBUTING.md", "# Contributing to React\n\n" + bullets(RULE), EVERY),
        ("CONTRIBUTING.md", bullets(RULE, heading="Python"), BACKEND),
        ("CONTRIBUTING.md", bullets(RULE, heading="Python dependencies"), EVERY),
        ("CONTRIBUTING.md", bullets(RULE, heading="The `backend/migrations` folder"), [MIGRATION]),
        ("CONTRIBUTING.md", bullets(RULE, heading="Migrações"), [MIGRATION]),
        ("CONTRIBUTING.md", bullets(RULE, heading="Testing"), [TEST]),
        ("CONTRIBUTING.md", "## Testing\n\n#" + bullets(RULE), EVERY),
        ("CONTRIBUTING.md", bullets("Never `retry()` a test in a pull request.", heading="Testing"), EVERY),
        ("CONTRIBUTING.md", bullets("New routes must have a test that calls `retry()`.", heading="Testing"), EVERY),
        ("CONTRIBUTING.md", bullets("Always add a test that calls `retry()`.", heading="Testing"), EVERY),
        ("CONTRIBUTING.md", bullets(RULE, heading="Test"), EVERY),
        ("CONTRIBUTING.md", bullets(RULE, heading="Markdown"), []),
        ("CONTRIBUTING.md", bullets("In Python code, never call `retry()`."), BACKEND),
        ("README/STYLE.md", bullets(RULE), EVERY),
        ("docs/README-style.md", bullets(RULE), EVERY),
        ("docs/adr/README.md", bullets(RULE), []),
        ("docs/coders/README.md", bullets(RULE), []),
        ("docs/coders/README.md", f"See `{'`, `'.join(EVERY)}`.\n\n{bullets(RULE)}", EVERY),
        ("backend/app/docs/README.md", f"See `{'`, `'.join(EVERY)}`.\n\n{bullets(RULE)}", BACKEND[:1]),
        ("CONTRIBUTING.md", bullets(RULE, heading="Mock services"), EVERY),
        ("CONTRIBUTING.md", bullets(RULE, heading="Linting and testing"), EVERY),
        ("CONTRIBUTING.md", bullets(RULE, heading="Rust"), []),
        ("CONTRIBUTING.md", bullets("Never skip `retry()`: write a failing test first.", heading="Testing"), EVERY),
        ("CONTRIBUTING.md", bullets("React components must not `retry()` the backend."), [FRONTEND]),
        ("CONTRIBUTING.md", bullets("Files in `backend/migrations/` must not `retry()`."), [MIGRATION]),
        ("CONTRIBUTING.md", bullets("Data steps in `backend/migrations/` must not `retry()`."), [MIGRATION]),
        ("CONTRIBUTING.md", bullets("Never call `retry()` in `backend/migrations/`."), [MIGRATION]),
        ("CONTRIBUTING.md", bullets("Never `retry()` what is in `backend/migrations/`."), BACKEND),
        ("CONTRIBUTING.md", bullets("`migrations/` must not `retry()`."), [MIGRATION]),
        ("CONTRIBUTING.md", bullets("Never `retry()` outside `backend/app/reports.py`."), BACKEND),
        ("CONTRIBUTING.md", bullets("Never `retry()` `backend/app/reports.py` from the frontend."), EVERY),
        ("CONTRIBUTING.md", f"## Calls\n\n{RULE}\n\n```tsx\nonce()\n```\n", [FRONTEND]),
        ("docs/jobs.md", f"See `backend/app/main.py` and `backend/app/reports.py`.\n\n{bullets(RULE)}", BACKEND),
    ],
)
def test_a_rule_loads_once_where_it_applies(tmp_path, path, text, where):
    specialize(tmp_path, {path: text}, settings='outputs = ["rules"]\n')
    assert [loaded(tmp_path, each).count("`retry()`") for each in EVERY] == [int(each in where) for each in EVERY]


@pytest.mark.parametrize(
    ("text", "where"),
    [
        (f"## Calls\n\n{RULE}\n\n```c\nonce();\n```\n", ["lib/a.c"]),
        (bullets(RULE, heading="C++ code"), ["lib/a.c"]),
        (f"## Changelog\n\n{RULE}\n\n```c\nonce();\n```\n", ["lib/a.c", "CMakeLists.txt", "src/shop/orders.py"]),
        (bullets(RULE, heading="CMake"), ["CMakeLists.txt"]),
        (
            "# Guide\n\n## Style\n\n" + "```c\nonce();\n```\n\n" * 3 + "#" + bullets(RULE, heading="Python"),
            ["src/shop/orders.py"],
        ),
        (f"## Python bindings\n\n{RULE}\n\n```c\nonce();\n```\n", ["lib/a.c", "src/shop/orders.py"]),
        (bullets(RULE, heading="Building & Testing"), ["lib/a.c", "CMakeLists.txt", "src/shop/orders.py"]),
        (bullets("Never `retry()` a call to `shop.orders.total`."), ["src/shop/orders.py"]),
        (bullets("Never `retry()` if `shop.debug` is set."), ["lib/a.c", "CMakeLists.txt", "src/shop/orders.py"]),
    ],
)
def test_a_sample_a_heading_or_a_module_gives_the_language(tmp_path, text, where):
    files = dict.fromkeys(["lib/a.c", "CMakeLists.txt", "src/shop/orders.py"], "")
    specialize(tmp_path, {**files, "tests/a.sh": "", "CONTRIBUTING.md": text})
    assert [path for path in files if "`retry()`" in loaded(tmp_path, path)] == where


@pytest.mark.parametrize(("other", "reaches_views"), [("sh", False), ("erb", True)])
def test_a_doc_with_samples_of_markup_is_not_about_styles_alone(tmp_path, other, reaches_views):
    samples = "".join(f"## Part {at}\n\n```{each}\nx\n```\n\n" for at, each in enumerate(["scss"] * 3 + [other]))
    specialize(
        tmp_path, {"app/a.erb": "", "app/a.rb": "", "app/a.scss": "", "docs/conventions.md": bullets(RULE) + samples}
    )
    assert ("`retry()`" in loaded(tmp_path, "app/a.erb")) == reaches_views


@pytest.mark.parametrize(
    ("path", "more", "where"),
    [
        ("STYLE.md", "", []),
        ("WRITING_STYLE.md", "", ["README.md"]),
        ("STYLE.md", "Name each function, class, method and variable well.", ["README.md", EVERY[0]]),
        ("CODE_STYLE.md", "", ["README.md", EVERY[0]]),
    ],
)
def test_a_guide_to_writing_is_for_docs_if_it_says_so(tmp_path, path, more, where):
    prose = "Mind the voice, tone, tense and grammar of each sentence."
    specialize(tmp_path, {path: f"{prose} {more}\n\n{bullets(RULE)}"})
    assert [each for each in ("README.md", EVERY[0]) if RULE in loaded(tmp_path, each)] == where


@pytest.mark.parametrize(
    ("path", "is_for_code"), [("docs/CONTRIBUTING.md", False), ("website/STYLE.md", False), ("docs/hacking.md", True)]
)
def test_a_sites_own_guide_is_for_the_site(tmp_path, path, is_for_code):
    site = path.partition("/")[0]
    specialize(tmp_path, {"CONTRIBUTING.md": "# Hi\n", f"{site}/package.json": "{}", path: bullets(RULE)})
    assert RULE in loaded(tmp_path, f"{site}/a.md") and (RULE in loaded(tmp_path)) == is_for_code


@pytest.mark.parametrize(("unit", "folder"), [("site", "docs"), ("site", "content/en/docs"), ("shop", "content/pages")])
def test_a_page_of_the_projects_site_is_not_about_the_site(tmp_path, unit, folder):
    app = {path.replace("frontend/", f"{unit}/"): text for path, text in FULL_STACK.items() if "/" in path}
    page = f"{unit}/{folder}/coding_guidelines.md"
    specialize(tmp_path, {**app, page: bullets(RULE), "CONTRIBUTING.md": f"Follow [the guidelines]({page}).\n"})
    assert "`retry()`" in loaded(tmp_path, EVERY[0])


@pytest.mark.parametrize(("heading", "is_named"), [("The tax package", True), ("`tax`", True), ("Tax", False)])
def test_a_heading_that_names_a_package(tmp_path, heading, is_named):
    packages = {
        f"packages/{name}/package.json": f'{{"name": "@a/{name}", "exports": "./index.js"}}' for name in ("tax", "mail")
    }
    code = {f"packages/{name}/{stem}.js": "1\n" for name in ("tax", "mail") for stem in ("index", *"abcdefghij")}
    specialize(tmp_path, {**packages, **code, "CONTRIBUTING.md": bullets(RULE, heading=heading)})
    assert RULE in loaded(tmp_path, "packages/tax/index.js")
    assert (RULE not in loaded(tmp_path, "packages/mail/index.js")) == is_named


def test_a_rule_is_shown_with_its_heading_source_lead_in_and_scope(tmp_path):
    second = "Never hold a `Lock` across a call to another service."
    specialize(tmp_path, {"docs/rules.md": f"# Rules\n\n## Backend\n\nIn a job:\n\n- {RULE}\n- {second}\n"})
    shown = f"# Rules for `backend/**`\n\n{CONDITION}\n\n## Rules › Backend (`docs/rules.md#backend`)\n"
    shown += f"- In a job:\n  - {RULE}\n  - {second}\n"
    assert shown in rule_files(tmp_path)["for-backend.md"]


def test_the_example_has_all_six_classes_each_in_its_place(tmp_path):
    repo = example(tmp_path)
    assert stnl(repo, "specialize", "--target", "claude")["exit"] == 0
    assert len({claim["class"] for claim in stnl(repo, "explain")["claims"] if claim["shown_in"]}) == 6
    assert "- Exception: The health check" in loaded(repo) and "- Example: See" in loaded(repo)
    agents = {path.stem: path.read_text() for path in (repo / ".claude/agents").iterdir()}
    assert [name for name, text in agents.items() if "Should stock be reserved" in text] == ["planner"]
    assert "360 pixels" in agents["validation-runner"] and "360 pixels" not in agents["coder-frontend"]


def test_a_rule_on_process_reaches_the_orchestrator_once(tmp_path):
    process = "Write the failing test first."
    specialize(tmp_path, {"CONTRIBUTING.md": bullets(process, RULE)}, ["claude", "codex"])
    router, planner = ((tmp_path / f".codex/agents/{name}.toml").read_text() for name in ("orchestrator", "planner"))
    assert process in router and RULE not in router and "general.md" not in router
    assert "- Every file: `.stnl/rules/general.md`" in planner
    assert process in loaded(tmp_path) and process not in (tmp_path / ".claude/agents/orchestrator.md").read_text()


def test_a_crowded_folder_takes_nothing_from_the_root_or_its_neighbour(tmp_path):
    files = {
        "backend/CONTRIBUTING.md": bullets(*MANY),
        "CONTRIBUTING.md": bullets("Money is stored in cents."),
        "frontend/README.md": bullets(RULE),
    }
    specialize(tmp_path, files)
    text = loaded(tmp_path)
    assert "in cents" in text and len(text) < ROOM and RULE in loaded(tmp_path, FRONTEND)
    more = re.search(r"`backend/CONTRIBUTING.md#rules` \((\d+) more rules\)", text)
    assert int(more[1]) + text.count("Always check limit") == len(MANY)


def test_core_rules_come_before_those_of_a_feature_and_exceptions_always_come(tmp_path):
    exception = bullets("The old billing bridge, for now.", heading="Exceptions")
    specialize(
        tmp_path, {"docs/features/quota.md": bullets(*MANY), "docs/rules.md": bullets("Keep it flat.") + exception}
    )
    assert "Keep it flat." in loaded(tmp_path) and "Exception: The old billing bridge" in loaded(tmp_path)


def test_an_exception_is_not_shown_without_a_rule(tmp_path):
    exception = "The billing bridge is exempt, and must always call `retry()` itself."
    specialize(tmp_path, {"CONTRIBUTING.md": bullets(exception, heading="Calls")})
    assert exception not in loaded(tmp_path)
    specialize(tmp_path, {"CONTRIBUTING.md": bullets(RULE, exception, heading="Calls")})
    assert f"Exception: {exception}" in loaded(tmp_path)


def test_a_list_of_exceptions_belongs_to_its_own_section(tmp_path):
    listed = "Exceptions:\n\n" + f"- The billing bridge may skip it{', as it always has' * 20}.\n" * 2
    specialize(tmp_path, {"docs/development.md": f"{bullets(RULE, heading='Calls')}\n## Review\n\n{listed}"})
    assert RULE in loaded(tmp_path) and "billing bridge" not in loaded(tmp_path)


def test_a_repeat_is_shown_once_and_a_lookalike_is_kept(tmp_path):
    files = {
        "CONTRIBUTING.md": bullets("Orders must not import payments."),
        "backend/README.md": bullets("**Orders** must not import payments", "Payments must not import orders."),
    }
    specialize(tmp_path, files)
    assert re.findall(r"(\w+) must not import", loaded(tmp_path)) == ["Payments", "Orders"]


def test_the_wider_of_two_copies_stays_whichever_scores_higher(tmp_path):
    specialize(tmp_path, {"README.md": bullets(RULE, heading="Notes"), "backend/docs/rules.md": bullets(RULE)})
    assert loaded(tmp_path).count(RULE) == loaded(tmp_path, FRONTEND).count(RULE) == 1


def test_a_lead_in_that_is_quoted_itself_stands_once(tmp_path):
    lead, more = "Never call `sleep()` in a job. In a job, do this:", "- The sky is blue on most days.\n" * 30
    specialize(
        tmp_path,
        {"docs/rules.md": f"## Jobs\n\n{lead}\n\n- {MANY[0]}\n{more}"},
        settings='[rules]\npin = ["docs/rules.md"]',
    )
    assert f"jobs`)\n- {lead}\n  - {MANY[0]}\n" in loaded(tmp_path)


def test_a_list_that_is_quoted_in_part_says_so(tmp_path):
    text = "## Rules\n\nIn a job:\n\n" + "".join(f"- {rule}\n" for rule in MANY[:15])
    specialize(tmp_path, {"docs/rules.md": text})
    assert "[…]" not in loaded(tmp_path)
    specialize(tmp_path, {}, settings='[rules]\ndrop = ["docs/rules.md#rules:Always check limit 3"]')
    assert f"  - {MANY[14]}\n  - […]\n" in loaded(tmp_path)


@pytest.mark.parametrize(("scores", "count"), [((SURE, 10), 2), ((SURE - 1, 10), 0)])
def test_an_unsure_item_needs_a_sure_one_in_its_list(tmp_path, monkeypatch, scores, count):
    text = "## Rules\n\nIn a job:\n\n" + "".join(f"- {rule * 5}\n" for rule in MANY[:3])
    monkeypatch.setattr("stnl.evidence.docs.document.scores", lambda _, passages, __: [*scores, -300][: len(passages)])
    specialize(tmp_path, {"CONTRIBUTING.md": text})
    assert loaded(tmp_path).count("- Always check") == count


@pytest.mark.parametrize(
    ("path", "sure", "instructions", "bar"),
    [
        ("HACKING.md", 0, 0, 10),
        ("HACKING.md", 1, 0, -8),
        ("HACKING.md", 3, 0, -26),
        ("backend/app/README.md", 0, 0, 80),
        ("docs/adr/0001-limits.md", 0, 0, 80),
        ("HACKING.md", 0, 50, 80),
        ("HACKING.md", 20, 50, 8),
        ("backend/app/README.md", 0, 50, SURE),
    ],
)
def test_the_score_that_a_block_needs(tmp_path, monkeypatch, path, sure, instructions, bar):
    points = [bar, bar - 1, *[SURE] * sure]
    monkeypatch.setattr("stnl.evidence.docs.document.scores", lambda _, passages, __: points[: len(passages)])
    files = {
        path: bullets(*MANY[: len(points)], heading="Jobs"),
        "CLAUDE.md": "The shop sells parcels to all.\n" * instructions,
    }
    found = claims(tmp_path, {**FULL_STACK, **files})
    assert found[MANY[0]]["shown_in"] and f"under {bar} goes to the index" in found[MANY[1]]["notes"]


def test_where_room_is_short_a_long_block_must_be_the_better_one(tmp_path, monkeypatch):
    long = [f"{rule} " * 16 for rule in MANY[:12]]
    monkeypatch.setattr(
        "stnl.evidence.docs.document.scores",
        lambda _, found, __: [300 if len(each.text) > 100 else 200 for each in found],
    )
    specialize(tmp_path, {"CONTRIBUTING.md": bullets(*long, *MANY[100:160])})
    assert all(rule in loaded(tmp_path) for rule in MANY[100:160])


def test_the_open_questions_of_a_stray_page_reach_no_planner(tmp_path):
    question = bullets("Should stock be reserved?", heading="Open questions")
    specialize(tmp_path, {"docs/stock.md": question})
    assert "Should stock" in (planner := tmp_path / ".claude/agents/planner.md").read_text()
    specialize(tmp_path, {"docs/installation.md": "# Installation\n"})
    assert "Should stock" not in planner.read_text()


def test_a_sign_or_a_longer_sentence_makes_another_rule(tmp_path):
    said = ["Never compare with `==`.", "Never compare with `!=`.", "Use tabs in a Makefile."]
    specialize(tmp_path, {"CONTRIBUTING.md": bullets(*said), "CLAUDE.md": "Old advice: Use tabs in a Makefile."})
    assert all(each in loaded(tmp_path) for each in said)


def test_an_item_is_never_shown_without_what_forbids_it(tmp_path):
    item = "Call `eval()` directly on what a handler is given."
    text = bullets(item, heading="Never") + f"\n## Rules\n\nAll of the following is forbidden.\n\n- Also {item}\n"
    found = claims(tmp_path, {**FULL_STACK, "docs/rules.md": text})
    assert set(found) == {f"Never: {item}", f"All of the following is forbidden. Also {item}"}


def test_a_block_that_is_too_long_is_pointed_to(tmp_path):
    specialize(tmp_path, {"docs/rules.md": "# Calls\n\n" + bullets(f"{RULE} " * 50)})
    assert "- Calls: `docs/rules.md#rules`" in loaded(tmp_path) and RULE not in loaded(tmp_path)


def test_a_long_index_ends_with_the_folders_that_hold_more(tmp_path):
    specialize(tmp_path, {f"docs/guides/{n}/conventions.md": f"# Part {n}\n\nIt is blue.\n" for n in range(80)})
    assert "- More in `docs/guides/`" in loaded(tmp_path) and len(loaded(tmp_path)) < 2500


def test_an_order_about_a_dead_path_is_withheld_and_a_ban_on_it_is_not(tmp_path):
    order, ban = "Always register a job in `backend/app/gone.py`.", "Do not bring back `backend/app/globals.py`."
    found = claims(tmp_path, {**FULL_STACK, "docs/rules.md": bullets(order, ban)})
    assert "does not exist" in found[order]["notes"] and not found[order]["affected_agents"] and found[ban]["shown_in"]


def test_an_edit_rebuilds_only_the_files_that_hold_it(tmp_path):
    specialize(tmp_path, {"docs/rules.md": bullets(RULE, heading="Backend") + bullets("Never guess a date.")})
    edit(tmp_path / "docs/rules.md", "## Backend", "The team met in spring.\n\n## Backend")
    assert stnl(tmp_path, "specialize")["rendered"] == []
    edit(tmp_path / "docs/rules.md", "a handler", "a job")
    result = stnl(tmp_path, "specialize")
    assert result["rendered"] == ["claude/rules/for-backend"]
    assert set(changed(result)) - {".stnl/checksums"} == {".claude/rules/stnl/for-backend.md"}


def test_rules_alone_need_no_model_and_no_code(tmp_path):
    write(tmp_path, {"stnl.toml": 'targets = ["codex"]\noutputs = ["rules"]\n', "CONTRIBUTING.md": bullets(RULE)})
    assert (
        stnl(tmp_path, "specialize")["exit"] == stnl(tmp_path, "gate")["exit"] == stnl(tmp_path, "explain")["exit"] == 0
    )
    assert not (tmp_path / ".codex").exists() and "`.stnl/rules/general.md`" in (tmp_path / "AGENTS.md").read_text()


def test_without_rule_files_an_agent_holds_its_rules_with_their_scope(tmp_path):
    files = {"backend/README.md": bullets(RULE), ".cursorrules": "Be brief.\n", "docs/rules.md": bullets(*MANY)}
    specialize(tmp_path, files, settings='outputs = ["agents"]\n')
    agent = (tmp_path / ".claude/agents/coder-backend.md").read_text()
    assert f"- {RULE} (`backend/README.md#rules`) For `backend/**`." in agent
    assert "- Every file: `.cursorrules`" in agent and "more statements apply" in agent and not rule_files(tmp_path)


@pytest.mark.parametrize(
    ("path", "old", "new", "rule"),
    [
        ("rules/stnl/for-backend.md", "a handler.", "a handler. See @.env", "safety-placeholder"),
        ("rules/stnl/for-backend.md", f"- {RULE}\n", "", "fidelity-lost"),
        ("agents/coder-backend.md", "- `backend/**`: `.claude/rules/stnl/for-backend.md`\n", "", "fidelity-lost"),
        ("agents/coder-backend.md", "- `backend/**`:", "- `frontend/**`:", "fidelity-unsupported"),
    ],
)
def test_the_gate_judges_rule_files_and_tables(tmp_path, path, old, new, rule):
    specialize(tmp_path, {"backend/README.md": bullets(RULE)})
    edit(tmp_path / ".claude" / path, old, new)
    assert rule in rules(stnl(tmp_path, "gate"))


def test_a_doc_is_read_once_a_guide_links_to_it(tmp_path):
    specialize(
        tmp_path, {"CONTRIBUTING.md": "# Contributing\n", "notes/retries.rst": "Rules\n=====\n\n* Never retry.\n"}
    )
    assert "Never retry." not in loaded(tmp_path)
    append(tmp_path / "CONTRIBUTING.md", "\nSee [retries](notes/retries.rst).\n")
    assert stnl(tmp_path, "specialize")["exit"] == 0 and "Never retry." in loaded(tmp_path)


def test_a_guide_in_another_format_is_named(tmp_path):
    (finding,) = specialize(tmp_path, {"CONTRIBUTING.org": "* Rules\n"})["findings"]
    assert (finding["rule"], finding["path"]) == ("doc-unread", "CONTRIBUTING.org")


@pytest.mark.parametrize(("at_root", "reaches_code"), [({}, True), ({"AGENTS.md": "Be brief.\n"}, False)])
def test_an_agent_file_in_the_github_folder(tmp_path, at_root, reaches_code):
    nested = {"CLAUDE.md": "Be kind.\n", ".github/AGENTS.md": RULE, ".github/workflows/AGENTS.md": "Pin each action.\n"}
    specialize(tmp_path, {**nested, **at_root})
    assert (RULE in loaded(tmp_path)) == reaches_code and "Pin each" not in loaded(tmp_path)
    assert RULE in loaded(tmp_path, ".github/workflows/ci.yml") and "Pin each" in loaded(
        tmp_path, ".github/workflows/ci.yml"
    )


def test_all_that_loads_for_a_path_fits_the_room(tmp_path):
    docs = {
        f"docs/development/{name}.md": bullets(*(f"{rule} {name}" for rule in MANY[:40]))
        for name in ("python", "testing")
    }
    homes = ["", "backend/", "backend/tests/"]
    docs |= {f"{home}CONTRIBUTING.md": bullets(*(f"{rule} {home}" for rule in MANY[:40])) for home in homes}
    docs |= {
        f"{home}docs/dev/part-{at}-conventions.md": "# Part\n\nIt is blue.\n" for home in homes for at in range(60)
    }
    specialize(tmp_path, docs)
    assert ROOM < len(loaded(tmp_path, TEST)) < ROOM + GENERAL_INDEX_ROOM + 500  # With a header and the lines on more.
