"""How much of a doc is quoted, by the evidence that it binds the code."""

import pytest

from tests.docs_evidence.helpers import bullets, claims, loaded, rule_files, specialize

ORDERS = [f"Never call `save{at}()` from a handler; always use `store{at}()` instead." for at in range(20)]
TEXT = bullets(*ORDERS, heading="Saving")
MANUAL = {"docs/installation.md": "# Installation\n\nRun it.\n"}
CITING = "See `backend/app/main.py` and `frontend/src/App.tsx`.\n\n"


def quoted(repo):
    return "".join(rule_files(repo).values()).count("Never call")


@pytest.mark.parametrize(
    ("path", "others", "count"),
    [
        ("CONTRIBUTING.md", MANUAL, 20),
        ("docs/style-guide.md", {}, 20),
        ("docs/style-guide.md", MANUAL, 0),
        ("docs/style-guide.md", {**MANUAL, "CONTRIBUTING.md": "See [style](docs/style-guide.md).\n"}, 20),
        ("docs/architecture.md", {}, 20),
        ("docs/architecture.md", {"mkdocs.yml": "site_name: a\n"}, 0),
        ("docs/style-guide.md", {**MANUAL, **{f"docs/part{at}.md": "# Part\n" for at in range(12)}}, 20),
        ("docs/rules/index.md", {"mkdocs.yml": "site_name: a\n", "CONTRIBUTING.md": "[a](docs/rules/index.md)"}, 0),
        ("docs/coding-guidelines.md", MANUAL, 20),
        ("docs/development/logging.md", MANUAL, 12),
        ("docs/widget-conventions.md", {}, 12),
        ("docs/widgets.md", {}, 3),
        ("docs/protocol/widgets.md", {}, 0),
        ("docs/adr/0001-widgets.md", MANUAL, 3),
        ("docs/development/widgets.md", {}, 3),
        ("docs/development/widgets-m7.md", {}, 0),
        ("docs/development/widgets.md", {f"docs/development/part{at}.md": "# Part\n" for at in range(40)}, 0),
        ("docs/rules/no-widgets.md", {f"docs/rules/no-part{'s' * at}.md": "# No\n" for at in range(12)}, 0),
        ("backend/plugins/kit/docs/style.md", {}, 0),
        ("templates/docs/rules.md", {}, 0),
        ("backend/app/README.md", {}, 12),
        ("backend/README.md", {}, 3),
        ("backend/app/README.md", {f"backend/part{at}/README.md": "# Part\n" for at in range(12)}, 3),
    ],
)
def test_no_doubtful_doc_floods_a_file(tmp_path, path, others, count):
    specialize(tmp_path, {path: TEXT, **others}, settings='outputs = ["rules"]\n')
    assert quoted(tmp_path) == count


@pytest.mark.parametrize(
    ("path", "text", "others", "count"),
    [
        ("docs/widget-conventions.md", CITING + TEXT, MANUAL, 12),
        ("docs/widgets.md", "# Widget guidelines\n\n" + TEXT, {}, 12),
        ("docs/widgets.md", bullets(*ORDERS), {}, 12),
        ("docs/widgets.md", bullets(*ORDERS), MANUAL, 0),
        ("docs/development/widgets.md", bullets(*ORDERS), MANUAL, 12),
        ("docs/widgets.md", "# Widgets\n\n## Get one\n\n#" + bullets(*ORDERS), {}, 3),
        ("docs/api-reference.md", CITING + bullets(*ORDERS), {}, 0),
        (".flow/rules.md", bullets(*ORDERS), {"AGENTS.md": "See `.flow/rules.md`.\n"}, 0),
        ("backend/tests/data/style.md", bullets(*ORDERS), {}, 0),
        ("README.md", bullets(*ORDERS, heading="Using it in your project"), {}, 0),
        ("README.md", bullets(*ORDERS, heading="Development"), {}, 12),
    ],
)
def test_a_docs_own_text_is_evidence(tmp_path, path, text, others, count):
    specialize(tmp_path, {path: text, **others}, settings='outputs = ["rules"]\n')
    assert quoted(tmp_path) == count


@pytest.mark.parametrize(("path", "count"), [("docs/widgets.md", 2), ("docs/development/widgets.md", 1)])
def test_a_doc_on_one_task_gives_only_its_surest_blocks(tmp_path, monkeypatch, path, count):
    monkeypatch.setattr("stnl.evidence.docs.document.scores", lambda _, passages, __: [150, 149][: len(passages)])
    specialize(tmp_path, {path: bullets(*ORDERS[:2], heading="Saving")})
    assert quoted(tmp_path) == count


