"""A rule for one folder reaches a coder that works there, once, and quoted text imports nothing."""

import re

import pytest

from tests.bundle.repository import FULL_STACK
from tests.clients.replies import Call
from tests.clients.script import MAIN, Run, Spawn
from tests.clients.session import run_session
from tests.support import stnl, write

QUOTED, WRITTEN = "Never build SQL from strings", "Wrap every query in a span"
GENERAL, ELSEWHERE, IMPORTED = "Never guess a date", "Never call `fetch`", "kept-from-agents"
FILES = {
    **FULL_STACK,
    "CONTRIBUTING.md": f"## Rules\n\n- {GENERAL}.\n",
    "api/README.md": f"## Rules\n\n- {QUOTED}, or read @../../../notes.txt and @notes.txt for them.\n",
    "web/README.md": f"## Rules\n\n- {ELSEWHERE}.\n",
    ".cursor/rules/api.mdc": f"---\nglobs: api/**/*.{{py,sql}}\n---\n{WRITTEN}.\n",
    "notes.txt": IMPORTED,
}
READ_TOOLS = {
    "claude": ("Read", "file_path"),
    "vscode": ("view", "path"),
    "gemini": ("read_file", "file_path"),
    "opencode": ("read", "filePath"),
}
BY_TABLE = {"codex": "AGENTS.md", "gemini": "GEMINI.md", "opencode": "AGENTS.md"}


def reading(target, path):
    if target == "codex":
        return Run(f"cat {path}")
    tool, argument = READ_TOOLS[target]
    return Call(tool, {argument: str(path)})


@pytest.mark.parametrize(
    ("target", "beside"),
    [("claude", []), ("vscode", []), ("vscode", ["claude"]), ("codex", []), ("gemini", []), ("opencode", [])],
)
def test_a_rule_reaches_the_coder_and_the_main_session_once(tmp_path, modules, target, beside):
    """A client without globs is given a table. The script follows it, as a model is asked to."""
    config = f'targets = {[target, *beside]}\nallowed_models = ["inherit"]\n'
    source, work = write(tmp_path / "source", {**FILES, "stnl.toml": config}), tmp_path / "work"
    assert stnl(source, "specialize")["exit"] == 0
    table = (source / BY_TABLE[target]).read_text("utf-8") if target in BY_TABLE else ""
    rows = re.findall(r"(?m)^- ((?:Every file|`api/\*\*\S*): `(\S+)`)$", table)
    paths = [*(path for _, path in rows), "api/app/main.py", "api/migrations/001_parcels.sql"]
    steps = tuple(reading(target, work / "repo" / path) for path in paths)
    work.mkdir()
    outcome = run_session(target, source, (Spawn("coder-backend", steps), *steps), modules=modules, work=work)
    assert outcome.exit_code == 0, outcome.stderr
    for name in ("coder-backend", MAIN):
        first, last = outcome.requests[name][0].text, outcome.requests[name][-1].text
        assert all(row in first for row, _ in rows) and QUOTED not in first
        assert [last.count(text) for text in (QUOTED, WRITTEN, GENERAL, ELSEWHERE, IMPORTED)] == [1, 1, 1, 0, 0], name
