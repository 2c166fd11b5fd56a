"""The shape of stnl.toml. Its JSON Schema is generated from these models."""

from typing import Annotated, Literal

from pydantic import Discriminator, Field, Tag

from stnl import targets
from stnl.config.agents import Agent
from stnl.config.guard import Guard
from stnl.config.options import OUTPUTS
from stnl.evidence.records import CommandKind, SurfaceName
from stnl.team.classes import CLASSES
from stnl.text.checked_toml import Line, Table

TargetName = Literal[(*targets.NAMES, *targets.ALIASES)]  # type: ignore[valid-type]
Output = Literal[OUTPUTS]  # type: ignore[valid-type]
FineRole = Literal[tuple(role_class.fine_role for role_class in CLASSES.values())]  # type: ignore[valid-type]
Runs = Line | list[Line]
# Under [commands], a table is a folder's.
RunsOrFolder = Annotated[
    Annotated[Runs, Tag("[runs]")] | Annotated[dict[CommandKind, Runs], Tag("[folder]")],
    Discriminator(lambda value: "[folder]" if isinstance(value, dict) else "[runs]"),
]


class ModelPolicy(Table):
    """Which model each agent gets: `agents` first, then `roles`, then the three defaults."""

    reasoning_default: Line | None = Field(None, description="For the orchestrator, planner, designers and reviewer.")
    coding_default: Line | None = Field(None, description="For the coders.")
    execution_default: Line | None = Field(None, description="For the validation runner, finalizer and resync.")
    agents: dict[str, Line] = Field({}, description="By agent id.")
    roles: dict[FineRole, Line] = Field({}, description="By fine role.")  # type: ignore[valid-type]


class Models(Table):
    """The choice of models."""

    allowed_models: list[Line] = Field([], description='Strongest first. "inherit" leaves the choice to the session.')
    model_policy: ModelPolicy | None = None


class Evidence(Table):
    """Which docs are read, as gitignore-style patterns."""

    include: list[Line] = Field([], description="Docs to read besides the usual ones.")
    exclude: list[Line] = Field([], description="Docs to leave out.")


class Team(Table):
    """Corrections to the roster."""

    include: list[str] = Field([], description="Agent ids to add.")
    exclude: list[str] = Field([], description="Agent ids to leave out.")
    prefix: str = Field("", description="Put before every agent's name: lowercase letters, digits and hyphens.")


class Rules(Table):
    """Corrections to the rules. A selector is `path`, `path#heading` or `path#heading:opening words`."""

    pin: list[Line] = Field([], description="Selectors of what is always delivered.")
    drop: list[Line] = Field([], description="Selectors of what is never quoted.")
    scope: dict[str, list[Line]] = Field({}, description="The globs at which each selector's rules apply.")


class Config(Models):
    """stnl.toml"""

    targets: list[TargetName] | None = Field(None, min_length=1, description="The clients to write agents for.")
    outputs: list[Output] = Field(list(OUTPUTS), min_length=1, description="What to write for each client.")
    reference: Line | None = Field(None, description="The folder of your own copy of the bundle.")
    target: dict[TargetName, Models] = Field({}, description="Models for one client.")
    evidence: Evidence | None = None
    surfaces: dict[SurfaceName, bool] = Field({}, description="Corrections to the detected surfaces.")
    commands: dict[str, RunsOrFolder] = Field({}, description="Corrections by kind, or by folder; [] means none.")
    rules: Rules | None = None
    team: Team | None = None
    guard: Guard | None = None
    agents: dict[str, Agent] = Field({}, description="Roles of your own, and changes to the catalog's, by id.")