@pytest.mark.parametrize(("copies", "count"), [(3, 3), (4, 0)])
def test_what_many_readmes_repeat_is_not_quoted(tmp_path, copies, count):
    files = {
        f"backend/part{at}/{name}": text
        for at in range(copies)
        for name, text in [("README.md", bullets(ORDERS[0])), ("a.py", "")]
    }
    specialize(tmp_path, files)
    assert quoted(tmp_path) == count


@pytest.mark.parametrize(
    ("path", "order", "is_quoted"),
    [
        ("backend/README.md", "Always", False),
        ("backend/README.md", "Never", True),
        ("backend/HACKING.md", "Always", True),
    ],
)
def test_of_the_plain_orders_in_a_packages_readme_only_a_ban_is_sure(tmp_path, monkeypatch, path, order, is_quoted):
    monkeypatch.setattr("stnl.evidence.docs.ranking.scores.model_scores", lambda _, passages: [0] * len(passages))
    specialize(tmp_path, {path: bullets(f"{order} call `flush()`.", heading="Notes"), "CLAUDE.md": "Be brief. " * 200})
    assert ("`flush()`" in loaded(tmp_path)) == is_quoted


def test_an_unplaced_doc_is_indexed_until_it_is_given_a_scope(tmp_path):
    files = {**MANUAL, "docs/style-guide.md": TEXT}
    specialize(tmp_path, files)
    assert "- `docs/style-guide.md#saving`" in loaded(tmp_path)
    assert "Nothing shows" in claims(tmp_path, {})[ORDERS[0]]["notes"]
    specialize(tmp_path, files, settings='[rules]\nscope = { "docs/style-guide.md" = ["backend"] }\n')
    assert quoted(tmp_path) == len(ORDERS)


def test_a_doc_is_named_once_and_each_section_keeps_its_condition(tmp_path):
    text = f"# Widgets\n\n## Adding one\n\n### Parts\n\n#### Storage\n\n##{bullets(ORDERS[0])}" + bullets(ORDERS[1])
    specialize(tmp_path, {"docs/widget-conventions.md": text.replace("##" * 2 + " Rules", "##### Rules")})
    shown = "## Widgets (`docs/widget-conventions.md`)\n### Adding one › Storage › Rules\n"
    assert f"{shown}- {ORDERS[0]}\n### Rules\n- {ORDERS[1]}\n" in loaded(tmp_path)


def test_a_folder_without_quotes_gets_no_file_for_its_line_of_the_index(tmp_path):
    long = bullets(f"{ORDERS[0]} " * 30) * 4
    specialize(tmp_path, {"backend/CONTRIBUTING.md": long, "backend/app/README.md": long})
    assert list(rule_files(tmp_path)) == ["general.md"] and "`backend/CONTRIBUTING.md#" in loaded(tmp_path)
    assert "`backend/app/README.md#" in loaded(tmp_path)
    specialize(tmp_path, {"backend/CONTRIBUTING.md": bullets(ORDERS[1])})
    assert "`backend/app/README.md#" in rule_files(tmp_path)["for-backend.md"]


def test_a_great_many_pages_for_users_stay_out_of_the_index(tmp_path):
    pages = {f"docs/catalog-{at}.md": TEXT for at in range(41)}
    specialize(tmp_path, {**pages, "docs/how-to-test.md": "# Tests\n\nIt is blue.\n"})
    assert "how-to-test" in loaded(tmp_path) and "catalog" not in loaded(tmp_path)


def test_a_page_that_the_config_includes_is_quoted_under_the_title_of_its_header(tmp_path):
    files = {
        "mkdocs.yml": "site_name: a\n",
        "docs/style.md": f"---\ntitle: 'House style'\n---\n{TEXT}Blue.\n\n## End\n",
    }
    specialize(tmp_path, files, settings='[evidence]\ninclude = ["docs/style.md"]\n')
    assert quoted(tmp_path) == len(ORDERS) and "## House style › Saving" in loaded(tmp_path)


@pytest.mark.parametrize(("name", "count"), [("development-principles", 12), ("widgets", 0)])
def test_a_doc_of_rules_is_no_plan_wherever_it_stands(tmp_path, name, count):
    specialize(tmp_path, {f"docs/tasks/{name}.md": TEXT})
    assert quoted(tmp_path) == count
