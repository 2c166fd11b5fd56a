import shlex
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.shell.commands import commands_in, program_name
from stnl.shell.steps import split_steps
from stnl.shell.writes import only_reads, written

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def runs(text):
    return [" ".join(step.words) + f" @ {step.folder}" * bool(step.folder) for step in commands_in(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cd a && x; (cd b && y); z", ["x @ a", "y @ a/b", "z @ a"]),
        ("pushd a; pushd b; popd; x; popd; y", ["x @ a", "y"]),
        ("sudo -u me env -C a A=1 timeout 5m uv run --with x python3 -m pytest -q", ["pytest -q @ a"]),
        ("cd a; bash -lc 'cd b && x | y'", ["x @ a/b", "y @ a/b"]),
        ("sh <<EOF\nx\nEOF", ["x"]),
        ('eval "x y"', ["x y"]),
        ('x "$(y `z`)" <(w)', ["x $(y `z`) <(w)", "y `z`", "z", "w"]),
        ('echo "<< ok >>"\ngit push', ["echo << ok >>", "git push"]),
        ("cat <<EOF | x\ny\nEOF\nz", ["cat", "x", "z"]),
        ("cat <<EOF; x 'open\ny\nEOF\nz", ["cat", "x", "z"]),
        ("if a; then b; else c; fi; for i in 1; do d; done", ["a", "b", "c", "d"]),
        ("x \\\n  y # z\n\\rm a\\ b", ["x y", "rm a b"]),
        ("x > f y", ["x y"]),
        ("command -v x", ["command -v x"]),
        ("pnpm -C web exec eslint", ["eslint @ web"]),
    ],
)
def test_the_commands_of_a_text(text, expected):
    assert runs(text) == expected


def test_a_command_keeps_its_spelling_variables_and_line():
    *_, step = commands_in("export A=1\n\nB='x y' env C=2 make  \"a b\" > out 2>&1 &")
    assert (step.exported, step.settings, step.words) == (("A=1",), ["B=x y", "C=2"], ["make", "a b"])
    assert (step.text, step.line, step.outputs, step.background) == ("B='x y' env C=2 make \"a b\"", 2, ["out"], True)


@pytest.mark.parametrize(
    ("text", "is_masked"),
    [
        ("a && x && b # c", False),
        ("x; a", True),
        ("set -eu; x; a", False),
        ("set -e; set +e; x; a", True),
        ("x 2>&1 | tail", True),
        ("x <<EOF | tail\nEOF", True),
        ("set -o pipefail; x | tail", False),
        ("set -e; x || true", True),
        ("x || { a; exit 1; }; b", False),
        ("x &", True),
        ("for d in a b; do (cd $d && x); done", True),
        ("for d in a b; do x || exit 1; done", False),
        ("if a; then x; else b; fi", False),
        ("bash -c x | tail", True),
    ],
)
def test_whether_a_failure_reaches_the_exit_code(text, is_masked):
    assert [step.masked for step in commands_in(text) if step.words == ["x"]] == [is_masked]


