"""Says why a file changes, from the lines that differ. It needs no memory of the last build."""

import re
from collections.abc import Iterable

from stnl import targets
from stnl.graph.review import CITED, sources_changed
from stnl.repo.paths import basename
from stnl.team.records import Decision
from stnl.workspace import record
from stnl.workspace.change import Change
from stnl.workspace.inventory import plain_text

_BOOKKEEPING = r"specialization_revision|<!-- stnl|#|$"
_MOST_CAUSES = 3
_KINDS = (
    (r"- (?:test|lint|build|typecheck|format|setup): ", "commands"),
    (r"model\w* ?[:=]", "model"),
    (r"- .*/rules/|- .*/instructions/|.*Before you ", "rule files"),
    (r"[<=>]{7}", "a merge conflict"),
    (r"\d[\d,]* more ", "docs that it doesn't quote"),
)


def why_changed(change: Change, decisions: Iterable[Decision], prefix: str) -> str:
    if change.path in record.PATHS:
        return "checksums"
    name = basename(change.path).partition(".")[0]
    decision = next((found for found in decisions if prefix + found["id"] == name), None)
    if (kind := targets.kind_of(change.path)) in ("rules", "guard") and change.action != "deleted":
        return (_listed(sources_changed(change)) or "docs to read") if kind == "rules" else "the guard"
    is_first = kind in ("routing", "config") and b"stnl" not in (change.before or b"")
    if change.action == "created" or is_first:
        return decision["reason"] if decision else "for the main session"
    if change.action == "deleted":
        return decision["reason"] if decision and not decision["included"] else "no longer built"
    if change.save_copy:
        return "rebuilt whole"
    before, after = (set(plain_text(data or b"", "replace").split("\n")) for data in (change.before, change.after))
    causes = {_cause(line) for line in before ^ after if not re.match(_BOOKKEEPING, line)}
    return _listed(sorted(causes)) or "order of its facts"


def _listed(causes: list[str]) -> str:
    rest = len(causes) - _MOST_CAUSES
    return ", ".join(causes[:_MOST_CAUSES]) + f" and {rest} more" * (rest > 0)


def _cause(line: str) -> str:
    if cited := CITED.search(line):
        return cited[1].partition("#")[0]
    return next((kind for pattern, kind in _KINDS if re.match(pattern, line)), "team or template")
