"""The account of a team as data: what `explain --json` prints, and the other formats show."""

import os
import posixpath
from typing import Any

from stnl.config.options import CONFIG_FILE
from stnl.evidence.docs.sources import why_not_evidence
from stnl.graph.analysis import Analysis
from stnl.repo.filenames import from_system
from stnl.result import Blocked, Finding, Result, UsageError, did_you_mean, error, result
from stnl.targets.base import Target
from stnl.team.classes import CLASSES
from stnl.team.models import INHERIT
from stnl.team.records import Decision

Record = dict[str, Any]


def account(build: Analysis) -> Result:
    facts = build.whole_facts().model_dump()
    shown_in: dict[tuple[str, str], list[str]] = {}
    for agent, spec in build.specs.items():
        for briefed in spec["briefing"]["claims"]:
            shown_in.setdefault((briefed["text"], briefed["source"]), []).append(agent)
    return result(
        build.roster["findings"],
        repository=os.path.basename(build.root),
        base=facts["base"],
        project_type=facts["project_type"],
        surfaces={name: surface["present"] for name, surface in facts["surfaces"].items()},
        surface_evidence=facts["surfaces"],
        units=facts["units"],
        commands=facts["commands"],
        risk_tracks=build.roster["risk_tracks"],
        clients={client.name: {"label": client.label, "note": client.enforces.note} for client in build.clients},
        agents=[_agent(build, decision) for decision in build.decisions],
        claims=[_claim(claim, shown_in.get((claim["claim"], claim["source"]), [])) for claim in facts["claims"]],
    )


def about(build: Analysis, whole: Result, subject: str, start: str) -> Result:
    """The part of the account that concerns one agent, or one doc or folder. A path may be relative to `start`."""
    agents = [agent for agent in whole["agents"] if subject in (agent["id"], agent["name"])]
    if agents:
        claims = [claim for claim in whole["claims"] if agents[0]["id"] in claim["affected_agents"]]
        return {**whole, "subject": {"agent": agents[0]["id"]}, "agents": agents, "claims": claims, **_only([])}
    path = _in_repository(build, subject, start)
    inside = "" if path == "." else f"{path}/"

    def cites(record: Record) -> bool:
        return any(f"{ref['path']}/".startswith(inside) for ref in record["evidence_refs"])

    claims, commands = [*filter(cites, whole["claims"])], [*filter(cites, whole["commands"])]
    findings = [finding for finding in whole["findings"] if f"{finding['path']}/".startswith(inside)]
    subject_record = {"path": path, "unused": None if claims or commands else _why_unused(build, path)}
    return {**whole, "subject": subject_record, "claims": claims, "commands": commands, **_only(findings)}


def _only(findings: list[Finding]) -> Record:
    """Warnings about the rest of the repository are beside the point here."""
    return {"status": result(findings)["status"], "findings": findings}


def _claim(claim: Record, shown_in: list[str]) -> Record:
    """`exceptions` holds positions in the whole list, which mean nothing in a part of it."""
    return {key: value for key, value in claim.items() if key != "exceptions"} | {"shown_in": shown_in}


def _agent(build: Analysis, decision: Decision) -> Record:
    role = build.catalog["roles"][decision["id"]]
    record = {**decision, "name": build.settings.prefix + role["id"], "class": role["role_class"]}
    if not decision["included"]:
        return record
    spec = build.specs[role["id"]]
    return record | {
        "description": role["description"],
        "tools": role["tools"],
        "effort": CLASSES[role["role_class"]].effort,
        "guardrails": [guardrail["id"] for guardrail in spec["guardrails"]],
        "owned_paths": spec["briefing"]["owned_paths"],
        "commands": spec["briefing"]["commands"],
        "not_shown": spec["briefing"]["overflow"],
        "clients": {client.name: _on_client(build, role["id"], client) for client in build.clients},
    }


def _on_client(build: Analysis, agent: str, client: Target) -> Record:
    try:
        model: str | None = build.model(agent, client.name) or INHERIT
    except Blocked:
        model = None
    record = {"path": client.path(build.settings.prefix + agent), "model": model, "tools": _word(client.enforces.tools)}
    delegates = "agent" in build.catalog["roles"][agent]["tools"]
    return record | ({"agent_list": _word(client.enforces.fixed_list)} if delegates else {})


def _word(enforced: bool) -> str:
    return "enforced" if enforced else "advisory"


def _in_repository(build: Analysis, subject: str, start: str) -> str:
    for base in (start, build.root):
        location = os.path.abspath(os.path.join(os.path.realpath(base), subject.replace("\\", "/")))
        if os.path.lexists(location) and os.path.join(location, "").startswith(os.path.join(build.root, "")):
            return from_system(build.root, location)
    docs = build.doc_paths()
    remedy = did_you_mean(subject, docs[:1000] if "." in subject or "/" in subject else build.catalog["roles"])
    remedy = remedy if len(remedy) < 300 else "Give a path relative to the repository."
    raise UsageError(error("usage", "", f"`{subject}` is neither an agent nor a path in the repository.", remedy))


def _why_unused(build: Analysis, path: str) -> str:
    if path == "." or path in build.tree.folders:
        return "No doc in this folder gives a rule or a command."
    if path in build.evidence_read["project"] and not path.lower().endswith(".md"):
        return "It is read to find units, surfaces and commands, but it gives no command of its own."
    if path not in build.tree.file_set:
        if path == CONFIG_FILE or posixpath.dirname(path) in (client.folder for client in build.clients):
            return "stnl's own config and output are never evidence."
        return "Git ignores it, or it holds only what stnl wrote."
    if reason := why_not_evidence(path, build.settings.include, build.settings.exclude, build.tree.files):
        return reason
    doc = next((doc for doc in build.docs() if doc["path"] == path), None)
    if doc is None:
        return "It is empty, or a link to a file that is not part of the repository."
    return doc.get("skipped") or "It is read, but no sentence in it is a rule, exception, open question or check."
