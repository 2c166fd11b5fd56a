import json

import pytest

from stnl.operate.routing.ambiguity import decide
from tests.bundle.repository import with_own_bundle
from tests.bundle.specs import CATALOG
from tests.support import append, edit, rules, shell, stnl, write

BEFORE_CODE = ["orchestrator", "planner", "validation-eval-designer", "execution-package-designer"]
LOCK_CODES = ["AGENT_EXPLICIT_LOCK_UNAVAILABLE", "AGENT_PROFILE_MISSING", "AGENT_GENERIC_FALLBACK_BLOCKED"]
API_ONLY = {
    "README.md": "# Api\n\nRun `pytest` before you commit.\n",
    "pyproject.toml": '[project]\nname = "api"\ndependencies = ["flask", "pytest"]\n',
    "app/main.py": "from flask import Flask\n\napp = Flask(__name__)\n",
}


def route(repo, request, runtime="claude"):
    return stnl(repo, "route", request, *(["--runtime", runtime] if runtime else []))


def coders(result):
    return [agent for agent in result["pipeline"] if agent.startswith("coder")]


def test_an_ordinary_request_plans_no_agent_and_needs_no_docs(tmp_path):
    result = route(tmp_path, "fix the login bug")
    assert (result["exit"], result["mode"], result["agent"], result["pipeline"]) == (0, "off", None, [])
    assert (result["kind"], result["reason_codes"]) == ("bugfix", [])


@pytest.mark.parametrize("role", CATALOG["roles"])
def test_a_named_role_is_an_exact_lock(team, role):
    result = route(team, f"delega a {role}", "codex")
    assert (result["mode"], result["source"], result["availability"]) == ("requested", "explicit-lock", "configured")
    assert (result["agent"], result["pipeline"], result["reason_codes"]) == (role, [role], ["AGENT_EXACT_MATCH"])


def test_a_role_added_with_one_entry_and_one_template_is_routed_like_any_other(tmp_path):
    bundle = with_own_bundle(tmp_path, ["claude"])
    entry = '\n[roles.security-auditor]\nclass = "semantic-review"\ndescription = "Audits."\naliases = ["red team"]\n'
    append(bundle / "catalog.toml", entry)
    write(bundle, {"agents/security-auditor.md": (bundle / "agents/reviewer.md").read_text("utf-8")})
    assert stnl(tmp_path, "specialize")["exit"] == 0
    for request in ("use security-auditor", "delegue ao security auditor", "ask the red team to check it"):
        assert route(tmp_path, request)["pipeline"] == ["security-auditor"]
    assert route(tmp_path, "what does the security auditor do?")["mode"] == "off"
    result = route(tmp_path, "!agents review the diff")
    assert result["pipeline"] == ["reviewer"]
    assert "security-auditor" in {entry["agent"] for entry in result["skipped"]}


@pytest.mark.parametrize("request_text", ["use reviewer", "!agents usa reviewer", "use the planner and the reviewer"])
def test_a_lock_that_this_runtime_lacks_gets_no_substitute(repo, request_text):
    write(repo, {".codex/agents/reviewer.toml": None})
    result = route(repo, request_text, "codex")
    assert (result["exit"], result["availability"], result["pipeline"]) == (3, "unavailable", [])
    assert (result["unavailable"], result["reason_codes"]) == (["reviewer"], LOCK_CODES)
    assert "stnl specialize --target codex" in result["next_action"]
    assert route(repo, request_text, "claude")["availability"] == "configured"


def test_a_profile_for_one_runtime_counts_for_no_other(tmp_path):
    assert stnl(write(tmp_path, API_ONLY), "specialize", "--target", "claude", "--model", "inherit")["exit"] == 0
    states = {
        name: route(tmp_path, "use planner", name)["availability"] for name in ("claude", "codex", "copilot", None)
    }
    assert states == {"claude": "configured", "codex": "unavailable", "copilot": "unavailable", None: "unknown"}


@pytest.mark.parametrize("runtime", ["claude", None])
def test_a_lock_on_a_role_outside_the_team_says_how_to_add_it(tmp_path, runtime):
    result = route(write(tmp_path, API_ONLY), "use coder-ios", runtime)
    assert (result["agent"], result["pipeline"], result["reason_codes"]) == ("coder-ios", [], LOCK_CODES)
    assert '"coder-ios" to `include`' in result["next_action"]


def test_a_pipeline_with_a_missing_agent_is_blocked_not_rerouted(repo):
    write(repo, {".claude/agents/coder-frontend.md": None})
    result = route(repo, "!agents fix web/src/App.tsx")
    assert (result["exit"], result["agent"], result["pipeline"]) == (3, None, [])
    assert (result["unavailable"], result["reason_codes"]) == (["coder-frontend"], LOCK_CODES[1:])
    assert route(repo, "!agents fix api/app/main.py")["exit"] == 0


