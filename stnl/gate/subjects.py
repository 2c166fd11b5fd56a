"""What the rules look at: an agent's file or a block, and the team that it belongs to."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypedDict

from stnl.artifact import Artifact
from stnl.gate.rules import Rule
from stnl.gate.text import Section, sections
from stnl.result import Finding
from stnl.targets.base import Access, Header, Parsed, Target
from stnl.team.classes import CLASSES
from stnl.team.records import AgentSpec, Catalog
from stnl.text.markers import FACTS_HEADING

NOTES_HEADING = "Local Notes"

_REBUILD = "`stnl specialize` rebuilds the file; add `--force` if it was edited by hand."

Claim = Mapping[str, Any]
# A finding that several files may share: its rule, its message, and its distance in lines from the start of a section.
Problem = tuple[Rule, str, int]


class Basis(TypedDict):
    """What the files are judged against. `facts` is the fact model as plain JSON."""

    targets: list[str]
    artifacts: list[Artifact]
    specs: dict[str, AgentSpec]
    catalog: Catalog
    facts: Mapping[str, Any]
    allowed_models: dict[str, list[str]]


class Team(NamedTuple):
    """The names that a file may use, and those that it may not."""

    names: tuple[str, ...]
    prefix: str
    role_ids: tuple[str, ...]  # every role of the catalog, in the team or not
    guardrails: tuple[str, ...]  # the active ones
    guardrail_ids: tuple[str, ...]


class Evidence:
    """The part of the fact model that bears on one agent."""

    def __init__(self, base: str, commands: list[tuple[str, str, str]], claims: list[Claim], text: str) -> None:
        self.base, self.commands, self.claims = base, commands, claims
        self.text = text  # all of the above, to digest or search
        self.compared: dict[tuple[str, str], list[Problem]] = {}


class Instructions:
    """Managed text that a client hands to a model: the generated `template`, then `facts`, then the user's `notes`."""

    def __init__(self, target: Target, team: Team, path: str, body: str, line: int) -> None:
        self.target, self.team, self.path, self.body, self.line = target, team, path, body, line
        self.sections = sections(body, line)
        self.template, self.facts, self.notes = self.sections, list[Section](), list[Section]()

    @cached_property
    def prose(self) -> list[Section]:
        """Everything but the quoted facts. The sentences that introduce them are the template's."""
        return [*self.template, *self.facts[:1], *self.notes]

    def in_notes(self, line: int) -> bool:
        return bool(self.notes) and line >= self.notes[0].line

    def finding(self, rule: Rule, message: str, line: int | None = None, remedy: str | None = None) -> Finding:
        """A finding whose remedy fits its place: a note is the user's to edit, and the rest is rebuilt."""
        line, remedy = line or self.line, remedy or rule.remedy
        step = remedy[0].lower() + remedy[1:]
        if self.in_notes(line):
            remedy = f"In the Local Notes of {self.path}, at line {line}: {step}"
        elif line >= self.line and not (self.facts and line >= self.facts[0].line):
            remedy = f"If the text is from your own `prompt` or bundle, mend it there: {step} {_REBUILD}"
        else:
            remedy = f"{remedy} {_REBUILD}"
        return rule.at(self.path, message, line, remedy)


class Agent(Instructions):
    """An agent's file that its client can parse."""

    def __init__(
        self, target: Target, team: Team, text: str, parsed: Parsed, spec: AgentSpec, evidence: Evidence
    ) -> None:
        super().__init__(target, team, target.path(spec["name"]), parsed.body, parsed.body_line)
        self.text, self.header, self.spec, self.evidence = text, parsed.header, spec, evidence
        self.role_class = spec["role"]["role_class"]
        self.limits = CLASSES[self.role_class]
        self.tools = tuple(tool for tool in self.limits.tools if tool in spec["role"]["tools"])
        titles = [section.title if section.level == 2 else "" for section in self.sections]
        notes = titles.index(NOTES_HEADING) if NOTES_HEADING in titles else len(titles)
        facts = titles.index(FACTS_HEADING) if FACTS_HEADING in titles[:notes] else notes
        self.template, self.facts, self.notes = self.sections[:facts], self.sections[facts:notes], self.sections[notes:]

    @cached_property
    def typed_header(self) -> Header:
        """The known keys whose values have the right type."""
        types = {**self.target.required_keys, **self.target.optional_keys}
        return {key: value for key, value in self.header.items() if key in types and isinstance(value, types[key])}

    @cached_property
    def prose(self) -> list[Section]:
        description = self.typed_header.get("description", "").replace("\n", " ")
        return [Section(0, "", description, self.key_line("description")), *super().prose]

    @cached_property
    def access(self) -> Access:
        return self.target.access(self.typed_header)

    def key_line(self, *keys: str) -> int:
        """The line of the first of `keys` that the file sets, or else 1."""
        for key in keys:
            if found := re.search(rf"^[\[\"' \t]*{re.escape(key)}[\"' \t]*[:=.\]]", self.text, re.MULTILINE):
                line = self.text.count("\n", 0, found.start()) + 1
                return 1 if self.in_notes(line) else line
        return 1

    def outside_body(self) -> Iterator[Section]:
        """The header as written and as decoded, and whatever follows the body."""
        yield Section(0, "", "\n".join(self.text.split("\n", self.line)[: self.line - 1]), 1)
        if not self.text.endswith(self.body):
            after = self.line + self.body.count("\n")
            yield Section(0, "", "\n".join(self.text.split("\n")[after - 1 :]), after)
        for key, value in self.typed_header.items():
            if isinstance(value, str) and value not in self.text:
                yield Section(0, "", value.replace("\n", " "), self.key_line(key))
