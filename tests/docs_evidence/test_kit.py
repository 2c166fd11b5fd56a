import pytest

from stnl.evidence.docs.document import read_doc
from stnl.evidence.docs.kit import forms
from tests.docs_evidence.helpers import FULL_STACK, build, bullets, claims, read
from tests.support import stnl, write

CONFIG = {"stnl.toml": FULL_STACK["stnl.toml"]}
HEADER = "SCOPE: core\nPROJECT: faturas\n\n"
# Written in the forms' manner, with none of their sentences.
BLANK_RULES = """
## File Purpose Header
- purpose: Nunca deve faltar neste arquivo.

## Objetivo
Sempre escreva aqui as regras do Angular.

## Regras invioláveis
- `<uma regra qualquer>`
- formato: `um | outro | TBD`

### Telas do iOS
- preencher só se houver telas
- Nunca chame a rede de uma tela SwiftUI.

## Seeds por stack
### React
- Nunca guarde estado global em componentes.
"""
STATE = """
## Superfícies principais
| Superfície | Tipo | Path principal | Status |
| --- | --- | --- | --- |
| `<superfície>` | `app \\| api \\| TBD` | `<path>` | `present \\| TBD` |
"""
TESTING = """
## Matriz de checks
### Template por superfície
#### `<nome>`
- lint: `<comando | none>`
#### `backend`
- comandos canônicos:
  - lint: `ruff check .`
  - typecheck: `none`
  - build: TBD
- suites de teste relevantes: `api/tests/`, `pytest -q`
- smoke ou manual validation paths aceitos: emitir uma fatura e abrir o PDF
- gaps conhecidos: `none`
"""
TBDS = """
# TBDs
### TBD-001 - Prazo de retenção
- `Descrição`: falta saber por quantos anos guardar as faturas
- `Status`: `open`
### TBD-002 - Moeda padrão
- `Descrição`: real ou dólar
- `Status`: `resolved`
### TBD-003 - <um título>
"""
BLANK = {**CONFIG, "docs/core/RULES.md": HEADER + BLANK_RULES, "docs/core/STATE.md": HEADER + STATE}
API_ONLY = {
    **BLANK,
    "docs/core/RULES.md": HEADER + BLANK_RULES + bullets("uma fatura emitida é imutável", heading="Convenções globais"),
    "docs/core/STATE.md": HEADER + "Tipo: BE\n" + STATE + "| Faturas | `api` | `api/` | `present` |\n",
    "docs/core/TESTING.md": HEADER + TESTING,
    "docs/TBDS.md": TBDS,
}


def declared(text, path="docs/core/STATE.md"):
    surfaces = read_doc(path, text.encode())["kit"]["surfaces"]
    return [(surface["name"], surface["present"], surface["paths"]) for surface in surfaces]


def test_a_blank_kit_blocks(tmp_path):
    assert stnl(write(tmp_path, BLANK), "specialize")["blocked_reason"] == "BLOCKED_INSUFFICIENT_EVIDENCE"


def test_an_api_kit_without_code_builds_as_declared_and_without_template_text(tmp_path):
    sections = build(tmp_path, API_ONLY)
    assert [name for name in sections if name.startswith(("coder", "designer"))] == ["coder-backend"]
    backend, runner = sections["coder-backend"], sections["validation-runner"]
    assert "Declared" in backend
    assert "### Confirmed facts\n\n- uma fatura emitida é imutável" in backend
    assert "TBD-001 - Prazo de retenção: falta saber por quantos anos" in backend
    assert "- test: `pytest -q`" in runner and "- lint: `ruff check .`" in runner and "abrir o PDF" in runner
    everything = "".join(sections.values())
    assert not [word for word in ("Angular", "SwiftUI", "estado global", "<", "TBD-002", "none") if word in everything]


def test_a_line_of_the_published_forms_is_known_by_its_fingerprint(monkeypatch):
    text = HEADER + bullets("parar quando *chover* muito forte", "parar quando a fila encher", heading="Stop rules")
    monkeypatch.setattr(forms, "_listed", lambda name: {forms.fingerprint("Parar quando chover muito forte.")})
    assert list(read(text, "docs/core/RULES.md")) == ["parar quando a fila encher"]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Store | app | `web/` | present", [("web_ui", True, ["web"])]),
        ("Mailer | worker | `jobs` | partial", [("server", True, ["jobs"])]),
        ("iOS app | mobile | `ios` | present", [("ios", True, ["ios"])]),
        ("Flutter app for iOS | mobile | `app` | present", [("code", True, ["app"])]),
        ("Back office | admin | TBD | TBD", []),
    ],
)
def test_the_surface_table_in_english(row, expected):
    table = f"## Main surfaces\n| Surface | Type | Main path | Status |\n|-|-|-|-|\n| {row} |\n"
    assert declared(HEADER + table) == expected