def test_a_kind_that_no_agent_takes_is_blocked(repo):
    append(repo / "stnl.toml", '[team]\nexclude = ["reviewer"]\n')
    result = route(repo, "!agents review the diff", None)
    assert (result["exit"], result["pipeline"]) == (3, [])


def test_a_client_without_agents_is_unsupported(team):
    result = route(team, "use planner", "notepad")
    assert (result["exit"], result["availability"], result["pipeline"]) == (3, "unsupported", [])
    assert "AGENT_RUNTIME_UNSUPPORTED" in result["reason_codes"]


def test_a_broken_or_foreign_profile_is_not_configured(repo):
    edit(repo / ".claude/agents/planner.md", "name: planner", 'name: "planner')
    write(repo, {".claude/agents/reviewer.md": "---\nname: reviewer\ndescription: Mine.\n---\nReview.\n"})
    append(repo / ".claude/agents/designer.md", "Prefer the brand colours.\n")
    assert route(repo, "use planner")["availability"] == "unavailable"
    assert route(repo, "use designer")["availability"] == "configured"
    foreign = route(repo, "use reviewer")
    assert (foreign["availability"], rules(foreign), foreign["reason_codes"]) == ("unknown", {"agent-unmanaged"}, [])


def test_a_missing_catalog_has_its_reason_code(tmp_path):
    (with_own_bundle(tmp_path) / "catalog.toml").unlink()
    result = route(tmp_path, "use planner")
    assert (result["exit"], result["reason_codes"]) == (3, ["AGENT_CATALOG_UNAVAILABLE"])


def test_the_plan_holds_ids_whatever_the_prefix_and_never_a_model(repo):
    edit(repo / "stnl.toml", '["inherit"]', '["big-model"]\n[team]\nprefix = "acme-"')
    assert stnl(repo, "specialize", "--target", "claude")["exit"] == 0
    for name in ("planner", "acme-planner"):
        result = route(repo, f"use {name}")
        assert result["pipeline"] == ["planner"]
        assert result["reason_codes"] == ["AGENT_EXACT_MATCH", "AGENT_MODEL_OVERRIDE_UNVERIFIED"]
        assert "big-model" not in json.dumps(result)


def test_a_round_has_only_the_agents_that_it_needs_and_a_reason_for_each_other(team):
    result = route(team, "!agents fix the race in api/app/main.py")
    assert result["pipeline"] == [*BEFORE_CODE, "coder-backend", "validation-runner", "reviewer", "finalizer"]
    assert (result["mode"], result["agent"], result["source"]) == ("required", "orchestrator", "deterministic-routing")
    skipped = [entry["agent"] for entry in result["skipped"] if entry["reason"]]
    assert sorted(skipped + result["pipeline"]) == sorted(CATALOG["roles"])


def test_roles_outside_the_team_are_never_planned(tmp_path):
    result = route(write(tmp_path, API_ONLY), "!agents add a settings page", None)
    assert coders(result) == ["coder-backend"]
    assert "not in the team" in {entry["agent"]: entry["reason"] for entry in result["skipped"]}["coder-frontend"]


@pytest.mark.parametrize(
    ("request_text", "kind", "has", "lacks"),
    [
        ("review the fix", "review", "reviewer", "orchestrator"),
        ("fai code review del diff", "review", "reviewer", "planner"),
        ("analizza questo modulo", "analysis", "planner", "finalizer"),
        ("which module rounds prices?", "analysis", "planner", "finalizer"),
        ("plan the export, do not implement it", "plan", "planner", "validation-runner"),
        ("scrivi la documentazione", "docs", "coder", "reviewer"),
        ("fix a typo in web/src/App.tsx", "chore", "coder-frontend", "reviewer"),
        ("rename the password field in api/app/main.py", "chore", "reviewer", "designer"),
        ("the button crashes", "bugfix", "coder-frontend", "designer"),
        ("corrija o erro na API, é urgente", "hotfix", "reviewer", "designer"),
        ("add a tracking page", "feature", "designer", "coder-backend"),
        ("add a review endpoint", "feature", "coder-backend", "designer"),
        ("improve the layout", "ui", "designer", "coder-ios"),
        ("investigate and fix the crash", "bugfix", "validation-runner", "designer"),
        ("plan and implement coupons", "feature", "validation-runner", "resync"),
        ("could you write a plan for coupons", "plan", "planner", "finalizer"),
        ("the plan selector crashes", "bugfix", "validation-runner", "designer"),
        ("o botão não funciona", "bugfix", "coder-frontend", "designer"),
        ("Not urgent. Refactor the cli", "refactor", "coder", "designer"),
        ("update README.md.", "docs", "coder", "planner"),
        ("implement docs/export.md", "feature", "validation-runner", "resync"),
        ("refactor the cli", "refactor", "coder", "resync"),
    ],
)
def test_the_kind_shapes_the_pipeline(team, request_text, kind, has, lacks):
    result = route(team, f"!agents {request_text}")
    assert result["kind"] == kind
    assert has in result["pipeline"]
    assert lacks not in result["pipeline"]


