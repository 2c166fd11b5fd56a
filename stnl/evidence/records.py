"""The plain records that extraction produces. They are cached as JSON, so they hold nothing else."""

from typing import Literal, TypedDict

ClaimClass = Literal[
    "confirmed_fact", "scoped_pattern", "project_example", "open_tbd", "documented_exception", "manual_check"
]
RULES: tuple[ClaimClass, ...] = ("confirmed_fact", "scoped_pattern")
# By the topic that speaks of each.
RISK_TRACKS = {
    "security": "security",
    "performance": "performance",
    "data": "migration/schema",
    "observability": "observability/release safety",
}
CommandKind = Literal["test", "lint", "build", "typecheck", "format", "setup"]
# `code` is product code that is neither a server, a web UI nor a native iOS app: a CLI, a library, an Android app.
SurfaceName = Literal["server", "web_ui", "ios", "code", "persistence", "tests"]


class Ref(TypedDict):
    path: str
    line: int
    end_line: int


# From this rank on, a doc is about one feature, decision or plan, or is for users.
MINOR_RANK = 4
# Stands where long code or a list is left out of a quote.
CUT = "[…]"
# The score from which a statement is quoted, and that from which its section is worth pointing to.
QUOTED = -40
SURE = 105  # From here on it is quoted even where maintainers have told agents what matters.
NOTED = -135


class Statement(TypedDict):
    """A whole block that an agent may need. `text` is Markdown for one list item, to be shown under its `lead`.

    `listed` counts the blocks under that lead, quoted or not.
    `declared` says that a heading gave the class. `headings` lack the doc's title, and `anchor` leads to the last.
    `subjects` say what it is about, as `area:server`, `kind:tests` and `language:python` do.
    `areas` are all that its words name. `paths` are those that it cites, and `place` is one that it opens with.
    """

    text: str
    lead: str
    listed: int
    claim_class: ClaimClass
    declared: bool
    score: int
    too_long: bool
    headings: list[str]
    anchor: str
    line: int
    end_line: int
    topics: list[str]
    subjects: list[str]
    areas: list[str]
    place: str
    paths: list[str]


class NearMiss(TypedDict):
    """A block that is not quoted, and may yet be a rule."""

    anchor: str
    score: int


class Authored(TypedDict):
    """A file that was written for agents. Its `globs` start at the repository's root, and none means everywhere.

    An `on_demand` one is read only `when` its description fits the task. `imports` are as written.
    """

    text: str
    globs: list[str]
    on_demand: bool
    when: str
    imports: list[str]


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
