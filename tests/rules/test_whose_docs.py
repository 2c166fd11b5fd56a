"""Docs that are not the project's, rules that stand far from their code, and blocks that can't stand alone."""

import pytest

from stnl.evidence.docs.sources import select_docs
from stnl.evidence.records import QUOTED
from tests.docs_evidence.helpers import bullets, loaded, read, rule_files, specialize
from tests.support import stnl

RULE = "Never call `retry()` from a handler."


@pytest.mark.parametrize(
    ("folder", "beside", "is_read"),
    [
        ("lib/zlib-1.3.1", [], False),
        ("lib/luajit-7152e154", [], False),
        ("tests/files/filepath-1.5.4", [], False),
        ("lib/parser", ["LICENSE"], False),
        ("src/deps/parser", ["COPYING", "Cargo.toml"], False),
        ("lib/parser", [], True),
        ("libs/core", ["LICENSE", "pyproject.toml"], True),
        ("packages/core", ["LICENSE"], True),
        ("clients/api-2.0", [], True),
    ],
)
def test_the_docs_of_a_copied_library_are_read_only_on_request(folder, beside, is_read):
    docs = [f"{folder}/AGENTS.md", f"{folder}/tests/README.md"]
    files = sorted([*docs, *(f"{folder}/{name}" for name in beside)])
    assert select_docs(files, [], []) == docs * is_read
    assert select_docs(files, [f"{folder}/**"], []) == docs


def test_a_link_does_not_lead_into_a_copied_library(tmp_path):
    guide = "See [its style](lib/zlib-1.3/STYLE.md).\n"
    specialize(tmp_path, {"CONTRIBUTING.md": guide, "lib/zlib-1.3/STYLE.md": bullets(RULE), "lib/zlib-1.3/a.c": ""})
    assert "zlib" not in "".join(rule_files(tmp_path).values())


@pytest.mark.parametrize(
    ("title", "is_closed"), [("Don't touch this folder", True), ("DO NOT EDIT!", True), ("Do not edit by hand", False)]
)
def test_a_folder_that_is_not_to_be_touched_gets_no_rules_and_no_warnings(tmp_path, title, is_closed):
    guide = bullets(RULE) + "\nRead [the list](gone.md).\n"
    files = {"ci/shared/README.md": f"# {title}\n", "ci/shared/style.md": guide, "ci/shared/build.sh": ""}
    result = specialize(tmp_path, files)
    assert (RULE in loaded(tmp_path, "ci/shared/build.sh")) != is_closed
    assert ("gone.md" in str(result["findings"])) != is_closed
    assert ("says not to change" in str(stnl(tmp_path, "explain", "ci/shared/style.md"))) == is_closed


@pytest.mark.parametrize(("home", "is_for_all"), [("internal", True), ("billing", False)])
def test_docs_in_a_folder_that_names_no_part_are_for_the_whole_project(tmp_path, home, is_for_all):
    specialize(tmp_path, {f"{home}/docs/conventions.md": bullets(RULE), f"{home}/a.py": ""})
    assert (RULE in loaded(tmp_path)) == is_for_all


def test_a_rule_on_docstrings_is_for_the_code(tmp_path):
    text = f"# Writing documentation\n\n## Docstrings\n\n#{bullets(RULE)}\n{bullets('Never skip `toc.yml`.')}"
    specialize(tmp_path, {"docs/README.md": text})
    assert RULE in loaded(tmp_path) and RULE not in loaded(tmp_path, "docs/README.md")
    assert "`toc.yml`" not in loaded(tmp_path)


def test_lessons_are_no_guide(tmp_path):
    specialize(tmp_path, {"decks/exam/security-architecture/secure-design-principles.md": bullets(RULE)})
    assert "secure-design" not in loaded(tmp_path)


def test_a_dead_link_gives_no_path(tmp_path):
    rule = "Never call `retry()` in [the app](app/main.py) or in [the jobs](/jobs/start)."
    specialize(tmp_path, {"backend/README.md": bullets(rule)})
    assert "the app (`backend/app/main.py`) or in the jobs." in loaded(tmp_path)


@pytest.mark.parametrize("is_there", [True, False])
def test_a_rule_that_leans_on_a_doc_that_is_nowhere_is_left_out(tmp_path, is_there):
    rule = "Never leave a fix out of the notes. They can be found at `site/pages/fixes.md`."
    specialize(tmp_path, {"CONTRIBUTING.md": bullets(rule), "site/pages/fixes.md" if is_there else "a.txt": "Fixes"})
    assert (rule in loaded(tmp_path)) == is_there


@pytest.mark.parametrize(
    ("cited", "is_quoted"),
    [
        ("backend/app/jobs", False),
        ("interfaces/", False),
        ("migrations/", True),
        ("backend/app/reports", True),
        ("backend/dist/", True),
        ("tools/call", True),
        ("lib/clock.py", False),
        ("backend/app/MODULE_NAME/helpers", True),
        ("backend/plugins/MODULE_NAME/helpers", False),
    ],
)
def test_a_rule_that_sends_the_reader_to_a_missing_folder_is_left_out(tmp_path, cited, is_quoted):
    rule = f"Handlers must always call the helpers of `{cited}` to save."
    specialize(tmp_path, {"CONTRIBUTING.md": bullets(rule)})
    assert (rule in loaded(tmp_path)) == is_quoted


