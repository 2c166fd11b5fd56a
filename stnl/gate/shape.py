"""Shape: the keys, names, headings and sizes that a client needs to load an agent whole."""

import re
from collections.abc import Iterator

from stnl.artifact import Artifact
from stnl.gate import rules
from stnl.gate.subjects import NOTES_HEADING, Agent
from stnl.result import Finding
from stnl.targets.base import Target
from stnl.text.markers import FACTS_HEADING, block_markers

AGENT_BUDGET = 14_000
BLOCK_LIMIT = 4096

_LOADABLE_NAME = re.compile(r"[a-z0-9][a-z0-9_-]*")


def check(agent: Agent) -> Iterator[Finding]:
    yield from _keys(agent)
    yield from _name(agent)
    yield from _headings(agent)
    yield from _size(agent)


def _keys(agent: Agent) -> Iterator[Finding]:
    target, header = agent.target, agent.header
    for key in target.required_keys:
        if header.get(key) in (None, ""):
            yield agent.finding(rules.REQUIRED_KEY, f"The key `{key}` is missing or empty.", agent.key_line(key))
    for key, value in header.items():
        if key not in target.required_keys and key not in target.optional_keys:
            message = f"`{key}` is not a key of a managed {target.label} agent."
            yield agent.finding(rules.UNKNOWN_KEY, message, agent.key_line(str(key)))
        elif key not in agent.typed_header and not (value is None and key in target.required_keys):
            yield agent.finding(rules.KEY_VALUE, f"`{key}` has a value of the wrong type.", agent.key_line(key))
    for key, problem in target.faults(agent.typed_header, agent.role_class == "router"):
        yield agent.finding(rules.KEY_VALUE, f"`{key}` {problem}.", agent.key_line(key))


def _name(agent: Agent) -> Iterator[Finding]:
    expected = agent.spec["name"]
    if (agent.typed_header.get("name") or expected) != expected:
        yield agent.finding(rules.NAME, f"`name` must be `{expected}`, like the file.", agent.key_line("name"))
    elif not _LOADABLE_NAME.fullmatch(expected):
        remedy = "Use lowercase letters, digits and hyphens in the role's id and in `prefix`."
        yield rules.NAME.at(
            agent.path, f"Not every client loads the name `{expected}`.", agent.key_line("name"), remedy
        )


def _headings(agent: Agent) -> Iterator[Finding]:
    if not any(section[:2] == (2, "Handoff") for section in agent.template):
        yield agent.finding(rules.HEADING, "The heading `## Handoff` is missing.")
    for title, part in ((FACTS_HEADING, agent.facts), (NOTES_HEADING, agent.notes)):
        if not part:
            yield agent.finding(rules.HEADING, f"The heading `## {title}` is missing or out of order.")
    for section in agent.facts[1:]:
        if section.level <= 2:
            yield agent.finding(rules.HEADING, f"A section follows `## {FACTS_HEADING}`.", section.line)
    for section in agent.notes:
        if section.title == FACTS_HEADING:
            message = f"A note repeats the heading `## {FACTS_HEADING}`."
            yield agent.finding(rules.HEADING, message, section.line, "Give the note another heading.")
    for section in agent.sections:
        if section.level == 2 and section.title.lower().rstrip(":") == "tools":
            message = "The body has a `## Tools` section, but only the header decides an agent's tools."
            yield agent.finding(rules.TOOLS_SECTION, message, section.line)


def _size(agent: Agent) -> Iterator[Finding]:
    notes = sum(len(section.text) for section in agent.notes)
    limit = agent.target.body_limit
    if limit and len(agent.body) > limit:
        message = f"The instructions are {len(agent.body):,} characters; {agent.target.label} takes {limit:,}."
        notes_to_blame = len(agent.body) - notes <= limit
        yield agent.finding(rules.SIZE_LIMIT, message, agent.notes[0].line if notes_to_blame else None)
    generated = len(agent.text)
    if generated > AGENT_BUDGET and agent.notes:
        generated = len("\n".join(agent.text.split("\n")[: agent.notes[0].line]))
    if generated > AGENT_BUDGET:
        message = f"The agent is {generated:,} characters before its notes; the budget is {AGENT_BUDGET:,}."
        yield agent.finding(rules.SIZE_BUDGET, message)


def find_block(target: Target, path: str, text: str) -> tuple[tuple[str, int] | None, list[Finding]]:
    """The text inside stnl's block with its first line, and what is wrong with the block as a whole."""
    marks = block_markers(text, target.name)
    if not marks:
        return None, [rules.ROUTING.at(path, "stnl's routing block is missing.", 1, "Run `stnl specialize`.")]
    line = text.count("\n", 0, marks[0].start()) + 1
    if [mark[2] for mark in marks] != ["begin", "end"]:
        return None, [rules.BLOCK_MARKERS.at(path, "The block needs one begin marker and then one end marker.", line)]
    begin, end = marks
    found = []
    if (size := len(text[begin.start() : end.end()].encode())) > BLOCK_LIMIT:
        found.append(rules.BLOCK_SIZE.at(path, f"The block is {size:,} bytes; the limit is {BLOCK_LIMIT:,}.", line))
    if (limit := target.block_file_limit) and (reach := len(text[: end.start()].encode())) > limit:
        message = f"{target.label} reads the first {limit:,} bytes, and the block ends at byte {reach:,}."
        found.append(rules.BLOCK_CUT.at(path, message, line))
    return (text[begin.end() + 1 : end.start()], line + 1), found


def check_config(artifact: Artifact, text: str) -> Iterator[Finding]:
    import tomllib

    path = artifact.path
    try:
        config = tomllib.loads(text)
    except (ValueError, RecursionError) as problem:
        place = re.search(r"at line (\d+)", str(problem))
        yield rules.UNPARSEABLE.at(path, "The file is not valid TOML.", int(place[1]) if place else 1)
        return
    for table, keys in tomllib.loads(artifact.content).items():
        values = config[table] if isinstance(config.get(table), dict) else {}
        for key, expected in keys.items():
            if key not in values:
                yield rules.CONFIG_KEY.at(path, f"`{table}.{key}` is missing.", 1)
            elif values[key] != expected or type(values[key]) is not type(expected):
                place = re.search(rf"^[^#\n]*\b{key}\b", text, re.MULTILINE)
                line = text.count("\n", 0, place.start()) + 1 if place else 1
                yield rules.CONFIG_VALUE.at(
                    path, f"`{table}.{key}` keeps your value; the team assumes {expected}.", line
                )
