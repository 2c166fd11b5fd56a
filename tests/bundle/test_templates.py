"""What a user's own templates can and cannot do."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl import targets
from stnl.result import Blocked
from tests.bundle.specs import NO_FACTS, SOURCES, rendered, team_of

HEADING = "## Consistency without legacy propagation"
LEGACY = "Consistency without legacy propagation:"


def planner_from(files, **changes):
    return rendered("planner", sources={**SOURCES, **files}, **changes)


@pytest.mark.parametrize("path", ["agents/planner.md", "protocol/consistency.md"])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ nmae }}", "'nmae' is undefined"),
        ("{{ name | shout }}", "No filter named"),
        ("{{ name.__class__ }}", "unsafe"),
        ("{{ team.append('x') }}", "unsafe"),
        ("{{ team | random }}", "No filter named"),
        ("{{ 1 // 0 }}", "by zero"),
    ],
)
def test_a_broken_template_is_reported_with_its_file_and_line(path, line, cause):
    with pytest.raises(Blocked) as stop:
        planner_from({path: f"One.\n\n{line}\n"})
    finding = stop.value.result["findings"][0]
    assert (finding["path"], finding["line"]) == (path, 3)
    assert cause in finding["message"]


def test_a_template_that_includes_itself_is_reported():
    with pytest.raises(Blocked, match="recursion"):
        planner_from({"agents/planner.md": '{% include "agents/planner.md" %}'})


def test_only_files_of_the_bundle_can_be_included():
    with pytest.raises(Blocked) as stop:
        planner_from({"agents/planner.md": '{% include "../README.md" %}'})
    assert stop.value.result["blocked_reason"] == "BLOCKED_REFERENCE_BUNDLE_MISSING"


def test_an_edit_is_seen_by_a_process_that_has_compiled_the_old_text():
    for word in ("First.", "Second.", "First."):
        assert f"## Mission\n\n{word}\n" in planner_from({"agents/planner.md": word + "\n"})


def test_a_template_without_a_final_newline_gives_the_same_agent():
    assert planner_from({path: text.rstrip() for path, text in SOURCES.items()}) == rendered("planner")


def test_the_legacy_line_becomes_the_heading():
    legacy = SOURCES["protocol/consistency.md"].replace(HEADING, LEGACY)
    assert planner_from({"protocol/consistency.md": legacy}) == rendered("planner")


def test_the_legacy_line_goes_when_the_heading_is_there():
    text = planner_from({"agents/planner.md": f"Plan.\n{LEGACY}\nKeep this.\n"})
    assert (text.count(HEADING), text.count(LEGACY)) == (1, 0)
    assert "Plan.\nKeep this.\n" in text


def test_an_id_in_code_font_gets_the_prefix():
    text = planner_from({"agents/planner.md": "Ask `reviewer`, not `npm` or a reviewer.\n"}, team=team_of(prefix="x-"))
    assert "Ask `x-reviewer`, not `npm` or a reviewer." in text


PIECES = ["{{ name }}", "{% if %}", "{#", "`planner`", "${X}", "{{cwd}}", "\\d", '"""', "'''", "---", LEGACY, "é"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(PIECES), min_size=1).map(" ".join), st.sampled_from(targets.NAMES))
def test_a_project_fact_is_never_run_repaired_or_prefixed(text, name):
    claim = {"text": f"Keep {text} as it is.", "claim_class": "confirmed_fact", "source": "docs/rules.md", "globs": []}
    file = rendered("planner", name, team_of(prefix="x-"), briefing={**NO_FACTS, "claims": [claim]})
    target = targets.target(name)
    assert target.neutralise(claim["text"]) in target.parse(file).body
