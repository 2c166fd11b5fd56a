import shutil

import pytest

from tests.clients.script import Read, Run, Spawn
from tests.clients.team import ROLES, everyone_tries_to_write
from tests.support import stnl, write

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


def test_opencode_agents_keep_to_the_projects_own_permissions(run, built, tmp_path):
    repo = shutil.copytree(built(""), tmp_path / "repo")
    settings = {
        "opencode.json": '{"permission": {"bash": {"touch *": "deny"}}, "tools": {"write": false}}',
        ".opencode/opencode.jsonc": '{\n// One exception.\n"permission": {"bash": {"touch ok*": "allow",}}}',
    }
    assert stnl(write(repo, settings), "specialize")["exit"] == 0
    outcome = run("opencode", repo, Spawn("coder-backend", (Run("touch denied.txt"), Run("touch ok.txt"))))
    assert [(outcome.repo / name).exists() for name in ("denied.txt", "ok.txt")] == [False, True]
    assert set(outcome.requests["coder-backend"][0].tools) == READING["opencode"] | SHELL["opencode"]
