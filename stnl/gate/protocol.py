"""Protocol: the fixed markers are in the template, and nothing asks for state outside the chat and `docs/**`."""

import re
from collections.abc import Iterator

from stnl.gate import markers, rules
from stnl.gate.subjects import Agent, Instructions
from stnl.gate.text import folded, per_text, plain
from stnl.gate.wording import mentions
from stnl.result import Finding

# Patterns match unstyled, lower-case text, in which `execution_brief.md` reads "executionbrief.md".
_ABOUT_HANDOFFS = r"handoff|hand-off|\bbrief\b|\bpack\b|(?:execution|work) package|your (?:plan|verdict)"
_ABOUT_MEMORY = r"remember|learn|memor(?:y|ies)|memória|\bnotes\b|\bfacts\b|decisions|between (?:sessions|rounds)"
# (rule, what is asked for, clues, pattern, what the sentence must also be about)
_REQUESTS = (
    (
        rules.HANDOFF_FILE,
        "a handoff in a file",
        (".md", ".txt", ".json", " file", "to disk"),
        r"(?:execution-?(?:brief|package)|validation-?pack|correction-?pack)\.(?:md|txt|json)\b"
        r"|(?:execution (?:brief|package)|validation pack|handoffs?) (?:to|in|into|as) (?:a file|disk|\S+\.md\b)",
        "",
    ),
    (
        rules.TEMP_PATH,
        "a client's temporary files",
        ("workspacestorage", "chat-session-resources"),
        r"workspacestorage|chat-session-resources",
        "",
    ),
    (
        rules.TEMP_PATH,
        "a handoff in a temporary file",
        ("tmp", "temp", "scratchpad", "content.txt"),
        r"/tmp\b|\$tmpdir|%temp%|scratchpad|content\.txt|\btemp(?:orary)? (?:file|folder|director|path)",
        _ABOUT_HANDOFFS,
    ),
    (
        rules.OUTSIDE_MEMORY,
        "memory outside `docs/**`",
        ("memor", "memór"),
        r"(?<![\w.])/memories\b|vscode/memory|savememory|memory[ -](?:tool|bank)|(?<!\S)(?!docs/)(?:\S*/)?\.?memory\.md"
        r"|(?:persistent|external|long-term|repo|repository|agent|your) memory(?! (?:usage|use|limit|leak|foot|budget))"
        r"|memória (?:externa|persistente|do repo)",
        "",
    ),
    (
        rules.OUTSIDE_MEMORY,
        "memory outside `docs/**`",
        ("~/", "$home", "outside"),
        r"~/|\$home|outside docs",
        _ABOUT_MEMORY,
    ),
)


def check(agent: Agent) -> Iterator[Finding]:
    yield from _missing(agent, rules.MARKER, (*markers.EVERY_ROLE, *markers.BY_CLASS[agent.role_class]))
    if agent.role_class == "router" and any(mate["role_class"] == "executor" for mate in agent.spec["team"].values()):
        yield from _missing(agent, rules.MARKER, markers.ROUTER_OF_CODERS)
    if agent.target.routes_via_parent:
        yield from _routing(agent, markers.ROUTER if agent.role_class == "router" else markers.WORKER)
    yield from _consistency_heading(agent)
    yield from _forbidden_requests(agent)


def check_block(block: Instructions) -> Iterator[Finding]:
    yield from _routing(block, markers.PARENT)
    yield from _forbidden_requests(block)


def _routing(subject: Instructions, required: tuple[str, ...]) -> Iterator[Finding]:
    return _missing(subject, rules.ROUTING, (*required, *markers.BY_CLIENT.get(subject.target.name, ())))


def _missing(subject: Instructions, rule: rules.Rule, required: tuple[str, ...]) -> Iterator[Finding]:
    """Only the template counts: neither a quoted claim nor a note can stand in for a marker."""
    for marker in _absent(tuple([section.text for section in subject.template]), required):
        yield subject.finding(rule, f"The marker `{marker}` is missing.")


@per_text
def _absent(texts: tuple[str, ...], required: tuple[str, ...]) -> list[str]:
    exact, lower = " ".join(map(plain, texts)), " ".join(map(folded, texts))
    return [
        marker
        for marker in required
        if not (_has_word(exact, plain(marker)) if marker.isupper() else _has_word(lower, folded(marker)))
    ]


def _has_word(text: str, word: str) -> bool:
    """Whether `word` occurs other than inside a longer one, as READY does in ROUTE_READY."""
    start = text.find(word)
    while start >= 0:
        end = start + len(word)
        if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
            return True
        start = text.find(word, end)
    return False


def _consistency_heading(agent: Agent) -> Iterator[Finding]:
    title = markers.CONSISTENCY_HEADING
    canonical = next((section for section in agent.template if section[:2] == (2, title)), None)
    if not canonical:
        yield agent.finding(rules.CONSISTENCY_HEADING, f"The heading `## {title}` is missing.")
    for section in agent.prose:
        if title.lower() not in folded(section.text):
            continue
        if section is not canonical and section.title.lower().rstrip(":") == title.lower():
            message = f"A second form of the heading `## {title}`."
            yield agent.finding(rules.CONSISTENCY_HEADING, message, section.line, "Remove this heading.")
        if legacy := re.search(rf"^[ \t*_]*{title}[*_]*:", section.text, re.MULTILINE):
            message = f"The legacy line `{title}:` remains."
            yield agent.finding(rules.CONSISTENCY_HEADING, message, section.line_of(legacy.start()), "Remove the line.")


def _forbidden_requests(subject: Instructions) -> Iterator[Finding]:
    for section in subject.prose:
        for rule, what, offset in _requests(section.text):
            yield subject.finding(rule, f"The text asks for {what}.", section.line + offset)


@per_text
def _requests(text: str) -> list[tuple[rules.Rule, str, int]]:
    return [
        (rule, what, sentence.offset)
        for rule, what, clues, pattern, topic in _REQUESTS
        for sentence, match in mentions(text, clues, pattern)
        if re.search(topic, sentence.text) and sentence.asks_for(*match.span())
    ]
