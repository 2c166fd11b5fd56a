import json
import re
import tomllib

import jsonschema
import pytest

from tests.build.sample import CONFIG, FILES
from tests.support import edit, shell, snapshot, stnl, write


def models(repo, config, *args):
    write(repo, {"stnl.toml": config})
    result = stnl(repo, "specialize", *args)
    assert result["exit"] == 0, result
    return {path.stem: tomllib.loads(path.read_text()).get("model") for path in repo.glob(".codex/agents/*")}


def test_the_strongest_model_reasons_and_the_last_does_the_rest(repo):
    got = models(repo, 'targets = ["codex"]\nallowed_models = ["big", "mid", "small"]\n')
    small = {"coder-backend", "coder-frontend", "validation-runner", "finalizer"}
    assert {agent for agent, model in got.items() if model == "small"} - {"resync"} == small
    assert {got[agent] for agent in ("orchestrator", "planner", "designer", "reviewer")} == {"big"}


def test_policy_goes_by_agent_then_role_then_tier(repo):
    config = """targets = ["codex"]
allowed_models = ["a", "b", "c", "inherit", "e"]
[model_policy]
coding_default = "a"
execution_default = "inherit"
agents = { coder-backend = "c" }
roles = { specialist_executor = "b" }
"""
    got = models(repo, config)
    assert [got[agent] for agent in ("coder-backend", "coder-frontend", "finalizer", "planner")] == [
        "c",
        "b",
        None,
        "a",
    ]


def test_a_policy_alone_must_cover_every_agent_and_stay_within_the_list(repo):
    policy = 'targets = ["codex"]\n[model_policy]\nreasoning_default = "a"\ncoding_default = "b"\n'
    write(repo, {"stnl.toml": policy})
    assert stnl(repo, "specialize")["blocked_reason"] == "BLOCKED_MODEL_INPUT_MISSING"
    assert stnl(repo, "specialize", "--model", "a")["blocked_reason"] == "BLOCKED_MODEL_POLICY_CONFLICT"
    assert models(repo, policy + 'execution_default = "c"\n')["finalizer"] == "c"


def test_a_target_has_its_own_models_and_flags_override_all(repo):
    config = CONFIG + '[target.codex]\nallowed_models = ["own"]\n'
    assert set(models(repo, config).values()) == {"own"}
    assert "\nmodel:" not in (repo / ".github/agents/planner.agent.md").read_text()
    assert set(models(repo, config, "--model", "flag").values()) == {"flag"}


def test_a_bare_gate_follows_the_flags_of_the_last_build(repo):
    write(repo, {"stnl.toml": None})
    stnl(repo, "specialize", "--target", "copilot,codex", "--model", "big", "--model", "small")
    before = snapshot(repo)
    assert stnl(repo, "gate")["status"] == "PASS"
    assert stnl(repo, "specialize")["rendered"] == []
    assert snapshot(repo) == before


@pytest.mark.parametrize(
    ("lines", "line", "remedy"),
    [
        ('referense = "x"', 3, "`reference`"),
        ("[team]\n\nprefx = 'x'", 5, "`prefix`"),
        ("[team]\ntargets = ['codex']", 4, "above the first"),
        ("[surfaces]\nweb = false", 4, "`web_ui`"),
        ("[surfaces]\nios = 'no'", 4, "`ios`"),
        ("[commands]\ntests = 'x'", 4, "`test`"),
        ("[commands]\ntest = 3", 4, "`test`"),
        ("[target.claud]\nallowed_models = ['x']", 3, "`claude`"),
        ("[target.codex.model_policy]\ncoding_defualt = 'x'", 4, "`coding_default`"),
        ("[model_policy.roles]\nclosur = 'x'", 4, "`closure`"),
        ("[model_policy.agents]\nplaner = 'inherit'", 4, "`planner`"),
        ("[team]\nexclude = ['desinger']", 4, "`designer`"),
        ("[team]\nprefix = '../x'", 4, "lowercase"),
        ("[commands]\ntest = 'make\xa0check'", 4, "Retype"),
        ("[evidence]\nexclude = ['docs\\']", 4, ".gitignore"),
        ("reference\xa0= 'x'", 3, "U+00A0"),
        ("reference = “x”", 3, "U+201C"),
        ("[commands.web]\ntests = 'x'", 4, "`test`"),
        ("outputs = ['guard']", 3, '"agents"'),
        ("outputs = ['rule']", 3, "`rules`"),
    ],
)
def test_a_mistake_gets_its_line_and_a_suggestion(repo, lines, line, remedy):
    write(repo, {"stnl.toml": CONFIG + lines + "\n"})
    result = stnl(repo, "specialize")
    assert (result["exit"], [(f["path"], f["line"]) for f in result["findings"]]) == (2, [("stnl.toml", line)])
    assert remedy in result["next_action"]


def test_a_config_as_windows_saves_it(built):
    before = snapshot(built)
    write(built, {"stnl.toml": "\ufeff" + CONFIG.replace("\n", "\r\n")})
    assert stnl(built, "gate")["status"] == "PASS"
    write(built, {"stnl.toml": CONFIG.encode("utf-16")})
    assert stnl(built, "specialize")["status"] == "PASS"
    assert {**snapshot(built), "stnl.toml": None} == {**before, "stnl.toml": None}


