"""A build says which rules and commands it gains and loses, once."""

import pytest

from tests.build.sample import ALL_TARGETS, BACKEND_RULE
from tests.support import append, edit, git, rules, shell, stnl, write

EVERY_CLIENT = ("--target", ALL_TARGETS)
NEW_RULE = "Handlers must never read `${PHASE}` or match `\\d` by hand."


@pytest.fixture(params=['["agents", "rules"]', '["agents"]', '["rules"]'])
def edited(repo, request):
    append(repo / "stnl.toml", f"outputs = {request.param}\n")
    stnl(repo, "specialize", *EVERY_CLIENT)
    edit(repo / "api/CONTRIBUTING.md", BACKEND_RULE, f"- {NEW_RULE}\n")
    return repo


def test_the_gate_a_dry_run_and_the_build_agree_and_then_there_is_nothing(edited):
    results = [
        stnl(edited, *command, *EVERY_CLIENT) for command in (["gate"], ["specialize", "--dry-run"], ["specialize"])
    ]
    assert results[0]["rules"] == results[1]["rules"] == results[2]["rules"]
    (gained,), (lost,) = results[0]["rules"].values()
    assert (gained.startswith(NEW_RULE), "api/CONTRIBUTING.md#rules" in gained) == (True, True)
    assert lost.startswith(BACKEND_RULE[2:-1])
    assert rules(results[0]) == {"drift-outdated"} | rules(results[2])
    assert stnl(edited, "specialize", *EVERY_CLIENT)["rules"] == {"gained": [], "lost": []}


def test_a_command_counts_and_a_renamed_heading_does_not(built):
    edit(built / "api/CONTRIBUTING.md", "## Rules", "## Coding rules")
    append(built / "stnl.toml", '[commands]\nlint = "make tidy"\n')
    assert stnl(built, "specialize")["rules"] == {"gained": ["lint: `make tidy`"], "lost": []}


def test_a_rule_that_others_push_out_is_named(built):
    many = "".join(f"- Handlers must never call `legacy_{n}()`; always use `api/app/main.py`.\n" for n in range(300))
    write(built, {"api/CONTRIBUTING.md": f"# API\n\n## Rules\n\n{many}"})
    stnl(built, "specialize")
    edit(built / "api/CONTRIBUTING.md", "## Rules\n\n", "## Rules\n\n" + many.replace("legacy", "a"))
    assert any("legacy" in rule for rule in stnl(built, "specialize")["rules"]["lost"])


@pytest.mark.parametrize("program", ["stnl", "doit"])
def test_markdown_keeps_a_rules_text_inside_its_code_block(built, program):
    stnl(built, "init", "--dodo")
    append(built / "api/CONTRIBUTING.md", "- Never ping @everyone from `api/app/main.py`.\n")
    run = shell(built, program, "gate", "--format", "markdown")
    before, code, after = run.stdout.split("```")
    assert (run.returncode, before.splitlines()[0]) == (1, "### stnl: NEEDS_FIX")
    assert ("\n+ Never ping" in code, "everyone" in before + after) == (True, False)


@pytest.mark.parametrize(("scope", "losses"), [('"api/app/**"', 1), ('"api/**", "web/**"', 0)])
def test_a_rule_with_a_new_scope_is_lost_only_where_it_no_longer_applies(built, scope, losses):
    append(built / "stnl.toml", f'[rules]\nscope = {{ "api/CONTRIBUTING.md" = [{scope}] }}\n')
    (gained,), lost = stnl(built, "specialize")["rules"].values()
    assert (gained.endswith(f"for {scope})".replace('"', "`")), len(lost)) == (True, losses)


def test_a_rule_files_reason_names_a_few_docs_and_none_of_their_code(repo):
    guides = {
        f"docs/{name}-conventions.md": f"# {name}\n\n## Rules\n\n- Never store a {name} key in the cache (`Vault`)\n"
        for name in ("billing", "search", "mail", "export", "audit")
    }
    guides["CLAUDE.md"] = "Be brief.\n"
    write(repo, {**guides, "api/AGENTS.md": "# The API (`@shop/api`)\n\n- Never log bodies.\n"})
    git(repo, "add", ".")
    reasons = {entry["path"]: entry.get("reason") for entry in stnl(repo, "specialize", "--target", "claude")["files"]}
    assert reasons[".claude/rules/stnl/from-api-agents.md"] == "api/AGENTS.md"
    assert reasons[".claude/rules/stnl/general.md"].endswith(" more")
    assert "Vault" not in str(reasons)


def test_an_item_under_a_ban_is_shown_with_it(repo):
    write(repo, {"CLAUDE.md": "## Never\n\n- Use mocks in unit tests.\n"})
    git(repo, "add", ".")
    assert "Never: Use mocks in unit tests. (`CLAUDE.md`)" in stnl(repo, "specialize")["rules"]["gained"]
    edit(repo / "CLAUDE.md", "Never", "Always")
    assert stnl(repo, "specialize")["rules"]["lost"] == ["Never: Use mocks in unit tests. (`CLAUDE.md`)"]
