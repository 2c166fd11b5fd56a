"""The statements of a kit doc, where the form's structure decides what counts and in which class."""

from collections.abc import Iterator

from stnl.evidence.docs.blocks import Block
from stnl.evidence.docs.headings import heading_tags
from stnl.evidence.docs.kit.declarations import kit_tags
from stnl.evidence.docs.kit.forms import Entries
from stnl.evidence.docs.passages import Passage, passages_of
from stnl.evidence.docs.ranking.scores import scores
from stnl.evidence.docs.statements import statement_of
from stnl.evidence.records import CUT, QUOTED, RULES, ClaimClass, Statement

# Above any score that the model gives.
_BINDING = 1000


def kit_statements(path: str, title: str, blocks: list[Block], entries: Entries) -> Iterator[Statement]:
    for passage, claim_class in entries.passages:
        yield {**statement_of(path, title, passage, QUOTED), "claim_class": claim_class, "declared": True}
    passages = passages_of(path, _without(blocks, entries.skipped | entries.read), singly=True)
    for passage, score in zip(passages, scores(path, passages), strict=True):
        statement = statement_of(path, title, passage, score)
        if statement["claim_class"] in RULES:
            statement["claim_class"] = _class_of_rule(path, passage, statement["claim_class"])
        if "binding" in heading_tags(passage):
            statement["score"] = _BINDING
        elif _is_entry(passage) or statement["claim_class"] not in RULES:
            statement["score"] = max(statement["score"], QUOTED)
        if statement["score"] >= QUOTED and not passage.text.endswith(CUT):
            yield statement


def _class_of_rule(path: str, passage: Passage, said: ClaimClass) -> ClaimClass:
    """A global rule of the core is confirmed whatever it names, unless it is tagged as only a direction."""
    if not path.lower().startswith(("docs/core/", "docs/index")) or "DIRECAO_DECLARADA" in passage.text:
        return "scoped_pattern"
    if "binding" in heading_tags(passage):
        return "confirmed_fact"
    return said if len(passage.headings) <= 2 else "scoped_pattern"


def _is_entry(passage: Passage) -> bool:
    """Whether it was filled in under a heading of the form, other than one that only gives a tour."""
    is_listed = passage.shape != "paragraph" or bool(heading_tags(passage))
    return is_listed and not any("tour" in kit_tags(heading) for heading in passage.headings)


def _without(blocks: list[Block], left_out: set[int]) -> list[Block]:
    """An item whose parent is left out stands alone."""
    return [
        block._replace(depth=0) if block.parent in left_out else block
        for index, block in enumerate(blocks)
        if index not in left_out or block.kind == "heading"
    ]
