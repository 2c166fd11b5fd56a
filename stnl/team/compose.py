"""From evidence to a team: the fact model with its roster."""

from collections.abc import Callable
from typing import Any

from stnl.evidence.docs.document import Doc
from stnl.evidence.project.records import PRODUCT, Project
from stnl.facts.model import FactModel
from stnl.facts.rules.claims import Wishes, build_rules
from stnl.facts.rules.selectors import Controls, Selectors
from stnl.facts.rules.standing import without_closed_folders
from stnl.facts.signals import doc_signals
from stnl.facts.stale.missing import Stale
from stnl.facts.surfaces import Layout, resolve_layout
from stnl.repo.tree import Tree
from stnl.result import Blocked, Finding, error, errors_in
from stnl.team import roster, signals
from stnl.team.audience import address
from stnl.team.corrections import Corrections
from stnl.team.own_paths import unmatched_paths
from stnl.team.records import Catalog, Roster

# Gives the value that was computed for this key before, or else computes it.
Remember = Callable[[object, Callable[[], Any]], Any]

_INSUFFICIENT = "BLOCKED_INSUFFICIENT_EVIDENCE"


def build_facts(
    docs: list[Doc],
    project: Project,
    tree: Tree,
    catalog: Catalog,
    corrections: Corrections,
    patterns: tuple[list[str], list[str]],
    remember: Remember,
    withheld: bool,
) -> tuple[FactModel, Roster]:
    """`patterns` include docs and exclude them. `withheld` keeps the claims that no file shows."""
    findings: list[Finding] = [finding for doc in docs for finding in doc["findings"]] + project["findings"]
    if errors := errors_in(findings):
        raise Blocked("BLOCKED_UNREADABLE_EVIDENCE", *errors)
    if not docs:
        message = "There are no docs to build from: git tracks no README, CONTRIBUTING, agent file or docs folder."
        remedy = "Write a README.md that says how the project is tested and what its rules are."
        raise Blocked(_INSUFFICIENT, error("no-evidence", "README.md", message, remedy))
    docs = without_closed_folders(docs)
    layout = resolve_layout(project, docs, corrections.surfaces, tree)
    with_team = "agents" in corrections.outputs
    if with_team and not any(layout.surfaces[name].present for name in PRODUCT):
        message = "No surface and no product code: neither the manifests, the files nor a filled-in docs kit show any."
        remedy = "Add the code, fill in the kit's surfaces, or set `code = true` under `[surfaces]` in stnl.toml."
        raise Blocked(_INSUFFICIENT, error("no-evidence", ".", message, remedy), *findings)
    documented = doc_signals(docs, project["aside"])
    decisions = roster.choose(
        catalog, signals.signals(layout, documented), corrections.team_include, corrections.team_exclude
    )
    commands, command_findings = _commands(project, docs, layout, tree, corrections, remember)
    roles = roster.included(catalog, decisions)
    selectors = Selectors(Controls(corrections.pin, corrections.drop, corrections.scope), tree)
    wishes = Wishes(selectors, *patterns, with_team, "rules" in corrections.outputs, withheld)
    findings = [*findings, *selectors.findings]
    stale = Stale(docs, project, layout, tree)
    rules = build_rules(docs, layout, tree, wishes, stale.why_dead)
    facts = FactModel(
        base=layout.base,
        project_type=layout.project_type,
        surfaces=layout.surfaces,
        units=layout.units,
        commands=commands,
        claims=rules.claims,
        rule_sets=rules.rule_sets,
        agent_files=rules.agent_files,
    )
    address(facts.claims, roles, facts)
    return facts, {
        "decisions": decisions,
        "risk_tracks": signals.risk_tracks(layout, documented),
        "has_kit": any(doc["kit"] for doc in docs),
        "has_skills": signals.has_skills(tree.files),
        "findings": [*findings, *layout.findings, *command_findings, *stale.findings, *unmatched_paths(roles, tree)],
    }


def _commands(
    project: Project, docs: list[Doc], layout: Layout, tree: Tree, corrections: Corrections, remember: Remember
) -> tuple[list[Any], list[Finding]]:
    """As plain values. Most edits of a doc change none of its commands."""

    def resolve() -> object:
        from stnl.facts.commands import resolve_commands

        found = resolve_commands(project, docs, layout, tree, corrections.commands, corrections.folder_commands)
        return [command.model_dump() for command in found[0]], found[1]

    mentions = [(doc["path"], doc["rank"], doc["mentions"]) for doc in docs if doc["mentions"]]
    on_demand = [doc["path"] for doc in docs if doc["authored"] and doc["authored"]["on_demand"]]
    commands, findings = remember((mentions, on_demand, repr(layout)), resolve)
    return commands, findings