@pytest.mark.parametrize(
    ("heading", "order", "is_quoted"),
    [
        ("Rules", "For each report, create a new file `backend/app/monthly.py`.", True),
        ("Rules", "For each report, create a new file `backend/jobs/monthly.py`.", False),
        ("Rules", "For each report, create a new file `jobs/monthly.py`.", True),
        ("Rules", "For each report, create a new file, for example `backend/jobs/monthly.py`.", True),
        ("Adding a report\n\n### Rules", "Its module is `backend/jobs/monthly.py`.", False),
        ("Naming\n\n### Rules", "Its module is `backend/jobs/monthly.py`.", True),
    ],
)
def test_a_file_to_be_made_needs_its_folder(tmp_path, heading, order, is_quoted):
    earlier = "## Reports\n\nSome are in a folder like `backend/jobs/`.\n\n"
    specialize(tmp_path, {"CONTRIBUTING.md": earlier + bullets(order, heading=heading)})
    assert (order in loaded(tmp_path)) == is_quoted


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Always use descriptive names.", "unasked"),
        ("I think that handlers should never call `save()` directly.", "opinion"),
        ("They must never call `save()` directly.", "no sense without"),
        ("The importer came out of an older tool.", "score is below"),
    ],
)
def test_explain_says_why_a_block_was_left(tmp_path, text, reason):
    specialize(tmp_path, {"CONTRIBUTING.md": f"## Code\n\n{text}\n"})
    [claim] = stnl(tmp_path, "explain", "CONTRIBUTING.md")["claims"]
    assert reason in claim["notes"]


def test_the_index_names_one_of_two_copies(tmp_path):
    guide = "# Jobs\n\n" + bullets(*(f"Always check limit {n} of `quota`." for n in range(5)), heading="Limits")
    specialize(tmp_path, {"docs/features/a/jobs-1.md": guide, "docs/features/copy/jobs-1.md": guide})
    assert "features/a/jobs-1.md" in loaded(tmp_path) and "features/copy" not in loaded(tmp_path)


@pytest.mark.parametrize(
    "path", ["docs/ReleaseNotes4.7.md", "docs/releasing.md", "docs/content/fr/contributing.md", "docs/ai-policy.md"]
)
def test_docs_that_bind_no_change_are_not_read(path):
    assert select_docs([path], [], []) == []


@pytest.mark.parametrize(
    ("path", "text", "points", "is_quoted"),
    [
        ("CONTRIBUTING.md", "All such changes must be listed in `NEWS`.", 200, False),
        ("CONTRIBUTING.md", "Step 1 - Remove the page from `toc.yml`.", 200, False),
        ("CONTRIBUTING.md", "- splitting the code into hooks, which should be small.", 200, False),
        ("CONTRIBUTING.md", "- logging must go through `log()`.", 200, True),
        ("CONTRIBUTING.md", 'The key words "MUST" and "MAY" have their usual sense.', 200, False),
        ("CONTRIBUTING.md", "- must point to a database for tests.", 200, False),
        ("CONTRIBUTING.md", "We no longer use this pattern. Wrap `Error` instead.", 200, False),
        ("CONTRIBUTING.md", "Declare variables first. Order them in the following way:", 200, False),
        ("CONTRIBUTING.md", "Declare variables first. Keep to this:", 200, True),
        ("CONTRIBUTING.md", "View models are plain classes.", 50, True),
        ("CONTRIBUTING.md", "View models are plain classes.", 49, False),
        ("CONTRIBUTING.md", "Prefer `using` to `typedef`.", QUOTED, True),
        ("CONTRIBUTING.md", "| Kind | Rule |\n|---|---|\n| Alias | Prefer `using` |", QUOTED, False),
        ("CONTRIBUTING.md", "Never guess a date.", -300, True),
        ("CONTRIBUTING.md", "Never sent a patch before?", -300, False),
        ("CONTRIBUTING.md", "Never share your token.", -300, False),
        ("CONTRIBUTING.md", "A date must be exact.", -200, True),
        ("CONTRIBUTING.md", "A date must be exact.", -300, False),
    ],
)
def test_a_block_must_stand_alone_as_a_rule(monkeypatch, path, text, points, is_quoted):
    monkeypatch.setattr("stnl.evidence.docs.ranking.scores.model_scores", lambda _, found: [points] * len(found))
    assert bool(read(text, path)) == is_quoted


@pytest.mark.parametrize(
    ("path", "points", "is_listed"),
    [
        ("backend/app/jobs/README.md", QUOTED, True),
        ("backend/app/jobs/README.md", QUOTED - 10, False),
        ("docs/how-to/develop/jobs.md", QUOTED, True),
        ("docs/how-to/deploy/jobs.md", QUOTED, False),
    ],
)
def test_the_index_names_a_contributors_doc_with_a_likely_rule(tmp_path, monkeypatch, path, points, is_listed):
    monkeypatch.setattr("stnl.evidence.docs.ranking.scores.model_scores", lambda _, found: [points] * len(found))
    specialize(tmp_path, {path: "# Jobs\n\n- Each job is a module.\n"})
    assert (f"`{path}" in loaded(tmp_path)) == is_listed


def test_the_stub_of_a_sites_section_is_not_indexed(tmp_path):
    specialize(tmp_path, {"docs/internals/_index.md": "# Internals\n", "docs/internals/code.md": "# Code\n"})
    assert "code.md" in loaded(tmp_path) and "_index.md" not in loaded(tmp_path)


@pytest.mark.parametrize("path", ["docs/plans/import.md", "docs/tutorial.md"])
def test_a_conflict_in_a_doc_that_gives_no_rule_only_warns(tmp_path, path):
    (finding,) = specialize(tmp_path, {path: "<<<<<<< HEAD\nTabs.\n=======\nSpaces.\n>>>>>>> other\n"})["findings"]
    assert (finding["rule"], finding["severity"], finding["path"]) == ("doc-conflict", "warning", path)
