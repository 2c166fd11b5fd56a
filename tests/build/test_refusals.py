"""Each stop has a named reason and a next action, and writes nothing."""

import shutil

import pytest

from tests.build.sample import CONFIG, FILES, PLANNER
from tests.support import append, shell, snapshot, stnl, write


def refused(repo, *args):
    before = snapshot(repo)
    result = stnl(repo, "specialize", *args)
    assert snapshot(repo) == before
    assert result["next_action"]
    return result


@pytest.mark.parametrize(
    "kept", [lambda name: not name.endswith(".md"), lambda name: name in ("README.md", "stnl.toml")]
)
def test_no_evidence(tmp_path, kept):
    result = refused(write(tmp_path, {name: text for name, text in FILES.items() if kept(name)}))
    assert (result["blocked_reason"], result["exit"]) == ("BLOCKED_INSUFFICIENT_EVIDENCE", 3)


def test_no_model_choice(repo):
    write(repo, {"stnl.toml": None})
    assert refused(repo)["blocked_reason"] == "BLOCKED_MODEL_INPUT_MISSING"
    assert stnl(repo, "explain")["exit"] == 0


def test_an_unknown_target(repo):
    result = refused(repo, "--target", "codx")
    assert (result["exit"], result["next_action"]) == (2, "Did you mean `codex`?")


def test_a_missing_bundle_file(repo):
    stnl(repo, "init", "--reference", "bundle")
    write(repo, {"stnl.toml": f'reference = "bundle"\n{CONFIG}', "bundle/agents/planner.md": None})
    result = refused(repo)
    assert result["blocked_reason"] == "BLOCKED_REFERENCE_BUNDLE_MISSING"
    assert result["findings"][0]["path"] == "bundle/agents/planner.md"
    stnl(repo, "init", "--reference", "bundle")
    assert stnl(repo, "specialize")["exit"] == 0


@pytest.mark.parametrize("flags", [(), ("--force",)])
def test_an_unmanaged_file_in_the_way_and_the_prefix_that_avoids_it(repo, flags):
    write(repo, {PLANNER: "---\nname: planner\n---\nMine. It says managed_artifact: true\nmanaged_artifact: true\n"})
    result = refused(repo, *flags)
    assert result["blocked_reason"] == "BLOCKED_UNMANAGED_CONFLICT"
    assert 'prefix = "stnl-"' in result["next_action"]
    append(repo / "stnl.toml", '[team]\nprefix = "stnl-"\n')
    assert stnl(repo, "specialize")["exit"] == 0
    assert b"Mine." in (repo / PLANNER).read_bytes()
    assert b"`stnl-planner`" in (repo / "AGENTS.md").read_bytes()


def test_a_folder_in_the_way(repo):
    write(repo, {f"{PLANNER}/notes.txt": "mine"})
    assert refused(repo)["blocked_reason"] == "BLOCKED_UNMANAGED_CONFLICT"


def test_a_file_where_a_clients_folder_goes_is_named(repo):
    write(repo, {".codex": ""})
    result = refused(repo)
    assert result["blocked_reason"] == "BLOCKED_UNMANAGED_CONFLICT"
    assert result["findings"][0]["message"].startswith(".codex is a file")


def test_a_broken_config_or_template_leaves_the_last_good_output(built):
    stnl(built, "init", "--reference", "bundle")
    write(built, {"stnl.toml": "targets = [\n"})
    assert refused(built)["exit"] == 2
    write(built, {"stnl.toml": f'reference = "bundle"\n{CONFIG}'})
    append(built / "bundle/agents/planner.md", "\n{% if %}\n")
    finding = refused(built)["findings"][0]
    assert finding["path"] == "bundle/agents/planner.md"
    assert finding["line"] > 1


def test_a_doc_past_the_size_limit(repo):
    write(repo, {"docs/huge.md": "word " * 1_100_000})
    assert refused(repo)["findings"][0]["path"] == "docs/huge.md"


def test_more_docs_than_the_limit(repo, monkeypatch):
    monkeypatch.setattr("stnl.graph.stages.sources.MAX_DOCS", 3)
    assert "[evidence]" in refused(repo)["next_action"]


def test_a_cache_that_is_a_link(repo, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (repo / ".stnl-cache").symlink_to(tmp_path / "elsewhere")
    assert refused(repo)["blocked_reason"] == "BLOCKED_IO"
    assert not list((tmp_path / "elsewhere").iterdir())


@pytest.mark.parametrize("args", [("specialise",), ("gate", "--format", "xml"), ("gate", "--repo", "nowhere")])
def test_wrong_usage_has_no_traceback(repo, args):
    run = shell(repo, "stnl", *args)
    assert (run.returncode, run.stderr) == (2, "")
    assert "Next:" in run.stdout


def test_wrong_usage_of_a_prompt_hook_lets_the_prompt_through(repo):
    run = shell(repo, "stnl", "route", "--hook", "claude", "--bogus")
    assert (run.returncode, run.stdout) == (0, "")


def test_the_gate_on_a_repository_with_no_agents(repo):
    assert stnl(repo, "gate")["status"] == "NEEDS_FIX"
    shutil.rmtree(repo / ".stnl-cache")
    assert snapshot(repo).keys() == FILES.keys()
