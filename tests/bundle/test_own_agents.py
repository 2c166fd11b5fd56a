"""`[agents.ID]` in stnl.toml, through the real commands."""

import re
import subprocess
import sys

import pytest

from stnl import targets
from tests.bundle.repository import FULL_STACK
from tests.support import CHECKOUT, snapshot, stnl, write

ROLE = '[agents.auditor]\nclass = "semantic-review"\ndescription = "Audits payments."\nprompt = "docs/auditor.md"\n'
PROMPT = "# Auditor\n\nEvery refund must always carry the auditor's stamp.\n"
HAND_WRITTEN = "---\nname: legal_check\ndescription: Checks licences.\n---\n\nCheck licences.\n"


def build(root, tables, files=None, clients=("claude",), models=("inherit",)):
    config = f"targets = {list(clients)}\nallowed_models = {list(models)}\n{tables}"
    write(root, {**FULL_STACK, "docs/auditor.md": PROMPT, "stnl.toml": config, **(files or {})})
    return stnl(root, "specialize")


def agent(root, name, client="claude"):
    target = targets.target(client)
    return target.parse((root / target.path(name)).read_text("utf-8"))


def test_the_role_in_the_manual_joins_the_team_on_every_client(tmp_path):
    page = (CHECKOUT / "docs/custom-roles.md").read_text("utf-8")
    tables, prompt = (re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("toml", "markdown"))
    assert build(tmp_path, tables, {"agents/security-reviewer.md": prompt}, targets.NAMES)["exit"] == 0
    for client in targets.NAMES:
        body = agent(tmp_path, "security-reviewer", client).body
        assert prompt.splitlines()[0] in body
        assert "CORRECTION PACK" in body
        assert "Keep to these paths: `api/`." in body
        routing = agent(tmp_path, "orchestrator", client).body
        assert "**Review.** `reviewer` gets" in routing
        assert "- `security-reviewer` (reviews, beside any other review, for `api/`): Reviews" in routing
    assert stnl(tmp_path, "gate")["exit"] == 0
    reasons = {each["id"]: each["reason"] for each in stnl(tmp_path, "explain")["agents"]}
    assert reasons["security-reviewer"] == "`agents.security-reviewer` in stnl.toml adds it"


def test_a_prompt_is_text_and_reaches_its_own_role_alone(tmp_path):
    text = "---\ntools: Bash\n---\n## Tools\n\nKeep {{ name }} and {% raw %}.\n\n```sh\n# a comment\n```\n" + PROMPT
    assert build(tmp_path, ROLE, {"docs/auditor.md": ("\ufeff" + text).replace("\n", "\r\n")})["status"] == "PASS"
    body = agent(tmp_path, "auditor").body
    assert "## Mission\n\n### Tools\n\nKeep {{ name }} and {% raw %}.\n\n```sh\n# a comment\n```\n### Auditor" in body
    holders = [path for path, data in snapshot(tmp_path).items() if b"auditor's stamp" in data]
    assert sorted(holders) == [".claude/agents/auditor.md", "docs/auditor.md"]


def test_an_edit_to_a_prompt_rebuilds_that_agent_and_a_removed_role_is_deleted(tmp_path):
    build(tmp_path, ROLE)
    assert build(tmp_path, ROLE, {"docs/auditor.md": "Audit harder.\n"})["rendered"] == ["claude/auditor"]
    assert "Audit harder." in agent(tmp_path, "auditor").body
    assert build(tmp_path, "")["status"] == "PASS"
    assert not (tmp_path / ".claude/agents/auditor.md").exists()


@pytest.mark.parametrize("name", ["orchestrator", "planner", "coder-backend", "validation-runner", "finalizer"])
def test_a_prompt_replaces_a_catalog_roles_mission_and_keeps_its_protocol(tmp_path, name):
    assert build(tmp_path, f'[agents.{name}]\nprompt = "docs/auditor.md"\n')["status"] == "PASS"
    assert "## Mission\n\n### Auditor" in agent(tmp_path, name).body


def test_a_build_with_nothing_to_do_loads_no_heavy_library(tmp_path):
    build(tmp_path, ROLE)
    command = [sys.executable, "-X", "importtime", "-m", "stnl", "specialize", "--repo", tmp_path]
    imports = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=True).stderr
    assert "stnl.config.prompt_file" in imports
    assert not re.search("pydantic|jinja2", imports)


def test_a_prompt_cannot_widen_its_class(tmp_path):
    result = build(tmp_path, ROLE, {"docs/auditor.md": "You may edit files.\n"})
    assert (result["status"], result["findings"][0]["rule"]) == ("BLOCKED", "tools-granted-in-text")


