import pytest

from tests.docs_evidence.helpers import bullets, read

FACT, PATTERN, EXAMPLE = "confirmed_fact", "scoped_pattern", "project_example"
OPEN, EXCEPTION, MANUAL = "open_tbd", "documented_exception", "manual_check"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Never commit a generated lock file by itself.", FACT),
        ("This project uses Poetry for packaging.", FACT),
        ("Every change needs review, no exceptions.", FACT),
        ("Never leave TODO comments in merged code.", FACT),
        ("Never edit the translations manually.", FACT),
        ("Always raise an exception when the input is empty.", FACT),
        ("Todo commit deve ter uma mensagem em inglês.", FACT),
        ("Não use variáveis globais no código novo.", FACT),
        ("For square corners (no radius), use the plain shape.", FACT),
        ("Controllers must not hold business logic.", PATTERN),
        ("Files in `src/legacy/` must keep their names.", PATTERN),
        ("We generally keep functions under forty lines.", PATTERN),
        ("See `src/orders.py` for an example of paging.", EXAMPLE),
        ("Use `src/pedidos.py` como exemplo de paginação.", EXAMPLE),
        ("The retention period for invoices is TBD.", OPEN),
        ("TODO: choose a queue for the slow jobs.", OPEN),
        ("O provedor de pagamento ainda não foi definido.", OPEN),
        ("The status page is exempt from rate limiting.", EXCEPTION),
        ("Toda rota exige login, exceto a de saúde.", EXCEPTION),
        ("Check the printed receipt by hand before a merge.", MANUAL),
        ("Confira o boleto manualmente antes de publicar a mudança.", MANUAL),
    ],
)
def test_a_sentence_keeps_its_words_and_gets_its_class(text, expected):
    assert read(text) == {text: expected}


@pytest.mark.parametrize(
    "text",
    [
        "This is a TODO app for small teams.",
        "Todo o material está disponível no site.",
        "There are no open questions.",
        "Thanks for helping, you should be proud!",
        "A blazing fast tool that you must try.",
        "You should see a green banner.",
        "Batching is a special case of a wider idea.",
        "Sort-merge joins speed up the report.",
        "Queues bring these benefits:\n\n- Workers should rarely wait.",
        "## Pull request guidelines\n\n1. Run `npm ci`.\n2. Implement your changes.",
        "Click Save, and do not close the window.",
        "Please don't do that.",
        "Read it before making changes.",
        "Use the following settings.",
        "To watch the logs, use `docker compose logs`.",
        "The weather was fine when the project began.",
        "[![build](https://ci.example/badge.svg)](https://ci.example)",
        "- `src/jobs/` - Import tasks and their schedules",
        "- Mock user: `dev@shop.test`",
        "1. Install the tools.\n2. Create a database.",
        "## License\n\nYou must keep the notice.",
        "## Open questions\n\n- [x] Which queue?\n- None.",
        "## Exceptions\n\n- `TimeoutError` is raised after a minute.",
        "| Field | Expiry |\n|---|---|\n| id | Lifetime: never |",
    ],
)
def test_what_no_agent_needs_is_dropped(text):
    assert read(text) == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Don't\n\n- Store prices as floats.", "Don't: Store prices as floats."),
        ("Never:\n\n- Push to the main branch.", "Never: Push to the main branch."),
        (
            "When you add a flag:\n\n- Keep the old default working.",
            "When you add a flag: Keep the old default working.",
        ),
        ("Follow these rules:\n\n- Keep the old default working.", "Keep the old default working."),
        ("Tests must cover:\n\n- Timeouts\n- Empty input", "Tests must cover: Empty input; Timeouts."),
        ("## Transfers\n\n- Must have two different accounts.", "Transfers: Must have two different accounts."),
        (
            "The schema is a build product. It must not be edited.",
            "The schema is a build product. It must not be edited.",
        ),
        ("After a change, always run:\n\n```sh\nmake codegen\n```", "After a change, always run: `make codegen`"),
        ("The ping route is exempt from login because:\n\n- It is cheap", "The ping route is exempt from login."),
        (
            "Follow the [house style](./docs/style.md) in all prose.",
            "Follow the house style (`docs/style.md`) in all prose.",
        ),
        ("## Manual tests\n\n1. Open the cart.\n2. Check the sum.", "Manual tests: Open the cart; Check the sum."),
        (
            "## Rules\n\n| Thing | Rule |\n|---|---|\n| Dates | Always in UTC, as text |",
            "Dates — Always in UTC, as text",
        ),
        ("> ### Legal\n> Words.\n\nNever force-push a shared branch.", "Never force-push a shared branch."),
    ],
)
def test_a_statement_carries_the_context_that_it_needs(text, expected):
    assert list(read(text)) == [expected]


def test_a_heading_sets_the_class_of_its_list():
    text = "".join(
        [
            bullets("Prices are whole cents in every table.", heading="Conventions"),
            bullets("The importer may read the old tables.", heading="Exceções aprovadas"),
            bullets("Do refunds need a second signature?", heading="Open questions"),
            bullets("The receipt prints on narrow paper.", heading="Manual checks"),
        ]
    )
    assert list(read(text).values()) == [FACT, EXCEPTION, OPEN, MANUAL]


def test_a_feature_or_unit_rule_is_never_a_global_fact():
    for path in ("docs/features/cart.md", "backend/README.md", "docs/adr/0001-queue.md", "docs/payments.md"):
        assert read(bullets("Never round before the final sum."), path) == {
            "Never round before the final sum.": PATTERN
        }


def test_a_decision_counts_as_far_as_its_status_says():
    def decision(status):
        return read(f"# Queue\n\nStatus: {status}\n\n## Decision\n\nJobs must be idempotent.", "docs/adr/1.md")

    assert [list(decision(status).values()) for status in ("accepted", "proposed", "superseded")] == [
        [PATTERN],
        [OPEN],
        [],
    ]


def test_a_pull_request_template_gives_its_checklist_and_not_its_prompts():
    text = (
        "- Explain what this should do\n\n## Definition of done\n\n- [ ] New strings have been added to the catalogue."
    )
    assert list(read(text, ".github/pull_request_template.md").values()) == [MANUAL]


def test_a_readme_gives_its_development_rules_and_not_its_usage():
    text = "# App\n## Usage\nAlways pass a key.\n### Testing\nNever reuse a key.\n## Development\n\nNever skip a test."
    assert list(read(text, "README.md")) == ["Never skip a test."]
