"""Statements that real docs word or place in less obvious ways, and their look-alikes."""

import pytest

from tests.docs_evidence.helpers import FULL_STACK, LIBRARY, build, bullets, claims, read


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("CONTRIBUTING.md", "## Rules\n\n1. No rewriting of history once a change has been merged.", "confirmed_fact"),
        ("CONTRIBUTING.md", "- If you've changed an option, please update the man page.", "confirmed_fact"),
        ("AGENTS.md", "## Setup\n\nAlways install with the frozen lock file.", "confirmed_fact"),
        ("AGENTS.md", "## Rules\n\nWhen installing icons:\n\n- Always pin the icon set's version.", "confirmed_fact"),
        ("AGENTS.md", "Never leave notes at the root; they belong in docs/ only.", "confirmed_fact"),
        ("AGENTS.md", "## Widgets\n\n- Prefer constant constructors everywhere.", "scoped_pattern"),
        ("docs/core/privacy.md", "Crash reporting:\n\n- Ensure that no address is attached.", "scoped_pattern"),
        ("ARCHITECTURE.md", "Each `Gateway` receives its clock through the constructor.", "scoped_pattern"),
        ("docs/adr/001-ids.md", "## Decision\n\n1. Identifiers are random and opaque to clients.", "scoped_pattern"),
        (
            "ARCHITECTURE.md",
            "## Current exceptions\n\n- The cron handler reads the table itself.",
            "documented_exception",
        ),
        ("docs/plan.md", "The feed is exempt from the rate limit.", "documented_exception"),
        ("docs/import.md", "## Questions for the team\n\n1. Who owns the nightly job?", "open_tbd"),
        ("ARCHITECTURE.md", "Refunds are not yet sent to the ledger.", "open_tbd"),
        ("CONTRIBUTING.md", "- Example: `fix(cart): round the total`", "project_example"),
        ("ARCHITECTURE.md", "All of the jobs live under `app/jobs/` and share one runner:\n\n- mail", "scoped_pattern"),
        ("AGENTS.md", "## Rules\n\n- Retention period: `TBD`", "open_tbd"),
        ("CONTRIBUTING.md", "## Review checklist\n\n- Does the export still open in a spreadsheet?", "manual_check"),
        ("CONTRIBUTING.md", "See the example reader in `src/readers/csv.py`.", "project_example"),
    ],
)
def test_it_is_found_in_its_class(path, text, expected):
    assert list(read(text, path).values()) == [expected]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CONTRIBUTING.md", "## Commit conventions\n\n- fix: Mends a fault.\n- chore: Tidies the build."),
        ("CONTRIBUTING.md", "Please don't post a comment to reserve a task."),
        ("CONTRIBUTING.md", "Make sure the server is running."),
        ("README.md", "# Seal\n\n## How safe is a shared link?\n\nNever paste a link in a forum."),
        ("CONTRIBUTING.md", "Example: `redis://cache:6379`"),
        ("docs/hooks.md", "Your hook must print one line."),
        ("ARCHITECTURE.md", "## Layout\n\n- `src/io/` - readers and writers of every format"),
        ("ARCHITECTURE.md", "It all began as a weekend project and grew from there."),
        ("docs/adr/002-style-conventions.md", "## Consequences\n\n- Builds get a little slower."),
    ],
)
def test_it_is_no_statement(path, text):
    assert read(text, path) == {}


@pytest.mark.parametrize("text", ["Keep files short. Exception: none.", "Routes must map domain exceptions to codes."])
def test_the_word_alone_makes_no_exception(text):
    (found,) = read(bullets(text)).values()
    assert found != "documented_exception"


def test_a_link_is_given_from_the_root():
    found = read("For an example, see the [demo](../../apps/demo).", "packages/core/CONTRIBUTING.md")
    assert list(found) == ["For an example, see the demo (`apps/demo`)."]


def test_this_directory_is_named():
    assert list(read("Do not edit this directory.", "sdk/go/README.md")) == ["`sdk/go/`: Do not edit this directory."]


def test_a_rule_that_another_opens_with_is_shown_once(tmp_path):
    text = "## Build\n\nNever commit bundles.\n\n## Rules\n\n- Never commit bundles. The pipeline makes its own.\n"
    assert list(claims(tmp_path, {**LIBRARY, "CONTRIBUTING.md": text})) == [
        "Never commit bundles. The pipeline makes its own."
    ]


def test_a_paraphrase_ranks_below_a_lesser_rule(tmp_path):
    files = {
        "AGENTS.md": bullets("Prefer plain loops over chained iterators in hot code."),
        "CLAUDE.md": bullets("In hot code, prefer plain loops to iterators."),
        "CONTRIBUTING.md": bullets("Prefer short names."),
    }
    assert list(claims(tmp_path, {**LIBRARY, **files}))[1:] == [
        "Prefer short names.",
        "In hot code, prefer plain loops to iterators.",
    ]


def test_descriptions_do_not_fill_a_briefing(tmp_path):
    lines = [f"Each `Stage{number}` hands its result to the next stage in line." for number in range(50)]
    text = bullets("Never share state between stages.", *lines, heading="Design")
    coder = build(tmp_path, {**LIBRARY, "ARCHITECTURE.md": text})["coder"]
    shown = coder.count("hands its result")
    assert "Never share state" in coder
    assert 5 < shown < 25
    assert f"{50 - shown} more statements" in coder


def test_the_style_of_the_docs_is_not_the_reviewers_business(tmp_path):
    found = claims(tmp_path, {**FULL_STACK, "WRITING_STYLE.md": bullets("Never use the passive voice.")})
    agents = found["Never use the passive voice."]["affected_agents"]
    assert "finalizer" in agents
    assert "reviewer" not in agents


def test_a_lead_in_is_evidence_for_the_items_that_quote_it(tmp_path):
    text = "## Manual checks\n\nAfter a refund:\n\n- Confirm that the total is zero.\n"
    (claim,) = claims(tmp_path, {**LIBRARY, "CONTRIBUTING.md": text}).values()
    assert [ref["line"] for ref in claim["evidence_refs"]] == [5, 3]