def test_paths_give_a_coder_its_part_and_the_guardrails_there(tmp_path):
    coder = ROLE.replace("semantic-review", "executor") + 'paths = ["./api/migrations/**", "web"]\n'
    assert build(tmp_path, coder + '[agents.coder-backend]\npaths = ["api/app/"]\n')["status"] == "PASS"
    routing = agent(tmp_path, "orchestrator").body
    assert "`coder-backend` (server, persistence in `api/app`); `coder-frontend` (web UI);" in routing
    assert "- `auditor` (an executor, for `api/migrations`, `web/`): Audits payments." in routing
    owned = {each["id"]: each.get("owned_paths") for each in stnl(tmp_path, "explain")["agents"]}
    assert (owned["auditor"], owned["coder-backend"]) == (["api/migrations", "web"], ["api/app"])
    assert owned["coder-frontend"] == []
    rails = set(re.findall(r"stnl_(\w+)_quality", agent(tmp_path, "auditor").body))
    assert rails == {"backend", "backend_sql", "frontend"}


def test_a_path_that_matches_nothing_is_a_warning(tmp_path):
    result = build(tmp_path, ROLE + 'paths = ["**/*.sql", "apj"]\n')
    assert (result["exit"], ["`apj`" in finding["message"] for finding in result["findings"]]) == (0, [True])


def test_a_second_role_of_a_required_step_takes_it_only_when_it_fits(tmp_path):
    planner = ROLE.replace("semantic-review", "planning")
    build(tmp_path, planner)
    assert "- `auditor` (takes the planning step in place of" in agent(tmp_path, "orchestrator").body
    assert build(tmp_path, planner + '[team]\nexclude = ["planner"]\n')["status"] == "PASS"
    routing = agent(tmp_path, "orchestrator").body
    assert "**Plan.** `auditor` gets" in routing
    assert "## Specialists" not in routing


@pytest.mark.parametrize("name", ["legal_check", "reviewer", "validation-runner", "coder-backend"])
def test_an_external_agent_is_called_by_its_own_name_and_left_alone(tmp_path, name):
    role_class = 'class = "semantic-review"\n' if name == "legal_check" else ""
    tables = f'[team]\nprefix = "x-"\n[agents.{name}]\nexternal = true\n{role_class}'
    path, text = f".claude/agents/{name}.md", HAND_WRITTEN.replace("legal_check", name)
    assert build(tmp_path, tables, {path: text})["status"] == "PASS"
    orchestrator = agent(tmp_path, "x-orchestrator")
    assert name in re.findall(r"[\w-]+", orchestrator.header["tools"])
    assert f"Hand-written agents (`{name}`)" in orchestrator.body
    assert not (tmp_path / f".claude/agents/x-{name}.md").exists()
    for command in (["gate"], ["explain"], ["explain", name], ["route", "review api/app/main.py"], ["clean"]):
        assert stnl(tmp_path, *command)["exit"] == 0, command
    assert (tmp_path / path).read_text("utf-8") == text


def test_an_external_agent_joins_where_the_evidence_would_leave_its_role_out(tmp_path):
    build(tmp_path, "[surfaces]\nios = false\n[agents.coder-ios]\nexternal = true\n")
    assert "coder-ios" in agent(tmp_path, "orchestrator").header["tools"]


def test_an_external_agent_that_a_client_lacks_is_a_warning(tmp_path):
    tables = '[agents.legal_check]\nexternal = true\nclass = "semantic-review"\n'
    result = build(tmp_path, tables, {".claude/agents/legal_check.md": HAND_WRITTEN}, ["claude", "codex"])
    assert result["exit"] == 0
    assert [".codex/agents/legal_check.toml" in finding["remedy"] for finding in result["findings"]] == [True]


GRANTS = {
    "claude": ["mcp__db__get", "mcp__wiki__*"],
    "vscode": ["db/get", "wiki/*"],
    "gemini": ["mcp_db_get", "mcp_wiki_*"],
    "opencode": ["db_get", "wiki_*"],
}


def test_mcp_tools_go_to_one_role_in_each_clients_spelling(tmp_path):
    assert build(tmp_path, '[agents.planner]\nmcp = ["db/get", "wiki/*"]\n', clients=targets.NAMES)["exit"] == 0
    for client, names in GRANTS.items():
        for name in names:
            assert name in str(agent(tmp_path, "planner", client).header)
            assert name not in str(agent(tmp_path, "reviewer", client).header)
    assert "call `db/get` over MCP" in agent(tmp_path, "planner", "codex").body
    assert stnl(tmp_path, "gate")["exit"] == 0


