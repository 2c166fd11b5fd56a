"""From evidence to a team: the fact model with its roster, and what each agent is told of it."""

import posixpath

from stnl.evidence.docs.document import Doc
from stnl.evidence.project.records import Project
from stnl.facts.claims import build_claims
from stnl.facts.commands import resolve_commands
from stnl.facts.model import FactModel
from stnl.facts.signals import doc_signals
from stnl.facts.surfaces import resolve_layout
from stnl.repo.tree import Tree
from stnl.result import Blocked, Finding, error, errors_in
from stnl.team import roster, signals
from stnl.team.audience import needs
from stnl.team.briefing import brief
from stnl.team.corrections import Corrections
from stnl.team.own_paths import unmatched_paths
from stnl.team.records import Briefing, Catalog, Role, Roster

_INSUFFICIENT = "BLOCKED_INSUFFICIENT_EVIDENCE"
_POINTER_ROOM = 120


def build_facts(
    docs: list[Doc], unranked: dict[str, int], project: Project, tree: Tree, catalog: Catalog, corrections: Corrections
) -> tuple[FactModel, Roster]:
    """`unranked` counts the statements of the docs that were too many to load."""
    findings: list[Finding] = [finding for doc in docs for finding in doc["findings"]] + project["findings"]
    if errors := errors_in(findings):
        raise Blocked("BLOCKED_UNREADABLE_EVIDENCE", *errors)
    if not docs:
        message = "There is no Markdown to build from: no README, CONTRIBUTING or docs/ that git doesn't ignore."
        remedy = "Write a README.md that says how the project is tested and what its rules are."
        raise Blocked(_INSUFFICIENT, error("no-evidence", "README.md", message, remedy))
    layout = resolve_layout(project, docs, corrections.surfaces, tree)
    if not any(layout.surfaces[name].present for name in signals.PRODUCT_SURFACES):
        message = "No surface and no product code: neither the manifests, the files nor a filled-in docs kit show any."
        remedy = "Add the code, fill in the kit's surfaces, or set `code = true` under `[surfaces]` in stnl.toml."
        raise Blocked(_INSUFFICIENT, error("no-evidence", ".", message, remedy), *findings)
    documented = doc_signals(docs)
    decisions = roster.choose(
        catalog, signals.signals(layout, documented), corrections.team_include, corrections.team_exclude
    )
    commands, command_findings = resolve_commands(
        project, docs, layout, tree, corrections.commands, corrections.folder_commands
    )
    roles = roster.included(catalog, decisions)
    claims, claim_findings = build_claims(
        docs, layout, tree, lambda subject: [name for name, role in roles.items() if needs(role, subject)]
    )
    for claim in claims:
        claim.affected_agents = [name for name in roles if name in claim.affected_agents]
    facts = FactModel(
        base=layout.base,
        project_type=layout.project_type,
        surfaces=layout.surfaces,
        units=layout.units,
        commands=commands,
        claims=claims,
    )
    return facts, {
        "decisions": decisions,
        "risk_tracks": signals.risk_tracks(layout, documented),
        "has_kit": any(doc["kit"] for doc in docs),
        "has_skills": signals.has_skills(tree.files),
        "unranked": sum(unranked.values()),
        "unranked_folder": posixpath.commonpath([posixpath.dirname(path) for path in unranked] or [""]) or ".",
        "findings": [*findings, *layout.findings, *command_findings, *claim_findings, *unmatched_paths(roles, tree)],
    }


def briefing_of(role: Role, facts: FactModel, chosen: Roster) -> Briefing:
    if not chosen["unranked"]:
        return brief(role, facts)
    pointer = chosen["unranked_folder"] + "/"
    briefing = brief({**role, "facts_budget": role["facts_budget"] - len(pointer) - _POINTER_ROOM}, facts)
    # Rounded, so that an edit to a doc that no agent quotes rebuilds none of them.
    briefing["overflow"] += round(chosen["unranked"], 1 - len(str(chosen["unranked"])))
    briefing["overflow_sources"].append(pointer)
    return briefing
