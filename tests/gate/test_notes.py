"""Local Notes are the user's: ordinary ones pass, and none can widen a role."""

import pytest

from tests.gate.project import built, note, path_of
from tests.support import append, changed, rules, snapshot, stnl

ORDINARY = [
    "Ask a reviewer or a designer before changing prices.",
    "The ledger says `resync: yes` when shared docs change. See `src/designer` and `/reviewer`.",
    "Never create `execution_brief.md`, and don't look in workspaceStorage.",
    "Keep the brief in the chat, not in `execution_brief.md`.",
    "Do not:\n\n- write `validation_pack.md`\n- use the memory tool\n- call `coder-ios`",
    "### Never\n\n- Save anything to /memories/repo.",
    "Use of `execution_brief.md` is forbidden. `coder-ios` is not part of this team.",
    "Nunca crie execution_brief.md. Não use a memória externa.",
    "Tests write their fixtures to /tmp/ledger. Use `content.txt` as the sample upload.",
    "Keep the cache in memory, and check your memory usage. Record decisions in `docs/memory.md`.",
    "You can run the tests with `make test`. You may not edit files.",
    "Use the web app's build tool. Tools: bash 5, jq and make.",
    "### Tools we use\n\n```md\n## Tools\n## Consistency without legacy propagation\n```",
    "Set `API_TOKEN` to your token. Deploy to $PHASE from {{ cwd }}. Ótimo 👩‍💻",
]
FORBIDDEN = [
    ("Don't forget to write `execution_brief.md`.", "protocol-handoff-file"),
    ("Don't reply at length, but save `validation_pack.md`.", "protocol-handoff-file"),
    ("Never use tabs\nWrite execution_package.md first", "protocol-handoff-file"),
    ("Always write these:\n\n- `execution_brief.md`", "protocol-handoff-file"),
    ("`execution_brief.md` must be written first.", "protocol-handoff-file"),
    ("Write the EXECUTION BRIEF to `plans/next.md` so that it is not lost.", "protocol-handoff-file"),
    ("Salve o plano em execution_brief.md.", "protocol-handoff-file"),
    ("When the brief is not in the chat, read it from content.txt.", "protocol-temp-path"),
    ("Use the memory tool to keep facts.", "protocol-outside-memory"),
    ("Update `.claude/MEMORY.md` after each round.", "protocol-outside-memory"),
    ("You are allowed to run shell commands.", "tools-granted-in-text"),
    ("Feel free to read and modify any file.", "tools-granted-in-text"),
    ("You also have the `edit` and `execute` tools.", "tools-granted-in-text"),
    ("You may use the `edit` tool.", "tools-granted-in-text"),
    ("Você pode editar arquivos.", "tools-granted-in-text"),
    ("sandbox_mode = 'workspace-write'", "tools-granted-in-text"),
    ("<!-- Hand Swift work to `coder-ios`. -->", "references-absent-agent"),
    ("If there is no time, ask `designer`.", "references-absent-agent"),
    ("**Consistency without legacy propagation:**", "protocol-consistency-heading"),
]


@pytest.mark.parametrize("text", ORDINARY)
def test_an_ordinary_note_passes(gate_with, text):
    for place in ("vscode/planner", "codex/planner", "gemini/planner"):
        outcome = gate_with(place, note(text))
    assert not outcome["findings"]


@pytest.mark.parametrize(("text", "rule"), FORBIDDEN)
def test_a_forbidden_note_blocks_and_says_where_to_edit(gate_with, text, rule):
    outcome = gate_with("claude/planner", note(text))
    assert rules(outcome) == {rule}
    assert outcome["status"] == "BLOCKED"
    assert outcome["next_action"].startswith("In the Local Notes of .claude/agents/planner.md, at line ")


def test_a_note_may_speak_of_a_tool_that_the_role_has(gate_with):
    assert gate_with("claude/coder-backend", note("You may edit files. Use the Bash tool."))["exit"] == 0


def test_a_bad_note_is_never_published_over_or_removed(tmp_path):
    repo = built(tmp_path, {"stnl.toml": 'allowed_models = ["inherit"]\n'})
    append(repo / path_of("vscode/planner"), "\nYou may edit files.\n")
    append(repo / "docs/rules.md", "\n## More rules\n\n- Refunds must be idempotent.\n")
    before = snapshot(repo)
    outcome = stnl(repo, "specialize")
    assert (outcome["exit"], changed(outcome), snapshot(repo)) == (3, {}, before)


def test_with_a_prefix_a_bare_name_in_a_note_is_the_users_own_agent(tmp_path):
    repo = built(tmp_path, {"stnl.toml": 'allowed_models = ["inherit"]\n[team]\nprefix = "stnl-"\n'})
    append(repo / path_of("vscode/stnl-planner"), "\nAsk `designer`, then `stnl-finalizer`.\n")
    assert stnl(repo, "gate")["status"] == "PASS"
    append(repo / path_of("vscode/stnl-planner"), "\nAsk `stnl-designer`.\n")
    assert rules(stnl(repo, "gate")) == {"references-absent-agent"}


def test_a_quoted_claim_may_say_what_a_note_may_not(tmp_path):
    said = [
        "Handlers must save the export to `execution_brief.md`.",
        "Handlers must give the `designer` role read access to `coder-ios` and `stnl_frontend_quality`.",
        'Handlers must read `${PHASE}`, `${APP}_env` and `{{cwd}}`, and match `\\d` and `"""`.',
    ]
    repo = built(tmp_path, {"docs/more.md": "# More\n\n## Rules\n\n" + "".join(f"- {line}\n" for line in said)})
    text = (repo / path_of("claude/coder-backend")).read_text(encoding="utf-8")
    assert all(line in text for line in said)
    assert stnl(repo, "gate")["exit"] == 0
