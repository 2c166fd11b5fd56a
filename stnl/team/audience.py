"""Which claims each role class needs. A role's briefing follows from its class and the surfaces that it owns."""

from stnl.evidence.records import RULES
from stnl.facts.claims import Subject
from stnl.team.records import Role

_ARCHITECTURE = frozenset({"boundary", "contract", "data", "security"})
_PROOF = frozenset({"testing", "checks"})
_OF_CODE = _ARCHITECTURE | {"testing", "protected", "design", "performance", "observability", "stack"}
_UI = frozenset({"web_ui", "ios"})

# The topics that a class is there for. A rule on one of them reaches it, and comes first in its briefing.
FOCUS: dict[str, frozenset[str]] = {
    "router": frozenset({"approval"}),
    "planning": _ARCHITECTURE | {"scope", "non-goal", "approval"},
    "proof-design": _PROOF | {"performance"},
    "execution-package-design": _ARCHITECTURE | {"protected", "stack"},
    "executor": _ARCHITECTURE | {"protected"},
    "design-contributor": frozenset({"design", "design-system"}),
    "proof-execution": _PROOF,
    "semantic-review": _ARCHITECTURE | {"protected", "performance", "observability"},
    "closure": frozenset({"docs", "prose"}),
    "sync": frozenset({"docs"}),
}


def is_etiquette(topics: "frozenset[str] | list[str]") -> bool:
    """Whether a claim is about commits, pull requests, releases or the style of the docs, and not about the code."""
    if "releasing" in topics or "prose" in topics:
        return True
    return ("process" in topics or "release" in topics) and _OF_CODE.isdisjoint(topics)


def needs(role: Role, subject: Subject) -> bool:
    if role["owns"] and subject.surfaces and subject.surfaces.isdisjoint(_owned(role)):
        return False
    role_class, topics = role["role_class"], subject.topics
    if "non-goal" in topics:
        return role_class == "planning"
    if "releasing" in topics and subject.rank > 0:
        return _needed_for_release(role_class, subject)
    if "releasing" in topics and role_class.startswith("proof") and subject.claim_class in RULES:
        return False
    if role_class == "design-contributor":
        is_ui = bool(subject.surfaces & _UI)
        return (is_ui or not subject.surfaces) and bool(
            FOCUS[role_class] & topics or (is_ui and "look" in topics and "boundary" not in topics)
        )
    if subject.claim_class == "open_tbd":
        return _needs_question(role_class, subject)
    if subject.claim_class == "manual_check":
        if role_class in ("proof-design", "proof-execution"):
            return not is_etiquette(topics)
        return role_class == "closure" or (role_class == "executor" and subject.rank < 5)
    if subject.claim_class == "project_example":
        return role_class == "executor" or (role_class == "proof-design" and "testing" in topics)
    return _needs_rule(role_class, subject)


def _owned(role: Role) -> list[str]:
    """Stored data lies with the server. Tests lie everywhere."""
    owns: list[str] = ["server" if name == "persistence" else name for name in role["owns"]]
    return ["server", "web_ui", "ios", "code"] if "tests" in owns else owns


def _needed_for_release(role_class: str, subject: Subject) -> bool:
    """No agent releases. The planner must know the limits, and whoever closes a round what is left to a person."""
    if subject.claim_class == "open_tbd":
        return role_class == "planning"
    if subject.claim_class == "manual_check":
        return role_class == "closure"
    if "docs" in subject.topics:
        return role_class == "closure"
    is_limit = subject.weight >= 2 and not _ARCHITECTURE.isdisjoint(subject.topics)
    return role_class == "planning" and (is_limit or subject.claim_class == "documented_exception")


def _needs_question(role_class: str, subject: Subject) -> bool:
    if role_class == "planning":
        return True
    if subject.rank >= 5 or role_class == "router":
        return False
    return role_class in ("executor", "closure", "sync") or not FOCUS[role_class].isdisjoint(subject.topics)


def _needs_rule(role_class: str, subject: Subject) -> bool:
    if role_class == "executor":
        return True
    if role_class == "semantic-review":
        return subject.weight >= 2 and not is_etiquette(subject.topics)
    if role_class == "router" and (subject.claim_class != "confirmed_fact" or subject.rank > 1 or subject.weight < 2):
        return False
    if subject.claim_class == "documented_exception" and role_class in ("planning", "execution-package-design"):
        return subject.weight >= 3 or not FOCUS[role_class].isdisjoint(subject.topics)
    return not FOCUS[role_class].isdisjoint(subject.topics)
