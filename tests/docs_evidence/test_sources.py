import pytest

from stnl.evidence.docs.sources import select_docs, why_not_evidence

READ = [
    ".claude/rules/api.md",
    ".cursor/rules/ui.mdc",
    ".github/CONTRIBUTING.md",
    ".github/copilot-instructions.md",
    ".github/pull_request_template.md",
    "AGENTS.md",
    "Docs/Rules.MD",
    "backend/readme.md",
    "doc/guia de estilo.md",
    "docs/features/posts/CONTEXT.md",
    "docs/users.md",
    "docs/規約.md",
]
NOT_READ = [
    ".claude/agents/mine.md",
    ".github/ISSUE_TEMPLATE/bug.md",
    ".github/agents/planner.agent.md",
    "CHANGELOG.md",
    "README-ja.md",
    "docs/CODE_OF_CONDUCT.md",
    "docs/SUPPORT.md",
    "docs/archive/rules.md",
    "docs/ko/rules.md",
    "docs/logo.png",
    "examples/basic/README.md",
    "notes/rules-of-thumb.md",
    "tests/fixtures/docs/rules.md",
    "vendor/lib/CONTRIBUTING.md",
]


def test_the_default_sources():
    assert select_docs(READ + NOT_READ, [], []) == READ


@pytest.mark.parametrize("path", NOT_READ)
def test_each_file_left_out_has_a_reason(path):
    assert why_not_evidence(path, [], []).endswith(".")


def test_exclude_wins_over_include():
    files = ["docs/a.md", "notes/b.md", "notes/c.md"]
    assert select_docs(files, ["notes/"], ["c.md", "docs/**"]) == ["notes/b.md"]
    assert "exclude" in why_not_evidence("notes/c.md", ["notes/"], ["c.md"])


def test_a_published_site_gives_only_its_pages_for_contributors():
    files = ["docs/contributing.md", "docs/testing.md", "mkdocs.yml"]
    assert select_docs(files, [], []) == ["docs/contributing.md"]
    assert "docs site" in why_not_evidence("docs/testing.md", [], [], files)
    assert select_docs(files, ["docs/testing.md"], []) == files[:2]
