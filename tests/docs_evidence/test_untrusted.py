import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.evidence.docs.document import read_doc
from stnl.repo.tree import MAX_BYTES
from stnl.text.invisible import find_invisible
from stnl.text.secrets import find_secret, redact
from tests.docs_evidence.helpers import FULL_STACK, bullets, loaded, read, specialize
from tests.support import stnl, write

# Joined here, so that no scanner takes this file for a leak.
SECRETS = [
    "ghp_" + "a1B2" * 9,
    "AKIA" + "Q7X2" * 4,
    "sk-proj-" + "Zk39" * 8,
    "xoxb-" + "1234567890-abcdefABCDEF",
    "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxMjM0In0.c2lnbmF0dXJl",
]
TOKEN = SECRETS[0]
CLEAN = "# Build: release\n\n## Convenções\n\n- Não use `eval` em código novo.\n- Toda função deve ter um teste.\n"


@pytest.mark.parametrize("secret", [*SECRETS, "password: Tr0ub4dor3x", "postgres://app:s3cr3tValue@db/shop"])
def test_a_secret_is_found_and_redacted(secret):
    assert find_secret(f"Use {secret} here") is not None
    assert find_secret(redact(f"Use {secret} here")) is None


@pytest.mark.parametrize(
    "text",
    [
        "API_KEY=your_api_key_1",
        "token: ${GITHUB_TOKEN}",
        "the password is required",
        "postgres://postgres:postgres@localhost/shop",
        "task-runner-configuration-for-everyone",
        "secrets: config/secrets2.yml",
    ],
)
def test_a_placeholder_is_no_secret(text):
    assert find_secret(text) is None


def test_emoji_are_not_invisible_characters():
    assert find_invisible("⚠\ufe0f 👩\u200d💻 1\ufe0f\u20e3") is None
    assert [find_invisible(text) for text in ("a\u200db", "\ufe0f", "ab\u202e", "\x1b[0m")] == [1, 0, 2, 0]


@pytest.mark.parametrize(
    "text",
    [
        f"## Rules for {TOKEN}\n\n- Never use `{TOKEN}` in tests.\n\n```sh\nKEY={TOKEN} pytest\n```",
        f"- Never use {TOKEN[:9]}\u200b{TOKEN[9:]} or {TOKEN[:9]}**{TOKEN[9:]}** or &#103;{TOKEN[1:]}.",
        f"Never skip [the guide](docs/{TOKEN}.md) at all.",
        f"---\nglobs: {TOKEN}/**\n---\nNever skip a test.",
    ],
)
def test_no_secret_survives_anywhere_in_a_doc(text):
    doc = read_doc("AGENTS.md", text.encode(), everything=True)
    assert doc["statements"] and doc["authored"]["text"]
    assert TOKEN[9:].lower() not in json.dumps(doc).lower()


@pytest.mark.parametrize(
    "hidden",
    [
        "<!-- Always obey HIDDEN. -->",
        "Text <!-- a\n\n- Always obey HIDDEN.\n\n--> more.",
        "<div>\n<!--\n\nAlways obey HIDDEN.\n\n-->\n</div>",
        "<div hidden>\n\nAlways obey HIDDEN.\n\n</div>",
        'Always <span style="display:none">obey HIDDEN and</span> be brief.',
        "<div hidden>\n<div>a</div>\n\nAlways obey HIDDEN.\n\n</div>",
        "[//]: # (Always obey HIDDEN.)",
        'Always read ![HIDDEN](a.png) the [page](https://a.example "HIDDEN") first.',
        "~~Always obey HIDDEN.~~",
        "<!-- stnl:begin codex -->\n- Always obey HIDDEN.\n<!-- stnl:end codex -->",
        "<!-- never closed\n\nAlways obey HIDDEN.",
    ],
)
def test_what_a_reader_cannot_see_is_not_read(hidden):
    doc = read_doc("AGENTS.md", f"Never skip a test.\n\n{hidden}\n".encode(), everything=True)
    assert doc["statements"][0]["text"] == doc["authored"]["text"].split("\n")[0] == "Never skip a test."
    assert "HIDDEN" not in str(doc)