def test_blanks_are_words_only_on_request():
    text = "pytest <a file> ${{ matrix.x }}\nmake"
    assert [step.words for step in split_steps(text, blanks=True)] == [
        ["pytest", "<a file>", "${{ matrix.x }}"],
        ["make"],
    ]
    assert next(split_steps("sort <a >b")).outputs == ["b"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cd a && echo x >> 'b c'", "a/b c"),
        ("(cd a; x) > b", "b"),
        ("> a", "a"),
        ("cat <<EOF > a\nx > y\nEOF", "a"),
        ("cat <<EOF | tee a\nx\nEOF", "a"),
        ("bash -c 'cd a; x' > b", "b"),
        ("x 2>&1 > /dev/null", ""),
        ('cd "$TMP" && touch a', "$TMP/a"),
        ("mv a b", "a,b"),
        ("cp a b", "b"),
        ("cp -t c a b", "c"),
        ("chmod +x a", "a"),
        ("dd if=a of=b", "b"),
        ("curl -o a http://localhost", "a"),
        ("sed -i '' s/a/b/ c d", "c,d"),
        ("sed -i.bak -e s/a/b/ c", "c"),
        ("perl -pi -e s/a/b/ c", "c"),
        ("perl -Mstrict -c a.pl", ""),
        ("gofmt -w a.go", "a.go"),
        ("gofmt -l .", ""),
        ("go fmt ./...", "."),
        ("cd a && uv run ruff format", "a"),
        ("black -l 100 a", "a"),
        ("cargo +nightly fmt --all -- --check", ""),
        ("npx prettier --write a", "a"),
        ("npm run lint -- --fix", "."),
        ("grep -e --fix a", ""),
        ("git -C a checkout main", "a"),
        ("git checkout main -- a", "a"),
        ("git stash list", ""),
        ("git clean --dry-run", ""),
        ("ls | xargs rm", "."),
        ("find a -name x -delete", "a"),
        ("find a -exec rm {} \\;", "a"),
        ("python3 - <<EOF\nopen('a', 'w')\nEOF", "a"),
        ("python3 -c \"Path('a').write_text(x); open(b, 'w')\"", "."),
        ("python3 -c \"Path(tempfile.mkdtemp(), 'a').write_text(x)\"", ""),
        ("node -e \"fs.writeFileSync('a/b.json', x)\"", "a/b.json"),
        ("go test > NUL", ""),
        ("python3 -c \"print(1 > 0, open('a'))\"", ""),
    ],
)
def test_what_a_text_writes(text, expected):
    assert ",".join(path for step in commands_in(text) for path in written(step)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "cd a && rg -n x | sort | head -3 2>/dev/null",
        "git -C a log -3; git branch --show-current",
        "git branch -v; git tag --sort=version:refname; env | grep A; python --version",
        "sed -n '1,20p' a",
        "echo == a ==; cat a | sort | uniq\nls 2>&1",
        "awk '$1 > 2 {print $2}' a",
        "find . -name '*.py' -exec wc -l {} +",
        "bash -lc 'for f in a b; do [ -f $f ] && cat $f; done'",
    ],
)
def test_a_text_that_only_reads(text):
    assert only_reads(text)


@pytest.mark.parametrize(
    "text",
    [
        "cat a > b",
        "git branch new",
        "./deploy.sh --version",
        "echo $(make)",
        "echo `ls` `make`",
        "cat <<EOF\n$(make)\nEOF",
        "sort -ro a b",
        "sed -ni p a",
        "sed 's/a/b/w c' d",
        "awk '{print > \"a\"}' b",
        "find . -exec make \\;",
        "git branch x",
        "cat 'never closed",
        "bash a.sh",
        "pdm run test",
        "npx ls",
    ],
)
def test_a_text_that_may_do_more(text):
    assert not only_reads(text)


@SEEDED
@given(st.lists(st.text("ab '\"$\\;&|<>#*é\n", max_size=6), max_size=4))
def test_quoted_words_read_back(words):
    assert [step.words for step in split_steps(shlex.join(["x", *words]))] == [["x", *words]]


@SEEDED
@given(
    st.lists(
        st.sampled_from(
            [*"<>&|;()'\"`\\$\n#= ", *[" cd ", " bash -c ", " find -exec", " rm", " <<E", "E", " -i", " sed"]]
        )
    )
)
def test_any_text_is_read(pieces):
    text = "".join(pieces)
    assert not (only_reads(text) and any(map(written, commands_in(text))))


LINES = [
    "a | b | c",
    "a 2>&1 | b | c # d",
    "a > f",
    "a && b <f",
    "a ==",
    "A=1",
    "",
    "# a",
    "(a) | b | c > f",
    "a 'b' &",
]


@SEEDED
@given(st.lists(st.sampled_from(LINES), max_size=8))
def test_lines_read_together_as_they_do_apart(lines):
    together = [(step.line, step.words, step.outputs) for step in split_steps("\n".join(lines))]
    assert together == [(at, step.words, step.outputs) for at, line in enumerate(lines) for step in split_steps(line)]


def test_a_long_chain_is_read_whole():
    assert len(commands_in("a && " * 3000 + "b")) == 3001


def test_the_reader_imports_nothing_heavy():
    code = "import sys, stnl.shell.writes; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"dataclasses", "pydantic", "stnl.evidence"}.isdisjoint(loaded)


def test_a_windows_launcher_is_its_program():
    assert [program_name(step) for step in commands_in("npm.cmd install; gradlew.bat test")] == ["npm", "gradlew"]
