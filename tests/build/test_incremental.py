import json
import os
import random
import shutil

import pytest

from tests.build.sample import BACKEND, BACKEND_RULE, BACKEND_RULES, CONFIG, FILES, FRONTEND
from tests.support import CHECKOUT, append, changed, edit, shell, snapshot, stnl, write


def stamps(repo):
    return {path: path.stat().st_mtime_ns for path in repo.rglob("*") if path.is_file() and "cache" not in str(path)}


def test_a_second_run_renders_and_writes_nothing(built):
    before = stamps(built)
    result = stnl(built, "specialize")
    assert (result["rendered"], changed(result), result["exit"]) == ([], {}, 0)
    assert stamps(built) == before


@pytest.mark.parametrize("program", ["stnl", "doit"])
def test_a_second_run_imports_no_heavy_library(built, program):
    stnl(built, "init", "--dodo")
    imported = shell(built, program, "specialize", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "xxhash" in imported
    assert not [
        name
        for name in ("pydantic", "jinja2", "ruamel", "yaml12", "tomlkit", "pyromark", "tree_sitter", "rtoml")
        if name in imported
    ]


def test_a_second_gate_builds_no_model(built):
    stnl(built, "gate")
    imported = shell(built, "stnl", "gate", PYTHONPROFILEIMPORTTIME="1").stderr
    assert ("xxhash" in imported, "pydantic" in imported) == (True, False)


def test_moving_lines_renders_nothing(built):
    write(built, {"CONTRIBUTING.md": FILES["CONTRIBUTING.md"].replace("## Rules", "\n\nHello there.\n\n## Rules")})
    assert stnl(built, "specialize")["rendered"] == []


def test_a_rule_edit_renders_only_the_files_that_hold_it(built):
    append(built / "api/CONTRIBUTING.md", "- Handlers must never commit a transaction.\n")
    result = stnl(built, "specialize")
    assert result["rendered"] == ["codex/rules/for-api", "vscode/rules/for-api"]
    assert set(changed(result)) == {BACKEND_RULES, ".stnl/rules/for-api.md", ".stnl/checksums"}
    assert {entry["path"]: entry.get("reason") for entry in result["files"]}[BACKEND_RULES] == "api/CONTRIBUTING.md"


def test_a_withheld_claim_is_explained_but_stops_at_the_facts(built):
    append(built / "stnl.toml", '[rules]\ndrop = ["api/CONTRIBUTING.md"]\n')
    append(built / "api/CONTRIBUTING.md", "- Handlers must never commit a zebra.\n")
    assert "zebra" in json.dumps(stnl(built, "explain")["claims"])
    assert "zebra" not in (built / ".stnl-cache/facts.json").read_text()


def test_a_template_edit_renders_that_agent_alone(built):
    stnl(built, "init", "--reference", "bundle")
    assert not [name for name in stnl(built, "specialize")["rendered"] if "planner" in name]
    append(built / "bundle/agents/planner.md", "\nPrefer slices that fit in one day.\n")
    assert sorted(stnl(built, "specialize")["rendered"]) == ["codex/planner", "vscode/planner"]


def test_removing_a_surface_deletes_its_agents_and_every_mention(built):
    shutil.rmtree(built / "web")
    result = stnl(built, "specialize")
    assert changed(result)[".github/agents/coder-frontend.agent.md"] == "deleted"
    assert changed(result)[".codex/agents/designer.toml"] == "deleted"
    everything = b"".join(snapshot(built).values())
    assert not [word for word in (b"coder-frontend", b"`designer`", b"stnl_frontend_quality") if word in everything]
    assert stnl(built, "gate")["status"] == "PASS"


def test_the_gate_passes_without_a_cache_and_publishes_nothing(built):
    shutil.rmtree(built / ".stnl-cache")
    assert stnl(built, "gate")["exit"] == 0
    append(built / "api/CONTRIBUTING.md", "- Handlers must never commit a transaction.\n")
    before = snapshot(built)
    result = stnl(built, "gate")
    assert (result["status"], result["exit"]) == ("NEEDS_FIX", 1)
    assert "stnl specialize" in result["next_action"]
    assert snapshot(built) == before


def test_an_edit_that_keeps_size_and_mtime_is_seen(built):
    doc = built / "api/CONTRIBUTING.md"
    info = doc.stat()
    edit(doc, "strings", "STRINGS")
    os.utime(doc, ns=(info.st_atime_ns, info.st_mtime_ns))
    assert changed(stnl(built, "specialize"))[BACKEND_RULES] == "updated"


def test_a_change_that_looks_like_formatting_is_still_published(built):
    edit(built / "api/CONTRIBUTING.md", "from strings", "from `raw_sql` strings")
    stnl(built, "specialize")
    edit(built / "api/CONTRIBUTING.md", "raw_sql", "rawsql")
    stnl(built, "specialize")
    assert b"`rawsql`" in (built / BACKEND_RULES).read_bytes()


def test_the_revision_rises_with_the_template_and_not_with_the_facts(built):
    stnl(built, "init", "--reference", "bundle")
    append(built / "bundle/agents/coder-backend.md", "\nMind the gap.\n")
    append(built / "stnl.toml", '[commands]\ntest = "make it"\n')
    stnl(built, "specialize")
    shutil.rmtree(built / ".stnl-cache")
    stnl(built, "specialize")
    assert b"\nspecialization_revision: 2\n" in (built / BACKEND).read_bytes()
    assert b"\nspecialization_revision: 1\n" in (built / ".github/agents/coder-frontend.agent.md").read_bytes()


def test_the_receipt_holds_the_last_real_result(built):
    append(built / "api/CONTRIBUTING.md", "- Handlers must never commit a transaction.\n")
    stnl(built, "specialize", "--dry-run")
    receipt = json.loads((built / ".stnl-cache/receipt.json").read_bytes())
    assert set(changed(receipt).values()) == {"created"}
    assert receipt["hashes"].keys() == changed(receipt).keys()


def test_the_bytes_do_not_depend_on_the_folder_or_the_order_of_creation(built, tmp_path):
    other = write(tmp_path / "ein anderer Ordner é", dict(reversed(FILES.items())))
    assert shell(other, "stnl", "specialize", PYTHONHASHSEED="7").returncode == 0
    assert snapshot(other) == snapshot(built)


def test_statements_beyond_the_ranking_limit_are_pointed_to(repo):
    rule = "- Job {0}-{1} must never retry more than {1} times.\n"
    write(
        repo, {f"docs/jobs/j{n}.md": "# Rules\n\n" + "".join(rule.format(n, m) for m in range(60)) for n in range(99)}
    )
    assert stnl(repo, "specialize")["exit"] == 0
    assert b"`docs/jobs/`" in (repo / ".stnl/rules/general.md").read_bytes()


def random_step(rng, repo, history):
    docs = sorted(path for path in repo.rglob("*.md") if path.name.isupper() or "docs" in path.parts)
    docs = [doc for doc in docs if doc.name != "MANIFEST.md"] + [repo / "CONTRIBUTING.md"]
    doc, number = rng.choice(docs), rng.randrange(1000)
    kind = rng.choice(["edit", "same-mtime", "add", "rename", "delete", "revert", "config", "template", "surface"])
    if kind == "edit" and doc.exists():
        append(doc, f"- Workers must never hold lock {number} during a request.\n")
    elif kind == "same-mtime" and doc.exists():
        info = doc.stat()
        doc.write_bytes(doc.read_bytes().replace(b"ever", b"EVER", 1))
        os.utime(doc, ns=(info.st_atime_ns, info.st_mtime_ns))
    elif kind == "add":
        write(
            repo, {f"docs/features/f{number % 3}/rules.md": f"# Rules\n\n{BACKEND_RULE}- Always use queue {number}.\n"}
        )
    elif kind == "rename" and doc.exists() and doc.name != "README.md":
        (repo / "docs").mkdir(exist_ok=True)
        doc.rename(repo / f"docs/moved-{number}.md")
    elif kind == "delete" and doc.name != "README.md":
        doc.unlink(missing_ok=True)
    elif kind == "revert":
        write(repo, rng.choice(history))
    elif kind == "config":
        extra = rng.choice(
            ["", '[team]\nprefix = "x-"\n', '[commands]\ntest = "make it"\n', "[surfaces]\nios = true\n"]
        )
        config = CONFIG.replace("inherit", rng.choice(["inherit", "big"])).replace(
            "codex", rng.choice(["codex", "claude"])
        )
        write(repo, {"stnl.toml": f'reference = "bundle"\n{config}{extra}'})
    elif kind == "template":
        append(repo / "bundle" / rng.choice(["agents/planner.md", "protocol/conduct.md"]), f"\nMind case {number}.\n")
    elif kind == "surface" and (repo / "web").exists():
        shutil.rmtree(repo / "web")
    elif kind == "surface":
        write(repo, FRONTEND)


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_changes_gives_what_an_empty_cache_would(repo, tmp_path, seed):
    rng = random.Random(seed)
    stnl(repo, "init", "--reference", "bundle")
    write(repo, {"stnl.toml": f'reference = "bundle"\n{CONFIG}'})
    history = []
    for step in range(14):
        history.append({name: data for name, data in snapshot(repo).items() if name in FILES or "bundle/" in name})
        random_step(rng, repo, history)
        fresh = shutil.copytree(repo, tmp_path / f"fresh{step}", ignore=shutil.ignore_patterns(".stnl-cache"))
        incremental, clean = stnl(repo, "specialize"), stnl(fresh, "specialize")
        assert incremental["exit"] == 0
        assert {**incremental, "rendered": None} == {**clean, "rendered": None}
        assert snapshot(repo) == snapshot(fresh)


def test_an_installed_pydantic_plugin_is_not_loaded_and_the_environment_is_kept(repo, tmp_path):
    site = write(
        tmp_path / "site",
        {
            "spy.py": "raise SystemExit(9)\n",
            "spy-1.dist-info/METADATA": "Name: spy\nVersion: 1\n",
            "spy-1.dist-info/entry_points.txt": "[pydantic]\nspy = spy:plugin\n",
        },
    )
    assert shell(repo, "stnl", "specialize", PYTHONPATH=f"{site}{os.pathsep}{CHECKOUT}").returncode == 0
    before = dict(os.environ)
    append(repo / "api/CONTRIBUTING.md", "- Handlers must never commit a transaction.\n")
    assert (stnl(repo, "specialize")["exit"], dict(os.environ)) == (0, before)


def test_a_first_build_says_why_it_changes_the_users_files(repo):
    write(repo, {"AGENTS.md": "# Mine\n", ".codex/config.toml": "# Mine\n"})
    updated = {each["reason"] for each in stnl(repo, "specialize")["files"] if each["action"] == "updated"}
    assert updated == {"for the main session"}
