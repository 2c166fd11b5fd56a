"""What holds for every client. A new one is covered as soon as it is registered."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from stnl.targets import NAMES, frontmatter, target
from stnl.targets.base import ParseError
from stnl.team.classes import CLASSES
from tests.targets.specs import BODY, header, spec

every_client = pytest.mark.parametrize("client", NAMES)
AWKWARD = ['"""', '"', "'''", "\\", "\\d", "\\x41", "\n", "\n---\n", "${X}", "{{cwd}}", "$", "{", "}", ": ", " #", "\t"]
awkward_text = st.lists(st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["C"]), max_size=4)).map(
    "".join
)


@every_client
@pytest.mark.parametrize("role_class", CLASSES)
def test_a_header_grants_exactly_the_role(client, role_class):
    written, tools = header(client, role_class), set(CLASSES[role_class].tools)
    access = target(client).access(written)
    assert access.writes == bool(tools & {"edit", "execute"})
    assert access.others == ()
    if access.tools is not None:
        assert access.tools == (tools - {"agent"} if target(client).routes_via_parent else tools)
    lists = role_class == "router" and target(client).lists_delegates
    assert access.delegates == (("planner", "coder") if lists else None)
    assert (
        set(target(client).required_keys)
        <= set(written)
        <= {*target(client).required_keys, *target(client).optional_keys}
    )
    assert not list(target(client).faults(written, role_class == "router"))


@every_client
def test_inherit_omits_the_model(client):
    assert "model" not in header(client, "planning")
    assert header(client, "planning", model="vendor/large:1")["model"] == "vendor/large:1"


@every_client
def test_the_marker_is_a_line_of_the_header(client):
    text = target(client).write(spec("planning"), BODY)
    head = text.split("\n")[: target(client).parse(text).body_line]
    assert ("managed_artifact: true" if client == "vscode" else "# Sentinel managed artifact: true") in head
    assert text.startswith("---\n") or target(client).suffix == ".toml"


@every_client
@settings(derandomize=True, max_examples=60, deadline=None)
@given(text=awkward_text)
def test_any_text_comes_back_as_written(client, text):
    body, description = f"# Agent\n{text}\n## Local Notes\n", f"Use {text}"
    written = target(client).write(spec("executor", description=description), body)
    parsed = target(client).parse(written)
    assert parsed.body == target(client).neutralise(body) == target(client).neutralise(parsed.body)
    assert parsed.header["description"] == " ".join(description.split())
    assert written.split("\n")[parsed.body_line - 1] == "# Agent"


@pytest.mark.parametrize("client", [name for name in NAMES if target(name).suffix.endswith(".md")])
@pytest.mark.parametrize("word", ["no", "on", "Y", "1:30", "010", "1_000", "null", "2027-01-01", "=", "x " * 200 + "x"])
def test_an_older_yaml_reader_sees_the_same_strings_on_one_line(client, word):
    front = target(client).write(spec("router", model=word, team=("agent", "off")), BODY).split("---\n")[1]
    assert YAML(typ="safe", pure=True).load(f"%YAML 1.1\n---\n{front}")["model"] == word
    assert word in front


YAML_PIECES = [*"ab -?:#,[]{}&*!|>'\"%@`~.=<_/\\01é😀\t\n\x85\ufeff", "yes", "null", ".inf", "---", ": ", " #"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(word=st.lists(st.sampled_from(YAML_PIECES), max_size=4).map("".join))
def test_another_yaml_reader_sees_what_was_written(word):
    values = {"text": word, "list": [word], "table": {word: {"key": word}}, "none": [], "flag": True, "number": 1}
    written = frontmatter.dump(values, "")
    assert (
        frontmatter.load(written).header == YAML(typ="safe", pure=True).load(written.removesuffix("---\n\n")) == values
    )


@every_client
@pytest.mark.parametrize(
    "text",
    ["", "plain", "---\n", "---\n---\n", "---\n- a\n---\n", "---\na: 1\na: 2\n---\n", "---\na: b: c\n---\n",
     "---\na: 2027-13-45\n---\n", "---\na: !!bool maybe\n---\n", "---\na: \0\n---\n",
     "---\na: !x b\n---\n", "---\na:\n  b: x\n  b: x\n---\n", "# x\n---\nname: a\n---\n"],
)  # fmt: skip
def test_a_broken_file_is_a_parse_error_and_the_next_file_still_parses(client, text):
    with pytest.raises(ParseError):
        target(client).parse(text)
    assert header(client, "planning")["name"] == "agent"


@every_client
def test_the_start_hint_names_the_orchestrator(client):
    assert "stnl-orchestrator" in target(client).start_hint("stnl-orchestrator")


def test_loading_the_clients_imports_no_writer_or_parser():
    code = "import sys; from stnl.targets import *; [target(n) for n in NAMES]; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "stnl.targets.cursor.target" in loaded
    assert not {"ruamel.yaml", "yaml12", "tomlkit", "tomllib"} & set(loaded)
