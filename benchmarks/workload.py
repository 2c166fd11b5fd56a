"""The benchmark's repositories. The same arguments always give the same bytes."""

import json
import random
import subprocess
from pathlib import Path

TARGETS = ["vscode", "codex", "claude", "opencode", "cursor"]
DODO = "from stnl.dodo import DOIT_CONFIG, task_stnl\n"
AGENTS = 13
EDITED_DOC = "docs/architecture.md"

_NOUNS = ["cache", "client", "handler", "index", "invoice", "job", "order", "parser", "queue", "record", "session"]
_SUBJECTS = ["API handlers", "Database migrations", "React components", "SwiftUI views", "Tests", "Background jobs"]
_RULES = [
    "{subject} must never change the {a} without updating the {b}.",
    "{subject} must always validate the {a} before the {b} is stored.",
    "Do not read the {a} from the {b} directly; use the {c} instead.",
    "Prefer a small {a} for each {b} over one shared {c}.",
]
_PROSE = [
    "The {a} came out of an older {b}, and people still call it the {c}.",
    "When a {a} arrives, the {b} hands it to the {c}, which keeps it for a while.",
    "Last spring the {a} grew, and the {b} with it.",
]

_PRODUCT = {
    "README.md": "# Ledger\n\nAn invoicing service with a web client, an iOS app and a command line.\n",
    "CONTRIBUTING.md": "# Contributing\n\n## Rules\n\n- Every bug fix must come with a test.\n\n## Testing\n\n"
    "```sh\ncd api\npytest\n```\n",
    EDITED_DOC: "# Architecture\n\nThe parts talk over HTTP.\n\n## Boundaries\n\n"
    "- API handlers must never query the database directly.\n",
    "api/pyproject.toml": '[project]\nname = "api"\ndependencies = ["fastapi", "sqlalchemy"]\n\n'
    '[dependency-groups]\ndev = ["pytest", "ruff"]\n',
    "api/app/main.py": "import sqlalchemy\nfrom fastapi import FastAPI\n\napp = FastAPI()\n",
    "api/tests/test_main.py": "def test_app():\n    assert True\n",
    "web/package.json": json.dumps(
        {"scripts": {"test": "vitest run", "build": "vite build"}, "dependencies": {"react": "19", "react-dom": "19"}}
    ),
    "web/index.html": '<div id="root"></div>\n',
    "web/src/App.tsx": "export const App = () => <main />;\n",
    "ios/Ledger.xcodeproj/project.pbxproj": "SDKROOT = iphoneos;\n"
    'productType = "com.apple.product-type.application";\n',
    "ios/Ledger/App.swift": "import SwiftUI\n\n@main struct Ledger: App {}\n",
    "cli/Cargo.toml": '[package]\nname = "ledger"\n\n[dependencies]\nclap = "4"\n',
    **{f"cli/src/{name}.rs": "fn main() {}\n" for name in ("main", *_NOUNS)},
    "stnl.toml": f'targets = {json.dumps(TARGETS)}\nallowed_models = ["inherit"]\n',
    "dodo.py": DODO,
    ".gitignore": "__pycache__/\nnode_modules/\n",
}


def write(root: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8", newline="\n")
    return root


def doc(number: int, size: int) -> str:
    """Sections of one paragraph of prose and two rules."""
    rng = random.Random(number)

    def sentence(forms: list[str]) -> str:
        return rng.choice(forms).format(
            subject=rng.choice(_SUBJECTS), **dict(zip("abc", rng.sample(_NOUNS, 3), strict=True))
        )

    text = f"# Area {number}\n"
    while len(text) < size:
        prose = " ".join(sentence(_PROSE) for _ in range(7))
        text += f"\n## The {' '.join(rng.sample(_NOUNS, 2))}\n\n{prose}\n\n- {sentence(_RULES)}\n- {sentence(_RULES)}\n"
    return text


def for_stnl(root: Path, docs: int, sources: int = 0) -> Path:
    """A committed repository that gets all 13 agents. With `sources`, as many ignored files come with them."""
    files = {f"docs/features/group-{n % 40}/area-{n}.md": doc(n, 4000) for n in range(docs - 3)}
    files |= {f"api/app/part_{n % 1000}/module_{n}.py": "VALUE = 1\n" for n in range(sources)}
    files |= {f"web/node_modules/package-{n % 5000}/file-{n}.md": "# Rules\n" for n in range(sources)}
    write(root, _PRODUCT | files)
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"]
    for args in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run(["git", *identity, *args], cwd=root, check=True, capture_output=True)
    return root


def for_peer(root: Path, peer: str) -> Path:
    """Twelve agents of 8 KB, every other one read-only, for as many of our five targets as the peer has."""
    files = {}
    for number in range(1, 13):
        name, read_only = f"agent-{number:02}", number % 2 == 1
        tools = json.dumps(["Read", "Grep", "Glob", *([] if read_only else ["Edit", "Write", "Bash"])])
        header = f"name: {name}\ndescription: Use for area {number}.\n"
        if peer == "rulesync":
            path, keys = f".rulesync/subagents/{name}.md", f'targets: ["*"]\nclaudecode:\n  tools: {tools}\n'
        else:
            path, keys = f".ruler/agents/{name}.md", f"tools: {tools}\nreadonly: {json.dumps(read_only)}\n"
        files[path] = f"---\n{header}{keys}---\n\n{doc(number, 7700)}"
    if peer == "rulesync":
        clients = ["copilot", "codexcli", "claudecode", "opencode", "cursor"]
        files["rulesync.jsonc"] = json.dumps({"targets": clients, "features": ["subagents"]})
    else:
        files[".ruler/AGENTS.md"] = "# Rules\n\nRun the tests.\n"
        files[".ruler/ruler.toml"] = (
            'default_agents = ["copilot", "codex", "claude", "cursor"]\n[agents]\nenabled = true\n'
        )
    return write(root, files)
