import re
from collections import Counter
from typing import get_args

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.result import Blocked
from stnl.team.catalog import parse_catalog
from stnl.team.classes import CLASSES, Tool
from tests.bundle.specs import CATALOG, SOURCES

ENTRY = '[roles.auditor]\nclass = "semantic-review"\ndescription = "Audits."\n'


def parsed(addition):
    return parse_catalog({**SOURCES, "catalog.toml": SOURCES["catalog.toml"] + addition, "agents/auditor.md": "Audit."})


def refusal(addition):
    with pytest.raises(Blocked) as stop:
        parsed(addition)
    return stop.value.result["findings"][0]


def test_thirteen_roles_cover_every_class_with_its_full_limits():
    roles = CATALOG["roles"].values()
    assert Counter(role["role_class"] for role in roles) == {**dict.fromkeys(CLASSES, 1), "executor": 4}
    for role in roles:
        limits = CLASSES[role["role_class"]]
        assert (tuple(role["tools"]), role["reading_scope_class"]) == (limits.tools, limits.reading_scope)


def test_no_two_roles_share_an_alias():
    names = Counter(name for role in CATALOG["roles"].values() for name in [role["id"], *role["aliases"]])
    assert max(names.values()) == 1


def test_a_short_entry_takes_the_rest_from_its_class():
    assert parsed(ENTRY)["roles"]["auditor"] == {
        "id": "auditor",
        "role_class": "semantic-review",
        "description": "Audits.",
        "template": "agents/auditor.md",
        "tools": ["read", "search"],
        "reading_scope_class": "review-minimal",
        "when": ["always"],
        "owns": [],
        "aliases": [],
        "facts_budget": 4000,
        "paths": [],
        "mcp": [],
        "effort": None,
        "prompt": None,
        "external": False,
    }


def test_a_role_may_be_narrower_than_its_class():
    role = parsed(ENTRY + 'tools = ["read"]\nreading_scope_class = "routing-minimal"\n')["roles"]["auditor"]
    assert (role["tools"], role["reading_scope_class"]) == (["read"], "routing-minimal")


@pytest.mark.parametrize(
    ("role_class", "tool"),
    [(name, tool) for name, limits in CLASSES.items() for tool in get_args(Tool) if tool not in limits.tools],
)
def test_no_class_can_be_given_another_tool(role_class, tool):
    finding = refusal(ENTRY.replace("semantic-review", role_class) + f'tools = ["read", "{tool}"]\n')
    assert f"grants `{tool}`" in finding["message"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('when = ["sever"]', "Did you mean `server`?"),
        ('alias = ["audit"]', "Did you mean `aliases`?"),
        ('tools = ["web"]', "unknown value `web`"),
        ("tools = []", "must not be empty"),
        ('tools = "read"', "must be a list"),
        ('reading_scope_class = "targeted-local"', "beyond the class"),
        ('owns = ["server"]', "beyond the class"),
        ("facts_budget = 100", "at least 4000"),
        ("facts_budget = true", "a whole number"),
        ("when = always", "not valid TOML"),
    ],
)
def test_a_wrong_line_is_reported_with_its_number_and_a_remedy(line, expected):
    finding = refusal(f"{ENTRY}{line}\n")
    assert expected in finding["message"] + finding["remedy"]
    assert (finding["path"], finding["line"]) == ("catalog.toml", (SOURCES["catalog.toml"] + ENTRY).count("\n") + 1)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("auditor", '"../Auditor"', "not a name that every client loads"),
        ("semantic-review", "router", "more than one"),
        ('description = "Audits."', "", "is missing"),
        ("auditor", "unwritten", "agents/unwritten.md"),
    ],
)
def test_a_wrong_entry_is_refused(old, new, expected):
    assert expected in refusal(ENTRY.replace(old, new))["message"]


def test_a_catalog_needs_a_role_that_closes_the_round():
    with pytest.raises(Blocked, match="no role of the class `closure`"):
        parse_catalog({**SOURCES, "catalog.toml": SOURCES["catalog.toml"].replace('= "closure"', '= "sync"')})


def test_a_catalog_may_add_to_the_round_but_not_take_from_it():
    def with_quick(classes):
        text = re.sub(r"(?m)^quick = .*", f"quick = {classes}", SOURCES["catalog.toml"])
        return parse_catalog({**SOURCES, "catalog.toml": text})["round"]["quick"]

    reviewed = [*CATALOG["round"]["quick"], "semantic-review"]
    assert with_quick(reviewed) == reviewed
    with pytest.raises(Blocked, match="lacks `proof-execution`"):
        with_quick(["router", "executor"])


def test_a_catalog_that_states_no_round_has_the_standard_one():
    catalog = tomlkit.parse(SOURCES["catalog.toml"])
    del catalog["round"]
    assert parse_catalog({**SOURCES, "catalog.toml": tomlkit.dumps(catalog)}) == CATALOG


VALUES = st.recursive(
    st.booleans() | st.integers(-9, 9) | st.text("ab ", max_size=2),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("a"), inner),
    max_leaves=3,
)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.sampled_from(["class", "template", "tools", "when", "owns", "reading_scope_class", "facts_budget"]), VALUES)
def test_a_value_of_any_shape_is_refused_or_kept_as_given(key, value):
    entry = {"class": "executor", "description": "Audits.", key: value}
    try:
        role = parsed(tomlkit.dumps({"roles": {"auditor": entry}}))["roles"]["auditor"]
    except Blocked as stop:
        assert stop.result["next_action"]
    else:
        assert role[key] == value == []
