"""Turns a passage into a statement: what it is about, and which paths it cites."""

import re
import zlib

from stnl.evidence.docs.markdown import Block
from stnl.evidence.docs.passages import Passage
from stnl.evidence.docs.sentences import cues_of, is_verb, terms_of
from stnl.evidence.docs.vocabulary import CODE_SPAN, tagged, word_set, words_of
from stnl.evidence.records import Statement
from stnl.repo.paths import basename
from stnl.text.sanitize import redact

_PATH = re.compile(r"(?<![\w/\\.:@~$}>*-])(?:\.{1,2}/)*\.?[\w@-][\w.@-]*(?:[/\\][\w.@*<>{}\[\]$()-]*)+")
_AREA_OF_SUFFIX = {
    "tsx": "web_ui",
    "jsx": "web_ui",
    "vue": "web_ui",
    "css": "web_ui",
    "swift": "ios",
    "sql": "persistence",
}


def statement_of(passage: Passage, blocks: list[Block]) -> Statement:
    text, section, cues = _inert(passage.text), passage.section, passage.cues
    if passage.first.kind == "row" or passage.text != passage.own or passage.last is not passage.first:
        text = redact(text)  # Joining a name and a value can make a secret of them.
    if passage.text != passage.own:
        cues = cues | cues_of(words_of(passage.text))
    paths = _paths(text)
    claim_class = passage.verdict.claim_class
    is_narrow = "layer" in cues or any(_is_about(path, text) for path in paths)
    is_global = section.binding or section.kind == "stack"
    if claim_class == "confirmed_fact" and (section.local or (is_narrow and not is_global)):
        claim_class = "scoped_pattern"
    outermost = passage.first
    while outermost.parent >= 0 and blocks[outermost.parent].kind == "item":
        outermost = blocks[outermost.parent]
    named = tagged("area:", cues) or sorted({_AREA_OF_SUFFIX.get(path.rpartition(".")[2], "") for path in paths} - {""})
    subject = _subject_areas(passage.own) if named else []
    linked = " ".join(target for _, target in passage.first.links)
    may_be_absent = "creating" in cues or claim_class == "open_tbd"
    statement: Statement = {
        "text": text,
        "claim_class": claim_class,
        "heading": section.anchor,
        "line": passage.first.line,
        "end_line": passage.last.end_line,
        "block": zlib.crc32(f"{section.anchor} {outermost.text[:60]}".encode()),
        "weight": passage.verdict.weight,
        "unsure": not section.sure,
        "binding": section.binding,
        "topics": sorted({*section.topics, *tagged("topic:", cues)}),
        "areas": subject or list(section.areas) or named,
        "areas_from": "subject" if subject else "heading" if section.areas else "words",
        "paths": paths,
        "needs": [path for path in paths if not may_be_absent and basename(path.rstrip("/")) not in linked],
        "terms": terms_of(passage.own if text == passage.text else text),
    }
    if passage.first.lead_in.endswith(":") and passage.first.lead_in[-20:] in text:
        statement["lead_line"] = blocks[passage.first.parent].end_line
    return statement


def _inert(text: str) -> str:
    """Text that can't open a comment or start a block of its own."""
    if "<!--" in text:
        text = re.sub(f"{CODE_SPAN.pattern}|<!--", lambda match: "`<!--`" if match[0] == "<!--" else match[0], text)
    if re.match(r"\d+[.)] |[*<~\[]|```", text) and not CODE_SPAN.match(text):
        text = re.sub(r"^\d+[.)] |^(?:[*~]|```)[*~` ]*", "", text)
    return text


def _paths(text: str) -> list[str]:
    """The paths in code spans, and those in prose that end in a file's suffix or a slash. Backslashes become `/`."""
    if "/" not in text and "\\" not in text:
        return []
    found = []
    for match in _PATH.finditer(text):
        path = match[0].rstrip(".)").replace("\\", "/")
        is_quoted = text[match.start() - 1 : match.start()] == "`" and text[match.end() : match.end() + 1] in "`:#"
        is_file = path.rpartition(".")[2] in word_set("suffixes") and "." in path.rpartition("/")[2]
        if (is_file or "\\" not in match[0]) and (
            is_quoted
            or (text.count("`", 0, match.start()) % 2 == 0 and (path[-1] == "/" or (is_file and path.count(".") == 1)))
        ):
            found.append(path)
    return list(dict.fromkeys(found))


def _is_about(path: str, text: str) -> bool:
    """A doc, a tool's config or a path in passing doesn't limit a rule to one place."""
    before = text.partition(path)[0]
    return not (
        path.lower().endswith((".md", "docs/"))
        or path.startswith(".g")
        or before.endswith(("(see `", "(e.g. `", "(e.g., `"))
    )


def _subject_areas(text: str) -> list[str]:
    """The areas named before the verb, as in "React components must not call the backend"."""
    words = words_of(text)[:5]
    end = next((at for at, word in enumerate(words) if word in word_set("subject-ends")), 3)
    if words and is_verb(words[0]):
        return []
    return tagged("area:", cues_of(words[:end]))