@pytest.mark.parametrize(
    ("request_text", "chosen"),
    [
        ("fix the API call in web/src/api.ts", ["coder-frontend"]),
        ("fix `.\\web\\src\\App.tsx`.", ["coder-frontend"]),
        ("fix @api/app/main.py:12", ["coder-backend"]),
        ("fix cli/src/main.rs", ["coder"]),
        ("fix ParcelApp.swift", ["coder-ios"]),
        ("corrija a migração", ["coder-backend"]),
        ("add an endpoint and show it in web/src/App.tsx", ["coder-backend", "coder-frontend"]),
        ("fix main.rs.", ["coder"]),
        ("fix src/App.tsx", ["coder-frontend"]),
        ("fix the backend, not the frontend", ["coder-backend"]),
        ("fix the totals. Don't touch the frontend", ["coder-backend", "coder-ios", "coder"]),
        ("corrija api/app/main.py sem mexer em web/src/App.tsx", ["coder-backend"]),
        ("fix the totals", ["coder-backend", "coder-frontend", "coder-ios", "coder"]),
    ],
)
def test_coders_follow_paths_and_surfaces(team, request_text, chosen):
    assert coders(route(team, f"!agents {request_text}")) == chosen


@pytest.mark.parametrize(
    ("request_text", "tracks"),
    [
        ("change the footer's design tokens", []),
        ("fix api/auth/check.py", ["security"]),
        ("a busca está lenta", ["performance"]),
        ("backfill the schema behind a feature flag", ["migration/schema", "observability/release safety"]),
    ],
)
def test_risk_tracks_need_a_sign_in_the_request(team, request_text, tracks):
    assert route(team, f"!agents {request_text}")["risk_tracks"] == tracks


@pytest.mark.parametrize(
    ("request_text", "signal"),
    [
        ("fix src/lib/auth.ts", "path"),
        ("fix #423", "issue"),
        ("see issue 42", "issue"),
        ("fix parseOrder", "symbol"),
        ("fix OrderService", "symbol"),
        ("fix parse_order_line", "symbol"),
        ("do:\n1. this\n2. that", "steps"),
        ("do:\n- [ ] this", "steps"),
        ("DADO um pedido QUANDO pago ENTÃO envie", "acceptance_criteria"),
        ("it says ENOENT", "error"),
        ("fix\n```\nx\n```", "code_block"),
        ("force: improve it", "escape"),
        ("! improve it", "escape"),
    ],
)
def test_a_concrete_signal_passes_the_ambiguity_gate(team, request_text, signal):
    gate = route(team, f"!agents {request_text}")["ambiguity"]
    assert (gate["decision"], gate["signals"]) == ("proceed", [signal])


@pytest.mark.parametrize(
    ("request_text", "score", "decision"),
    [
        ("help", 0.92, "guided_enrich"),
        ("improve it.Then example.com", 0.68, "enrich"),
        ("add order export for admins, and don't touch the cart", 0.42, "enrich"),
        ("make it better", 0.84, "guided_enrich"),
        ("improve the UI/UX and/or the iOS and GitHub parts in Node.js", 0.6, "enrich"),
        ("add order export for admins", 0.6, "enrich"),
        ("add order export for admins only, so that finance gets a spreadsheet", 0.24, "proceed"),
    ],
)
def test_without_a_signal_the_weighted_score_decides(team, request_text, score, decision):
    gate = route(team, f"!agents {request_text}")["ambiguity"]
    assert (gate["score"], gate["decision"], gate["signals"]) == (score, decision, [])


def test_an_absolute_path_finds_its_coder(team):
    assert coders(route(team, f"!agents fix {team}/web/src/totals.ts")) == ["coder-frontend"]


@pytest.mark.parametrize("runtime", ["claude", None])
@pytest.mark.parametrize(
    "request_text",
    ["!agents use the security-reviewer to check x.py", "!agents use reviewr", "use the planner and the reviewr"],
)
def test_a_name_outside_the_catalog_gets_no_substitute(team, request_text, runtime):
    result = route(team, request_text, runtime)
    assert (result["exit"], result["pipeline"], result["reason_codes"]) == (3, [], LOCK_CODES)
    assert (result["availability"], result["round"], rules(result)) == ("unavailable", None, {"role-unknown"})
    assert result["next_action"].startswith("Did you mean `reviewer`?")


def test_a_single_target_is_the_runtime(team):
    assert stnl(team, "route", "use the planner", "--target", "cursor")["availability"] == "unavailable"


def test_the_thresholds():
    assert list(map(decide, (0.39, 0.4, 0.7, 0.71))) == ["proceed", "enrich", "enrich", "guided_enrich"]


def test_the_summary_shows_the_pipeline(team):
    printed = shell(team, "stnl", "route", "!agents", "review", "the", "login").stdout.splitlines()
    assert printed[0] == "reviewer"
    assert "Risk tracks: security" in printed


def test_an_empty_request_is_a_usage_error(team):
    assert route(team, " ")["exit"] == 2
