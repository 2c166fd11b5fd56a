"""A small full-stack repository whose every line the tests know."""

import json

ALL_TARGETS = "vscode,codex,claude,gemini,opencode,cursor"
PLANNER = ".github/agents/planner.agent.md"
BACKEND = ".github/agents/coder-backend.agent.md"
BACKEND_RULES = ".github/instructions/stnl/for-api.instructions.md"
BACKEND_TOML = ".codex/agents/coder-backend.toml"
BACKEND_RULE = "- Never build SQL from strings; always pass parameters.\n"

CONFIG = 'targets = ["vscode", "codex"]\nallowed_models = ["inherit"]\n'

FRONTEND = {
    "web/package.json": json.dumps(
        {
            "name": "web",
            "scripts": {"test": "vitest run", "build": "vite build"},
            "dependencies": {"react": "19", "react-dom": "19"},
            "devDependencies": {"vite": "7", "vitest": "3"},
        }
    ),
    "web/index.html": '<div id="root"></div>\n',
    "web/src/App.tsx": "export const App = () => <main />;\n",
    "web/src/App.test.tsx": "test('renders', () => {});\n",
    "web/CONTRIBUTING.md": "# Web\n\n## Rules\n\n- Components must never call `fetch` directly.\n",
}

FILES = {
    "stnl.toml": CONFIG,
    "README.md": "# Tickets\n\nA ticket tracker.\n",
    "CONTRIBUTING.md": (
        "# Contributing\n\n## Rules\n\n- Every bug fix must come with a regression test.\n"
        "- Never commit generated files.\n"
    ),
    "api/pyproject.toml": (
        '[project]\nname = "api"\ndependencies = ["fastapi", "sqlalchemy", "psycopg"]\n\n'
        '[dependency-groups]\ndev = ["pytest"]\n'
    ),
    "api/app/main.py": "from fastapi import FastAPI\nimport sqlalchemy\n\napp = FastAPI()\n",
    "api/tests/test_main.py": "def test_it():\n    assert True\n",
    "api/CONTRIBUTING.md": "# API\n\n## Rules\n\n" + BACKEND_RULE,
    **FRONTEND,
}