def test_out_of_scope_denies_a_surface_only_when_it_names_nothing_else():
    text = HEADER + bullets(
        "app iOS nativo", "redesenho do frontend", "API pública para parceiros", heading="Fora de escopo"
    )
    assert declared(text, "docs/core/CONTEXT.md") == [("ios", False, [])]


def test_a_units_rules_go_to_the_owner_of_its_class(tmp_path):
    unit = "SCOPE: unit\nUNIT: vitrine\nUNIT CLASS: app\n\n" + bullets(
        "Nunca mostre preço sem moeda.", heading="Stop rules"
    )
    sections = build(tmp_path, {**FULL_STACK, "docs/units/vitrine/CONTEXT.md": unit})
    assert "### Scoped patterns\n\n- Nunca mostre preço" in sections["coder-frontend"]
    assert "preço" not in sections["coder-backend"]


def test_provenance_tags_keep_a_claim_from_being_confirmed():
    tags = ("OBSERVADO_NO_REPO", "DIRECAO_DECLARADA", "HIPOTESE_DE_TRABALHO")
    lines = [f"`{tag}`: toda fatura deve ter um número único" for tag in tags]
    found = read(HEADER + bullets(*lines, heading="Regras invioláveis"), "docs/core/RULES.md")
    assert list(found.values()) == ["confirmed_fact", "scoped_pattern", "open_tbd"]


def test_real_angle_brackets_are_no_placeholder():
    rule = "Use `<Button>` and return `Result<T, E>` from `docs/features/<name>/` helpers."
    assert list(read(HEADER + bullets(rule), "docs/core/RULES.md")) == [rule]


def test_a_folder_named_core_is_not_a_kit():
    assert read_doc("docs/core/TESTING.md", b"# Testing\n\n## Purpose\n\nNever skip a test.")["kit"] is None


def test_what_is_typed_into_a_form_is_kept_as_prose():
    table = (
        "## Exemplos representativos\n| Tema | Exemplo | Onde |\n|-|-|-|\n| Listas | paginação por cursor | `api/` |\n"
    )
    text = HEADER + bullets("`valores são sempre em centavos`", heading="Regras invioláveis") + "\n" + table
    assert read(text, "docs/core/CONTRACTS.md") == {
        "valores são sempre em centavos": "confirmed_fact",
        "Listas — Exemplo: paginação por cursor; Onde: `api/`": "project_example",
    }


def test_a_core_rule_is_confirmed_whatever_it_names(tmp_path):
    rules = bullets("controllers do backend não guardam estado", heading="Regras invioláveis")
    (claim,) = claims(tmp_path, {**FULL_STACK, "docs/core/RULES.md": HEADER + rules}).values()
    assert claim["class"] == "confirmed_fact"
    assert "planner" in claim["affected_agents"]
    assert "coder-frontend" not in claim["affected_agents"]


def test_a_surface_in_code_font_addresses_its_checks(tmp_path):
    (claim,) = claims(tmp_path, {**FULL_STACK, "docs/core/TESTING.md": HEADER + TESTING}).values()
    assert "coder-backend" in claim["affected_agents"]
    assert "coder-frontend" not in claim["affected_agents"]


def test_a_question_resolved_in_one_doc_is_closed_in_all(tmp_path):
    files = {
        "docs/TBDS.md": "### TBD-007 - Moeda\n- Status: resolved\n",
        "docs/core/CONTEXT.md": HEADER + bullets("`TBD-007` — qual moeda", "`TBD-008` — qual banco", heading="Lacunas"),
    }
    found = claims(tmp_path, {**FULL_STACK, **files})
    assert [text for text, claim in found.items() if claim["affected_agents"]] == ["`TBD-008` — qual banco"]


def test_default_rules_count_once_the_doc_has_a_rule_of_its_own(monkeypatch):
    default, own = "parar diante de uma dúvida grave", "parar antes de apagar uma fatura"
    lists = forms._listed
    monkeypatch.setattr(
        forms, "_listed", lambda name: {forms.fingerprint(default)} if name == "defaults" else lists(name)
    )
    assert read(HEADER + bullets(default, heading="Stop rules"), "docs/core/RULES.md") == {}
    assert list(read(HEADER + bullets(default, own, heading="Stop rules"), "docs/core/RULES.md")) == [default, own]
