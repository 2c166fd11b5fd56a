"""The fact model: everything stnl believes about a repository, and the evidence for it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from stnl.evidence.records import ClaimClass, CommandKind, SurfaceName


class _Fact(BaseModel):
    # Only FactModel's schema is built, and only when it is first used: building one per class costs a rebuild 10 ms.
    model_config = ConfigDict(defer_build=True, validate_by_name=True, serialize_by_alias=True, extra="forbid")


class EvidenceRef(_Fact):
    path: str
    line: int = 1
    end_line: int = 1


class Claim(_Fact):
    claim: str = Field(description="The block on one line, after its lead-in.")
    claim_class: ClaimClass = Field(alias="class")
    scope: str
    source: str = Field(description="What is cited with it: path#heading.")
    affected_agents: list[str] = Field(default=[], description="Left for the team to fill in.")
    confidence: Literal["high", "medium", "low"]
    notes: str = Field(default="", description="Why it is withheld, if it is.")
    evidence_refs: list[EvidenceRef]
    priority: int = Field(description="The model's score, which is a hundred times the log-odds that it is a rule.")
    topics: list[str]
    surfaces: list[SurfaceName] = Field(description="The surfaces it is limited to; empty for all.")
    globs: list[str] = Field(description="Where it applies; empty for everywhere.")
    from_kit: bool
    rule_file: str = Field(
        description="The name of the rule file that quotes it; empty if it is for agents' own files."
    )


class Quote(_Fact):
    """A claim as a rule file shows it. `text` is Markdown for one list item, of `listed` under its `lead`."""

    text: str
    lead: str
    listed: int
    claim_class: ClaimClass
    title: str
    headings: list[str]
    source: str


class Pointer(_Fact):
    """A line of the index: `when` to read a doc, and its best sections. `more` counts its rules that lack room."""

    path: str
    when: str
    anchors: list[str]
    more: int


class RuleSet(_Fact):
    """All that is said for one scope, in the docs' own order. `elsewhere` holds folders with yet more docs."""

    name: str
    globs: list[str]
    quotes: list[Quote]
    pointers: list[Pointer]
    elsewhere: list[str]


class AgentFile(_Fact):
    """A file that maintainers wrote for agents, or one that such a file imports."""

    path: str
    text: str
    globs: list[str]
    imported_by: str


class Command(_Fact):
    kind: CommandKind
    run: str
    cwd: str
    path: str = Field(default=".", description="The folder that it checks, which may lie below `cwd`.")
    writes: bool = Field(False, description="Whether it rewrites source files, as a formatter or `lint --fix` does.")
    scope: Literal["folder", "packages", "package", "each", "one"] = Field(
        default="folder",
        description="What it checks: its folder; the packages below it, which have their own commands; one of those; "
        "each package that its `cwd` stands for; or one test or package, to be filled in.",
    )
    surfaces: list[SurfaceName] = Field(description="The surfaces it serves; empty for the whole repository.")
    evidence_refs: list[EvidenceRef]


class Surface(_Fact):
    present: bool
    reason: str
    paths: list[str] = Field(description="The folders that hold it; '.' is the root.")
    patterns: list[str] = Field(default=[], description="Files and folders that recur, such as `app/**/route.ts`.")
    other_paths: list[str] = Field(
        default=[], description="Scripts, examples and other sources outside the product, which its coder also owns."
    )
    open_paths: list[str] = Field(default=[], description="Those of `paths` that may as well be another surface's.")
    evidence_refs: list[EvidenceRef]


class Unit(_Fact):
    path: str
    name: str
    stack: list[str]
    surfaces: list[SurfaceName]


class FactModel(_Fact):
    base: Literal["observed", "declared"]
    project_type: Literal["APP", "FE", "FS", "BE"] | None
    surfaces: dict[SurfaceName, Surface]
    units: list[Unit]
    commands: list[Command]
    claims: list[Claim]
    rule_sets: list[RuleSet]
    agent_files: list[AgentFile]
