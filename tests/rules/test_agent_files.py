"""What maintainers wrote for agents reaches every client whole, in its scope, once."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.evidence.docs.agent_files import reach_of
from stnl.evidence.docs.formats.verbatim import imports_in, verbatim, without_imports
from stnl.targets import frontmatter
from stnl.targets.rule_files import loading
from tests.docs_evidence.helpers import bullets, loaded, rule_files, specialize
from tests.support import changed, stnl, write

RULE = "Never log a street address of any kind."
WHOLE = f"# Notes\n\nWelcome, *friend*.\n\n* {RULE}\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n```js\nf( 1 )\n```\n"
FOLDERS = {
    "claude": ".claude/rules/stnl",
    "vscode": ".github/instructions/stnl",
    "cursor": ".cursor/rules/stnl",
    **dict.fromkeys(("codex", "gemini", "opencode"), ".stnl/rules"),
}


@pytest.mark.parametrize(
    ("path", "header", "loaded_by"),
    [
        ("AGENTS.md", "", {"claude", "vscode", "cursor", "codex", "opencode"}),
        ("backend/app/blog/AGENTS.md", "", {"claude", "vscode", "cursor", "opencode"}),
        ("CLAUDE.md", "", {"claude", "vscode"}),
        ("GEMINI.md", "", {"gemini", "vscode"}),
        ("AGENT.md", "", set()),
        (".claude/rules/a.md", "", {"claude", "vscode"}),
        (".cursor/rules/a.mdc", "---\nalwaysApply: true\n---\n", {"cursor"}),
        (".github/instructions/a.instructions.md", "---\napplyTo: '**'\n---\n", {"vscode"}),
        (".ruler/AGENTS.md", "", set()),
        (".rulesync/rules/a.md", "---\nroot: true\n---\n", set()),
        (".specify/memory/constitution.md", "", set()),
    ],
)
def test_a_file_is_copied_whole_for_each_client_that_does_not_load_it(tmp_path, path, header, loaded_by):
    for client, folder in FOLDERS.items():
        specialize(tmp_path / client, {path: header + WHOLE}, [client], 'outputs = ["rules"]\n')
        assert "".join(rule_files(tmp_path / client, folder).values()).count(WHOLE) == (client not in loaded_by), client


@pytest.mark.parametrize("own", ["Be brief.\n", ""])
def test_claude_lacks_agents_md_once_there_is_a_claude_md(tmp_path, own):
    specialize(tmp_path, {"CLAUDE.md": own, "backend/AGENTS.md": WHOLE})
    assert WHOLE in loaded(tmp_path) and RULE not in loaded(tmp_path, "frontend/src/App.tsx")


def test_each_client_gets_the_scope_in_its_own_header(tmp_path):
    rule = {".windsurf/rules/ui.md": f"---\ntrigger: glob\nglobs: frontend/**/*.{{ts,tsx}}\n---\n{RULE}\n"}
    specialize(tmp_path, rule, ["vscode", "cursor", "codex"])
    (copilot,), (cursor,) = (rule_files(tmp_path, FOLDERS[client]).values() for client in ("vscode", "cursor"))
    assert '\napplyTo: "frontend/**/*.ts,frontend/**/*.tsx"\n' in copilot
    assert "\nglobs: frontend/**/*.ts,frontend/**/*.tsx\nalwaysApply: false\n" in cursor
    row = "- `frontend/**/*.{ts,tsx}`: `.stnl/rules/from-windsurf-rules-ui.md`"
    tables = ["AGENTS.md", *(f".codex/agents/{name}.toml" for name in ("coder-frontend", "reviewer", "coder-backend"))]
    assert [row in (tmp_path / path).read_text() for path in tables] == [True, True, True, False]


@pytest.mark.parametrize(
    ("path", "header", "globs", "on_demand"),
    [
        (".claude/rules/a.md", 'paths:\n  - "db/**"  # all\n  - app/[id]/*.ts\n', ["db/**", "app/[id]/*.ts"], False),
        (".cursor/rules/a.mdc", "globs: *.ts, src/\nalwaysApply: false\n", ["**/*.ts", "src/**"], False),
        (".cursor/rules/a.mdc", 'globs: ["a/*.{ts,js}", "b/**"]\n', ["a/*.{ts,js}", "b/**"], False),
        (".cursor/rules/a.mdc", "globs: a/**\nalwaysApply: true\n", [], False),
        (".cursor/rules/a.mdc", "description: Releases\nglobs: []\nalwaysApply: false\n", [], True),
        ("web/.cursor/rules/a.mdc", "globs: *.ts,!src/old/**\n", ["web/**/*.ts", "!web/src/old/**"], False),
        (".github/instructions/a.instructions.md", "description: Releases\n", [], True),
        (".kiro/steering/a.md", "inclusion: manual\n", [], True),
    ],
)
def test_headers_as_people_write_them(path, header, globs, on_demand):
    assert reach_of(path, header)[:2] == (globs, on_demand)


@pytest.mark.parametrize("glob", ["**/tests/**", "**/*.test.*", "*/api/**", "db/**"])
def test_cursors_bare_globs_are_yaml_too(glob):
    header = frontmatter.load(loading("cursor").artifact("a", [glob], "text").content).header
    assert header["globs"].split(",")[-1] == glob


def test_a_file_left_for_demand_stays_a_pointer_unless_it_is_pinned(tmp_path):
    files = {".cursor/rules/ship.mdc": f"---\ndescription: When cutting a release\n---\n{RULE}\n"}
    specialize(tmp_path, files)
    assert "- When cutting a release: `.cursor/rules/ship.mdc`" in loaded(tmp_path) and RULE not in loaded(tmp_path)
    specialize(tmp_path, files, settings='[rules]\npin = [".cursor/rules/ship.mdc"]\n')
    assert RULE in loaded(tmp_path)


def test_an_import_is_part_of_its_file_unless_it_is_no_prose_or_is_excluded(tmp_path):
    files = {
        "backend/CLAUDE.md": "@../.ai/team.md\n@private.md\n\nSee @settings.env too.\n",
        ".ai/team.md": f"@../backend/CLAUDE.md\n{RULE}\n",
        "backend/settings.env": "LEAKED=1\n",
        "backend/private.md": "LEAKED\n",
    }
    specialize(tmp_path, files, ["claude", "cursor"], '[evidence]\nexclude = ["private.md"]\n')
    copies = rule_files(tmp_path, FOLDERS["cursor"])
    assert RULE in copies["from-ai-team.mdc"] and "globs: backend/**" in copies["from-ai-team.mdc"]
    assert "See `@settings.env` too." in copies["from-backend-claude.mdc"] and "LEAKED" not in str(copies)
    assert rule_files(tmp_path) == {}


def test_copies_count_once_and_a_near_copy_gives_only_what_is_new(tmp_path):
    shared = f"## Logs\n\nLogs are kept for a year.\n\n## Rules\n\n- {RULE}\n"
    files = {
        "AGENTS.md": f"# For agents\n\n{shared}",
        "CLAUDE.md": f"# For Claude\n\n{shared}",
        "GEMINI.md": "# Gemini\n\nRead AGENTS.md first.\n",
        ".cursorrules": f"{shared}- Keep every handler under a page.\n",
        "CONTRIBUTING.md": bullets(RULE),
    }
    specialize(tmp_path, files, ["codex"])
    text = "".join(rule_files(tmp_path, ".stnl/rules").values())
    assert "## Rules\n\n- Keep every handler under a page." in text
    assert not [words for words in (RULE, "for a year", "Read AGENTS.md") if words in text]


def test_a_twin_whose_globs_are_spelled_otherwise_is_not_copied(tmp_path):
    claude, cursor = 'paths: ["web/*.{ts,tsx}"]', "globs: web/*.ts,web/*.tsx"
    files = {".claude/rules/a.md": f"---\n{claude}\n---\n{RULE}", ".cursor/rules/a.mdc": f"---\n{cursor}\n---\n{RULE}"}
    specialize(tmp_path, files, ["claude", "cursor"])
    assert RULE not in str([rule_files(tmp_path, folder) for folder in FOLDERS.values()])


def test_a_reminder_with_no_room_for_all_rows_shows_none(tmp_path):
    specialize(tmp_path, {f"backend/app/part{n:02}/GEMINI.md": RULE for n in range(20)})
    agent = (tmp_path / ".claude/agents/coder-backend.md").read_text()
    assert "part0" not in agent and "read one beside it" in agent


def test_a_text_is_repeated_where_the_first_does_not_reach(tmp_path):
    specialize(tmp_path, {"backend/GEMINI.md": RULE, "frontend/GEMINI.md": RULE})
    assert loaded(tmp_path).count(RULE) == loaded(tmp_path, "frontend/index.html").count(RULE) == 1


def test_copilot_gets_no_files_beside_claudes_even_when_it_is_built_alone(tmp_path):
    specialize(tmp_path, {"backend/README.md": bullets(RULE), ".cursorrules": "Be brief.\n"}, ["claude", "vscode"])
    assert not changed(stnl(tmp_path, "specialize", "--target", "vscode"))
    assert rule_files(tmp_path, FOLDERS["vscode"]) == {}
    agent = (tmp_path / ".github/agents/coder-backend.agent.md").read_text()
    assert "`.claude/rules/stnl/for-backend.md`" in agent and "include-custom-instructions: true" in agent


def test_clients_that_share_the_folder_can_be_built_alone(tmp_path):
    specialize(tmp_path, {"AGENTS.md": WHOLE, "GEMINI.md": f"- {RULE}\n- Be brief.\n"}, ["codex", "gemini", "opencode"])
    assert not any(changed(stnl(tmp_path, "specialize", "--target", each)) for each in ("codex", "gemini", "opencode"))
    assert "from-agents" in (tmp_path / "GEMINI.md").read_text()
    assert "from-agents" not in (tmp_path / "AGENTS.md").read_text()


def test_a_long_table_goes_on_in_a_file(tmp_path):
    specialize(tmp_path, {f"backend/app/part{n:02}/CLAUDE.md": RULE for n in range(40)}, ["codex"])
    block = (tmp_path / "AGENTS.md").read_text()
    assert "part0" not in block and "`.stnl/rules/table-for-codex.md`" in block
    assert "`backend/app/part39/**`" in rule_files(tmp_path, ".stnl/rules")["table-for-codex.md"]


def test_rule_files_are_no_evidence_and_go_with_their_source(tmp_path):
    specialize(tmp_path, {"GEMINI.md": WHOLE}, FOLDERS)
    assert not changed(stnl(tmp_path, "specialize"))
    assert stnl(write(tmp_path, {"GEMINI.md": None}), "specialize")["exit"] == 0
    assert not any(rule_files(tmp_path, folder) for folder in FOLDERS.values())


@pytest.mark.parametrize(
    ("written", "copied"),
    [
        ("a <!-- HIDDEN --> ~~HIDDEN~~ ![HIDDEN](a.png)b\n\n[//]: # (HIDDEN)\n\nc", "a   b\n\nc"),
        ("a\n\n<!-- never closed\n\nHIDDEN", "a"),
        (
            "[The **guide**][g], [site](https://a.example 'HIDDEN'), [top](#top)\n\n[g]: docs/g.md",
            "The **guide** (`web/docs/g.md`), [site](https://a.example), top",
        ),
        ("```sh\nnever closed", "```sh\nnever closed\n```"),
        ("    indented\n\n\n\n- a\n\n  b\n", "    indented\n\n- a\n\n  b"),
    ],
)
def test_a_copy_loses_only_what_is_hidden_or_would_break(written, copied):
    assert verbatim("web/AGENTS.md", written) == copied


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Never read @.env.", "Never read `@.env`."),
        ("**@docs/a.md**, (@b) \\@c `d`@e", "**`@docs/a.md`**, (`@b`) `@c` `d` `@e`"),
        ("[mine](https://a.example?q=author:@me) @a", "[mine](https://a.example?q=author:&#64;me) `@a`"),
        ("<div>\n@.env\n</div>", "<div>\n&#64;.env\n</div>"),
        ("@~/.ssh/id_rsa", "`@~/.ssh/id_rsa`"),
        ("a@b.example, `@a`, https://a.example/@b\n\n    @property\n", None),
    ],
)
def test_quoted_text_is_never_an_import(written, shown):
    assert without_imports(written) == (shown or written)
    assert imports_in(without_imports(written)) == []


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from([*"`\\ \n[]()<>|*@", "@a/b", "```", "\n\n", "    ", "<div>", "](https://a:", "é"]), max_size=20
    )
)
def test_no_text_leaves_an_import(pieces):
    assert imports_in(without_imports(verbatim("AGENTS.md", "".join(pieces)))) == []


def test_explain_names_one_of_two_agent_files_with_one_text(tmp_path):
    specialize(tmp_path, {"backend/AGENTS.md": WHOLE, "backend/CLAUDE.md": WHOLE})
    assert [each["agent_file"] for each in stnl(tmp_path, "explain")["rules"]] == ["backend/AGENTS.md"]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("backend/app/main.py", "backend/app/main.py"),
        ("stnl.toml", "stnl.toml"),
        ("../../backend/app/main.py", "backend/app/main.py"),
        ("b.mdc", ".cursor/rules/b.mdc"),
    ],
)
def test_a_link_in_a_clients_folder_starts_at_the_root_unless_it_says_otherwise(tmp_path, written, shown):
    rule = f"---\nalwaysApply: true\n---\nOpen [the file]({written}) first.\n"
    specialize(tmp_path, {".cursor/rules/a.mdc": rule, ".cursor/rules/b.mdc": "Be brief.\n"})
    assert f"Open the file (`{shown}`) first." in loaded(tmp_path)