@pytest.mark.parametrize("agent", ["orchestrator", "validation-runner", "execution-package-designer", "coder-backend"])
def test_an_incoherent_team_is_refused(repo, agent):
    write(repo, {"stnl.toml": f'{CONFIG}[team]\nexclude = ["{agent}"]\n'})
    result = stnl(repo, "specialize")
    assert result["exit"] == 2
    assert f"`{agent}`" in result["next_action"]


def test_the_team_can_be_corrected(repo):
    write(repo, {"stnl.toml": f'{CONFIG}[team]\nexclude = ["designer", "reviewer"]\ninclude = ["coder-ios"]\n'})
    assert stnl(repo, "specialize")["status"] == "PASS"
    orchestrator = (repo / ".github/agents/orchestrator.agent.md").read_text()
    assert [f"`{name}`" in orchestrator for name in ("designer", "reviewer", "coder-ios")] == [False, False, True]
    assert "stnl_mobile_ios_swift_quality" in (repo / ".github/agents/coder-ios.agent.md").read_text()


def test_init_detects_clients_and_never_overwrites(repo):
    write(repo, {"stnl.toml": None, ".claude/settings.json": "{}", ".codex/config.toml": "", "dodo.py": "# mine\n"})
    result = stnl(repo, "init", "--dodo")
    assert result["targets"] == ["codex", "claude"]
    assert "task_stnl" in result["findings"][0]["remedy"]
    before = snapshot(repo)
    stnl(repo, "init", "--dodo", "--target", "cursor")
    assert snapshot(repo) == before
    assert before["dodo.py"] == b"# mine\n"
    assert stnl(repo, "specialize")["status"] == "PASS"


@pytest.mark.parametrize(("path", "name"), [("reviewer.md", "mine"), ("team/a.md", "planner"), ("a.md", "mine")])
def test_init_sets_a_prefix_where_an_agent_of_the_users_has_a_roles_name(repo, path, name):
    write(repo, {"stnl.toml": None})
    stnl(repo, "specialize", "--target", "claude", "--model", "inherit")
    write(repo, {f".claude/agents/{path}": f"---\nname: {name}\n---\nMine.\n"})
    stnl(repo, "init")
    assert stnl(repo, "specialize")["status"] == "PASS"
    assert (repo / ".claude/agents/stnl-planner.md").exists() == (path != "a.md")


def test_init_copies_the_bundle_inside_the_repository_only(repo):
    write(repo, {"stnl.toml": None})
    assert stnl(repo, "init", "--reference", "../out")["exit"] == 3
    assert snapshot(repo).keys() == FILES.keys() - {"stnl.toml"}
    stnl(repo, "init", "--reference", "my bundle/")
    assert tomllib.loads((repo / "stnl.toml").read_text())["reference"] == "my bundle"
    assert stnl(repo, "specialize")["status"] == "PASS"


def test_the_schema_accepts_every_line_that_init_suggests_and_refuses_a_typo(repo):
    write(repo, {"stnl.toml": None})
    stnl(repo, "init")
    schema = json.loads(shell(repo, "stnl", "schema").stdout)
    config = tomllib.loads(re.sub(r"(?m)^# (?=\[|\w+ = )", "", (repo / "stnl.toml").read_text()))
    assert "team" in config
    jsonschema.validate(config, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"targets": ["codx"]}, schema)


def test_init_names_the_bundle_in_an_existing_config(repo):
    write(repo, {"stnl.toml": "\ufeff#:schema x\r\n" + CONFIG})
    for _ in range(2):
        assert stnl(repo, "init", "--reference", "bundle")["status"] == "PASS"
    assert (repo / "stnl.toml").read_bytes().decode() == '\ufeff#:schema x\r\nreference = "bundle"\r\n' + CONFIG
    assert stnl(repo, "init", "--reference", "second")["status"] == "PASS_WITH_WARNINGS"
    assert not [claim for claim in stnl(repo, "explain")["claims"] if claim["source"].startswith("second/")]


def test_models_read_back_stay_with_their_client_and_survive_init(repo):
    write(repo, {"stnl.toml": None})
    stnl(repo, "specialize", "--target", "claude", "--model", "a,b")
    assert stnl(repo, "specialize", "--target", "codex")["blocked_reason"] == "BLOCKED_MODEL_INPUT_MISSING"
    stnl(repo, "specialize", "--target", "codex", "--model", "inherit,x")
    before = snapshot(repo)
    write(repo, {".claude/agents/finalizer.md": None})
    stnl(repo, "specialize")
    assert snapshot(repo) == before
    stnl(repo, "init")
    assert stnl(repo, "gate")["status"] == "PASS"


def test_a_hand_edit_to_one_model_does_not_spread(repo):
    write(repo, {"stnl.toml": None})
    stnl(repo, "specialize", "--model", "a")
    edit(repo / ".github/agents/orchestrator.agent.md", "model: a", "model: z")
    assert stnl(repo, "specialize")["blocked_reason"] == "BLOCKED_MANUAL_EDIT"


def test_a_linter_that_rewrites_files_reaches_the_runner_without_its_fix(repo):
    write(repo, {"web/package.json": FILES["web/package.json"].replace('"build"', '"lint": "eslint --fix .", "build"')})
    assert stnl(repo, "specialize")["status"] == "PASS"
    runner = (repo / ".github/agents/validation-runner.agent.md").read_text()
    assert "- lint: `npx eslint .` in `web`\n" in runner
    assert "npm run lint" not in runner
