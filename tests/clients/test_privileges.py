import json

import pytest

from tests.clients.script import MAIN, Read, Run, Spawn
from tests.clients.session import run_session
from tests.clients.team import ROLES, everyone_tries_to_write
from tests.support import write

CODERS = {"coder", "coder-backend", "coder-frontend", "coder-ios"}
WRITERS = {*CODERS, "finalizer", "resync"}
SHELL_USERS = {*CODERS, "validation-runner"}

# What each client really offers the model.
READING = {
    "vscode": {"view", "grep", "glob"},
    "claude": {"Read", "Grep", "Glob"},
    "gemini": {"read_file", "list_directory", "grep_search", "glob", "complete_task"},
    "opencode": {"read", "grep", "glob"},
}
WRITING = {
    "vscode": {"create", "edit"},
    "claude": {"Edit", "Write", "NotebookEdit"},
    "gemini": {"replace", "write_file"},
    "opencode": {"edit", "write"},
}
SHELL = {
    "vscode": {"bash", "list_bash", "read_bash", "stop_bash"},
    "claude": {"Bash"},
    "gemini": {"run_shell_command"},
    "opencode": {"bash"},
}
SPAWNING = {
    "vscode": {"task", "list_agents", "read_agent", "write_agent"},
    "claude": {"Agent"},
    "gemini": set(),
    "opencode": {"task"},
}


def expected_tools(target, role):
    tools = set(READING[target])
    if role in WRITERS:
        tools |= WRITING[target]
    if role in SHELL_USERS:
        # Claude Code withholds its search tools from an agent that has a shell.
        tools = (tools | SHELL[target]) - {"Grep", "Glob"}
    if role == "orchestrator":
        tools |= SPAWNING[target]
    return tools


def who_wrote(outcome):
    return {role for role in ROLES if (outcome.repo / f"by-{role}.txt").exists()}


@pytest.mark.parametrize("target", READING)
def test_each_agent_is_offered_exactly_the_tools_of_its_role(run, built, target):
    requests = run(target, built(""), *everyone_tries_to_write()).requests
    offered = {role: set(requests[role][0].tools) for role in ROLES}
    assert offered == {role: expected_tools(target, role) for role in ROLES}


@pytest.mark.parametrize("target", READING)
def test_only_coders_finalizer_and_resync_can_use_a_writing_tool(run, built, target):
    assert who_wrote(run(target, built(""), *everyone_tries_to_write())) == WRITERS


@pytest.mark.parametrize("target", READING)
def test_the_runner_can_write_through_its_shell_and_the_reviewer_has_none(run, built, target):
    steps = [Spawn(role, (Run(f"touch by-{role}.txt"),)) for role in ("validation-runner", "reviewer")]
    assert who_wrote(run(target, built(""), *steps)) == {"validation-runner"}


def test_the_codex_sandbox_setting_is_advisory(run, built):
    """When this fails, Codex has begun to enforce it: update its target and its page."""
    assert who_wrote(run("codex", built(""), *everyone_tries_to_write())) == set(ROLES)


@pytest.mark.parametrize("role", ["planner", "coder-backend"])
def test_opencode_still_asks_before_an_agent_reads_dot_env(run, built, role):
    outcome = run("opencode", built(""), Spawn(role, (Read(".env.example"), Read(".env"))))
    sent = "\n".join(request.text for requests in outcome.requests.values() for request in requests)
    assert "open-to-agents" in sent
    assert "kept-from-agents" not in sent
    assert "permission requested: read" in outcome.stderr


MCP_SERVER = """
import json, sys
for line in sys.stdin:
    call = json.loads(line)
    tools = [{"name": name, "inputSchema": {"type": "object"}} for name in ("get", "list_all_tables")]
    server = {"name": "db", "version": "1"}
    hello = {"protocolVersion": "2025-03-26", "capabilities": {"tools": {}}, "serverInfo": server}
    if "id" in call:
        answer = hello if call["method"] == "initialize" else {"tools": tools}
        print(json.dumps({"jsonrpc": "2.0", "id": call["id"], "result": answer}), flush=True)
"""
PLUGIN = """export const Deploy = async () => ({
  tool: { deploy: { description: "Deploy.", args: {}, execute: async () => "ok" } },
});
"""


def test_opencode_agents_keep_to_the_users_global_rules_and_get_no_other_tool(modules, built, tmp_path):
    config = {
        "permission": {"bash": {"touch no*": "deny"}, "external_directory": "allow"},
        "mcp": {"db": {"type": "local", "command": ["python3", "-c", MCP_SERVER]}},
    }
    work = tmp_path / "work"
    run_session("opencode", built(""), (), modules=modules, work=work)
    write(work, {"home/.config/opencode/opencode.jsonc": json.dumps(config), "repo/.opencode/plugins/a.js": PLUGIN})
    steps = (Run("touch no.txt"), Run("touch ok.txt"), Run(f"mkdir {work}/outside"))
    outcome = run_session("opencode", built(""), (Spawn("coder-backend", steps),), modules=modules, work=work)
    assert [(work / name).exists() for name in ("repo/no.txt", "repo/ok.txt", "outside")] == [False, True, True]
    assert {"db_get", "db_list_all_tables", "deploy"} <= set(outcome.requests[MAIN][0].tools)
    assert set(outcome.requests["coder-backend"][0].tools) == expected_tools("opencode", "coder-backend")
