"""Broken, odd and hostile files: a finding at worst, and never a secret."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stnl.evidence.docs.formats.markdown import parse_blocks
from stnl.evidence.docs.mentions import find_mentions
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.project.scan import scan_project
from stnl.repo.tree import Tree
from tests.project.support import GO, NODE, PYTHON, guide, look, package, workflow

words = str.split

TOKEN = "ghp_" + "a1B2" * 9
MANIFESTS = words("""package.json composer.json pyproject.toml Pipfile setup.py requirements.txt Cargo.toml go.mod
pom.xml build.gradle a.csproj Gemfile Package.swift a.xcodeproj/project.pbxproj pubspec.yaml mix.exs Makefile justfile
Taskfile.yml tox.ini tox.toml test.sh .github/workflows/ci.yml""")
SOURCES = [f"src/a.{suffix}" for suffix in words("js py rs go java cs rb php swift dart ex")]
PIECES = words(r"""npm pnpm yarn make just task tox uv docker compose run exec test lint build -C --filter -- - cd
.. / && || | ; & ( ) " ' ` $ $( ${ {{ }} { } \ # : = := < > << * % , @ bash -c define endef include import tasks:
cmds: run: [testenv] é concurrently vitest a.sh""")
TEXTS = st.lists(st.sampled_from([*PIECES, *[" "] * 30, *["\n", "\n\t", "\n  "] * 3]), max_size=40).map("".join)
KEYS = st.sampled_from(words("scripts dependencies name test project tool poetry poe tasks env commands require bin"))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
SEEDED = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)


def scan_texts(texts):
    """Scan files that exist only in memory, which is quick enough for many examples."""
    tree = Tree("", sorted([*texts, *SOURCES]))
    tree.contents = {path: texts.get(path, "").encode() for path in tree.files}
    return scan_project(tree)


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("package.json", '{\n"scripts": ,}', "is not valid JSON"),
        ("package.json", "[" * 100_000, "is not valid JSON"),
        ("a/b/c/package.json", "{,}", "is not valid JSON"),
        ("a/package.json", "{ {{ name }} }", "is not valid JSON"),
        ("pyproject.toml", "[project\n", "is not valid TOML"),
        ("tox.ini", "commands = pytest\n", "is not valid INI"),
        ("Taskfile.yml", "tasks: [\n", "is not valid YAML"),
        (".github/workflows/ci.yml", "[" * 100_000, "is not valid YAML"),
    ],
    ids=range(8),
)
def test_a_broken_manifest_is_one_finding(tmp_path, path, text, cause):
    seen = look(tmp_path, {**GO, path: text})
    assert [(each["rule"], each["severity"], each["path"]) for each in seen.findings] == [
        ("manifest-unreadable", "error" if path in ("package.json", "pyproject.toml") else "warning", path)
    ]
    assert cause in seen.findings[0]["message"]
    assert seen.runs("test") == ["go test ./..."]


def test_a_bom_and_crlf_change_nothing(tmp_path):
    files = {
        **NODE,
        "package.json": package("express", scripts={"lint": "eslint ."}),
        "Makefile": "test:\n\tnpx jest \\\n\t--ci\n",
        ".github/workflows/ci.yml": workflow(["- run: npx tsc"]),
        "tsconfig.json": "{}",
        "CONTRIBUTING.md": guide("make test"),
    }
    saved = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items()}
    clean = look(tmp_path / "clean", files)
    assert look(tmp_path / "saved", saved) == clean
    assert len(clean.commands) == 3


def test_no_secret_reaches_a_command_a_finding_or_the_stored_scan(tmp_path):
    files = {
        **NODE,
        "package.json": package(name=TOKEN, scripts={"test": f"jest --auth {TOKEN}", f"lint:{TOKEN}": "eslint"}),
        ".github/workflows/ci.yml": workflow(
            [f"- run: npm test -- --auth {TOKEN}", "- run: PASSWORD=hunter2 npm test"]
        ),
        "CONTRIBUTING.md": guide(f"npm run test:ci {TOKEN}", "PASSWORD=hunter2 npm run test:all"),
    }
    seen = look(tmp_path, files)
    assert seen.runs("test") == ["npm test"]
    assert TOKEN not in str(seen) and "hunter2" not in str(seen)


@pytest.mark.parametrize("folder", ["a`b", "a\u202eb", "a\nb", TOKEN])
def test_a_folder_that_cannot_be_shown_gets_no_command(folder):
    tree = Tree("", sorted(f"{folder}/{path}" for path in PYTHON))
    tree.contents = {f"{folder}/{path}": text.encode() for path, text in PYTHON.items()}
    assert scan_project(tree)["candidates"] == []


def test_long_chains_and_expanding_variables_end():
    chain = "".join(f"test{n}: test{n + 1}\n" for n in range(2000))
    doubling = "".join(f"V{n} = $(V{n + 1}) $(V{n + 1}) $(V{n})\n" for n in range(60))
    project = scan_texts({"Makefile": f"{doubling}include Makefile\n{chain}lint:\n\t$(V0)\n\tflake8\n"})
    assert "make lint" in [candidate["run"] for candidate in project["candidates"]]


def test_unclosed_comments_and_names_that_are_not_text():
    texts = {"pom.xml": "<!--" * 250_000, "a.csproj": "<!--" * 250_000, "package.json": r'{"name": "a\ud800"}'}
    assert json.dumps(scan_texts(texts), ensure_ascii=False).encode()


@SEEDED
@given(TEXTS)
def test_any_text_in_any_manifest_scans_to_json(text):
    project = scan_texts(dict.fromkeys(MANIFESTS, text))
    assert json.loads(json.dumps(project)) == project


@SEEDED
@given(VALUES)
def test_any_shape_of_manifest_scans(value):
    paths = ("package.json", "composer.json", "Taskfile.yml", "pubspec.yaml", ".gitlab-ci.yml")
    assert scan_texts(dict.fromkeys(paths, json.dumps(value)))["parts"]


@SEEDED
@given(TEXTS)
def test_a_mention_is_one_command_that_reads_back_as_itself(text):
    for mention in find_mentions("a.md", parse_blocks(guide("make test", text))):
        assert "\n" not in mention["run"]
        assert written_steps(mention["run"])[0].words


@pytest.mark.parametrize(
    ("path", "text", "severities"),
    [
        ("package.json", '{\n// why\n"scripts": {"test": "jest",},}', []),
        ("package.json", '{"description": "a\tb"}', []),
        ("Cargo.toml", '[dependencies]\nb = {\n  version = "1",\n}\n', []),
        ("packages/a/package.json", '{"scripts": {"test": "jest $A"}', ["error"]),
        ("cases/broken/package.json", "{", ["warning"]),
        ("skeleton/package.json", '{"name": $name}', ["warning"]),
        ("skeleton/pyproject.toml", "[project]\n{% if a %}\n", ["warning"]),
        ("linked/package.json", "../package.json", ["warning"]),
        ("tests/merge/package.json", "<<<<<<< a\n{}\n=======\n{}\n>>>>>>> b\n", ["warning"]),
    ],
    ids=range(9),
)
def test_only_a_broken_manifest_of_the_product_blocks(tmp_path, path, text, severities):
    beside = {f"{path.rpartition('/')[0] or 'src'}/a.{suffix}": "x" for suffix in ("js", "py")}
    assert [each["severity"] for each in look(tmp_path, {**GO, **beside, path: text}).findings] == severities


def test_a_broken_manifest_with_no_code_does_not_block(tmp_path):
    assert [each["severity"] for each in look(tmp_path, {**GO, "input/package.json": "{"}).findings] == ["warning"]


def test_a_deep_manifest_with_a_lock_file_is_no_sample(tmp_path):
    files = {f"shop/api/{name}": "{" for name in ("package.json", "yarn.lock", "index.js")}
    assert [each["severity"] for each in look(tmp_path, {**GO, **files}).findings] == ["error"]
