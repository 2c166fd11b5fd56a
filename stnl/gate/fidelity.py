"""Fidelity: `## Project specialization` says what the fact model says, no more, no stronger and with nothing lost."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stnl.gate import rules
from stnl.gate.subjects import Agent, Claim, Problem
from stnl.gate.text import folded, paragraphs, unstyled
from stnl.result import Finding
from stnl.team.rule_table import table_text

_CLASS_OF_LABEL = {
    "Confirmed facts": "confirmed_fact",
    "Scoped patterns": "scoped_pattern",
    "Documented exceptions": "documented_exception",
    "Open questions": "open_tbd",
    "Manual checks": "manual_check",
    "Examples": "project_example",
}
_STRUCTURE = ("Owned paths", "Other coders' paths", "Commands", "Rules by path")
_VALIDATION_CLASSES = ("proof-design", "proof-execution")
_UNSUPPORTED = "No claim for this agent backs the statement or its source."


class _Shown(NamedTuple):
    """A statement under its label. `offset` counts lines from the section's heading."""

    label: str
    text: str
    key: str
    offset: int


def check(agent: Agent) -> Iterator[Finding]:
    """Most targets show an agent the same facts, so these are compared once, unless a client rewrites some of them."""
    if not agent.facts:
        return
    section, evidence = "".join([part.text for part in agent.facts]), agent.evidence
    rewrites = any(agent.target.neutralise(text) != text for text in (section, evidence.text))
    case = (section, f"{agent.target.name if rewrites else ''}{_table(agent)}")
    if case not in evidence.compared:
        evidence.compared[case] = list(_compare(agent))
    for rule, message, offset in evidence.compared[case]:
        yield agent.finding(rule, message, agent.facts[0].line + offset)


def _compare(agent: Agent) -> Iterator[Problem]:
    introduction, *groups = agent.facts
    for extra in paragraphs(introduction.text)[2:]:
        yield rules.UNSUPPORTED, _UNSUPPORTED, extra.offset
    if agent.evidence.base == "declared" and "declared" not in folded(introduction.text):
        yield rules.OVERCLAIM, "The facts are only declared, and the section does not say so.", 0
    shown = [
        _Shown(group.title, text, _key(agent, text), group.line - introduction.line + offset)
        for group in groups
        for text, offset, _ in paragraphs(group.text)[1:]
    ]
    briefing = agent.spec["briefing"]
    under = {label: [entry for entry in shown if entry.label == label] for label in _STRUCTURE}
    yield from _paths(agent, under["Owned paths"], briefing["owned_paths"], "The agent does not own this path.")
    yield from _paths(agent, under["Other coders' paths"], briefing["excluded_paths"], "No other coder owns this path.")
    yield from _commands(agent, under["Commands"])
    yield from _rule_files(agent, under["Rules by path"])
    yield from _claims(agent, [entry for entry in shown if entry.label not in _STRUCTURE])


def _key(agent: Agent, text: str) -> str:
    """What is left of a statement after the client's rewrite and any formatter."""
    return "".join(unstyled(agent.target.neutralise(text)).split())


def _paths(agent: Agent, shown: list[_Shown], paths: list[str], message: str) -> Iterator[Problem]:
    keys = {_key(agent, path) for path in paths}
    return ((rules.UNSUPPORTED, message, entry.offset) for entry in shown if entry.key not in keys)


def _table(agent: Agent) -> list[str]:
    """Its instruction, then its rows."""
    table = table_text(agent.spec["briefing"]["rule_tables"][agent.target.name])
    return [line.removeprefix("- ") for line in table.split("\n") if line]


def _rule_files(agent: Agent, shown: list[_Shown]) -> Iterator[Problem]:
    yield from _paths(agent, shown, _table(agent), "No rule file has this scope.")
    keys = {entry.key for entry in shown}
    if lost := [row for row in _table(agent) if _key(agent, row) not in keys]:
        yield rules.LOST, f"The table of rule files lacks this: {lost[-1]}", shown[0].offset if shown else 0


def _commands(agent: Agent, shown: list[_Shown]) -> Iterator[Problem]:
    def key(kind: str, run: str, cwd: str) -> str:
        return _key(agent, f"{kind}: {run}" if cwd == "." else f"{kind}: {run} in {cwd}")

    shown = [entry._replace(key=entry.key.removesuffix("(example)").removesuffix("(rewritesfiles)")) for entry in shown]
    documented = {key(*command) for command in agent.evidence.commands} if shown else set()
    for entry in shown:
        if entry.key not in documented:
            yield rules.COMMANDS, "This is not a documented command of that kind and folder.", entry.offset
    if agent.role_class not in _VALIDATION_CLASSES:
        return
    # The best linter may rewrite files, and is then kept from these roles.
    best = {each[0]: each for each in reversed(agent.evidence.commands) if each[0] in ("test", "typecheck", "build")}
    briefed = [(command["kind"], command["run"], command["cwd"]) for command in agent.spec["briefing"]["commands"]]
    keys = {entry.key for entry in shown}
    for kind, run, cwd in dict.fromkeys([*briefed, *best.values()]):
        if key(kind, run, cwd) not in keys:
            yield rules.COMMANDS, f"The documented {kind} command `{run}` is missing.", shown[0].offset if shown else 0


def _claims(agent: Agent, shown: list[_Shown]) -> Iterator[Problem]:
    counted = 0
    if shown and shown[-1].label == "Not shown" and (number := re.match(r"\d{1,9}", shown[-1].key)):
        shown, counted = shown[:-1], int(number[0])
    claims = _candidates(agent, shown)
    seen: set[str] = set()
    for entry in shown:
        backing = claims.get(entry.key, [])
        seen.update(claim["claim"] for claim in backing)
        if not backing:
            yield rules.UNSUPPORTED, _UNSUPPORTED, entry.offset
        elif all(claim["class"] != _CLASS_OF_LABEL.get(entry.label) for claim in backing):
            message = f"A claim of the class `{backing[0]['class']}` is shown under another label."
            yield rules.OVERCLAIM, message, entry.offset
    yield from _lost(agent, seen, counted)


def _candidates(agent: Agent, shown: list[_Shown]) -> dict[str, list[Claim]]:
    """The agent's claims, by the key of the line that would show them. The uncited ones are read only if need be."""

    def by_key(claims: Iterable[Claim]) -> dict[str, list[Claim]]:
        keyed: dict[str, list[Claim]] = {}
        for claim in claims:
            scope = f"For {', '.join(claim['globs'])}." if claim["globs"] else ""
            keyed.setdefault(_key(agent, f"{claim['claim']} ({claim['source']}) {scope}"), []).append(claim)
        return keyed

    cited = {entry.text.rpartition("(`")[2].partition("`)")[0] for entry in shown}
    likely = by_key(claim for claim in agent.evidence.claims if claim["source"] in cited)
    return likely if all(entry.key in likely for entry in shown) else by_key(agent.evidence.claims)


def _lost(agent: Agent, seen: set[str], counted: int) -> Iterator[Problem]:
    own = (claim for claim in agent.evidence.claims if not claim["rule_file"])
    hidden = {claim["claim"]: claim for claim in own if claim["claim"] not in seen}
    if len(hidden) > counted:
        briefed = (claim["text"] for claim in agent.spec["briefing"]["claims"] if claim["text"] in hidden)
        example = hidden[next(briefed, next(iter(hidden)))]
        message = (
            f"The `{example['class']}` from `{example['source']}` is missing "
            f"(claims left out: {len(hidden)}; counted under `Not shown`: {counted})."
        )
        yield rules.LOST, message, 0
