"""Safety: no secret, invisible character or client placeholder. A finding gives the place, never the text."""

from collections.abc import Callable, Iterable, Iterator

from stnl.gate import rules
from stnl.gate.subjects import Agent, Instructions
from stnl.gate.text import Section, per_text
from stnl.result import Finding
from stnl.text.invisible import find_invisible
from stnl.text.secrets import find_secret


def check(agent: Agent) -> Iterator[Finding]:
    yield from _hazards(agent.finding, [*agent.outside_body(), *agent.sections])
    neutral = agent.target.neutralise(agent.body)
    if neutral == agent.body:
        return
    for line, (written, safe) in enumerate(zip(agent.body.split("\n"), neutral.split("\n"), strict=True), agent.line):
        if written != safe:
            column = next(index for index, letter in enumerate(written) if letter != safe[index])
            message = f"{agent.target.label} would expand the placeholder near column {column}."
            remedy = (
                "Write `${NAME}` as `$NAME`." if written[column - 1] == "$" else "Write `{{name}}` as `{{ name }}`."
            )
            yield agent.finding(rules.PLACEHOLDER, message, line, remedy)


def check_block(block: Instructions) -> Iterator[Finding]:
    return _hazards(block.finding, block.sections)


def check_file(path: str, text: str) -> Iterator[Finding]:
    """Below its header, a rule file is the same for every client, and is searched once."""
    header, closing, body = text.partition("\n---\n")
    parts = [Section(0, "", header, 1), Section(0, "", body, (header + closing).count("\n") + 1)]
    return _hazards(lambda rule, message, line: rule.at(path, message, line), parts)


def _hazards(finding: Callable[[rules.Rule, str, int], Finding], parts: Iterable[Section]) -> Iterator[Finding]:
    for part in parts:
        secret, invisible = _scan(part.text)
        if secret is not None:
            yield finding(rules.SECRET, "This line holds a token, key or password.", part.line_of(secret))
        if invisible is not None:
            column = invisible - part.text.rfind("\n", 0, invisible)
            message = f"The invisible character U+{ord(part.text[invisible]):04X} is at column {column}."
            yield finding(rules.INVISIBLE, message, part.line_of(invisible))


@per_text
def _scan(text: str) -> tuple[int | None, int | None]:
    return find_secret(text), find_invisible(text)
