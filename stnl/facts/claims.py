"""The statements of all docs become claims: scoped, checked against the tree, ranked and addressed to agents."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from stnl.evidence.records import ClaimClass, Ref, Statement
from stnl.facts.model import Claim
from stnl.facts.relations import Draft, demote_paraphrases, link_exceptions, merge_repeats
from stnl.facts.scoping import Owners, Paths, Surfaces
from stnl.repo.tree import Tree
from stnl.result import Finding, warning
from stnl.text.sanitize import quotable

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc
    from stnl.facts.surfaces import Layout

# By Doc.rank and by Statement.weight. No feature rule passes a rule of the core or a unit.
_PRIORITY_OF_RANK = (34, 30, 27, 22, 6, 0)
_PRIORITY_OF_WEIGHT = (-8, 0, 6, 9, 12)
_UNSURE_PENALTY = 4
# For a README or guide in a folder that is no unit: scripts, deployment, a corner of the tests.
_OUTLYING_PENALTY = 7


class Subject(NamedTuple):
    """All that decides who needs a claim."""

    claim_class: ClaimClass
    topics: frozenset[str]
    surfaces: Surfaces
    rank: int
    weight: int


# The readers who need a claim.
Audience = Callable[[Subject], list[str]]


def build_claims(
    docs: "list[Doc]", layout: "Layout", tree: Tree, audience: Audience
) -> tuple[list[Claim], list[Finding]]:
    """The claims, best first. Neither they nor their order depend on where in its doc a statement stands."""
    builder = _Builder(docs, layout, tree, audience)
    drafts = [draft for doc in docs if doc["statements"] for draft in builder.drafts(doc)]
    drafts.sort(key=_order)
    link_exceptions(drafts)
    merged = merge_repeats(drafts)
    drafts = [draft for draft in drafts if draft not in merged]
    demote_paraphrases(drafts)
    drafts.sort(key=_order)
    for draft in drafts:
        draft.exceptions = [merged.get(exception, exception) for exception in draft.exceptions]
        for exception in draft.exceptions:
            exception.agents |= draft.agents
    position = {draft: index for index, draft in enumerate(drafts)}
    claims = [_claim(draft, sorted(draft.agents), position) for draft in drafts]
    return claims, sorted(builder.findings, key=lambda finding: (finding["path"], finding["line"]))


def _order(draft: Draft) -> tuple[int, str, str, str]:
    return -draft.priority, draft.path, draft.statement["heading"], draft.statement["text"]


class _Builder:
    def __init__(self, docs: "list[Doc]", layout: "Layout", tree: Tree, audience: Audience) -> None:
        self.owners, self.paths = Owners(layout, docs, tree), Paths(tree)
        self.is_observed = layout.base == "observed"
        self.findings: list[Finding] = []
        self.resolved = {name for doc in docs if doc["kit"] for name in doc["kit"]["resolved"]}
        self.agents = cache(lambda subject: frozenset(audience(subject)))

    def drafts(self, doc: "Doc") -> Iterator[Draft]:
        path, rank, of_doc = quotable(doc["path"]), doc["rank"], self.owners.of_doc(doc)
        home = ", ".join(map(quotable, doc["scope"]))
        base = _PRIORITY_OF_RANK[rank] - _OUTLYING_PENALTY * (0 < rank < 4 and self.owners.is_outlying(doc))
        dead: dict[str, int] = {}
        for statement in doc["statements"]:
            surfaces = self.owners.of_statement(statement, of_doc, home)
            claim_class = statement["claim_class"]
            if surfaces and claim_class == "confirmed_fact" and not statement["binding"]:
                claim_class = "scoped_pattern"
            agents = self.agents(
                Subject(claim_class, frozenset(statement["topics"]), surfaces, rank, statement["weight"])
            )
            notes = "" if agents else "No role in the team needs it."
            if claim_class == "open_tbd" and self._is_resolved(statement):
                notes = "The kit marks this question as resolved."
            elif statement["unsure"] and self._is_for_users(statement, doc, of_doc):
                notes = "It may be meant for the product's users. A heading such as Development would say otherwise."
            elif agents and (missing := self._missing(statement, doc)):
                dead.setdefault(missing, statement["line"])
                notes = f"It cites `{missing}`, which does not exist."
            scope = home or ", ".join(sorted(surfaces)) or ("repository" if claim_class == "confirmed_fact" else path)
            priority = base + _PRIORITY_OF_WEIGHT[statement["weight"]] - _UNSURE_PENALTY * statement["unsure"]
            agents = frozenset() if notes else agents
            yield Draft(statement, path, scope, claim_class, surfaces, priority, agents, notes, _refs(statement, path))
        if dead:
            self.findings.append(_dead_paths(path, dead))

    def _is_resolved(self, statement: Statement) -> bool:
        """Other docs of a kit repeat a question under its id, and are seldom updated when it is answered."""
        cited = re.findall(r"TBD-\d+", statement["text"]) if self.resolved else []
        return bool(cited) and self.resolved.issuperset(cited)

    def _is_for_users(self, statement: Statement, doc: "Doc", of_doc: Surfaces) -> bool:
        """The docs of a library or a tool mostly teach its use. Those of an application mostly describe its code."""
        if statement["claim_class"] == "project_example" and any(
            not path.endswith(".md") for path in statement["paths"]
        ):
            return False
        if (of_doc or self.owners.present) <= {"code"}:
            return doc["teaches"] or (statement["weight"] < 2 and statement["claim_class"] != "open_tbd")
        return (
            doc["rank"] > 2
            and statement["weight"] < 2
            and statement["claim_class"] in ("confirmed_fact", "scoped_pattern")
        )

    def _missing(self, statement: Statement, doc: "Doc") -> str:
        """In a declared base, the code has yet to be written."""
        cited = statement["needs"] if self.is_observed else ()
        return next((path for path in cited if self.paths.is_dead(path, doc["path"])), "")


def _refs(statement: Statement, path: str) -> list[Ref]:
    refs = [Ref(path=path, line=statement["line"], end_line=statement["end_line"])]
    if "lead_line" in statement:
        refs.append(Ref(path=path, line=statement["lead_line"], end_line=statement["lead_line"]))
    return refs


def _dead_paths(doc_path: str, dead: dict[str, int]) -> Finding:
    names = ", ".join(f"`{path}`" for path in list(dead)[:5]) + (f" and {len(dead) - 5} more" if len(dead) > 5 else "")
    message = f"The doc cites {names}, which the repository doesn't have. What it says of that is left out."
    return warning("dead-path", doc_path, message, f"Correct or remove the path in `{doc_path}`.", min(dead.values()))


def _claim(draft: Draft, agents: list[str], position: dict[Draft, int]) -> Claim:
    statement = draft.statement
    firmness = statement["weight"] - statement["unsure"]
    return Claim.model_validate(
        {
            "claim": statement["text"],
            "class": draft.claim_class,
            "scope": draft.scope,
            "source": f"{draft.path}#{statement['heading']}" if statement["heading"] else draft.path,
            "affected_agents": agents,
            "confidence": "high" if firmness >= 2 else "medium" if firmness == 1 else "low",
            "notes": draft.notes,
            "evidence_refs": draft.refs,
            "priority": draft.priority,
            "topics": statement["topics"],
            "surfaces": sorted(draft.surfaces),
            "exceptions": sorted({position[exception] for exception in draft.exceptions}),
        }
    )
