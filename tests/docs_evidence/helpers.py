from stnl.evidence.docs.document import read_doc
from tests.support import stnl, write

FULL_STACK = {
    "stnl.toml": 'targets = ["vscode", "codex"]\nallowed_models = ["inherit"]\n',
    "backend/pyproject.toml": '[project]\nname = "api"\ndependencies = ["fastapi", "sqlalchemy", "pytest"]\n',
    "backend/app/main.py": "from fastapi import FastAPI\napp = FastAPI()\n",
    "backend/app/reports.py": "",
    "backend/tests/test_main.py": "def test_it(): pass\n",
    "frontend/package.json": '{"scripts": {"test": "vitest run"}, "dependencies": {"react": "19", "react-dom": "19"}}',
    "frontend/index.html": "<div></div>",
    "frontend/src/App.tsx": "export const App = () => null\n",
    "README.md": "# Demo\n",
}
LIBRARY = {
    "stnl.toml": FULL_STACK["stnl.toml"],
    "pyproject.toml": '[project]\nname = "tally"\n',
    "tally/__init__.py": "def count(): pass\n",
    "tally/core.py": "def add(): pass\n",
    "README.md": "# Tally\n",
}


def read(text, path="CONTRIBUTING.md"):
    """{text: class} for each statement of a doc."""
    return {found["text"]: found["claim_class"] for found in read_doc(path, text.encode())["statements"]}


def claims(repo, files):
    """The claims by their text, after writing `files`."""
    return {claim["claim"]: claim for claim in stnl(write(repo, files), "explain")["claims"]}


def build(repo, files):
    """Each agent's project section by its id, after writing `files` and a build that passes."""
    result = stnl(write(repo, files), "specialize")
    assert result["exit"] == 0, result["findings"]
    agents = {path.name.split(".")[0]: path.read_text("utf-8") for path in (repo / ".github/agents").iterdir()}
    return {
        name: text[text.index("## Project specialization\n") : text.rindex("## Local Notes")]
        for name, text in agents.items()
    }


def bullets(*lines, heading="Rules"):
    return f"## {heading}\n\n" + "".join(f"- {line}\n" for line in lines)
