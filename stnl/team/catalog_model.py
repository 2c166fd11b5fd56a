"""The shape of a bundle's catalog.toml. A role may be narrower than its class, never wider."""

import os
from functools import cache
from typing import Annotated, get_args

import rtoml
from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from stnl.evidence.records import SurfaceName
from stnl.shipped import REFERENCE
from stnl.team.bundle import CATALOG
from stnl.team.classes import CLASSES, READING_SCOPES, Tool
from stnl.team.roles import MIN_FACTS_BUDGET, ROLE_ID
from stnl.text.checked_toml import Line, Table, one_of, refusal


def _loadable(name: str) -> str:
    if not ROLE_ID.fullmatch(name):
        raise refusal("is not a name that every client loads.", "Use lowercase letters, digits and hyphens.")
    return name


RoleId = Annotated[str, AfterValidator(_loadable)]
ClassName = Annotated[str, one_of(CLASSES)]
ReadingScope = Annotated[str, one_of(READING_SCOPES)]
SignalName = Annotated[str, one_of(["always", *get_args(SurfaceName), "coder", "design", "review", "resync"])]


class RoleEntry(Table):
    role_class: ClassName = Field(alias="class")
    description: Line
    template: Line | None = None
    tools: list[Tool] | None = Field(None, min_length=1)
    reading_scope_class: ReadingScope | None = None
    when: list[SignalName] | None = None
    owns: list[SurfaceName] = Field([])
    aliases: list[Line] = Field([])
    facts_budget: int = Field(MIN_FACTS_BUDGET, ge=MIN_FACTS_BUDGET)

    @field_validator("tools", "reading_scope_class", "owns")
    @classmethod
    def _within_class(cls, value: list[str] | str, info: ValidationInfo) -> list[str] | str:
        if "role_class" not in info.data:
            return value
        name = info.data["role_class"]
        limits, beyond = CLASSES[name], f"which is beyond the class `{name}`."
        if info.field_name == "tools" and (extra := [tool for tool in value if tool not in limits.tools]):
            raise refusal(f"grants `{extra[0]}`, {beyond}", f"Keep to these tools: {', '.join(limits.tools)}.")
        if value in READING_SCOPES[READING_SCOPES.index(limits.reading_scope) + 1 :]:
            raise refusal(f"is `{value}`, {beyond}", f"Use `{limits.reading_scope}`.")
        if info.field_name == "owns" and value and name != "executor":
            raise refusal(f"claims product code, {beyond}", "Remove `owns`, or use the class `executor`.")
        return value


class GuardrailEntry(Table):
    surface: SurfaceName
    checklist: Line | None = None


@cache
def _standard_round() -> dict[str, list[str]]:
    with open(os.path.join(REFERENCE, CATALOG), encoding="utf-8") as file:
        steps: dict[str, list[str]] = rtoml.load(file)["round"]
    return steps


class RoundEntry(Table):
    order: list[ClassName]
    always: list[ClassName]
    with_coder: list[ClassName]
    quick: list[ClassName]

    @field_validator("*")
    @classmethod
    def _drops_nothing(cls, classes: list[str], info: ValidationInfo) -> list[str]:
        for name in _standard_round()[str(info.field_name)]:
            if name not in classes:
                raise refusal(f"lacks `{name}`.", f"Put `{name}` back: a bundle may only add to the round.")
        return list(dict.fromkeys(classes))


class CatalogFile(Table):
    version: Line
    round: RoundEntry = Field(default_factory=lambda: RoundEntry(**_standard_round()))
    roles: dict[RoleId, RoleEntry]
    guardrails: dict[str, GuardrailEntry] = Field({})

    @field_validator("roles")
    @classmethod
    def _staff_the_round(cls, roles: dict[str, RoleEntry], info: ValidationInfo) -> dict[str, RoleEntry]:
        classes = [role.role_class for role in roles.values()]
        for needed in info.data["round"].always if "round" in info.data else ():
            if needed not in classes:
                raise refusal(f"has no role of the class `{needed}`.", "Restore that role: every team needs it.")
        if classes.count("router") > 1:
            raise refusal("has more than one role of the class `router`.", "Keep one router.")
        return roles
