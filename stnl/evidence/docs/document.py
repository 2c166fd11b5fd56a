"""One doc's bytes in, all that it says out. Pure, so that the result can be cached by content."""

from typing import NotRequired, TypedDict

from stnl.evidence.docs.agent_files import header_value, reach_of
from stnl.evidence.docs.blocks import Block
from stnl.evidence.docs.citations import Citation, find_citations
from stnl.evidence.docs.decisions import standing
from stnl.evidence.docs.formats import Unreadable, blocks_of
from stnl.evidence.docs.formats.markdown import front_matter
from stnl.evidence.docs.formats.verbatim import imports_in, verbatim
from stnl.evidence.docs.kit.declarations import declarations, is_kit_doc
from stnl.evidence.docs.mentions import Mention, find_mentions
from stnl.evidence.docs.passages import inert, passages_of
from stnl.evidence.docs.prohibitions import Prohibition, find_prohibitions
from stnl.evidence.docs.ranking.scores import scores
from stnl.evidence.docs.roster_signs import find_signs
from stnl.evidence.docs.sources import FOR_CONTRIBUTORS, Genre, source_of
from stnl.evidence.docs.statements import is_special, statement_of
from stnl.evidence.docs.subjects import sample_languages
from stnl.evidence.records import NOTED, QUOTED, Authored, Kit, NearMiss, Statement
from stnl.result import Finding, error
from stnl.text.decoding import read_text
from stnl.text.invisible import visible
from stnl.text.quoting import quotable
from stnl.text.secrets import redact

# No rule file has room for more of one doc.
_MAX_STATEMENTS = 150
_MAX_NEAR_MISSES = 12
# A spec tool's constitution, as it is before anyone fills it in.
_BLANK_FORM = "[PROJECT_NAME]"


class Doc(TypedDict):
    """All that one doc says.

    `rank` is 0 for the docs that matter most to a contributor. `statements` holds the likely rules, and `surplus`
    counts those that were too many to hold.
    `signals` names the signs in it that the roster looks for. `skipped` says why none of it is used.
    """

    path: str
    genre: Genre
    rank: int
    title: str
    statements: list[Statement]
    surplus: int
    near_misses: list[NearMiss]
    authored: Authored | None
    mentions: list[Mention]
    citations: list[Citation]
    prohibitions: list[Prohibition]
    kit: Kit | None
    findings: list[Finding]
    signals: list[str]
    skipped: NotRequired[str]


def read_doc(path: str, data: bytes, everything: bool = False) -> Doc:
    """With `everything`, each passage becomes a statement, whatever its score."""
    source = source_of(path)
    doc = Doc(
        path=path,
        genre=source.genre,
        rank=source.rank,
        title="",
        statements=[],
        surplus=0,
        near_misses=[],
        authored=None,
        mentions=[],
        citations=[],
        prohibitions=[],
        kit=None,
        findings=[],
        signals=[],
    )
    text = read_text(path, data)
    if not isinstance(text, str):
        return _unread(doc, text)
    try:
        blocks = blocks_of(path, text)
    except Unreadable as problem:
        remedy = f"Split or correct `{quotable(path)}`, or list it in `exclude` under [evidence] in stnl.toml."
        return _unread(doc, error("doc-unread", quotable(path), f"The doc {problem}.", remedy))
    doc["title"] = _title(blocks) or _title_in(front_matter(text))
    if source.genre != "agent" and is_kit_doc(path, blocks):
        return _read_kit_doc(doc, blocks)
    status = standing(front_matter(text), blocks) if source.genre == "decision" else "accepted"
    if status == "ended":
        return {**doc, "skipped": "It records a decision that no longer stands."}
    if _BLANK_FORM in doc["title"]:
        return {**doc, "skipped": "It is a blank form."}
    if source.genre != "record":  # The commands and paths in a plan or report are those of its own day.
        doc["mentions"] = find_mentions(path, blocks)
        doc["citations"] = find_citations(blocks, source.genre in FOR_CONTRIBUTORS)
    doc["prohibitions"] = find_prohibitions(blocks)
    _add_statements(doc, blocks, everything, is_proposal=status == "proposed")
    doc["title"] = inert(doc["title"]) + " (proposed)" * (status == "proposed")
    doc["signals"] = find_signs(path, doc["statements"], blocks)
    if source.genre == "agent":
        doc["authored"] = read_authored(path, text)
        doc["statements"] = doc["statements"] if everything else []
    return doc


