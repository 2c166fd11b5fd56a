"""The facts stage: all evidence merged into the fact model, and the team that it calls for."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from stnl.digest import digest
from stnl.graph.evidence_tree import LISTING
from stnl.graph.plugins import without_plugins
from stnl.graph.stage import Files, Stage
from stnl.graph.stages import docs
from stnl.graph.stages.project import PROJECT
from stnl.graph.stages.settings import CATALOG, CORRECTIONS, PATTERNS
from stnl.graph.stages.sources import LEFT_OUT, SHARDS
from stnl.result import Blocked
from stnl.team.corrections import Corrections

if TYPE_CHECKING:
    from stnl.facts.model import FactModel
    from stnl.team.records import Roster

FACTS = "facts.json"
ROSTER = "roster.json"
# Lines are for `explain`, which builds the model afresh. Without them, moving a line stops at the docs stage.
_LINES = {"__all__": {"evidence_refs": {"__all__": {"line", "end_line"}}}}
_WITHOUT_LINES: Any = {"claims": _LINES, "commands": _LINES, "surfaces": _LINES}


def load_model(files: Files) -> FactModel:
    return _validated(files.read(FACTS))


@lru_cache(maxsize=1)  # Two stages read it, one after the other.
@without_plugins()
def _validated(stored: bytes) -> FactModel:
    from stnl.facts.model import FactModel

    return FactModel.model_validate_json(stored)


@without_plugins()
def merge(files: Files, withheld: bool = False) -> tuple[FactModel, Roster]:
    from stnl.team.compose import build_facts

    loaded, patterns = docs.load_docs(files), files.load(PATTERNS)
    corrections, left_out = Corrections(*files.load(CORRECTIONS)), files.load(LEFT_OUT)
    basis = [digest(files.read(name)) for name in (PROJECT, LISTING, CORRECTIONS)]

    def remember(key: object, compute: Callable[[], Any]) -> Any:
        return files.cache.remember("commands", (basis, key), compute)

    try:
        model, roster = build_facts(
            loaded, files.load(PROJECT), files.tree, files.load(CATALOG), corrections, patterns, remember, withheld
        )
    except Blocked as blocked:
        if left_out and blocked.result["blocked_reason"] == "BLOCKED_INSUFFICIENT_EVIDENCE":
            blocked.result |= {"findings": blocked.result["findings"] + left_out, "next_action": left_out[0]["remedy"]}
        raise
    roster["findings"] = [*left_out, *roster["findings"]]
    return model, roster


def _write(files: Files) -> None:
    model, roster = merge(files)
    files.write(FACTS, model.model_dump_json(exclude=_WITHOUT_LINES).encode())
    files.store(ROSTER, roster)
    # A warning gives its line, so it depends on all of its doc.
    warned_of = {finding["path"] for finding in roster["findings"] if finding["line"]}
    if not warned_of <= files.tree.file_set:  # A finding may show a path in a safer form. Then all docs count.
        warned_of |= {doc["path"] for doc in docs.load_docs(files, 0)}
    for path in warned_of:
        files.tree.read(path)


STAGE = Stage(
    "facts",
    _write,
    "Merge the evidence into the fact model, and choose the team.",
    reads=[*map(docs.meaning_file, range(SHARDS)), PROJECT, LISTING, LEFT_OUT, CATALOG, CORRECTIONS, PATTERNS],
    details=[*map(docs.shard_file, range(SHARDS))],
    writes=[FACTS, ROSTER],
)
