import pytest

from stnl.result import Blocked
from stnl.text.decoding import decode, read_text
from tests.support import tree_of

RULES = "# Rules\n\n- Money must be an integer number of cents.\n"
PORTUGUESE = "# Regras\n\n- Não use float; a validação é obrigatória.\n"
QUOTES = "- Don’t – “ever” – round €5, say “CAFÉ” or “olé…”, or write „groß“.\n"
CONFLICT = "<<<<<<< HEAD\n- Use tabs.\n||||||| base\n=======\n- Never use tabs.\n>>>>>>> other\n"


@pytest.mark.parametrize("text", [RULES, RULES + QUOTES, PORTUGUESE, "fastapi==0.110\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_as_its_utf8_twin(text, encoding, line_end):
    assert decode(text.replace("\n", line_end).encode(encoding)) == text


@pytest.mark.parametrize(
    "tail",
    [
        "- Никогда не используйте float для денег.\n".encode("cp1251"),
        ("- Call it Заказ.\n" + RULES * 30).encode("cp1251"),
        b"- Don\x92t round.\n" + (RULES * 30 + "- Each część.\n").encode(),
        "- 金額には浮動小数点を使わないでください。\n".encode("shift_jis"),
        b"- Don\x92t round.\n" + (RULES * 30 + PORTUGUESE).encode(),
        "- Never use floats.\r\n".encode("utf-16-le"),
        "- No.\r\n".encode("utf-16-le") + RULES.encode() * 30,
    ],
)
def test_what_is_ambiguous_is_an_error_with_its_line(tail):
    problem = read_text("docs/a.md", RULES.encode() + tail)
    assert [problem[key] for key in ("rule", "severity", "path", "line")] == ["doc-encoding", "error", "docs/a.md", 4]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (RULES + CONFLICT, 4),
        (RULES + "=======\n- Use floats.\n>>>>>>> 1a2b3c4 (Use floats)\n", 6),
        (f"Run:\n```sh\n{CONFLICT}```\n", 3),
        (f"A conflict looks like this:\n```\n{CONFLICT}```\n{CONFLICT}", 10),
        (f"A conflict looks like this:\n```\n{CONFLICT}```\n", None),
        ("````\n```python\n<<<<<<< ORIGINAL\na\n=======\nb\n>>>>>>> UPDATED\n```\n````\n", None),
        ("<<<<<<< starts one.\n\nTitle\n=======\n", None),
    ],
)
def test_a_merge_conflict_is_an_error_and_a_sample_of_one_is_not(text, line):
    read = read_text("a.md", text.encode("utf-16"))
    assert (read["rule"], read["line"]) == ("doc-conflict", line) if line else read == text


def test_a_stray_nul_reads_as_it_does_on_the_page():
    assert decode(b'Call `join("\0")`, then `split("\0")`.\n') == 'Call `join("\ufffd")`, then `split("\ufffd")`.\n'


def test_a_pointer_is_not_taken_for_the_doc():
    pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
    assert read_text("a.md", pointer)["remedy"].startswith("Run `git lfs pull`")


def test_a_manifest_blocks_where_a_source_file_is_still_searched(tmp_path):
    tree = tree_of(tmp_path, {"requirements.txt": "fastapi\r\n".encode("utf-16"), "Makefile": bytes(range(256))})
    assert tree.manifest("requirements.txt") == "fastapi\n"
    assert "ABC" in tree.text("Makefile")
    with pytest.raises(Blocked) as stop:
        tree.manifest("Makefile")
    assert stop.value.result["next_action"] == "Save `Makefile` as UTF-8."
