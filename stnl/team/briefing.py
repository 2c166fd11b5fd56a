"""One agent's share of the fact model, ranked for its role and held to its budget."""

from collections import Counter
from typing import TYPE_CHECKING

from stnl.evidence.records import RULES, ClaimClass
from stnl.team.assignment import commands_of, fitting, owned_paths
from stnl.team.audience import FOCUS, is_etiquette
from stnl.team.records import BriefedClaim, Briefing, Role
from stnl.team.section import LABELS, claim_line, facts_section, size

if TYPE_CHECKING:
    from stnl.facts.model import Claim, FactModel


_ROUTER_BUDGET = 1200
# The most of the room that statements of less than high confidence may take. A few sure lines beat a full page.
_WEAK_SHARE = 0.25
_MAX_SOURCES, _SOURCES_ROOM = 5, 220
# When not everything fits, the part of the room that is kept for each class of claim, and the most it may take.
_SHARES: dict[ClaimClass, tuple[float, float]] = {
    "documented_exception": (0.12, 0.35),
    "open_tbd": (0.12, 0.3),
    "manual_check": (0.08, 0.4),
    "project_example": (0.0, 0.08),
}


def brief(role: Role, facts: "FactModel") -> Briefing:
    budget = role["facts_budget"]
    owned = owned_paths(role, facts, budget // 6)
    briefing: Briefing = {
        "base": facts.base,
        "owned_paths": owned,
        "commands": commands_of(role, facts, owned, budget // 3),
        "claims": [],
        "overflow": 0,
        "overflow_sources": [],
    }
    ranked = _ranked(role, facts)
    if role["role_class"] == "router":
        budget = min(budget, _ROUTER_BUDGET)
    # The section with an empty claim under each label, and the longest pointer to what is not shown.
    frame: list[BriefedClaim] = [
        {"text": "", "claim_class": name, "source": ""}
        for name in {facts.claims[index].claim_class for index in ranked}
    ]
    room = budget - size(facts_section({**briefing, "claims": frame}))
    wanted = _without_padding(role, ranked, facts.claims, int(room * _WEAK_SHARE))
    chosen = set(wanted)
    if wanted != ranked or len(ranked) * 20 > room or sum(_cost(facts.claims[index]) for index in ranked) > room:
        pointer = size(facts_section({**briefing, "overflow": 99_999_999})) - size(facts_section(briefing))
        chosen = _choose(wanted, facts.claims, room - max(pointer, 130) - _SOURCES_ROOM)
    order = list(LABELS)
    shown = sorted(
        (facts.claims[index] for index in ranked if index in chosen), key=lambda c: order.index(c.claim_class)
    )
    briefing["claims"] = [_briefed(claim) for claim in shown]
    left = [facts.claims[index] for index in ranked if index not in chosen]
    briefing["overflow"] = len({claim.claim for claim in left} - {claim.claim for claim in shown})
    briefing["overflow_sources"] = _sources(left) if briefing["overflow"] else []
    return briefing


def _ranked(role: Role, facts: "FactModel") -> list[int]:
    """The positions of the role's claims, best first. The model's own order breaks ties."""
    focus, name = FOCUS[role["role_class"]], role["id"]
    is_coder = role["role_class"] == "executor"
    scored = []
    for index, claim in enumerate(facts.claims):
        if name in claim.affected_agents:
            score = claim.priority + 2 * (not focus.isdisjoint(claim.topics))
            if is_coder:
                score += 2 * bool(claim.surfaces) - 7 * is_etiquette(claim.topics)
            scored.append((-score, index))
    return [index for _, index in sorted(scored)]


def _without_padding(role: Role, ranked: list[int], claims: "list[Claim]", room: int) -> list[int]:
    """Only the best of the weak statements. Questions, exceptions and a validator's checks are never weak."""
    classes = RULES if role["role_class"].startswith("proof") else (*RULES, "manual_check")
    kept = []
    for index in ranked:
        claim = claims[index]
        is_weak = claim.confidence != "high" and claim.claim_class in classes
        if not is_weak or (room > 0 and (room := room - _cost(claim)) >= 0):
            kept.append(index)
    return kept


def _choose(ranked: list[int], claims: "list[Claim]", room: int) -> set[int]:
    """Fill the room in three passes: each weaker class's reserve, then all by rank within their caps, then the rest."""
    chosen: set[int] = set()
    spent: Counter[ClaimClass] = Counter()
    left = room
    for turn in (0, 1, 2):
        misses = 0
        for index in ranked:
            claim = claims[index]
            is_rule = claim.claim_class in RULES
            if index in chosen or (is_rule and turn == 0):
                continue
            limit = room if is_rule or turn == 2 else room * _SHARES[claim.claim_class][turn]
            if spent[claim.claim_class] >= limit:
                continue
            # A rule comes with its exceptions or not at all.
            bundle = [index, *(other for other in claim.exceptions if other not in chosen)]
            cost = sum(_cost(claims[member]) for member in bundle)
            if cost <= left:
                chosen.update(bundle)
                spent[claim.claim_class] += cost
                left -= cost
            elif len(bundle) == 1 and (misses := misses + 1) == 3:
                # Going on would only fill the last gap with a short claim of little worth.
                return chosen
    return chosen


def _cost(claim: "Claim") -> int:
    return size(claim_line(_briefed(claim)))


def _briefed(claim: "Claim") -> BriefedClaim:
    return {"text": claim.claim, "claim_class": claim.claim_class, "source": claim.source}


def _sources(left: "list[Claim]") -> list[str]:
    """The docs that hold the best of what is not shown."""
    paths = list(dict.fromkeys(claim.evidence_refs[0].path for claim in left))[:_MAX_SOURCES]
    return fitting(paths, [size(path) + 4 for path in paths], _SOURCES_ROOM)
