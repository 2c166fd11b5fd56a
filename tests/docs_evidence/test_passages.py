import pytest

from stnl.evidence.docs.document import read_doc
from tests.docs_evidence.helpers import bullets, statements, texts
from tests.support import CHECKOUT

LONG_CODE = "```py\n" + "total = total + 1\n" * 40 + "```\n"


def test_an_item_keeps_its_sentences_sub_items_and_code():
    item = "Wrap each query. Do.\n  - Reads too.\n  - And writes:\n    ```py\n    with a:\n        run()\n    ```"
    (found,) = statements(bullets(item))
    assert found["text"] == item.replace("\n  ", "\n")
    assert (found["line"], found["end_line"]) == (3, 8)


def test_a_paragraph_keeps_its_samples_and_what_carries_on_from_it():
    text = "Name the unit.\n\nBad:\n\n```\nsize\n```\n\nHowever, counts need none.\n\nInstead of a size, count.\n"
    assert texts(text) == [
        "Name the unit.\nBad:\n```\nsize\n```\nHowever, counts need none.",
        "Instead of a size, count.",
    ]


def test_long_code_is_marked_only_where_the_text_leads_to_it():
    assert texts(f"Add it up like this:\n\n{LONG_CODE}\nAdd it up.\n\n{LONG_CODE}") == [
        "Add it up like this: […]",
        "Add it up.",
    ]


@pytest.mark.parametrize(
    ("body", "whole"),
    [
        ("- cards\n- tokens\n", "- cards\n- tokens"),
        (
            "1. Stop the worker that runs it.\n1. Start it again by hand.\n",
            "1. Stop the worker that runs it.\n2. Start it again by hand.",
        ),
        ("| Do | Not |\n|-|-|\n| `a` | `b` |\n", "- Do: `a`; Not: `b`"),
    ],
)
def test_fragments_steps_and_tables_stay_with_their_lead_in(body, whole):
    assert texts(f"Mind these:\n\n{body}") == [f"Mind these:\n{whole}"]


def test_a_few_choices_stay_together_and_many_rules_stand_singly_under_their_lead_in():
    item = "- Add the column before you fill it.\n"
    assert len(statements(f"In a migration:\n\n{item * 3}")) == 1
    singly = statements(f"In a migration:\n\n{item * 30}")
    assert [(each["lead"], each["listed"]) for each in singly] == [("In a migration:", 30)] * 30


def test_a_blank_to_fill_in_is_no_passage():
    assert texts(bullets("[To be filled: who pays?]", "[P1] Who pays [and when]")) == ["[P1] Who pays [and when]"]


def test_a_link_to_a_file_gives_its_path_from_the_root():
    assert texts("Follow [the layers](../layers.md#a) and [this](https://a.example/b).", "docs/dev/a.md") == [
        "Follow the layers (`docs/layers.md`) and this."
    ]


def test_a_repeated_heading_gets_its_own_anchor():
    assert [each["anchor"] for each in statements(bullets("One.") + bullets("Two."))] == ["rules", "rules-1"]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Never use a <div> as a button.", None),
        ("Never use <b> for a heading.", None),
        ("Stay under 2<sup>16</sup> bytes.", None),
        ("Use <b>only</b> <code>a</code>,<br>not `<b>x</b>`.", "Use only `a`, not `<b>x</b>`."),
        ("Code must <del>never</del> <s>ever</s> use tabs.", "Code must use tabs."),
    ],
)
def test_tags_in_prose(written, shown):
    assert texts(bullets(written)) == [shown or written]


def test_a_tag_that_is_named_hides_nothing():
    text = bullets("Never use a <style> block.", "Keep cents.") + "\n```vue\n<style>\n</style>\n```\n"
    assert texts(text)[:2] == ["Never use a <style> block.", "Keep cents."]


@pytest.mark.parametrize("text", ["!!! warning\n\n    Never retry.\n", ":::warning\nNever retry.\n:::\n"])
def test_a_call_out_is_prose(text):
    assert texts(text) == ["Never retry."]


MARKDOWN = """# Guide

## Errors

Raise `ApiError`, as in the [layers](layers.md):

```python
raise ApiError()
```

- Never swallow an error that you can't handle.
  - Log it first.
- Keep every message on one single line.
"""
RESTRUCTURED = """=====
Guide
=====

.. A HIDDEN comment.

.. include:: {secret}

.. _errors:

Errors
======

Raise :class:`ApiError`, as in the `layers <layers.md>`_:

.. code-block:: python
   :caption: A sample

   raise ApiError()

* Never swallow an error that you can't handle.

  * Log it first.

* Keep every message
  on one single line.

.. raw:: html

   HIDDEN
"""
ASCIIDOC = """= Guide
:error: ApiError

// A HIDDEN comment.
////
HIDDEN
////
include::{secret}[]

[[errors]]
== Errors

Raise `{error}`, as in the link:layers.md[layers]:

[source,python]
----
raise ApiError()
----

* Never swallow an error that you can't handle.
** Log it first.
* Keep every message [.line-through]#HIDDEN#
on one single line.
"""


@pytest.mark.parametrize(
    ("path", "text", "lines"), [("a.rst", RESTRUCTURED, [14, 21, 25]), ("a.adoc", ASCIIDOC, [13, 20, 22])]
)
def test_each_format_reads_as_its_markdown_twin(path, text, lines):
    found = statements(text.replace("{secret}", str(CHECKOUT / "README.md")), path)
    assert [(each["text"], each["anchor"]) for each in found] == [(text, "errors") for text in texts(MARKDOWN, "a.md")]
    assert [each["line"] for each in found] == lines


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rst", "Testing\n=======\n\nRun them::\n\n    pytest -q\n"),
        ("a.adoc", "== Testing\n\n. Run them:\n+\n----\npytest -q\n----\n"),
    ],
)
def test_commands_are_found_in_each_format(path, text):
    assert [each["run"] for each in read_doc(path, text.encode())["mentions"]] == ["pytest -q"]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.rst", "==  ===\nDo  Not\n==  ===\na   b\n==  ===\n", ["Do: a; Not: b"]),
        ("a.rst", ".. note:: Never retry.\n", ["Never retry."]),
        ("a.adoc", "|===\n|a |b\n\n|c\n|d\n|===\n", ["a — b", "c — d"]),
        ("a.adoc", "Money:: In cents.\n", ["Money: In cents."]),
    ],
)
def test_tables_notes_and_terms(path, text, expected):
    assert texts(text, path) == expected


def test_restructured_text_past_its_limit_blocks():
    (finding,) = read_doc("CONTRIBUTING.rst", b"word " * 200_000)["findings"]
    assert (finding["rule"], finding["severity"]) == ("doc-unread", "error")


def test_bullets_that_are_indented_too_little_stay_with_their_step():
    text = "1. Write tests.\n  - Use no mocks.\n    - Not even small ones.\n\n  - Be quick.\n2. Lint it.\n\n- Rest.\n"
    first = "Write tests.\n- Use no mocks.\n  - Not even small ones.\n- Be quick."
    assert texts(text) == [first, "Lint it.", "Rest."]


def test_a_short_line_that_opens_in_bold_leads_the_list_after_it():
    text = "**`src/ui/`** is the screens.\n\n- No business logic belongs in it at all.\n"
    assert texts(text) == ["`src/ui/` is the screens.\n- No business logic belongs in it at all."]
