"""The shape of stnl.toml. Its JSON Schema is generated from these models."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from stnl import targets
from stnl.config.options import TARGET_ALIASES
from stnl.evidence.records import CommandKind, SurfaceName
from stnl.team.classes import CLASSES

TargetName = Literal[(*targets.NAMES, *TARGET_ALIASES)]  # type: ignore[valid-type]
FineRole = Literal[tuple(role_class.fine_role for role_class in CLASSES.values())]  # type: ignore[valid-type]
Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True, protected_namespaces=())


class ModelPolicy(_Table):
    """Which model each agent gets: `agents` first, then `roles`, then the three defaults."""

    reasoning_default: Line | None = Field(None, description="For the orchestrator, planner, designers and reviewer.")
    coding_default: Line | None = Field(None, description="For the coders.")
    execution_default: Line | None = Field(None, description="For the validation runner, finalizer and resync.")
    agents: dict[str, Line] = Field({}, description="By agent id.")
    roles: dict[FineRole, Line] = Field({}, description="By fine role.")  # type: ignore[valid-type]


class Models(_Table):
    """The choice of models."""

    allowed_models: list[Line] = Field([], description='Strongest first. "inherit" leaves the choice to the session.')
    model_policy: ModelPolicy | None = None


class Evidence(_Table):
    """Which docs are read, as gitignore-style patterns."""

    include: list[Line] = Field([], description="Docs to read besides the usual ones.")
    exclude: list[Line] = Field([], description="Docs to leave out.")


class Team(_Table):
    """Corrections to the roster."""

    include: list[str] = Field([], description="Agent ids to add.")
    exclude: list[str] = Field([], description="Agent ids to leave out.")
    prefix: str = Field("", description="Put before every agent's name: lowercase letters, digits and hyphens.")


class Config(Models):
    """stnl.toml"""

    targets: list[TargetName] | None = Field(None, min_length=1, description="The clients to write agents for.")
    reference: Line | None = Field(None, description="The folder of your own copy of the bundle.")
    target: dict[TargetName, Models] = Field({}, description="Models for one client.")
    evidence: Evidence | None = None
    surfaces: dict[SurfaceName, bool] = Field({}, description="Corrections to the detected surfaces.")
    commands: dict[CommandKind, Line | list[Line]] = Field({}, description="Corrections; [] means there is none.")
    team: Team | None = None
