"""How statements relate: which repeat another, and which are exceptions to a rule. Neither depends on their order."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain

from stnl.evidence.records import RULES, ClaimClass, Ref, Statement
from stnl.facts.scoping import Surfaces

# A word in more exceptions than this links nothing, and a rule with more exceptions fits in no briefing anyway.
_COMMON = 40
_MAX_EXCEPTIONS = 150
_MAX_LOOKALIKES = 12
# More rules than this fit in no briefing.
_MAX_LEADING = 80
_PARAPHRASE_PENALTY = 12


@dataclass(slots=True, eq=False)
class Draft:
    """A claim in the making."""

    statement: Statement
    path: str
    scope: str
    claim_class: ClaimClass
    surfaces: Surfaces
    priority: int
    agents: frozenset[str]
    notes: str
    refs: list[Ref]
    exceptions: list["Draft"] = field(default_factory=list)
    terms: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.terms = set(self.statement["terms"].split())
        self.terms.discard("not")


def link_exceptions(drafts: list[Draft]) -> None:
    """Give each rule the exceptions that stand with it or share its words. Any other qualifies its whole section."""
    exceptions = [draft for draft in drafts if draft.claim_class == "documented_exception" and draft.agents]
    if not exceptions:
        return
    rules = [draft for draft in drafts if draft.claim_class in RULES and draft.agents]
    by_block: dict[tuple[str, int], list[Draft]] = {}
    by_term: dict[str, list[Draft]] = {}
    for exception in exceptions:
        by_block.setdefault((exception.path, exception.statement["block"]), []).append(exception)
        for term in exception.terms:
            by_term.setdefault(term, []).append(exception)
    telling = {term for term, found in by_term.items() if len(found) <= _COMMON}
    placed: set[Draft] = set()
    for rule in rules:
        terms = rule.terms
        shared = Counter([exception for term in sorted(terms & telling) for exception in by_term[term]])
        worded = [other for other, count in shared.items() if _speaks_of(other, rule, count, len(terms))]
        rule.exceptions = [*by_block.get((rule.path, rule.statement["block"]), ())[:_MAX_EXCEPTIONS], *worded]
        placed.update(other for other in rule.exceptions if other.path == rule.path)
    _link_neighbours(rules, [exception for exception in exceptions if exception not in placed])


def _speaks_of(exception: Draft, rule: Draft, shared: int, rule_terms: int) -> bool:
    if not _may_meet(exception, rule):
        return False
    if exception.path == rule.path:
        return shared >= 2 and (shared * 5 >= rule_terms or exception.statement["heading"] == rule.statement["heading"])
    return shared >= 2 and (shared >= 4 or shared * 2 >= rule_terms)


def _link_neighbours(rules: list[Draft], loose: list[Draft]) -> None:
    by_section: dict[tuple[str, str], list[Draft]] = {}
    for exception in loose:
        by_section.setdefault((exception.path, exception.statement["heading"]), []).append(exception)
    with_rules = {(rule.path, rule.statement["heading"]) for rule in rules}
    apart: dict[str, list[Draft]] = {}  # Those in a section of their own, which may qualify any rule of the doc.
    for (path, heading), found in by_section.items():
        if (path, heading) not in with_rules:
            apart.setdefault(path, []).extend(found)
    for rule in rules:
        near = by_section.get((rule.path, rule.statement["heading"]), [])[:_MAX_EXCEPTIONS]
        if rule.path in apart:
            terms = rule.terms
            near += [other for other in apart[rule.path][:_COMMON] if not terms.isdisjoint(other.terms)]
        rule.exceptions += [other for other in near if _may_meet(other, rule)]


def _may_meet(one: Draft, other: Draft) -> bool:
    return not (one.surfaces and other.surfaces and one.surfaces.isdisjoint(other.surfaces))


def merge_repeats(drafts: list[Draft]) -> dict[Draft, Draft]:
    """Take from each draft the agents that already get its fuller or better-placed twin.

    Returns each draft that is left with none, mapped to the twin that now carries its evidence.
    """
    by_text: dict[str, list[Draft]] = {}
    by_term: dict[tuple[ClaimClass, Surfaces, str], dict[str, list[Draft]]] = {}
    merged: dict[Draft, Draft] = {}
    for draft in sorted(drafts, key=lambda draft: -draft.statement["terms"].count(" ")):
        if not draft.agents:
            continue
        terms = draft.statement["terms"].split()
        index = by_term.setdefault((draft.claim_class, draft.surfaces, "".join(terms[:1])), {})
        holders = [index.setdefault(term, []) for term in terms]
        same_text = by_text.setdefault(draft.statement["text"], [])
        lookalikes = min(holders, key=len, default=[])[:_MAX_LOOKALIKES]
        repeated = (other for other in lookalikes if draft.terms <= other.terms and _repeats(draft, terms, other))
        for twin in chain(same_text, repeated):
            if draft.agents & twin.agents:
                _hand_over(draft, twin)
            if not draft.agents:
                twin.refs += draft.refs
                merged[draft] = twin
                break
        else:
            for found in (same_text, *holders):
                found.append(draft)
    return merged


def demote_paraphrases(drafts: list[Draft]) -> None:
    """Rank a rule lower where a better one has most of its words. It may yet say something else, so it stays."""
    leading: dict[Surfaces, list[Draft]] = {}
    for draft in drafts:
        if draft.claim_class not in RULES or not draft.agents or len(draft.terms) < 3:
            continue
        better = leading.setdefault(draft.surfaces, [])
        if len(better) < _MAX_LEADING:
            most = len(draft.terms) * 0.7
            if any(other.path != draft.path and len(draft.terms & other.terms) >= most for other in better):
                draft.priority -= _PARAPHRASE_PENALTY
            better.append(draft)


def _hand_over(draft: Draft, twin: Draft) -> None:
    if draft.surfaces == twin.surfaces:
        twin.priority = max(twin.priority, draft.priority)
    twin.exceptions = [*dict.fromkeys([*twin.exceptions, *draft.exceptions])][:_MAX_EXCEPTIONS]
    draft.agents -= twin.agents


def _repeats(draft: Draft, terms: list[str], twin: Draft) -> bool:
    """Whether another doc has the draft's words in order, and not many more. One changed word makes another rule."""
    if draft.path == twin.path or draft.scope != twin.scope:
        return twin.statement["text"].startswith(draft.statement["text"] + " ") and draft.statement["text"][-1] == "."
    fuller = twin.statement["terms"].split()
    if len(terms) < 3 or len(fuller) * 2 > len(terms) * 3:
        return False
    if any(len(term) == 1 or not term.isalpha() for term in twin.terms - draft.terms):
        return False
    rest = iter(fuller)
    return terms.count("not") == fuller.count("not") and all(term in rest for term in terms)
