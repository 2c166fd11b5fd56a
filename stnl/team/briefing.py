"""One agent's share of the fact model: its paths and commands, its table of rule files, and its own claims."""

from stnl.evidence.records import RULES
from stnl.facts.globs import may_meet
from stnl.facts.model import Claim, FactModel
from stnl.team.assignment import EXCLUDED_SHARE, OWNED_SHARE, commands_of, excluded_paths, fitting, owned_paths
from stnl.team.audience import ON_CODE, reach_of
from stnl.team.records import BriefedClaim, Briefing, Member, Role, Row, Table
from stnl.team.section import LABELS, claim_line, facts_section, size

_ROUTER_ROOM = 1200
# Outside a kit, open questions and manual checks are often out of date. A few of them are enough.
_NOTES_ROOM = 1200
_MAX_SOURCES, _SOURCES_ROOM = 5, 220
# The labels, the remark on how to read them, and the line that counts what is not shown.
_FRAME = 500 + _SOURCES_ROOM


def brief(role: Role, facts: FactModel, tables: dict[str, Table], team: dict[str, Member]) -> Briefing:
    """`tables` holds each client's whole table."""
    budget, paths = role["facts_budget"], reach_of(role, facts)
    mine = [claim for claim in facts.claims if role["id"] in claim.affected_agents]
    process = [claim for claim in mine if claim.rule_file and role["role_class"] == "router"]
    briefing: Briefing = {
        "base": facts.base,
        "owned_paths": owned_paths(role["id"], team, budget // OWNED_SHARE),
        "excluded_paths": excluded_paths(role["id"], team, budget // EXCLUDED_SHARE),
        "commands": commands_of(role, facts, budget // 3),
        "rule_tables": {
            client: {**table, "rows": [row for row in table["rows"] if _reads(role, paths, table, row)]}
            for client, table in tables.items()
        },
        "process_rules": [*map(_briefed, _best(process, _ROUTER_ROOM))],
        "claims": [],
        "overflow": 0,
        "overflow_sources": [],
    }
    room = budget - _FRAME - max(size(facts_section(briefing, client)) for client in tables)
    own = [claim for claim in mine if not claim.rule_file]
    shown = _best(own, min(room, _ROUTER_ROOM) if role["role_class"] == "router" else room)
    order = list(LABELS)
    shown.sort(key=lambda claim: (order.index(claim.claim_class), claim.source, claim.claim))
    said = {claim.claim for claim in shown}
    left = {claim.claim: claim for claim in own if claim.claim not in said}
    sources = list(dict.fromkeys(claim.evidence_refs[0].path for claim in left.values()))[:_MAX_SOURCES]
    briefing["claims"], briefing["overflow"] = [*map(_briefed, shown)], len(left)
    briefing["overflow_sources"] = fitting(sources, [size(path) + 4 for path in sources], _SOURCES_ROOM)
    return briefing


def _reads(role: Role, paths: list[str], table: Table, row: Row) -> bool:
    """The router reads little, so the rules that it needs from the docs are in its own file."""
    if role["role_class"] == "router":
        return row["is_own"] and not row["globs"]
    if table["by_itself"] and role["role_class"] not in ON_CODE:
        return False
    return not paths or may_meet(row["globs"], paths)


def _best(claims: list[Claim], room: int) -> list[Claim]:
    """Exceptions come first, so that no rule is shown without them. Then questions and checks, up to their share."""

    def fit(chosen: list[Claim], room: int) -> list[Claim]:
        return fitting(chosen, [*map(_cost, chosen)], room)

    exceptions = [claim for claim in claims if claim.claim_class == "documented_exception"]
    notes = [claim for claim in claims if claim.claim_class in ("open_tbd", "manual_check")]
    first = [*exceptions, *fit(notes, max(room // 3, _NOTES_ROOM) if any(c.from_kit for c in notes) else _NOTES_ROOM)]
    rules = [claim for claim in claims if claim.claim_class in RULES]
    taken = set(map(id, [*first, *rules]))
    rest = [c for c in claims if id(c) not in taken and (c.from_kit or c.claim_class == "project_example")]
    return fit([*first, *rules, *rest], room)


def _cost(claim: Claim) -> int:
    return size(claim_line(_briefed(claim)))


def _briefed(claim: Claim) -> BriefedClaim:
    return {"text": claim.claim, "claim_class": claim.claim_class, "source": claim.source, "globs": claim.globs}
