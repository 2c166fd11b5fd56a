"""One doc's bytes in, all that it says out. Pure, so that the result can be cached by content."""

import re
from typing import NotRequired, TypedDict

from stnl.evidence.docs.kit import declarations, is_kit_doc
from stnl.evidence.docs.markdown import Block, front_matter, parse_blocks
from stnl.evidence.docs.mentions import Mention, find_mentions
from stnl.evidence.docs.passages import Cutter, Passage
from stnl.evidence.docs.roster_signs import find_signs
from stnl.evidence.docs.sections import Outline, is_a_name
from stnl.evidence.docs.sources import Source, has_kit_path, home_of, source_of
from stnl.evidence.docs.statements import statement_of
from stnl.evidence.records import Kit, Statement
from stnl.repo.tree import MAX_BYTES
from stnl.result import Finding, error, warning
from stnl.text.sanitize import quotable

_STATUS = r"(?i)status\W{1,6}(?:\w+ )?(superseded|deprecated|rejected|obsolete|substitu|rejeitad|propos|draft)"
_SAMPLE_FREE = frozenset({"", "sh", "bash", "shell", "console", "zsh", "text", "txt", "powershell", "mermaid"})


class Doc(TypedDict):
    """All that one doc says.

    `rank` is 0 for the docs that matter most to a contributor. `scope` holds the folders that it speaks for, and is
    empty for the whole repository. `signals` names the signs in it that the roster looks for.
    `teaches` is set where it shows how to use something. `skipped` says why none of it is used.
    """

    path: str
    rank: int
    statements: list[Statement]
    mentions: list[Mention]
    kit: Kit | None
    findings: list[Finding]
    scope: list[str]
    signals: list[str]
    teaches: bool
    skipped: NotRequired[str]


def read_doc(path: str, data: bytes) -> Doc:
    source = source_of(path)
    doc = Doc(
        path=path,
        rank=source.rank,
        statements=[],
        mentions=[],
        kit=None,
        findings=[],
        scope=[],
        signals=[],
        teaches=False,
    )
    text = _decode(path, data)
    if not isinstance(text, str):
        return {**doc, "findings": [text], "skipped": text["message"]}
    blocks, header = parse_blocks(text), front_matter(text)
    status = _status(header, blocks) if source.genre == "decision" else ""
    if status and status not in ("propos", "draft"):
        return {**doc, "skipped": "It records a decision that no longer stands."}
    globbed = _globbed_folders(header)
    doc["scope"] = globbed or ([home_of(path)] if home_of(path) else [])
    doc["teaches"] = any(block.kind == "code" and block.language not in _SAMPLE_FREE for block in blocks)
    if globbed:
        source = source._replace(local=True)
    if is_kit_doc(path, blocks):
        return _read_kit_doc(doc, source, blocks)
    passages = list(Cutter(blocks, Outline(path, source, _title(blocks)), set()).passages())
    if status:
        passages = [found._replace(verdict=found.verdict._replace(claim_class="open_tbd")) for found in passages]
    doc["mentions"] = find_mentions(path, blocks)
    return _with_statements(doc, passages, blocks, blocks)


def _read_kit_doc(doc: Doc, source: Source, blocks: list[Block]) -> Doc:
    from stnl.evidence.docs.kit_forms import Entries, as_filled_in, is_blank_form, template_text

    path = doc["path"]
    if is_blank_form(path):
        return {**doc, "skipped": "It is a blank form of the docs kit."}
    if source.genre != "decision":
        is_core = path.lower().startswith(("docs/core/", "docs/index", "docs/tbds"))
        source = Source("kit", source.rank if source.genre == "feature" else 0, not is_core)
    skipped = template_text(blocks)
    blocks = [as_filled_in(block) for block in blocks]
    filled = [block for index, block in enumerate(blocks) if index not in skipped]
    outline = Outline(path, source, _title(blocks))
    entries = Entries(blocks, outline, skipped)
    labelled = {mention["line"] for mention in entries.mentions}
    doc["rank"], doc["kit"] = source.rank, declarations(path, filled, entries.resolved)
    doc["mentions"] = entries.mentions + [one for one in find_mentions(path, filled) if one["line"] not in labelled]
    passages = [*entries.passages, *Cutter(blocks, outline, skipped | entries.read).passages()]
    return _with_statements(doc, passages, blocks, filled)


def _title(blocks: list[Block]) -> str:
    """The first top-level heading; or else one that opens the doc and names something, as "Shop Rails Project" does."""
    opening = blocks[0].text if blocks and blocks[0].kind == "heading" and is_a_name(blocks[0].text) else ""
    return next((block.text for block in blocks if block.level == 1), opening)


def _with_statements(doc: Doc, passages: list[Passage], blocks: list[Block], filled: list[Block]) -> Doc:
    doc["statements"] = [statement_of(passage, blocks) for passage in passages]
    doc["signals"] = find_signs(doc["path"], doc["statements"], filled, doc["teaches"])
    return doc


def _decode(path: str, data: bytes) -> str | Finding:
    """A doc that can't be read blocks the build only where the team would be wrong without it."""
    shown = quotable(path)
    leave_out = "or list it in `exclude` under [evidence] in stnl.toml."
    if len(data) > MAX_BYTES:
        message = f"The doc is over the limit of {MAX_BYTES // 1_000_000} MB."
        return error("doc-too-large", shown, message, f"Split `{shown}`, {leave_out}")
    report = error if has_kit_path(path) else warning
    remedy = f"Save `{shown}` as UTF-8, {leave_out}"
    if b"\0" in data:
        return report("doc-encoding", shown, "The doc is not UTF-8: it has NUL bytes, as UTF-16 does.", remedy)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as problem:
        message = f"The doc is not UTF-8: it has the byte 0x{problem.object[problem.start]:02X}."
        return report("doc-encoding", shown, message, remedy, problem.object.count(b"\n", 0, problem.start) + 1)


def _status(header: str, blocks: list[Block]) -> str:
    """The start of a decision record's status, unless it is accepted."""
    lines = [header]
    for block in blocks[:12]:
        under_status = block.headings and block.headings[-1].lower() == "status"
        lines.append(f"status: {block.text[:40]}" if under_status else block.text[:200])
    match = re.search(_STATUS, "\n".join(lines))
    return match[1].lower() if match else ""


def _globbed_folders(header: str) -> list[str]:
    """The patterns that a client's rule file applies to, unless one of them is everything."""
    match = re.search(r"(?m)^(?:globs|paths|applyTo):(.*(?:\n[ \t]*-.*)*)", header) if header else None
    if not match or re.search(r"(?m)^alwaysApply: *true", header):
        return []
    patterns = re.findall(r"(?:[\w.*/@]|(?<=\w)-|\{[^{}]*\})+", match[1])
    return [] if {"*", "**", "**/*"} & set(patterns) else sorted(set(patterns))
