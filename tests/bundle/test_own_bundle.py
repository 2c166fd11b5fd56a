"""A user's copy of the bundle, through the real commands."""

import re

import pytest

from stnl import targets
from tests.bundle.repository import with_own_bundle
from tests.bundle.specs import CATALOG
from tests.support import CHECKOUT, append, edit, snapshot, stnl, write


def documented(language):
    page = (CHECKOUT / "docs/custom-roles.md").read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)[-1]


def test_the_role_in_the_manual_joins_the_team_on_every_client(tmp_path):
    bundle = with_own_bundle(tmp_path, targets.NAMES)
    append(bundle / "catalog.toml", documented("toml"))
    write(bundle, {"agents/security-reviewer.md": documented("markdown")})
    assert stnl(tmp_path, "specialize")["exit"] == 0
    for target in map(targets.target, targets.NAMES):
        assert len(list((tmp_path / target.folder).iterdir())) == len(CATALOG["roles"]) + 1
        assert "`security-reviewer`" in (tmp_path / target.path("orchestrator")).read_text("utf-8")
        assert "CORRECTION PACK" in (tmp_path / target.path("security-reviewer")).read_text("utf-8")
    assert "`security-reviewer`" in (tmp_path / "AGENTS.md").read_text("utf-8")
    assert stnl(tmp_path, "gate")["exit"] == 0


def test_a_one_line_role_of_any_class_carries_the_whole_protocol(tmp_path):
    bundle = with_own_bundle(tmp_path, ["vscode", "codex"])
    classes = sorted({role["role_class"] for role in CATALOG["roles"].values()} - {"router"})
    for name in classes:
        append(bundle / "catalog.toml", f'[roles.own-{name}]\nclass = "{name}"\ndescription = "Helps."\n')
        write(bundle, {f"agents/own-{name}.md": "You help."})
    assert stnl(tmp_path, "specialize")["exit"] == 0
    orchestrator = (tmp_path / ".codex/agents/orchestrator.toml").read_text("utf-8")
    assert all(f"`own-{name}`" in orchestrator for name in classes)


@pytest.mark.parametrize(
    ("path", "old", "new", "place"),
    [
        ("agents/planner.md", "## Method", "{% if %}", "bundle/agents/planner.md"),
        ("catalog.toml", 'tools = ["read", "search"]', 'tools = ["read", "edit"]', "bundle/catalog.toml"),
        ("classes/closure.md", "Invalid closure forms", "Mistakes", ".github/agents/finalizer.agent.md"),
    ],
)
def test_a_bad_edit_blocks_and_leaves_the_last_good_team(tmp_path, path, old, new, place):
    bundle = with_own_bundle(tmp_path)
    assert stnl(tmp_path, "specialize")["exit"] == 0
    edit(bundle / path, old, new)
    before = snapshot(tmp_path)
    result = stnl(tmp_path, "specialize")
    assert (result["status"], result["findings"][0]["path"]) == ("BLOCKED", place)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    "config", ['targets = ["claude"]\n'.encode("utf-16"), b'# Our agents.\nreference = "templates"\n']
)
def test_init_says_what_to_set_in_a_config_that_it_cannot_add_the_bundle_to(tmp_path, config):
    result = stnl(write(tmp_path, {"stnl.toml": config}), "init", "--reference", "agents")
    assert (tmp_path / "stnl.toml").read_bytes() == config
    assert [finding["remedy"] for finding in result["findings"]] == ['Set `reference = "agents"` in it.']


@pytest.mark.parametrize(
    ("files", "flags", "said"),
    [
        ({"bundle/MANIFEST.md": "- `gone/`\n"}, [], "needs gone/"),
        ({"bundle/MANIFEST.md": "- `agents/`\n"}, [], "needs catalog.toml"),
        ({"stnl.toml": "# Заказы\n".encode("cp1251")}, [], "is not UTF-8"),
        ({"stnl.toml": '[agents.planner]\nprompt = "a.md"\n', "a.md": "x" * 100_001}, [], "more than 100,000 bytes"),
        ({}, ["--model", "opus\u200b"], "invisible character"),
    ],
)
def test_an_unusable_input_is_named(tmp_path, files, flags, said):
    with_own_bundle(tmp_path)
    assert said in stnl(write(tmp_path, files), "specialize", *flags)["findings"][0]["message"]
