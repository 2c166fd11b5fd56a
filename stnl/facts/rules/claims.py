"""The docs' statements become claims and rule sets: what maintainers wrote for agents, quotes, and an index."""

import re
from typing import TYPE_CHECKING, Literal, NamedTuple

from stnl.evidence.docs.headings import plain_title, turns_around
from stnl.evidence.docs.links import linked_path
from stnl.evidence.project.records import PRODUCT
from stnl.evidence.records import QUOTED, SURE, ClaimClass, Statement
from stnl.facts.globs import may_meet
from stnl.facts.model import AgentFile, Claim, Quote, RuleSet
from stnl.facts.rules.agent_files import agent_files
from stnl.facts.rules.index import Index, build_index
from stnl.facts.rules.scoping import Scope, Scoper
from stnl.facts.rules.selection import NO_ROOM, Draft, Staleness, select
from stnl.facts.rules.selectors import Selectors
from stnl.facts.rules.standing import Standings
from stnl.facts.surface_set import Surfaces
from stnl.repo.paths import basename
from stnl.repo.tree import Tree
from stnl.text.quoting import code_span, quotable

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc
    from stnl.facts.surfaces import Layout

# `explain` finds the rest again when it is asked about their doc.
_MAX_CROWDED_OUT = 100
_FOR_THE_WHOLE_PROJECT = ("agent", "rules", "guide", "template", "readme")


class Rules(NamedTuple):
    claims: list[Claim]
    rule_sets: list[RuleSet]
    agent_files: list[AgentFile]


class Wishes(NamedTuple):
    """What the config says. `agents` and `rule_files` are whether each is written.

    Only `explain` wants the claims that are `withheld`, which are most.
    """

    selectors: Selectors
    include: list[str]
    exclude: list[str]
    agents: bool
    rule_files: bool
    withheld: bool


def build_rules(docs: "list[Doc]", layout: "Layout", tree: Tree, wishes: Wishes, why_dead: Staleness) -> Rules:
    selectors = wishes.selectors
    by_path = {doc["path"]: doc for doc in docs} | selectors.docs
    docs = [by_path[path] for path in sorted(by_path)]
    written = agent_files(docs, tree, selectors, wishes.exclude)
    whole = {file.path for file in written}
    rest = [doc for doc in docs if doc["path"] not in whole]
    scoper = Scoper(layout, docs, tree)
    standings = Standings(docs, {unit.path for unit in layout.units}, scoper, tree, wishes.include)
    for_people = [doc for doc in rest if not doc["authored"]]
    drafts, room = select(for_people, written, scoper, standings, selectors, why_dead)
    index = build_index(rest, drafts, scoper, standings, selectors, room.for_the_index)
    quoted: dict[Scope, list[Draft]] = {}
    claims, crowded_out = [], 0
    for draft in drafts:
        if not draft.why_not:
            draft.statement = _without_dead_links(draft.statement, draft.doc, scoper)
        crowded_out += draft.why_not == NO_ROOM
        is_for_agents = wishes.agents and (draft.doc["kit"] or not wishes.rule_files)
        in_file = not (draft.why_not or draft.is_for_a_role or is_for_agents)
        if in_file:
            quoted.setdefault(draft.scope, []).append(draft)
        if not draft.why_not or (wishes.withheld and (draft.why_not != NO_ROOM or crowded_out <= _MAX_CROWDED_OUT)):
            claims.append(claim_of(draft, layout.surfaces, draft.scope.name * in_file))
    scopes = sorted(quoted.keys() | index.keys())
    return Rules(claims, [_rule_set(s, quoted.get(s, []), index.get(s, Index([], []))) for s in scopes], written)


def _without_dead_links(statement: Statement, doc: "Doc", scoper: Scoper) -> Statement:
    """A link that leads nowhere keeps its label, and loses the path that was put after it."""
    text, lead = statement["text"], statement["lead"]
    for each in doc["citations"] if " (`" in text + lead else ():
        path = linked_path(each["text"], doc["path"]) if each["kind"] == "link" else ""
        if path and not scoper.exists(path):
            text, lead = (part.replace(f" ({code_span(quotable(path))})", "") for part in (text, lead))
    return {**statement, "text": text, "lead": lead}


def claim_of(draft: Draft, surfaces: Surfaces, rule_file: str) -> Claim:
    statement, globs, points = draft.statement, list(draft.scope.globs), draft.statement["score"]
    present = [name for name in PRODUCT if globs and surfaces[name].present]
    met = [name for name in present if may_meet(globs, surfaces[name].paths)]
    confidence: Literal["high", "medium", "low"] = "high" if points >= SURE else "medium" if points >= QUOTED else "low"
    bans = [f"{plain_title(heading)}:" for heading in statement["headings"] if turns_around(heading)]
    return Claim.model_validate(
        {
            "claim": " ".join(filter(None, [*bans, statement["lead"], _one_line(statement["text"])])),
            "class": _class_of(draft),
            "scope": ", ".join(globs) or "repository",
            "source": _source(draft),
            "confidence": confidence,
            "notes": draft.why_not,
            "evidence_refs": [
                {"path": quotable(draft.doc["path"]), "line": statement["line"], "end_line": statement["end_line"]}
            ],
            "priority": points,
            "topics": statement["topics"],
            "surfaces": [] if met == present else met,
            "globs": globs,
            "from_kit": draft.doc["kit"] is not None,
            "rule_file": rule_file,
        }
    )


def _rule_set(scope: Scope, drafts: list[Draft], index: Index) -> RuleSet:
    drafts.sort(key=lambda draft: (draft.doc["rank"], draft.doc["path"], draft.statement["line"]))
    quotes = [
        Quote(
            text=draft.statement["text"],
            lead=draft.statement["lead"],
            listed=draft.statement["listed"],
            claim_class=_class_of(draft),
            title=_title(draft.doc),
            headings=_headings(draft.statement),
            source=_source(draft),
        )
        for draft in drafts
    ]
    return RuleSet(
        name=scope.name, globs=list(scope.globs), quotes=quotes, pointers=index.pointers, elsewhere=index.elsewhere
    )


def _class_of(draft: Draft) -> ClaimClass:
    """A rule is confirmed only where a doc for the whole project states it for the whole project."""
    claim_class, doc = draft.statement["claim_class"], draft.doc
    is_general = not draft.scope.globs and doc["genre"] in _FOR_THE_WHOLE_PROJECT
    return "scoped_pattern" if claim_class == "confirmed_fact" and not (doc["kit"] or is_general) else claim_class


def _title(doc: "Doc") -> str:
    """It says what the doc's rules are about, unless the doc is on all the work."""
    stem = basename(doc["path"]).rpartition(".")[0]
    is_on_all = doc["genre"] == "template" or stem.lower() == "contributing" or doc["path"].lower().startswith("readme")
    return "" if is_on_all else plain_title(doc["title"])


def _headings(statement: Statement) -> list[str]:
    """The outermost mostly holds the condition, as in "Adding a provider"."""
    headings = statement["headings"]
    return [plain for each in [*headings[:1], *headings[1:][-2:]] if (plain := plain_title(each))]


def _source(draft: Draft) -> str:
    return "#".join(filter(None, [quotable(draft.doc["path"]), draft.statement["anchor"]]))


def _one_line(text: str) -> str:
    if "\n" not in text:
        return text
    text = re.sub(r"(?ms)^ *(`{3,})\w*\n(.*?)\n *\1$", lambda code: code_span(" ".join(code[2].split())), text)
    return " ".join(re.sub(r"([.:;])?\n *- ", lambda end: f"{end[1] or ';'} ", text).split())
