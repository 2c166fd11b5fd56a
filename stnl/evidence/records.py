"""The plain records that extraction produces. They are cached as JSON, so they hold nothing else."""

from typing import Literal, NotRequired, TypedDict

ClaimClass = Literal[
    "confirmed_fact", "scoped_pattern", "project_example", "open_tbd", "documented_exception", "manual_check"
]
RULES: tuple[ClaimClass, ...] = ("confirmed_fact", "scoped_pattern")
CommandKind = Literal["test", "lint", "build", "typecheck", "format"]
# `code` is product code that is neither a server, a web UI nor a native iOS app: a CLI, a library, an Android app.
SurfaceName = Literal["server", "web_ui", "ios", "code", "persistence", "tests"]


class Ref(TypedDict):
    path: str
    line: int
    end_line: int


class Statement(TypedDict):
    """A sentence, list item or table row that an agent may need: one clean line, with its lead-in.

    `heading` is its section's anchor, and `block` identifies the paragraph or outermost item that it is part of.
    `weight` runs from 0 (a passing fact) to 4 (a firm rule in a list of rules). An `unsure` statement may be meant for
    the product's users. A `binding` one stands among a kit's global rules, so that no word of it narrows its class.
    `areas` are the parts of the product that it is about, as told by its subject, by a heading or by its other words.
    `paths` are the ones it cites, of which those in `needs` must exist for it to hold.
    `lead_line` is the last line of the lead-in that the text opens with.
    """

    text: str
    claim_class: ClaimClass
    heading: str
    line: int
    end_line: int
    lead_line: NotRequired[int]
    block: int
    weight: int
    unsure: bool
    binding: bool
    topics: list[str]
    areas: list[str]
    areas_from: Literal["subject", "heading", "words"]
    paths: list[str]
    needs: list[str]
    terms: str


class DeclaredSurface(TypedDict):
    """What a kit doc says of a surface: that the project has it, or that it is out of scope."""

    name: SurfaceName
    present: bool
    paths: list[str]
    line: int


class Kit(TypedDict):
    """The structure of one doc of a Sentinel docs kit. `resolved` holds the ids of the questions that it closes."""

    project_type: Literal["APP", "FE", "FS", "BE"] | None
    surfaces: list[DeclaredSurface]
    resolved: list[str]
