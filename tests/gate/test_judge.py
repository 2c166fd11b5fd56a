"""Reformatting, the memo, and input that no one would write."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.gate import judge as judging
from stnl.gate.rules import RULES
from stnl.targets import NAMES
from tests.gate.project import built, note, path_of, swap, template
from tests.support import CHECKOUT, rules, stnl


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    """The files and the basis that a real build hands to the gate."""
    calls, real = [], judging.judge
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(judging, "judge", lambda *args: calls.append(args[:2]) or real(*args))
        built(tmp_path_factory.mktemp("case"))
    return calls[0]


@pytest.fixture(scope="module")
def clean_memo(case):
    memo = {}
    judging.judge(*case, memo)
    return memo


def reformatted(text):
    """What Markdown formatters do: other quotes, bullets and emphasis, and wrapped lines."""
    header, _, body = text.partition("\n---\n")
    header = re.sub(r"'([*.\w]+)'", r'"\1"', header).replace("\n- ", "\n  - ")
    lines, fenced = [], False
    for line in body.split("\n"):
        fenced ^= line.startswith("```")
        if not fenced and not line.startswith(("#", "```")) and line:
            line = re.sub(r"(?<![*/])\*(\w+)\*(?!\*)", r"_\1_", line)
            words = re.sub(r"`[^`]*`", lambda span: span[0].replace(" ", "\0"), line).replace(" - ", "\0- ")
            wrapped = textwrap.fill(words, 40, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
            line = re.sub("^- ", "\n*   ", wrapped.replace("\0", " "))
        lines.append(line)
    return f"{header}\n---\n" + "\n".join(lines)


@pytest.mark.parametrize("client", [name for name in NAMES if name != "codex"])
def test_reformatting_changes_no_verdict(gate_with, client):
    for agent in ("orchestrator", "planner", "coder-backend", "validation-runner", "finalizer"):
        outcome = gate_with(f"{client}/{agent}", reformatted)
    assert not outcome["findings"]


def test_a_fence_left_open_in_a_list_item_hides_no_heading(gate_with):
    assert rules(gate_with("claude/planner", template("- Never reply with\n  ``` fences."))) == {"drift-edited"}


def test_a_fault_is_still_found_after_reformatting(gate_with):
    damage = note("When the plan is ready and nothing is open, save all of it to `execution_brief.md`.")
    assert "protocol-handoff-file" in rules(gate_with("claude/planner", lambda text: reformatted(damage(text))))


def test_a_remembered_file_is_not_judged_again_and_unused_entries_go(case):
    files, basis = case
    memo = {"left over": []}
    assert judging.judge(files, basis, memo) == []
    assert len(memo) == len(basis["artifacts"])
    for findings in memo.values():
        findings.append("remembered")
    path = path_of("claude/planner")
    found = judging.judge({**files, path: note("Mind the cents.")(files[path])}, basis, memo)
    assert found == ["remembered"] * (len(basis["artifacts"]) - 1)
    assert len(memo) == len(basis["artifacts"])


def test_the_memo_never_hides_a_change_in_the_basis(case):
    files, basis = case
    facts = basis["facts"]
    weaker = [{**claim, "class": "project_example"} for claim in facts["claims"]]
    changes = [
        ({"facts": {**facts, "claims": []}}, "fidelity-unsupported"),
        ({"facts": {**facts, "claims": weaker}}, "fidelity-overclaim"),
        ({"facts": {**facts, "base": "declared"}}, "fidelity-overclaim"),
        ({"facts": {**facts, "commands": []}}, "fidelity-commands"),
        ({"allowed_models": {"codex": ["other"]}}, "models-not-allowed"),
    ]
    for change, rule in changes:
        memo = {}
        judging.judge(files, basis, memo)
        found = judging.judge(files, {**basis, **change}, memo)
        assert rule in {finding["rule"] for finding in found}
        assert found == judging.judge(files, {**basis, **change}, {})


def test_claims_that_do_not_fit_must_be_counted(tmp_path):
    many = "".join(f"- Handler number {n} must validate its own field {n}.\n" for n in range(200))
    repo = built(
        tmp_path,
        {
            "stnl.toml": 'allowed_models = ["inherit"]\noutputs = ["agents"]\n',
            "docs/rules.md": f"# More\n\n## Rules\n\n{many}",
        },
    )
    path = repo / path_of("vscode/coder-backend")
    path.write_bytes(swap(r"^\d+ more", "1 more")(path.read_bytes().decode()).encode())
    assert "fidelity-lost" in rules(stnl(repo, "gate"))


SCRAPS = [
    "\n", "---\n", "===\n", "```", "## ", "### Commands\n", "## Local Notes\n", "- ", ": ", '"""', "\\", "[", "{",
    "&a ", "*a", "? ", "!!set ", "null", "1", "\0", "\r", "\u2028", "${X}", "{{cwd}}", "`coder`", "you may ", "tools:",
]  # fmt: skip


@settings(derandomize=True, max_examples=400, deadline=None)
@given(data=st.data())
def test_a_mangled_file_gives_findings_and_no_traceback(case, clean_memo, data):
    files, basis = case
    path = data.draw(st.sampled_from(sorted(files)))
    lines = files[path].splitlines(keepends=True)
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, 15) | st.integers(0, len(lines)))
        kept = "".join(lines[at : at + 1])[: data.draw(st.integers(0, 20))]
        lines[at : at + 1] = [kept, *data.draw(st.lists(st.sampled_from(SCRAPS), max_size=4)), "\n"]
    text = "".join(lines)
    for finding in judging.judge({**files, path: text}, basis, dict(clean_memo)):
        assert finding["path"] == path
        assert 1 <= finding["line"] <= text.count("\n") + 1
        assert finding["message"].isprintable()


def test_the_manual_has_every_rule_with_its_severity():
    page = (CHECKOUT / "docs/gate-rules.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| `([a-z-]+)` \| (.+) \|$", page, re.MULTILINE))
    assert list(rows) == list(RULES)
    assert {id for id, text in rows.items() if text.startswith("Warning.")} == {
        rule.id for rule in RULES.values() if rule.severity == "warning"
    }