def read_authored(path: str, text: str) -> Authored:
    whole, reach = verbatim(path, text), reach_of(path, redact(visible(front_matter(text))))
    return Authored(
        text=whole, globs=reach.globs, on_demand=reach.on_demand, when=inert(reach.when), imports=imports_in(whole)
    )


def _unread(doc: Doc, finding: Finding) -> Doc:
    """A plan or a manual gives no rule, so the build can do without it."""
    if doc["genre"] in ("record", "manual"):
        finding = {**finding, "severity": "warning"}
    return {**doc, "findings": [finding], "skipped": finding["message"]}


def _add_statements(doc: Doc, blocks: list[Block], everything: bool, is_proposal: bool) -> None:
    """A proposal binds nobody yet, so it is at most pointed to."""
    path = doc["path"]
    passages = passages_of(path, blocks)
    points = [min(score, QUOTED - 1) if is_proposal else score for score in scores(path, passages, everything)]
    scored = list(zip(passages, points, strict=True))
    near = sorted((-score, passage.anchor) for passage, score in scored if NOTED <= score < QUOTED)
    doc["near_misses"] = [{"anchor": anchor, "score": -score} for score, anchor in near[:_MAX_NEAR_MISSES]]
    if not everything:
        scored = [(passage, score) for passage, score in scored if score >= QUOTED or is_special(passage)]
        best_first = sorted(range(len(scored)), key=lambda at: -scored[at][1])
        doc["surplus"] = sum(scored[at][1] >= QUOTED for at in best_first[_MAX_STATEMENTS:])
        scored = [scored[at] for at in sorted(best_first[:_MAX_STATEMENTS])]
    language_of = sample_languages(path, blocks)
    doc["statements"] = [statement_of(path, doc["title"], each, score, language_of(each)) for each, score in scored]


def _read_kit_doc(doc: Doc, blocks: list[Block]) -> Doc:
    from stnl.evidence.docs.kit.forms import Entries, as_filled_in, is_blank_form, template_text
    from stnl.evidence.docs.kit.statements import kit_statements

    path = doc["path"]
    if is_blank_form(path):
        return {**doc, "skipped": "It is a blank form of the docs kit."}
    skipped = template_text(blocks)
    blocks = [as_filled_in(block) for block in blocks]
    filled = [block for index, block in enumerate(blocks) if index not in skipped]
    entries = Entries(blocks, skipped)
    labelled = {mention["line"] for mention in entries.mentions}
    doc["rank"] = doc["rank"] if doc["genre"] in ("feature", "decision") else 0
    doc["kit"], doc["citations"] = declarations(path, filled, entries.resolved), find_citations(filled)
    doc["prohibitions"] = find_prohibitions(filled)
    doc["mentions"] = entries.mentions + [one for one in find_mentions(path, filled) if one["line"] not in labelled]
    doc["statements"] = list(kit_statements(path, doc["title"], blocks, entries))
    doc["signals"] = find_signs(path, doc["statements"], filled)
    return doc


def _title(blocks: list[Block]) -> str:
    """The heading that opens the doc, if all others stand under it."""
    first, *others = [block for block in blocks if block.kind == "heading"] or [Block("heading", "", 1, 1)]
    is_above_all = all(other.level > first.level for other in others)
    return first.text if first.level == 1 or (others and is_above_all) else ""


def _title_in(header: str) -> str:
    return " ".join(redact(visible(header_value(header, "title"))).split())
