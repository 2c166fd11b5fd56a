"""A quoted rule says what its doc says."""

import pytest

from tests.docs_evidence.helpers import bullets, loaded, rule_files, specialize, texts

LITERAL = [
    "Tokens must expire after 60*60*24 seconds.",
    "Tests must be named *.test.* or *_spec.*",
    "Never use <br> for spacing.",
    "Never use <br>, <hr> or (<br/>).",
    "Keep __init__.py empty, and never read __DEV__ or _user_id_ in snake_case_names.",
    "Write a*b*c and (a+b)*c*(d) and 2**8 or 2**16 in full.",
    "Lint **/*.ts and **/gen/** and src/*/lib/*.py first.",
    "Use test_*.py or spec_*.py, never *config.* or *-old*.",
    "Compare HEAD~1..HEAD~2 in ~/a and ~/b first.",
]


def test_stars_underscores_and_tags_that_are_no_markup_stay(tmp_path):
    specialize(tmp_path, {"CONTRIBUTING.md": bullets(*LITERAL, "**Never** *ever* __Guess__ a _date_.")})
    shown = "".join(rule_files(tmp_path).values())
    assert [rule for rule in [*LITERAL, "Never ever Guess a date."] if f"- {rule}\n" not in shown] == []


def test_substitutions_in_restructured_text(tmp_path):
    rules = "- Always use |name| in *.test.* files.\n- Never pin |release| or |today|.\n- Never call |loop|.\n"
    defined = ".. |name| replace:: ``structlog``\n.. |today| date::\n.. |loop| replace:: |loop|\n"
    specialize(tmp_path, {"CONTRIBUTING.rst": f"Rules\n=====\n\n{rules}\n{defined}"})
    assert "- Always use `structlog` in *.test.* files.\n- Never pin |release| or |today|.\n" in loaded(tmp_path)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("ifdef::never[]\nA.\nifdef::on[]\nB.\nendif::[]\nC.\nendif::never[]\nD.", ["D."]),
        ("ifndef::never[]\nA.\nendif::[]\nifndef::on[]\nB.\nendif::[]", ["A."]),
        ("ifdef::on,never[A.]\n\nifdef::on+never[B.]\n\nC.", ["A.", "C."]),
        (":on!:\nifdef::on[:tool: b]\nifeval::[1 > 0]\nUse {tool}.\nendif::[]\nendif::[]", ["Use a."]),
    ],
)
def test_conditions_in_asciidoc(written, shown):
    assert texts(f":on:\n:tool: a\n\n{written}\n", "CONTRIBUTING.adoc") == shown


@pytest.mark.parametrize("path", ["backend/README.md", "backend/CONTRIBUTING.md"])
def test_a_terse_list_under_never_is_quoted(tmp_path, path):
    items = ["Commit lock files.", "Edit migrations.", "Force push."]
    specialize(tmp_path, {path: bullets(*items, heading="Never"), "CLAUDE.md": "Be brief. " * 200})
    assert f"## Never (`{path}#never`)\n" + "".join(f"- {item}\n" for item in items) in loaded(tmp_path)


@pytest.mark.parametrize(("heading", "label"), [("Rules", ""), ("Before you merge", "Check: ")])
def test_a_box_is_gained_once_and_is_a_rule_among_rules(tmp_path, heading, label):
    specialize(tmp_path, {})
    rule = "Never merge with failing tests."
    result = specialize(tmp_path, {"CONTRIBUTING.md": bullets(f"[ ] {rule}", heading=heading)})
    assert f"- {label}{rule}" in loaded(tmp_path)
    assert sum(rule in each for each in result["rules"]["gained"]) == 1
