"""The plain records that describe a team. They are cached as JSON, so they hold nothing else."""

from typing import Literal, NotRequired, TypedDict

from stnl.evidence.records import ClaimClass, CommandKind, SurfaceName
from stnl.result import Finding
from stnl.team.classes import Tool


class Role(TypedDict):
    """One entry of the bundle's catalog, or of `[agents]` in stnl.toml, which alone sets the last five keys."""

    id: str
    role_class: str
    description: str
    template: str  # empty for a role that stnl.toml adds
    tools: list[Tool]
    reading_scope_class: str
    when: list[str]
    owns: list[SurfaceName]
    aliases: list[str]
    facts_budget: int
    paths: list[str]  # what an executor owns, as folders and files; patterns for any other class
    mcp: list[str]  # `server/tool` or `server/*`
    effort: str | None
    prompt: str | None  # the mission, in place of the template
    external: bool  # hand-written: in the round, but never rendered


def installed_name(role: Role, prefix: str) -> str:
    """What the client knows the agent by."""
    return role["id"] if role["external"] else prefix + role["id"]


class Guardrail(TypedDict):
    id: str
    checklist: str
    surface: SurfaceName


class Round(TypedDict):
    """Role classes: their order, those that every team needs, those that a coder needs, and those of a quick round."""

    order: list[str]
    always: list[str]
    with_coder: list[str]
    quick: list[str]


class Catalog(TypedDict):
    version: str
    round: Round
    roles: dict[str, Role]
    guardrails: dict[str, Guardrail]


class BriefedCommand(TypedDict):
    kind: CommandKind
    run: str
    cwd: str
    writes: bool
    is_sample: NotRequired[bool]


class BriefedClaim(TypedDict):
    text: str
    claim_class: ClaimClass
    source: str
    globs: list[str]


class Row(TypedDict):
    """With no `globs`, the file applies everywhere. `is_own` says that it holds what maintainers wrote for agents."""

    globs: list[str]
    path: str
    is_own: bool


class Table(TypedDict):
    """`by_itself` says that the client loads these files. `rest` is a file with all rows, if they are too many."""

    by_itself: bool
    rows: list[Row]
    rest: str


class Briefing(TypedDict):
    """What one agent is told about the project. It holds no line numbers, so moving a line rebuilds nothing."""

    base: Literal["observed", "declared"]
    owned_paths: list[str]
    excluded_paths: list[str]
    commands: list[BriefedCommand]
    rule_tables: dict[str, Table]  # by client
    process_rules: list[BriefedClaim]  # for a client that doesn't load the rule file that holds them
    claims: list[BriefedClaim]
    overflow: int
    overflow_sources: list[str]


class Member(TypedDict):
    """What one agent knows of another. Only a specialist, which is routed by it, has a `description`."""

    name: str
    role_class: str
    owns: list[SurfaceName]
    paths: list[str]
    unsaid: NotRequired[list[str]]  # paths that no briefing lists, and the guard leaves open
    absent: NotRequired[list[SurfaceName]]  # those of `owns` that the project lacks
    description: NotRequired[str]
    external: NotRequired[bool]


class AgentSpec(TypedDict):
    """All that rendering needs for one agent. `models` maps a target to its model; None inherits the session's."""

    role: Role
    name: str
    bundle_version: str
    models: dict[str, str | None]
    team: dict[str, Member]
    guardrails: list[Guardrail]
    risk_tracks: list[str]
    round: Round
    kit: bool
    skills: bool  # whether it gets the client's skill tool
    briefing: Briefing


class Decision(TypedDict):
    """Why a catalog role is in or out of the team."""

    id: str
    included: bool
    reason: str


class Roster(TypedDict):
    """The team that the evidence calls for, and the warnings met on the way."""

    decisions: list[Decision]
    risk_tracks: list[str]
    has_kit: bool
    has_skills: bool
    findings: list[Finding]
