import re

from stnl.evidence.docs.document import read_doc
from stnl.evidence.records import QUOTED
from stnl.facts.globs import applies
from tests.support import stnl, write

FULL_STACK = {
    "stnl.toml": 'targets = ["vscode", "codex"]\nallowed_models = ["inherit"]\n',
    "backend/pyproject.toml": '[project]\nname = "api"\ndependencies = ["fastapi", "sqlalchemy", "pytest"]\n',
    "backend/app/main.py": "from fastapi import FastAPI\napp = FastAPI()\n",
    "backend/app/reports.py": "",
    "backend/migrations/0001_start.py": "",
    "backend/tests/test_main.py": "def test_it(): pass\n",
    "frontend/package.json": '{"scripts": {"test": "vitest run"}, "dependencies": {"react": "19", "react-dom": "19"}}',
    "frontend/index.html": "<div></div>",
    "frontend/src/App.tsx": "export const App = () => null\n",
    "frontend/src/app.css": "",
    "README.md": "# Demo\n",
}


def statements(text, path="CONTRIBUTING.md"):
    """Every block of a doc, whatever its score."""
    return read_doc(path, text.encode(), everything=True)["statements"]


def texts(text, path="CONTRIBUTING.md"):
    return [found["text"] for found in statements(text, path)]


def read(text, path="CONTRIBUTING.md"):
    """{text: class} for each block that passes the threshold."""
    return {found["text"]: found["claim_class"] for found in statements(text, path) if found["score"] >= QUOTED}


def claims(repo, files):
    """The claims by their text, after writing `files`."""
    return {claim["claim"]: claim for claim in stnl(write(repo, files), "explain")["claims"]}


def specialize(repo, files, targets=("claude",), settings=""):
    config = f'targets = {list(targets)}\nallowed_models = ["inherit"]\n{settings}'
    result = stnl(write(repo, {**FULL_STACK, "stnl.toml": config, **files}), "specialize")
    assert result["exit"] == 0, result["findings"]
    return result


def build(repo, files):
    """Each agent's project section by its id, after writing `files` and a build that passes."""
    result = stnl(write(repo, files), "specialize")
    assert result["exit"] == 0, result["findings"]
    agents = {path.name.split(".")[0]: path.read_text("utf-8") for path in (repo / ".github/agents").iterdir()}
    return {
        name: text[text.index("## Project specialization\n") : text.rindex("## Local Notes")]
        for name, text in agents.items()
    }


def rule_files(repo, folder=".claude/rules/stnl"):
    return {path.name: path.read_text("utf-8") for path in sorted((repo / folder).glob("*"))}


def loaded(repo, path="backend/app/main.py"):
    """The text of stnl's rule files that Claude Code loads for a path."""
    files = rule_files(repo).values()
    return "".join(text for text in files if applies(re.findall(r'(?m)^  - "(.*)"$', text.split("\n---\n")[0]), path))


def bullets(*lines, heading="Rules"):
    return f"## {heading}\n\n" + "".join(f"- {line}\n" for line in lines)
