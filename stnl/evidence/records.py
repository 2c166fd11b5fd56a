"""The plain records that extraction produces. They are cached as JSON, so they hold nothing else."""

from typing import Literal, TypedDict

ClaimClass = Literal[
    "confirmed_fact", "scoped_pattern", "project_example", "open_tbd", "documented_exception", "manual_check"
]
CommandKind = Literal["test", "lint", "build", "typecheck", "format"]
# `code` is product code that is neither a server, a web UI nor a native iOS app: a CLI, a library, an Android app.
SurfaceName = Literal["server", "web_ui", "ios", "code", "persistence", "tests"]


class Ref(TypedDict):
    path: str
    line: int
    end_line: int


class Statement(TypedDict):
    """A sentence, list item or table row that an agent may need: one clean line, with its lead-in."""

    text: str
    claim_class: ClaimClass
    heading: str
    line: int
    end_line: int


class DeclaredSurface(TypedDict):
    """What a kit doc says of a surface: that the project has it, or that it is out of scope."""

    name: SurfaceName
    present: bool
    paths: list[str]
    line: int


class Kit(TypedDict):
    """The structure of one doc of a Sentinel docs kit."""

    project_type: Literal["APP", "FE", "FS", "BE"] | None
    surfaces: list[DeclaredSurface]
