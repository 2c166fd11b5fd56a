import json
from pathlib import Path

import pytest

from stnl.evidence.docs.document import read_doc
from stnl.evidence.docs.ranking.model import WEIGHTS_FILE
from stnl.facts.signals import doc_signals
from tests.docs_evidence.helpers import bullets, read, statements

PROSE = "The importer came out of an older tool, and people still call it the loader.\n\n"


@pytest.mark.parametrize(
    "rule",
    [
        "Never send the welcome email twice.",
        "Every source file must start with the license header.",
        "An order with status `rejected` must never be shipped.",
        "Write the failing test first.",
        "Nunca registre dados pessoais em logs.",
        "Toda migração deve ser reversível.",
    ],
)
@pytest.mark.parametrize(
    ("path", "heading"),
    [
        ("CONTRIBUTING.md", "Environment variables"),
        ("docs/adr/0001-orders.md", "Decision"),
        ("app/blog/README.md", "Notes"),
    ],
)
def test_a_plain_order_passes_whatever_everyday_words_it_has(rule, path, heading):
    assert rule in read(bullets(rule, heading=heading), path)


@pytest.mark.parametrize(
    "rule",
    [
        "When you add a column, generate a migration with `make migration` rather than editing `schema.sql` directly.",
        "Em componentes, use sempre `useApi` em vez de chamar `fetch` diretamente.",
    ],
)
def test_the_model_finds_a_rule_in_a_long_guide(rule):
    assert list(read(f"# Contributing\n\n## Changing things\n\n{PROSE * 30}{rule}\n")) == [rule]


@pytest.mark.parametrize(
    ("path", "heading", "text"),
    [
        (
            "README.md",
            "Contribute",
            "No rights to the Acme logo are granted, and any use of it by others must follow the trademark policy.",
        ),
        ("STYLEGUIDE.md", "Legend", "- Words between hash marks must be typed."),
        ("README.md", "Usage", "- Never call `connect()` twice."),
        ("docs/tutorial.md", "Next", "- The name must be unique."),
        ("CONTRIBUTING.md", "Before starting", "- You must have Docker installed."),
        ("CONTRIBUTING.md", "Pull requests", "- Fork the repository and create a branch."),
        ("CONTRIBUTING.md", "Checks", "Run it after any change to `static/`, and never call `eval()` in the page."),
        ("CONTRIBUTING.md", "Commits", "I think that handlers should never call `save()` directly."),
        ("CONTRIBUTING.md", "Rules", "- [Always name a `Block` by its role](https://a.example)"),
        ("docs/plans/import.md", "Handlers", "Handlers must never call `save()` directly."),
        ("CONTRIBUTING.md", "Hooks", "- To skip a hook, always use `SKIP=lint` rather than editing the config."),
        ("CONTRIBUTING.md", "Pull requests", "- PR titles must use the `feat:` prefix."),
        ("docs/history.md", "Version 1.2.4 (2023-03-24)", "- Handlers must not call `save()` directly."),
        ("CONTRIBUTING.md", "Fields", "Handlers must always return the following:"),
    ],
)
def test_what_binds_no_change_is_left(path, heading, text):
    assert read(f"# Title\n\n## {heading}\n\n{text}\n", path) == {}


def test_under_rules_an_item_needs_no_must():
    assert read(bullets("Money is stored in cents.")) and not read(
        bullets("Money is stored in cents.", heading="Notes")
    )


def test_a_lone_rule_in_a_long_page_counts_for_less():
    rule = "Handlers should call `load()` rather than the store.\n\n"
    alone, stray = (statements(f"## Store\n\n{rule}{PROSE * count}", "docs/store.md")[0]["score"] for count in (3, 40))
    assert stray < alone


def test_an_item_leans_towards_its_list():
    weak, strong = "Colours come from the tokens.", "Components must never import `db` directly."
    alone, among = (statements(bullets(*items, heading="Web"))[0]["score"] for items in ([weak], [weak, strong]))
    assert alone < among


@pytest.mark.parametrize(
    ("heading", "text", "expected"),
    [
        ("Rules", "Never log a card number.", "confirmed_fact"),
        ("Rules", "Handlers must stay thin.", "scoped_pattern"),
        ("Rules", "Use `Money` for amounts; see `app/cart.py` for an example.", "scoped_pattern"),
        ("Rules", "See `app/cart.py` for an example.", "project_example"),
        ("Rules", "The importer is exempt from the quota.", "documented_exception"),
        ("Exceções", "O importador pode ler o banco.", "documented_exception"),
        ("Exceptions", "Always raise `ApiError`.", "confirmed_fact"),
        ("Exceptions", "Log the stack trace of a fatal exception.", "confirmed_fact"),
        ("Open questions", "Who pays?", "open_tbd"),
        ("Rules", "The retention period is TBD.", "open_tbd"),
        ("Testes manuais", "Abra o PDF.", "manual_check"),
        ("Checklist", "[ ] The changelog has an entry.", "manual_check"),
    ],
)
def test_the_six_classes(heading, text, expected):
    assert statements(bullets(text, heading=heading))[0]["claim_class"] == expected


@pytest.mark.parametrize(
    ("status", "stands"),
    [
        ("Status: accepted", True),
        ("An order with status `rejected` is kept.", True),
        ("## Status\n\nAccepted. Supersedes 3.", True),
        ("## Status\n\n2020 Proposed, 2021 Approved", True),
        ("## Status\n\n2020 Proposed, 2021 Approved, 2023 Superseded by 14", False),
        ("- Date: 2020\n- **Status:** Rejected", False),
        ("Date: 2020\nStatus: proposed", False),
    ],
)
def test_a_decision_counts_while_it_stands(status, stands):
    text = f"# Cents\n\n{status}\n\n## Decision\n\nAmounts must be in cents.\n"
    assert ("Amounts must be in cents." in read(text, "docs/adr/0001-cents.md")) == stands


def test_rules_show_the_risks_that_the_roster_needs():
    text = bullets("Never log a password.", "The domain layer must not import `web`.") + "\nWe once had a benchmark.\n"
    assert set(doc_signals([read_doc("AGENTS.md", text.encode())])) == {"risk:security", "boundaries"}


def test_the_weights_are_integers():
    assert {type(weight) for weight in json.loads(Path(WEIGHTS_FILE).read_bytes()).values()} == {int}
