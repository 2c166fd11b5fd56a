"""The part of the account that concerns one agent, one doc, or one file or folder of the code."""

import os
import posixpath

from stnl.config.options import CONFIG_FILE
from stnl.evidence.docs.sources import Selector
from stnl.explain.account import Account, Record
from stnl.explain.blocks import blocks_left, reasons
from stnl.facts.globs import applies
from stnl.facts.owners import is_doc
from stnl.facts.rules.standing import without_closed_folders
from stnl.graph.analysis import Analysis
from stnl.guard.decisions import file_rule
from stnl.repo.filenames import from_system
from stnl.result import Finding, Result, UsageError, did_you_mean, error, result
from stnl.team.assignment import commands_for, owner_of
from stnl.text.quoting import quotable

_NO_RULE = "It is read, but no sentence in it passes for a rule."


def about(account: Account, subject: str, start: str) -> Result:
    """A path may be relative to `start`."""
    whole, build = account.whole, account.build
    agents = [agent for agent in whole["agents"] if subject in (agent["id"], agent["name"])]
    if agents:
        claims = [claim for claim in whole["claims"] if agents[0]["id"] in claim["affected_agents"]]
        return {**whole, "subject": {"agent": agents[0]["id"]}, "agents": agents, "claims": claims, **_only([])}
    path = _in_repository(build, subject, start)
    inside = "" if path == "." else f"{quotable(path)}/"

    def cites(record: Record) -> bool:
        return any(f"{ref['path']}/".startswith(inside) for ref in record["evidence_refs"])

    claims, commands = [*filter(cites, whole["claims"])], [*filter(cites, whole["commands"])]
    findings = [finding for finding in whole["findings"] if f"{finding['path']}/".startswith(inside)]
    is_folder = path == "." or path in build.tree.folders
    part = {**whole, **_only(findings), "claims": claims, "commands": commands, **_in_force(account, path, is_folder)}
    if is_doc(path) or path in build.doc_paths() or (claims and not is_folder):
        return part | _doc(account, path, claims, bool(commands))
    if not is_folder:
        part["claims"] = [each for each in whole["claims"] if not each["notes"] and applies(each["globs"], path)]
    if is_folder or not commands:
        part["commands"] = [*commands, *(c for c in commands_for(path, whole["commands"]) if c not in commands)]
    return part | {"subject": {"path": path, "kind": "folder" if is_folder else "file", "unused": None}}


def _in_force(account: Account, path: str, is_folder: bool) -> Record:
    team = account.build.team
    rules = [each for each in account.whole["rules"] if applies(each["globs"], f"{path}/." if is_folder else path)]
    ban = file_rule(account.policy, account.build.root, path) if account.policy and not is_folder else None
    protected = ban and {"rule": ban["rule"], "source": ban["source"]}
    return {"owner": owner_of(path, team), "rules": rules, "protected": protected}


def _doc(account: Account, path: str, claims: list[Record], gives_commands: bool) -> Record:
    build = account.build
    is_indexed = any(quotable(path) == pointer["path"] for each in account.whole["rules"] for pointer in each["index"])
    is_used = gives_commands or is_indexed or any(not claim["notes"] for claim in claims)
    doc = next((doc for doc in without_closed_folders(build.docs()) if doc["path"] == path), None)
    if doc and "skipped" not in doc and all(path != file.path for file in account.facts.agent_files):
        claims = [*claims, *map(account.record, blocks_left(path, account.facts, build.tree))]
        why = {} if doc["authored"] or doc["kit"] else reasons(path, build.tree)
        claims = [claim | {"reasons": why.get(claim["evidence_refs"][0]["line"], [])} for claim in claims]
    why_not = doc.get("skipped", _NO_RULE) if doc else _why_unread(build, path)
    unused = None if is_used else why_not
    return {"subject": {"path": path, "kind": "doc", "indexed": is_indexed, "unused": unused}, "claims": claims}


def _only(findings: list[Finding]) -> Record:
    """Warnings about the rest of the repository are beside the point here."""
    return {"status": result(findings)["status"], "findings": findings}


def _in_repository(build: Analysis, subject: str, start: str) -> str:
    """A source file that is yet to be written has an owner and rules too, if its folder is there."""
    locations = [
        os.path.abspath(os.path.join(os.path.realpath(base), subject.replace("\\", "/")))
        for base in (start, build.root)
    ]
    inside = [each for each in locations if os.path.join(each, "").startswith(os.path.join(build.root, ""))]
    may_be_new = "/" in subject and posixpath.splitext(subject)[1] and not is_doc(subject)
    found = [*filter(os.path.lexists, inside), *(e for e in inside if may_be_new and os.path.isdir(os.path.dirname(e)))]
    if found:
        return from_system(build.root, found[0])
    docs = build.doc_paths()
    remedy = did_you_mean(subject, docs[:1000] if "." in subject or "/" in subject else build.catalog["roles"])
    remedy = remedy if len(remedy) < 300 else "Give a path relative to the repository."
    raise UsageError(error("usage", "", f"`{subject}` is neither an agent nor a path in the repository.", remedy))


def _why_unread(build: Analysis, path: str) -> str:
    if path not in build.tree.file_set:
        if path == CONFIG_FILE or any(path.startswith(site.path) for c in build.clients for site in c.sites()):
            return "stnl's own config and output are never evidence."
        return "Git ignores it or doesn't track it, or it holds only what stnl wrote."
    reason = Selector(build.tree.files, build.settings.include, build.settings.exclude).why_not(path)
    return reason or "It is empty, or a link to a file that is not part of the repository."
