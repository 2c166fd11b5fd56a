"""`pin`, `drop` and `scope` under [rules]."""

import pytest

from tests.docs_evidence.helpers import FULL_STACK, bullets, loaded, specialize
from tests.support import stnl, write

FIRST, SECOND, PROSE = "Never guess a date.", "Never cache a price.", "The bot opens one on Fridays."
FILES = {
    "CONTRIBUTING.md": f"# Guide\n\n{bullets(FIRST, SECOND)}\n## Change sets\n\n### When\n\n{PROSE}\n",
    "misc/aside.md": "It is blue.\n",
    ".cursorrules": "Be brief.\n",
}
EVERYTHING = [FIRST, SECOND, PROSE, "It is blue.", "Be brief."]


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ("", [FIRST, SECOND, "Be brief."]),
        ('pin = ["CONTRIBUTING.md#change-sets", "./misc/aside.md"]', EVERYTHING),
        ('drop = ["CONTRIBUTING.md#rules", ".cursorrules"]', []),
        ('drop = ["CONTRIBUTING.md#Rules: never cache"]', [FIRST, "Be brief."]),
        ('drop = ["CONTRIBUTING.md"]\npin = ["CONTRIBUTING.md#rules:Never guess"]', [FIRST, "Be brief."]),
        ('scope = { "CONTRIBUTING.md#rules:Never guess" = ["frontend/"], ".cursorrules" = ["db/**"] }', [SECOND]),
    ],
)
def test_what_a_backend_file_gets(tmp_path, settings, shown):
    specialize(tmp_path, FILES, settings=f"[rules]\n{settings}\n")
    assert [text for text in EVERYTHING if text in loaded(tmp_path)] == shown


def test_a_scope_moves_a_docs_rules_and_its_line_of_the_index(tmp_path):
    files = {"docs/sql.md": bullets(FIRST, f"{SECOND} " * 80)}
    specialize(tmp_path, files, settings='[rules]\nscope = { "docs/sql.md" = ["frontend/**"] }\n')
    assert "docs/sql.md" not in loaded(tmp_path)
    assert FIRST in (text := loaded(tmp_path, "frontend/index.html")) and "- `docs/sql.md#rules`" in text


def test_a_pin_needs_no_room(tmp_path):
    many = [f"Always check limit {number} of the `quota` table before saving a row." for number in range(400)]
    specialize(tmp_path, {"docs/rules.md": bullets(*many)}, settings='[rules]\npin = ["docs/rules.md"]\n')
    assert loaded(tmp_path).count("Always check limit") == len(many)


@pytest.mark.parametrize(
    ("settings", "suggested"),
    [
        ('pin = ["CONTRIBUTIN.md"]', "CONTRIBUTING.md"),
        ('drop = ["CONTRIBUTING.md#rule"]', "CONTRIBUTING.md#rules"),
        ('pin = ["CONTRIBUTING.md#change-set"]', "CONTRIBUTING.md#change-sets"),
        ('scope = { "CONTRIBUTING.md#rules:Never gess" = ["a/**"] }', "CONTRIBUTING.md#rules:Never guess"),
        ('drop = [".cursorrules#a"]', "Name all of `.cursorrules`"),
        ('pin = ["backend/app/main.py"]', "Markdown"),
    ],
)
def test_a_selector_that_matches_nothing_is_a_config_error(tmp_path, settings, suggested):
    config = FULL_STACK["stnl.toml"] + f"[rules]\n{settings}\n"
    result = stnl(write(tmp_path, {**FULL_STACK, **FILES, "stnl.toml": config}), "specialize")
    assert result["exit"] == 2 and suggested in result["next_action"]


@pytest.mark.parametrize(
    ("settings", "exit_code", "said"),
    [
        ('include = ["./misc/*.md"]', 2, "Write `/misc/*.md`."),
        ("exclude = ['misc\\aside.md']", 2, "Write `misc/aside.md`."),
        ('include = ["../docs"]', 2, "root"),
        ('exclude = ["*.{md,rst}"]', 2, "one pattern for each"),
        ('include = ["*.py"]', 2, "Markdown"),
        ('include = ["misc/asid.md"]', 0, "`misc/aside.md`"),
    ],
)
def test_an_evidence_pattern_that_cannot_work(tmp_path, settings, exit_code, said):
    config = FULL_STACK["stnl.toml"] + f"[evidence]\n{settings}\n"
    result = stnl(write(tmp_path, {**FULL_STACK, **FILES, "stnl.toml": config}), "specialize")
    assert result["exit"] == exit_code and said in result["findings"][0]["remedy"]
