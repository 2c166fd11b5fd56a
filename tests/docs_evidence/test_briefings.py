import random
import re

from stnl.evidence.docs.document import read_doc
from stnl.facts.signals import doc_signals
from stnl.team.section import LABELS
from tests.docs_evidence.helpers import FULL_STACK, LIBRARY, build, bullets, claims
from tests.support import example, rules, stnl, write

MANY = [f"Always check limit {number} of the quota table before saving." for number in range(150)]


def coders(claim):
    return [name for name in claim["affected_agents"] if name.startswith("coder")]


def test_the_example_shows_all_six_classes_and_spares_the_orchestrator(tmp_path):
    sections = build(example(tmp_path), {})
    assert all(f"### {label}\n" in sections["coder-backend"] for label in LABELS.values())
    assert "npm" not in sections["coder-backend"]
    assert "- test: `npm test` in `frontend`" in sections["coder-frontend"]
    assert sections["orchestrator"].count("\n- ") == 1


def test_a_claim_goes_to_the_owner_of_its_subject_unit_heading_or_path(tmp_path):
    found = claims(
        tmp_path,
        {
            **FULL_STACK,
            "docs/rules.md": bullets(
                "React components must not call the backend in a loop.",
                "Keep `backend/app/main.py` under a page.",
                "Never log a card number.",
            )
            + bullets("Never block on the backend.", heading="Frontend"),
            "backend/README.md": bullets("Never rename a field that the frontend reads."),
            ".cursor/rules/ui.mdc": "---\nglobs: frontend/**/*.tsx\n---\nAlways name the props type.",
        },
    )
    assert {text: coders(claim) for text, claim in found.items()} == {
        "React components must not call the backend in a loop.": ["coder-frontend"],
        "Keep `backend/app/main.py` under a page.": ["coder-backend"],
        "Never log a card number.": ["coder-backend", "coder-frontend"],
        "Never block on the backend.": ["coder-frontend"],
        "Never rename a field that the frontend reads.": ["coder-backend"],
        "Always name the props type.": ["coder-frontend"],
    }


def test_order_and_plain_prose_change_no_briefing(tmp_path):
    lines, questions = [*MANY, "The importer is exempt from the quota."], bullets("Who pays?", heading="Open questions")
    before = build(tmp_path, {**FULL_STACK, "docs/rules.md": bullets(*lines) + questions})
    random.Random(1).shuffle(lines)
    prose = "\nThe team met in spring. It was a long day.\n\n"
    assert build(tmp_path, {"docs/rules.md": questions + prose + bullets(*lines) + prose}) == before


def test_a_frontend_rule_leaves_a_full_backend_briefing_alone(tmp_path):
    before = build(tmp_path, {**FULL_STACK, "docs/rules.md": bullets(*MANY)})
    after = build(tmp_path, {"docs/rules.md": bullets(*MANY, "React components must never check a quota limit.")})
    assert "### Not shown" in before["coder-backend"]
    assert after["coder-backend"] == before["coder-backend"]
    assert "React components must never" in after["coder-frontend"]


def test_overflow_is_counted_and_core_rules_come_before_feature_rules(tmp_path):
    files = {"docs/features/quota.md": bullets(*MANY), "docs/rules.md": bullets("Prefer short functions everywhere.")}
    section = build(tmp_path, {**FULL_STACK, **files})["coder-backend"]
    assert "Prefer short functions" in section
    hidden = int(re.search(r"(\d+) more statements.*`docs/features/quota.md`", section)[1])
    assert hidden + section.count("Always check limit") == len(MANY)


def test_a_rule_never_appears_without_its_exceptions(tmp_path):
    pairs = {
        "Never build raw SQL strings.": "`backend/app/reports.py` may build raw SQL strings.",
        "Never import across a layer boundary.": "The one exception is the old billing bridge.",
    }
    (sql, sql_exception), (layer, layer_exception) = pairs.items()
    files = {
        "AGENTS.md": bullets(sql) + bullets(layer, layer_exception, heading="Design rules"),
        "docs/features/reports.md": bullets(sql_exception, heading="Exceptions"),
        "docs/rules.md": bullets(*MANY),
    }
    sections = build(tmp_path, {**FULL_STACK, **files})
    assert all(rule in sections["coder-backend"] for rule in pairs)
    for section in sections.values():
        assert all(exception in section for rule, exception in pairs.items() if rule in section)


def test_a_repeat_is_shown_once_and_a_lookalike_is_kept(tmp_path):
    files = {
        "AGENTS.md": bullets("Always validate order totals before saving.", "Orders must not import payments."),
        "CONTRIBUTING.md": bullets(
            "Validate order totals before saving",
            "Always validate refund totals before saving.",
            "Payments must not import orders.",
        ),
    }
    found = claims(tmp_path, {**FULL_STACK, **files})
    assert len(found) == 4
    refs = found["Always validate order totals before saving."]["evidence_refs"]
    assert [ref["path"] for ref in refs] == ["AGENTS.md", "CONTRIBUTING.md"]


