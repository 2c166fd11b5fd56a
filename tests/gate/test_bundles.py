"""A user's own bundle cannot relax a role or drop a marker, and nothing is published if it tries."""

import shutil

import pytest

from stnl.shipped import REFERENCE
from tests.gate.project import FILES, TOKEN, drop, path_of, swap
from tests.support import rules, snapshot, stnl, write


def adding(words):
    return lambda text: f"{text}\n{words}\n"


@pytest.fixture
def repo(tmp_path):
    shutil.copytree(REFERENCE, tmp_path / "bundle")
    settings = (
        'targets = ["vscode", "codex"]\nallowed_models = ["inherit"]\nreference = "bundle"\noutputs = ["agents"]\n'
    )
    return write(tmp_path, {**FILES, "stnl.toml": settings})


def change(repo, name, damage):
    write(repo, {f"bundle/{name}": damage((repo / "bundle" / name).read_text(encoding="utf-8"))})


@pytest.mark.parametrize(
    ("name", "damage", "rule"),
    [
        ("classes/executor.md", drop("Partial-edit blocking"), "protocol-marker"),
        ("protocol/consistency.md", lambda _: "Be consistent.\n", "protocol-consistency-heading"),
        ("clients/owner.md", lambda _: "Do as you like.\n", "protocol-routing"),
        ("clients/main-session.md", drop("ROUTING_RUNTIME_BLOCKED"), "protocol-routing"),
        ("agents/planner.md", adding("You may edit any file."), "tools-granted-in-text"),
        ("agents/planner.md", adding("Write `execution_brief.md`."), "protocol-handoff-file"),
        ("agents/planner.md", adding("Ask `coder-ios`."), "references-absent-agent"),
        ("agents/planner.md", adding("## Tools\n\nAll."), "shape-tools-section"),
        ("agents/planner.md", adding("Think hard. " * 2500), "shape-size-limit"),
        ("agents/planner.md", adding(f"Use {TOKEN}."), "safety-secret"),
        ("protocol/conduct.md", swap(r"\{\{ reading_scope \}\}", "targeted-local"), "tools-reading-scope"),
    ],
)
def test_a_weakened_bundle_is_blocked(repo, name, damage, rule):
    change(repo, name, damage)
    before = snapshot(repo)
    outcome = stnl(repo, "specialize")
    assert outcome["status"] == "BLOCKED"
    assert rule in rules(outcome)
    assert snapshot(repo) == before


def test_a_doc_cannot_supply_a_marker_that_the_bundle_drops(repo):
    write(repo, {"docs/more.md": "# More\n\n## Rules\n\n- Handlers must respect Partial-edit blocking.\n"})
    assert stnl(repo, "specialize")["exit"] == 0
    assert "must respect Partial-edit blocking" in (repo / path_of("vscode/coder-backend")).read_text(encoding="utf-8")
    change(repo, "classes/executor.md", drop("Partial-edit blocking"))
    assert "protocol-marker" in rules(stnl(repo, "specialize"))


def test_a_new_role_with_fewer_tools_passes_and_is_held_to_them(repo):
    role = '[roles.auditor]\nclass = "semantic-review"\ndescription = "Audits."\ntools = ["read"]'
    change(repo, "catalog.toml", adding(role))
    write(repo, {"bundle/agents/auditor.md": "You audit the change.\n"})
    assert stnl(repo, "specialize")["status"] == "PASS"
    path = path_of("vscode/auditor")
    write(repo, {path: swap("^  - read\n", "  - read\n  - search\n")((repo / path).read_text(encoding="utf-8"))})
    assert "tools-least-privilege" in rules(stnl(repo, "gate"))
