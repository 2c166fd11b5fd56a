"""Role classes: the limits that no bundle, config or note can relax."""

from typing import Literal, NamedTuple

Tool = Literal["read", "search", "edit", "execute", "agent"]

# Narrowest first.
READING_SCOPES = ("routing-minimal", "minimal-verification", "review-minimal", "bounded-context", "targeted-local")


class RoleClass(NamedTuple):
    tools: tuple[Tool, ...]
    reading_scope: str
    fine_role: str
    tier: Literal["reasoning", "coding", "execution"]
    effort: Literal["high", "medium", "low"]


_READ: tuple[Tool, ...] = ("read", "search")

CLASSES = {
    "router": RoleClass((*_READ, "agent"), "routing-minimal", "round_coordinator", "reasoning", "high"),
    "planning": RoleClass(_READ, "bounded-context", "cut_planning", "reasoning", "high"),
    "proof-design": RoleClass(_READ, "targeted-local", "proof_design", "reasoning", "high"),
    "execution-package-design": RoleClass(_READ, "targeted-local", "execution_package_design", "reasoning", "high"),
    "executor": RoleClass((*_READ, "edit", "execute"), "targeted-local", "specialist_executor", "coding", "medium"),
    "design-contributor": RoleClass(_READ, "targeted-local", "ux_direction", "reasoning", "medium"),
    "proof-execution": RoleClass((*_READ, "execute"), "minimal-verification", "proof_execution", "execution", "low"),
    "semantic-review": RoleClass(_READ, "review-minimal", "semantic_review", "reasoning", "high"),
    "closure": RoleClass((*_READ, "edit"), "minimal-verification", "closure", "execution", "low"),
    "sync": RoleClass((*_READ, "edit"), "targeted-local", "sync", "execution", "low"),
}
