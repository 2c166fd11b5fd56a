"""Fidelity: `## Project specialization` says what the fact model says, no more, no stronger and with nothing lost."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stnl.gate import rules
from stnl.gate.subjects import Agent
from stnl.gate.text import Section, folded, paragraphs, unstyled
from stnl.result import Finding

_CLASS_OF_LABEL = {
    "Confirmed facts": "confirmed_fact",
    "Scoped patterns": "scoped_pattern",
    "Documented exceptions": "documented_exception",
    "Open questions": "open_tbd",
    "Manual checks": "manual_check",
    "Examples": "project_example",
}
_VALIDATION_CLASSES = ("proof-design", "proof-execution")


class _Line(NamedTuple):
    """A statement as shown: the label above it, and its text as a key."""

    label: str
    key: str
    line: int


def check(agent: Agent) -> Iterator[Finding]:
    if not agent.facts:
        return
    shown = [
        _Line(section.title, _key(agent, paragraph.text), section.line + paragraph.offset)
        for section in agent.facts[1:]
        for paragraph in paragraphs(section.text)[1:]
    ]
    yield from _introduction(agent, agent.facts[0])
    yield from _paths(agent, [entry for entry in shown if entry.label == "Owned paths"])
    yield from _commands(agent, [entry for entry in shown if entry.label == "Commands"])
    yield from _claims(agent, shown)


def _key(agent: Agent, text: str) -> str:
    """What is left of a statement after the client's rewrite and any formatter."""
    return "".join(unstyled(agent.target.neutralise(text)).split())


def _introduction(agent: Agent, section: Section) -> Iterator[Finding]:
    for paragraph in paragraphs(section.text)[2:]:
        yield _unsupported(agent, section.line + paragraph.offset)
    if agent.evidence.base == "declared" and "declared" not in folded(section.text):
        yield agent.finding(
            rules.OVERCLAIM, "The facts are only declared, and the section does not say so.", section.line
        )


def _unsupported(agent: Agent, line: int) -> Finding:
    return agent.finding(rules.UNSUPPORTED, "No claim for this agent backs the statement or its source.", line)


def _paths(agent: Agent, shown: list[_Line]) -> Iterator[Finding]:
    owned = {_key(agent, path) for path in agent.spec["briefing"]["owned_paths"]}
    for entry in shown:
        if entry.key not in owned:
            yield agent.finding(rules.UNSUPPORTED, "The agent does not own this path.", entry.line)


def _commands(agent: Agent, shown: list[_Line]) -> Iterator[Finding]:
    def key(kind: str, run: str, cwd: str) -> str:
        return _key(agent, f"{kind}: {run}" if cwd == "." else f"{kind}: {run} in {cwd}")

    documented = {key(*command) for command in agent.evidence.commands}
    for entry in shown:
        if entry.key not in documented:
            yield agent.finding(rules.COMMANDS, "This is not a documented command of that kind and folder.", entry.line)
    if agent.role_class not in _VALIDATION_CLASSES:
        return
    best = {command[0]: command for command in reversed(agent.evidence.commands)}
    briefed = [(command["kind"], command["run"], command["cwd"]) for command in agent.spec["briefing"]["commands"]]
    keys = {entry.key for entry in shown}
    for kind, run, cwd in dict.fromkeys([*briefed, *best.values()]):
        if key(kind, run, cwd) not in keys:
            message = f"The documented {kind} command `{run}` is missing."
            yield agent.finding(rules.COMMANDS, message, shown[0].line if shown else agent.facts[0].line)


def _claims(agent: Agent, shown: list[_Line]) -> Iterator[Finding]:
    claims = _cited_claims(agent, shown)
    seen: set[str] = set()
    counted = None
    for entry in shown:
        if entry.label == "Not shown" and counted is None and (number := re.match(r"\d[\d,]*", entry.key)):
            counted = int(number[0].replace(",", ""))
        elif entry.label in ("Owned paths", "Commands"):
            continue
        elif entry.key not in claims:
            yield _unsupported(agent, entry.line)
        else:
            seen.update(text for text, _ in claims[entry.key])
            classes = [claim_class for _, claim_class in claims[entry.key]]
            if _CLASS_OF_LABEL.get(entry.label) not in classes:
                message = f"A claim of the class `{classes[0]}` is shown under another label."
                yield agent.finding(rules.OVERCLAIM, message, entry.line)
    yield from _lost(agent, seen, counted or 0)


def _cited_claims(agent: Agent, shown: list[_Line]) -> dict[str, list[tuple[str, str]]]:
    """The text and class of the agent's claims, by the line that would show them. Most of a large model is skipped."""
    everything = "".join([entry.key for entry in shown])
    sources = {source for _, _, source in agent.evidence.claims}
    cited = {source for source in sources if f"({_key(agent, source)})" in everything}
    claims: dict[str, list[tuple[str, str]]] = {}
    for text, claim_class, source in agent.evidence.claims:
        if source in cited:
            claims.setdefault(_key(agent, f"{text} ({source})"), []).append((text, claim_class))
    return claims


def _lost(agent: Agent, seen: set[str], counted: int) -> Iterator[Finding]:
    hidden = {text: (claim_class, source) for text, claim_class, source in agent.evidence.claims if text not in seen}
    if len(hidden) <= counted:
        return
    briefed = [claim["text"] for claim in agent.spec["briefing"]["claims"] if claim["text"] in hidden]
    claim_class, source = hidden[briefed[0] if briefed else next(iter(hidden))]
    message = (
        f"{len(hidden)} of this agent's claims are not shown, and only {counted} are counted under `Not shown`. "
        f"One is the `{claim_class}` from `{source}`."
    )
    yield agent.finding(rules.LOST, message, agent.facts[0].line)