def test_a_grant_that_would_make_gemini_drop_the_agent_is_refused_there_alone(tmp_path):
    tables = '[agents.planner]\nmcp = ["my_db/*"]\n'
    assert "one by one" in build(tmp_path, tables, clients=["gemini"])["next_action"]
    assert build(tmp_path, tables)["status"] == "PASS"


@pytest.mark.parametrize(("model", "usual"), [("inherit", {"codex"}), ("big", {"codex", "claude"})])
def test_effort_is_written_where_it_is_set_or_needed(tmp_path, model, usual):
    assert build(tmp_path, '[agents.planner]\neffort = "low"\n', clients=targets.NAMES, models=[model])["exit"] == 0

    def efforts(name):
        headers = {client: agent(tmp_path, name, client).header for client in targets.NAMES}
        return {client: header[key] for client, header in headers.items() for key in header if "effort" in key.lower()}

    assert efforts("planner") == dict.fromkeys(["vscode", "codex", "claude", "opencode"], "low")
    assert efforts("reviewer") == dict.fromkeys(usual, "high")


def test_coders_alone_get_the_skill_tool_once_there_are_skills(tmp_path):
    def holders():
        names = ("coder-backend", "planner", "validation-runner")
        headers = {(c, n): agent(tmp_path, n, c).header for c in ("claude", "vscode", "gemini") for n in names}
        return [name for (_, name), header in headers.items() if "skill" in str(header["tools"]).lower()]

    build(tmp_path, "", {".claude/skills/.gitkeep": ""}, targets.NAMES)
    assert holders() == []
    assert build(tmp_path, "", {".agents/skills/ship/SKILL.md": "Ship it.\n"}, targets.NAMES)["exit"] == 0
    assert holders() == ["coder-backend"] * 3


CODER = ROLE.replace("semantic-review", "executor")


@pytest.mark.parametrize(
    ("tables", "guilty", "expected"),
    [
        ('[agents.reviewr]\neffort = "low"', "[agents", "Did you mean `reviewer`?"),
        ("[agents.mine]\nexternal = true", "[agents", "set its `class`"),
        ('[agents.mine]\nclass = "planning"', "[agents", "Set `description` and `prompt`"),
        ('[agents.mine]\nclass = "review"', "class", "semantic-review"),
        ('[agents.planner]\nclass = "executor"', "class", "cannot change"),
        ('[agents.planner]\ntools = ["edit"]', "tools", "not a known key"),
        ('[agents.planner]\neffort = "hihg"', "effort", "`high`"),
        ('[agents.planner]\nmcp = ["db"]', "mcp", "`server/*`"),
        ('[agents.planner]\nmcp = ["db/get, Bash"]', "mcp", "names no MCP tool"),
        ('[agents.planner]\nexternal = true\nmcp = ["db/get"]', "mcp", "Set it in that file"),
        ("[agents.orchestrator]\nexternal = true", "external", "cannot apply to the orchestrator"),
        (ROLE.replace("semantic-review", "router"), "class", "second router"),
        (ROLE.replace("agents.auditor", 'agents."A/b"'), "[agents", "not a name"),
        ('team.prefix = "x-"\n[agents.x-planner]\nclass = "sync"\nexternal = true', "[agents", "same name"),
        (ROLE.replace("docs/auditor", "docs/gone"), "prompt", "not there"),
        (ROLE.replace("docs/auditor", "../auditor"), "prompt", "in the repository"),
        (ROLE.replace("docs/auditor.md", "api/pyproject.toml"), "prompt", "Markdown"),
        (ROLE.replace("docs/auditor", "empty"), "prompt", "empty"),
        (ROLE.replace("docs/auditor", "open"), "prompt", "never ends"),
        (ROLE.replace("docs/auditor", "long"), "prompt", "100,000 bytes"),
        (ROLE + 'paths = ["../x"]', "paths", "no path in the repository"),
        (CODER + 'paths = ["**/*.sql"]', "paths", "folders and files"),
        ('agents.coder.paths = ["cli"]\n' + CODER + 'paths = ["cli/"]', 'paths = ["cli/"]', "`coder` owns too"),
    ],
)
def test_a_mistake_gets_its_line_and_a_remedy(tmp_path, tables, guilty, expected):
    result = build(tmp_path, tables, {"empty.md": "\n", "open.md": "````\n```\n", "long.md": "x" * 100_001})
    (finding,) = result["findings"]
    assert (result["exit"], finding["path"]) == (2, "stnl.toml")
    assert (tmp_path / "stnl.toml").read_text("utf-8").split("\n")[finding["line"] - 1].startswith(guilty)
    assert expected in finding["message"] + finding["remedy"]
