import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl import targets
from stnl.workspace import json_keys
from stnl.workspace.keys import NoPlaceForKeys

SITES = [site for name in targets.NAMES for site in targets.guard(name).SITES if site.owning == "keys"]
ALL_KEYS = [json.loads(site.keys) for site in SITES]
CLAUDE = json.loads(targets.guard("claude").SITES[0].keys)
MINE = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./check.sh // not a comment"}]}

GAPS = st.sampled_from(["", "", " ", "\n", "\n\n", "\n  ", "\r\n\t", " // a, }\n", "/* ] */", " /* a\nb */ "])


@st.composite
def spelled(draw, value):
    """The value as JSON with comments, in any layout."""
    if not isinstance(value, dict | list):
        return json.dumps(value)
    keys = [f"{json.dumps(key)}{draw(GAPS)}:" for key in value] if isinstance(value, dict) else [""] * len(value)
    values = value.values() if isinstance(value, dict) else value
    members = [draw(GAPS) + key + draw(spelled(each)) + draw(GAPS) for key, each in zip(keys, values, strict=True)]
    inner = ",".join(members) + draw(st.sampled_from(["", ","])) * bool(members) + draw(GAPS)
    return f"{{{inner}}}" if isinstance(value, dict) else f"[{inner}]"


LISTS = st.lists(st.just(MINE), max_size=2)
EVENTS = dict.fromkeys(("PreToolUse", "preToolUse", "SubagentStop", "BeforeTool", "Stop"), LISTS)
OPTIONAL = {
    "version": st.just(1),
    "hooks": st.fixed_dictionaries({}, optional=EVENTS),
    "policyPaths": st.lists(st.just("~/.gemini/policies"), max_size=1),
    "model": st.just("é"),
}


def loaded(text):
    bare = re.sub(r'("(?:[^"\\]|\\.)*")|//.*|/\*[\s\S]*?\*/', lambda found: found[1] or "", text.lstrip("\ufeff"))
    return json.loads(re.sub(r",\s*([]}])", r"\1", bare))


def merged(theirs, ours):
    if isinstance(ours, dict):
        return {**theirs, **{key: merged(theirs.get(key, type(each)()), each) for key, each in ours.items()}}
    return theirs + ours if isinstance(ours, list) else ours


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.data(), st.fixed_dictionaries({}, optional=OPTIONAL), st.sampled_from(ALL_KEYS))
def test_entries_come_last_and_go_without_a_trace(data, theirs, keys):
    text = data.draw(st.sampled_from(["", "\ufeff", "// mine\n"])) + data.draw(spelled(theirs)) + data.draw(GAPS)
    added = json_keys.add(text, keys)
    assert {**loaded(added), "version": 1} == {**merged(theirs, keys), "version": 1}
    assert json_keys.add(added, keys) == added
    assert json_keys.remove(added, keys) == text


@pytest.mark.parametrize("text", [None, "", "\n", "// nothing yet"])
@pytest.mark.parametrize("keys", ALL_KEYS)
def test_a_file_with_no_settings_comes_back_as_it_was(text, keys):
    added = json_keys.add(text, keys)
    assert loaded(added) == keys
    assert json_keys.remove(added, keys) == text


@pytest.mark.parametrize("indent", [2, 4, "\t"])
def test_entries_take_the_files_own_layout(indent):
    theirs = {"model": "a", "hooks": {"PreToolUse": [MINE]}}
    text, wanted = (json.dumps(each, indent=indent).replace("\n", "\r\n") for each in (theirs, merged(theirs, CLAUDE)))
    assert json_keys.add(text, CLAUDE) == wanted


def test_what_the_user_adds_later_stays():
    later = json.loads(json_keys.add(None, CLAUDE))
    later["hooks"]["PreToolUse"].append(MINE)
    kept = json_keys.remove(json.dumps({**later, "model": "a"}, indent=2), CLAUDE)
    assert kept == json.dumps({"hooks": {"PreToolUse": [MINE]}, "model": "a"}, indent=2)


def test_a_narrowed_hook_is_renewed_and_one_with_another_command_is_the_users():
    text = json_keys.add(None, CLAUDE)
    assert json_keys.add(text.replace("Edit|", ""), CLAUDE) == text
    theirs = text.replace("stnl guard", "uv run stnl guard")
    assert json_keys.add(theirs, CLAUDE) == json_keys.remove(theirs, CLAUDE) == theirs


@pytest.mark.parametrize("text", ["{", '{"a": 1 "b": 2}', "{1: 2}", "{} {}", "[]", '{"hooks": []}', "{'a': 1}"])
def test_a_file_that_its_client_could_not_read_is_refused(text):
    with pytest.raises((json.JSONDecodeError, NoPlaceForKeys)):
        json_keys.add(text, CLAUDE)
    assert json_keys.remove(text, CLAUDE) == text


@pytest.mark.parametrize("handlers", ["null", "3"])
def test_a_users_entry_with_no_list_of_handlers_stays(handlers):
    text = f'{{"hooks": {{"PreToolUse": [{{"matcher": "x", "hooks": {handlers}}}]}}}}'
    assert json_keys.remove(json_keys.add(text, CLAUDE), CLAUDE) == text
