"""What `[agents.ID]` and a repository's skills come to in the real clients."""

import json

import pytest
import tomlkit

from tests.clients.script import Spawn
from tests.clients.team import build_team
from tests.clients.test_privileges import MCP_SERVER
from tests.support import write

SETTINGS = """
[agents.auditor]
class = "semantic-review"
description = "Audits payments."
prompt = "auditor.md"
mcp = ["my_db/get", "undeclared/get"]
effort = "low"

[agents.coder-backend]
mcp = ["team-wiki/*"]

[agents.outsider]
class = "semantic-review"
external = true
"""
SERVERS = {name: {"command": "python3", "args": ["-c", MCP_SERVER]} for name in ("my_db", "team-wiki")}
LOCAL = {name: {"type": "local", "command": ["python3", "-c", MCP_SERVER]} for name in SERVERS}
SKILL = "---\nname: ship-parcels\ndescription: How to ship.\n---\nShip it.\n"
FILES = {
    "auditor.md": "Follow the money.\n",
    ".mcp.json": json.dumps({"mcpServers": SERVERS}),
    ".claude/settings.json": json.dumps({"enableAllProjectMcpServers": True}),
    ".gemini/settings.json": json.dumps({"mcpServers": SERVERS}),
    ".codex/config.toml": tomlkit.dumps({"mcp_servers": SERVERS}),
    "opencode.json": json.dumps({"mcp": LOCAL}),
    ".claude/skills/ship-parcels/SKILL.md": SKILL,
    ".agents/skills/ship-parcels/SKILL.md": SKILL,
}
AGENTS = ("auditor", "coder-backend", "reviewer")
# How each client that has a tool list names an MCP tool to its model.
MCP_NAMES = {"claude": "mcp__{}__{}", "vscode": "{}-{}", "gemini": "mcp_{}_{}", "opencode": "{}_{}"}


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    root = tmp_path_factory.mktemp("own")
    write(root, FILES)
    return build_team(root, SETTINGS)


@pytest.fixture
def first_requests(run, repo, target):
    requests = run(target, repo, *map(Spawn, AGENTS)).requests
    return {name: requests[name][0] for name in AGENTS}


@pytest.mark.parametrize("target", [*MCP_NAMES, "codex"])
def test_an_added_role_starts_with_its_prompt(first_requests):
    assert [name for name, request in first_requests.items() if "Follow the money." in request.text] == ["auditor"]


@pytest.mark.parametrize("target", MCP_NAMES)
def test_each_role_is_offered_the_mcp_tools_that_it_was_granted(first_requests, target):
    name = MCP_NAMES[target].format
    every = {name(server, tool) for server in SERVERS for tool in ("get", "list_all_tables")}
    assert {agent: every.intersection(request.tools) for agent, request in first_requests.items()} == {
        "auditor": {name("my_db", "get")},
        "coder-backend": {name("team-wiki", "get"), name("team-wiki", "list_all_tables")},
        "reviewer": set(),
    }


@pytest.mark.parametrize("target", MCP_NAMES)
def test_only_a_coder_is_offered_the_repositorys_skills(first_requests):
    offered = [name for name, request in first_requests.items() if "skill" in " ".join(request.tools).lower()]
    assert offered == ["coder-backend"]
    assert "ship-parcels" in first_requests["coder-backend"].text


def effort_of(request):
    body = request.body
    return body.get("reasoning_effort") or (body.get("reasoning") or body.get("output_config") or {}).get("effort")


@pytest.mark.parametrize("target", ["claude", "vscode", "opencode", "codex"])
def test_effort_reaches_the_model_for_that_role_alone(first_requests):
    assert [name for name, request in first_requests.items() if effort_of(request) == "low"] == ["auditor"]


@pytest.mark.parametrize("target", ["claude", "vscode", "opencode"])
def test_the_orchestrator_can_start_a_hand_written_agent(run, repo, target):
    assert "outsider" in run(target, repo, Spawn("outsider"), arguments=("--agent", "orchestrator")).requests
