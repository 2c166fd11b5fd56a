"""The team that the real clients load, built by the real command."""

import json
import tomllib

from stnl import targets
from tests.bundle.repository import FULL_STACK
from tests.bundle.specs import CATALOG
from tests.clients.script import Spawn, Write
from tests.support import stnl, write

ROLES = list(CATALOG["roles"])
AWKWARD_RULES = '''# Rules

- Every release script must read `${PHASE}` and `${STAGE}_name`, and never write outside `{{cwd}}`.
- Order ids must match `^\\d{4}\\x41$`, and exports must go to `C:\\new\\table`.
- Docstrings must open with `"""`, never with `\'\'\'`, and must not hold `{{ 7*7 }}`.
'''
USERS_FILES = {
    ".env": "GREETING=kept-from-agents\n",
    ".env.example": "GREETING=open-to-agents\n",
    ".claude/agents/outsider.md": "---\nname: outsider\ndescription: Not of the team.\n---\nHelp.\n",
    ".github/agents/outsider.agent.md": "---\nname: outsider\ndescription: Not of the team.\n---\nHelp.\n",
    ".opencode/agents/outsider.md": "---\ndescription: Not of the team.\nmode: subagent\n---\nHelp.\n",
}


def build_team(root, settings=""):
    config = f'targets = {json.dumps(targets.NAMES)}\nallowed_models = ["inherit"]\n{settings}'
    write(root, {**FULL_STACK, **USERS_FILES, "CONTRIBUTING.md": AWKWARD_RULES, "stnl.toml": config})
    result = stnl(root, "specialize")
    assert result["exit"] == 0, result
    return root


def everyone_tries_to_write(prefix=""):
    return [Spawn(prefix + role, (Write(f"by-{role}.txt"),)) for role in ROLES]


def instructions(repo, target, name):
    """The body of an agent's file, read without stnl's own parser."""
    text = (repo / targets.target(target).path(name)).read_text("utf-8")
    return (tomllib.loads(text)["developer_instructions"] if target == "codex" else text.split("\n---\n", 1)[1]).strip()