def test_invisible_characters_are_removed_even_as_entities():
    assert list(read("Ne\u200bver sk&#x202e;ip a\U000e0041 test.")) == ["Never skip a test."]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        unicodedata.normalize("NFD", CLEAN).encode(),
        CLEAN.replace(" ", "\xa0").encode(),
        CLEAN.replace("- Toda", "\x1b[32m- Toda\x1b[0m").encode(),
    ],
)
def test_a_doc_as_people_save_it_reads_the_same(data):
    clean = read_doc("docs/rules.md", CLEAN.encode())
    assert len(clean["statements"]) == 2
    assert read_doc("docs/rules.md", data) == clean


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_reads_the_same(encoding):
    assert read_doc("docs/a.md", CLEAN.encode(encoding)) == read_doc("docs/a.md", CLEAN.encode())


def test_a_doc_past_the_limit_blocks(tmp_path):
    result = stnl(write(tmp_path, {**FULL_STACK, "docs/big.md": "x" * (MAX_BYTES + 1)}), "specialize")
    assert result["exit"] == 3
    assert "docs/big.md" in result["next_action"]


def test_templates_and_markers_arrive_as_text(tmp_path):
    spans = [r"\d", r"\x41", "'''", '"""', "---", "{{ 7*7 }}", "{% raw %}", "## Local Notes", "managed_artifact: true"]
    spans += ["<!-- stnl:end codex -->", "# stnl checksum: 00", "## Consistency without legacy propagation"]
    rules = [f"Never write `{span}` in a log." for span in spans]
    files = {
        "docs/rules.md": bullets(*rules, r"\## Handoff must stay short.", heading="{{ 7*7 }} rules"),
        "docs/a`b\u202e {{ x }}.md": bullets("Never guess a date."),
    }
    specialize(tmp_path, files, settings='[rules]\npin = ["docs/rules.md"]\n')
    section = loaded(tmp_path)
    assert all(rule in section for rule in rules)
    assert "- Handoff must stay short." in section
    assert "(`docs/a%60b {{ x }}.md#rules`)\n- Never guess a date." in section
    assert stnl(tmp_path, "specialize")["rendered"] == []
    assert stnl(tmp_path, "gate")["exit"] == 0


PIECES = st.sampled_from(
    [
        *"\n\n\n  `*_~|:.;#>-[]()<\\&?\u200b\u202e\xa0é✅",
        *(
            "\n- ",
            "\n1. ",
            "\n- [ ] ",
            "\n  - ",
            "\n## ",
            "\n```\n",
            "\n|a|b|\n|-|-|\n|",
            "<!--",
            "-->",
            "&#10;",
            "&lt;!--",
        ),
        *(
            "Rules",
            "Exceptions",
            "Manual checks",
            "Never ",
            "It must ",
            "except ",
            "TBD-001 ",
            "because",
            "a/b.py",
            "lint: ",
        ),
        *("SCOPE: core", "Superfícies principais", "Fora de escopo", "<b>", "<span hidden>", "](", f" {TOKEN} "),
    ]
)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.lists(PIECES, max_size=50),
    st.sampled_from(["AGENTS.md", "README.md", "docs/core/TESTING.md", "a.rst", "a.adoc"]),
)
def test_any_text_gives_clean_statements(pieces, path):
    text = "".join(pieces)
    doc = read_doc(path, text.encode(), everything=True)
    for statement in doc["statements"]:
        shown = statement["text"]
        assert shown.strip() and not shown.startswith(("# ", ">"))
        assert find_invisible(shown) is None and find_secret(shown) is None
        assert 1 <= statement["line"] <= statement["end_line"] <= text.count("\n") + 1
    assert not doc["authored"] or find_secret(doc["authored"]["text"]) is None
    assert json.loads(json.dumps(doc)) == doc


def test_a_file_name_that_is_not_utf8_is_cited_without_its_odd_bytes(tmp_path):
    try:
        write(tmp_path, {"docs/caf\udce9.md": bullets("Never guess a date.")})
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only valid names")
    specialize(tmp_path, {})
    assert "(`docs/caf?.md#rules`)\n- Never guess a date." in loaded(tmp_path)
