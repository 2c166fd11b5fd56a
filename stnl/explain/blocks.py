"""Every block of a doc as a claim, with the reason that it was kept or left."""

from typing import Any

from stnl.evidence.docs.document import read_doc
from stnl.evidence.docs.formats import blocks_of
from stnl.evidence.docs.passages import Passage, passages_of
from stnl.evidence.docs.ranking.model import weightiest
from stnl.evidence.docs.ranking.scores import scores
from stnl.evidence.docs.ranking.vetoes import veto
from stnl.evidence.records import QUOTED, Statement
from stnl.facts.globs import copy_name
from stnl.facts.model import Claim, FactModel
from stnl.facts.rules.claims import claim_of
from stnl.facts.rules.scoping import EVERYWHERE, Scope
from stnl.facts.rules.selection import NO_ROOM, Draft
from stnl.repo.tree import Tree
from stnl.text.decoding import decode
from stnl.text.quoting import quotable

_FEATURES_NAMED = 4
_UNLIKELY, _PIN = f"Its score is below {QUOTED}.", "`pin` under [rules] in stnl.toml would quote it."


def agent_file_claims(facts: FactModel, tree: Tree) -> list[Claim]:
    """These files are delivered whole, so the build has no use for their blocks."""
    claims = []
    for file in {file.path: file for file in reversed(facts.agent_files) if file.text}.values():
        doc = read_doc(file.path, tree.read(file.path), everything=True)
        scope = Scope(copy_name(file.path), tuple(file.globs))
        claims += [claim_of(Draft(doc, each, scope, True), facts.surfaces, scope.name) for each in doc["statements"]]
    return claims


def blocks_left(path: str, facts: FactModel, tree: Tree) -> list[Claim]:
    """The blocks of a doc that did not become claims."""
    known = {ref.line for claim in facts.claims for ref in claim.evidence_refs if ref.path == quotable(path)}
    doc = read_doc(path, tree.read(path), everything=True)
    on_demand = doc["authored"] and "Its header leaves the file to be read on demand, so the index points to it."
    vetoes = {passage.line: veto(passage) for passage in _passages(path, tree)}

    def why_left(each: Statement) -> str:
        return on_demand or (NO_ROOM if each["score"] >= QUOTED else f"{vetoes.get(each['line']) or _UNLIKELY} {_PIN}")

    left = (each for each in doc["statements"] if each["line"] not in known)
    return [claim_of(Draft(doc, each, EVERYWHERE, False, why_left(each)), facts.surfaces, "") for each in left]


def reasons(path: str, tree: Tree) -> dict[int, list[dict[str, Any]]]:
    """For the block at each line, the features that did most for its score, and what the doc around it added."""
    passages = _passages(path, tree)
    found = {}
    for passage, points in zip(passages, scores(path, passages), strict=True):
        parts = weightiest(passage, _FEATURES_NAMED)
        parts.append(("its doc and all else", points - sum(weight for _, weight in parts)))
        found[passage.line] = [{"feature": name, "weight": weight} for name, weight in parts if weight]
    return found


def _passages(path: str, tree: Tree) -> list[Passage]:
    return passages_of(path, blocks_of(path, decode(tree.read(path)) or ""))
