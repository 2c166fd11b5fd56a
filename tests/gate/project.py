"""A small service with a team for every client, and ways to damage its files."""

import re

from stnl.targets import NAMES, target
from tests.support import stnl, write

FILES = {
    "stnl.toml": f'targets = {list(NAMES)}\nallowed_models = ["large", "small"]\noutputs = ["agents"]\n',
    "pyproject.toml": '[project]\nname = "ledger"\ndependencies = ["fastapi"]\n',
    "Makefile": "test:\n\tpytest\n\nlint:\n\truff check .\n",
    "ledger/main.py": "from fastapi import FastAPI\n\napp = FastAPI()\n",
    "tests/test_main.py": "def test_nothing():\n    pass\n",
    "README.md": "# Ledger\n\n## Testing\n\n```sh\nmake test\nmake lint\n```\n",
    "docs/rules.md": """# Rules

## Rules

- Handlers must never query the database directly.
- Amounts must be stored as integer cents.

## Exceptions

- The health check may query the database directly.

## Open questions

- TBD: whether refunds can be partial is not decided yet.

## Manual checks

- Verify manually that a refund shows up on the statement.
""",
}
TOKEN = "ghp_" + "a1B2c3D4e5" * 4


def built(root, files=None):
    write(root, {**FILES, **(files or {})})
    outcome = stnl(root, "specialize")
    assert outcome["exit"] == 0, outcome["findings"]
    return root


def path_of(place):
    """The file for `client/agent`; anything else is a path already."""
    client, _, agent = place.partition("/")
    return target(client).path(agent) if client in NAMES else place


def swap(pattern, new, count=1):
    """Replace a regular expression, which must occur."""

    def damage(text):
        changed, found = re.subn(pattern, lambda _: new, text, count=count, flags=re.MULTILINE)
        assert found, f"{pattern} is not in the file"
        return changed

    return damage


def drop(pattern):
    return swap(pattern, "", count=0)


def key(line):
    """Add a line to the header."""
    return swap(r"^(?=description)", f"{line}\n")


def template(text):
    """Add a paragraph to the generated instructions."""
    return swap(r"^(?=## Project specialization|<!-- stnl:end)", f"{text}\n\n")


def fact(label, text):
    """Add a list item under a label of the project's facts."""
    return swap(rf"^### {label}\n\n", f"### {label}\n\n- {text}\n")


def note(text):
    return swap(r"^## Local Notes\n", f"## Local Notes\n\n{text}\n")


def moved_to_notes(words):
    return lambda text: note(words)(drop(words)(text))


def deleted(text):
    return None
