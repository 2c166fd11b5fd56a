import pytest

from stnl.evidence.docs.links import entry_docs, linked_docs
from stnl.evidence.docs.sources import Selector, select_docs, source_of
from tests.support import tree_of

READ = [
    ".claude/rules/api.md",
    ".cline/rules/api.md",
    ".clinerules/api.md",
    ".cursor/rules/ui.mdc",
    ".gemini/styleguide.md",
    ".github/CONTRIBUTING.md",
    ".github/copilot-instructions.md",
    ".github/pull_request_template.md",
    "AGENTS.md",
    "CONTRIBUTING",
    "CONTRIBUTING.adoc",
    "Docs/Rules.MD",
    "README.rst",
    "app/blog/README.md",
    "blog/AGENTS.md",
    "dev-docs/logging.md",
    "backend/readme.md",
    "doc/guia de estilo.md",
    "docs/features/posts/CONTEXT.md",
    "docs/SECURITY.md",
    "docs/users.md",
    "docs/規約.md",
]
NOT_READ = [
    ".claude/agents/mine.md",
    ".clinerules/hooks/README.md",
    ".clinerules/workflows/release.md",
    ".github/ISSUE_TEMPLATE/bug.md",
    ".github/agents/planner.agent.md",
    "CHANGELOG.md",
    "README-ja.md",
    "docs/CODE_OF_CONDUCT.md",
    "docs/SUPPORT.md",
    "docs/archive/rules.md",
    "docs/ko/rules.md",
    "docs/legacy/rules.md",
    "docs/logo.png",
    "examples/basic/README.md",
    "notes/rules-of-thumb.md",
    "tests/fixtures/app/AGENTS.md",
    "tests/fixtures/docs/rules.md",
    "vendor/lib/CONTRIBUTING.md",
    "web/src/content/en/design-principles.mdx",
]


def test_the_default_sources():
    assert select_docs(READ + NOT_READ, [], []) == READ


@pytest.mark.parametrize("path", NOT_READ)
def test_each_file_left_out_has_a_reason(path):
    assert Selector([], [], []).why_not(path).endswith(".")


def test_exclude_wins_over_include():
    files = ["docs/a.md", "notes/b.md", "notes/c.md"]
    assert select_docs(files, ["notes/"], ["c.md", "docs/**"]) == ["notes/b.md"]
    assert "exclude" in Selector([], ["notes/"], ["c.md"]).why_not("notes/c.md")


def test_a_published_site_gives_only_its_pages_for_contributors():
    files = ["docs/contributing.md", "docs/testing.md", "mkdocs.yml"]
    assert select_docs(files, [], []) == ["docs/contributing.md"]
    assert "docs site" in Selector(files, [], []).why_not("docs/testing.md")
    assert select_docs(files, ["docs/testing.md"], []) == files[:2]


@pytest.mark.parametrize(
    ("entry", "text", "found"),
    [
        ("AGENTS.md", "Read `misc/a.md` first.", ["misc/a.md"]),
        ("web/AGENTS.md", "See [a](../misc/a.md#top).", ["misc/a.md"]),
        ("CONTRIBUTING.md", "[a](https://github.com/o/r/blob/main/misc/a.md)", ["misc/a.md"]),
        ("CONTRIBUTING.md", "[a](https://o.example/latest/docs/logs.html)", ["docs/logs.md"]),
        ("CONTRIBUTING.md", "Everything in [misc](misc/).", ["misc/a.md", "misc/b.rst"]),
        ("CONTRIBUTING.rst", ".. toctree::\n\n   misc/b\n", ["misc/b.rst"]),
        ("CONTRIBUTING.md", "[on](docs/testing.md)", ["docs/logs.md", "docs/testing.md"]),
        ("CONTRIBUTING.md", "CHANGELOG.md, docs/tutorial.md, docs/archive/a.md, secret.md, ../a.md", []),
        ("README.md", "[report](SECURITY.md)", []),
        ("README.md", "[a](misc/a.md), [logs](docs/logs.md)", ["misc/a.md"]),
        ("web/README.md", "[a](../misc/a.md)", []),
    ],
)
def test_links_lead_to_the_docs_that_contributors_are_sent_to(tmp_path, entry, text, found):
    others = ["mkdocs.yml", "misc/a.md", "misc/b.rst", "docs/logs.md", "docs/tutorial.md", "docs/archive/a.md"]
    files = dict.fromkeys([*others, "secret.md", "CHANGELOG.md"], "x") | {"docs/testing.md": "[logs](logs.md)"}
    tree = tree_of(tmp_path, {**files, entry: text})
    selected = select_docs(tree.files, [], [])
    assert linked_docs(tree, entry_docs(selected), set(selected), ["secret.md"]) == found


@pytest.mark.parametrize("path", ["manual/statements/README.md", "faq/README.md"])
def test_a_readme_in_a_manual_is_no_folders_own(path):
    assert (source_of(path).genre, source_of(path).home) == ("manual", "")
