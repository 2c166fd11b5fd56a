"""Which claims each role needs. That follows from its class and the paths that it owns."""

from stnl.facts.globs import may_meet
from stnl.facts.model import Claim, FactModel
from stnl.team.assignment import paths_of
from stnl.team.records import Role

# The classes that change or judge code, or plan a change to it. They get the table of rule files in every client.
ON_CODE = frozenset({"executor", "semantic-review", "planning", "execution-package-design"})

_ARCHITECTURE = frozenset({"boundary", "contract", "data", "security"})
_PROOF = frozenset({"testing", "checks"})
# Of the rules that stand in agents' own files, coders and reviewers get all, and other classes those on these topics.
_FOCUS: dict[str, frozenset[str]] = {
    "router": frozenset({"approval", "workflow"}),
    "planning": _ARCHITECTURE | {"scope", "approval", "workflow"},
    "proof-design": _PROOF | {"performance"},
    "execution-package-design": _ARCHITECTURE | {"protected", "stack"},
    "design-contributor": frozenset({"design", "design-system"}),
    "proof-execution": _PROOF,
    "closure": frozenset({"docs"}),
    "sync": frozenset({"docs"}),
}


def address(claims: list[Claim], roles: dict[str, Role], facts: FactModel) -> None:
    """Fill in each claim's `affected_agents`."""
    paths = {name: reach_of(role, facts) for name, role in roles.items() if not role["external"]}
    for claim in claims:
        claim.affected_agents = [name for name in paths if _needs(roles[name], paths[name], claim)]


def reach_of(role: Role, facts: FactModel) -> list[str]:
    """The paths that a coder works on. It is empty for the other roles, which work anywhere."""
    return (role["paths"] or paths_of(role, facts)) if role["role_class"] == "executor" else []


def _needs(role: Role, paths: list[str], claim: Claim) -> bool:
    role_class = role["role_class"]
    if claim.notes or (paths and not may_meet(claim.globs, paths)):
        return False
    if claim.rule_file:
        return role_class in ON_CODE or (role_class == "router" and "workflow" in claim.topics)
    if "non-goal" in claim.topics:
        return role_class == "planning"
    if claim.claim_class == "open_tbd":
        return role_class == "planning" or (claim.from_kit and role_class in ("executor", "closure", "sync"))
    if claim.claim_class == "manual_check":
        return role_class.startswith("proof") or (claim.from_kit and role_class in ("executor", "closure"))
    if claim.claim_class == "project_example":
        return role_class == "executor"
    if role_class in ("executor", "semantic-review"):
        return True
    is_basic = claim.from_kit and claim.claim_class in ("confirmed_fact", "documented_exception")
    return (is_basic and role_class == "planning") or not _FOCUS[role_class].isdisjoint(claim.topics)
