"""The roles that `[agents]` adds or narrows are planned by their descriptions and paths."""

import pytest

from tests.bundle.repository import FULL_STACK
from tests.support import rules, stnl, write

CONFIG = """
targets = ["claude", "gemini"]
allowed_models = ["inherit"]
team.prefix = "acme-"

[agents.appsec]
class = "semantic-review"
description = "Reviews authentication and uploads. Not for layout or totals."
prompt = "mission.md"

[agents.sql-reviewer]
class = "semantic-review"
description = "Reviews queries."
paths = ["**/*.sql"]
external = true

[agents.copy-editor]
class = "semantic-review"
description = "Reviews the documentation."
prompt = "mission.md"

[agents.coder-jobs]
class = "executor"
description = "Implements scheduled tasks."
prompt = "mission.md"
paths = ["api/jobs"]

[agents.research-planner]
class = "planning"
description = "Plans spikes and prototypes."
prompt = "mission.md"

[agents.reviewer]
paths = ["api/"]
"""
FILES = {
    "stnl.toml": CONFIG,
    "mission.md": "Do it well.\n",
    "api/jobs/nightly.py": "",
    ".claude/agents/sql-reviewer.md": "---\nname: sql-reviewer\ndescription: Mine.\n---\nReview.\n",
}
OWN = {"appsec", "sql-reviewer", "copy-editor", "coder-jobs", "research-planner", "reviewer", "planner"}


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("own"), {**FULL_STACK, **FILES})
    assert stnl(root, "specialize")["exit"] == 0
    return root


@pytest.mark.parametrize(
    ("request_text", "planned"),
    [
        ("add an upload endpoint", ["planner", "reviewer", "appsec"]),
        ("add a password reset endpoint", ["planner", "reviewer", "appsec"]),
        ("add a totals endpoint", ["planner", "reviewer"]),
        ("review the uploads", ["reviewer", "appsec"]),
        ("refactor api/migrations/001_parcels.sql", ["planner", "reviewer", "sql-reviewer"]),
        ("refactor the queries in web/src/App.tsx", ["planner"]),
        ("fix the upload button's label", ["appsec"]),
        ("describe the uploads in README.md", ["copy-editor"]),
        ("fix the rounding in api/jobs/nightly.py", ["coder-jobs", "reviewer"]),
        ("add a scheduled reminder", ["planner", "coder-jobs", "reviewer"]),
        ("plan a prototype", ["research-planner"]),
        ("use appsec", ["appsec"]),
    ],
)
def test_who_is_planned(own, request_text, planned):
    result = stnl(own, "route", f"!agents {request_text}", "--runtime", "claude")
    assert [agent for agent in result["pipeline"] if agent in OWN] == planned
    assert (result["availability"], result["findings"]) == ("configured", [])


def test_an_external_agent_with_no_file_here_may_be_in_the_users_home(own):
    result = stnl(own, "route", "use the sql reviewer", "--runtime", "gemini")
    assert (result["pipeline"], result["availability"]) == (["sql-reviewer"], "unknown")
    assert rules(result) == {"external-missing"}