def test_a_dead_path_leaves_its_claim_out_with_a_warning(tmp_path):
    rule = "Never edit `backend/app/gone.py` by hand."
    found = claims(tmp_path, {**FULL_STACK, "docs/rules.md": bullets(rule)})
    assert found[rule]["affected_agents"] == []
    assert "does not exist" in found[rule]["notes"]
    assert "dead-path" in rules(stnl(tmp_path, "specialize"))


def test_paths_that_are_not_dead(tmp_path):
    paths = [
        "app/main.py",
        "backend/app/reports",
        r"backend\app\main.py",
        ".github/agents/planner.agent.md",
        "text/html",
    ]
    paths += [".codex/config.toml", "frontend/dist/app.js", "backend/*/x.py", "/api/v1/x", "backend/private/keys.py"]
    lines = [f"Never edit `{path}` by hand." for path in paths] + ["Never create `backend/app/utils.py` again."]
    write(tmp_path, {**FULL_STACK, ".gitignore": "private/\n", "docs/rules.md": bullets(*lines)})
    assert "dead-path" not in rules(stnl(tmp_path, "specialize"))


def test_a_librarys_manual_reaches_no_agent(tmp_path):
    manual = "# Options\n\n## Build rule\n\nThe name must be unique.\n\n```yaml\nname: a\n```\n"
    found = claims(tmp_path, {**LIBRARY, "docs/options.md": manual, "CONTRIBUTING.md": "Never print from the core."})
    assert found["The name must be unique."]["affected_agents"] == []
    assert "users" in found["The name must be unique."]["notes"]
    assert coders(found["Never print from the core."]) == ["coder"]


def test_an_added_role_is_briefed_from_its_class_and_surfaces(tmp_path):
    repo = example(tmp_path)
    (repo / "stnl.toml").unlink()
    stnl(repo, "init", "--reference", "bundle")
    role = '\n[roles.ui-reviewer]\nclass = "semantic-review"\ndescription = "Reviews the UI. Use after UI work."\n'
    catalog = (repo / "bundle/catalog.toml").read_text("utf-8") + role
    template = (repo / "bundle/agents/reviewer.md").read_text("utf-8")
    sections = build(repo, {"bundle/catalog.toml": catalog, "bundle/agents/ui-reviewer.md": template})
    assert sections["ui-reviewer"] == sections["reviewer"]


def test_signals_need_a_statement_and_not_just_a_word():
    def signals(files):
        return set(doc_signals([read_doc(path, text.encode()) for path, text in files.items()]))

    assert signals({"README.md": "Great security, performance and a design system!"}) == set()
    assert signals({"AGENTS.md": "Never log passwords. Use the design system for colours."}) == {
        "risk:security",
        "design_system",
    }
    rule = bullets("Never guess a date.")
    assert signals({"docs/rules.md": rule, "docs/features/cart.md": rule}) == {"shared_and_local_docs"}
    assert signals({"README.md": "The admin UI is purely utilitarian."}) == {"utilitarian_ui"}
    assert signals({"README.md": "The UI is not utilitarian."}) == set()


def test_a_formatter_that_writes_goes_to_the_coder_and_not_to_the_runner(tmp_path):
    config = FULL_STACK["stnl.toml"] + '[commands]\nformat = "ruff format ."\n'
    sections = build(tmp_path, {**FULL_STACK, "stnl.toml": config})
    assert "ruff format" in sections["coder-backend"]
    assert "ruff format" not in sections["validation-runner"]


def test_a_path_goes_to_the_surface_at_the_root_when_no_unit_holds_it(tmp_path):
    files = {name.removeprefix("backend/"): text for name, text in FULL_STACK.items()}
    rule = "Keep `app/main.py` under a page."
    assert coders(claims(tmp_path, {**files, "docs/rules.md": bullets(rule)})[rule]) == ["coder-backend"]


def test_a_huge_rule_file_leaves_every_agent_within_its_size(tmp_path):
    lines = [rf"Never match `\d{{{n}}}\\` with `{{{{cwd}}}}` at the API boundary in test {n}." for n in range(3000)]
    result = stnl(write(tmp_path, {**FULL_STACK, "docs/rules.md": bullets(*lines)}), "specialize")
    assert (result["status"], result["findings"]) == ("PASS", [])


def test_a_framework_in_the_readmes_title_scopes_nothing(tmp_path):
    readme = "### Shop Rails Project\n#### About\n#### Contributing\nNever add a build step."
    found = claims(tmp_path, {**FULL_STACK, "README.md": readme})
    assert coders(found["Never add a build step."]) == ["coder-backend", "coder-frontend"]
