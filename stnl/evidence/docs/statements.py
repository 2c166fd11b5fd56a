"""Turns a passage into a statement: its class, and what it is about."""

import re
from functools import lru_cache

from stnl.evidence.docs.headings import heading_tags, permits
from stnl.evidence.docs.passages import MAX_PASSAGE, Passage, inert
from stnl.evidence.docs.subjects import subject_of
from stnl.evidence.docs.vocabulary import vocabulary, words_of
from stnl.evidence.records import QUOTED, ClaimClass, Statement

_SPECIAL: tuple[ClaimClass, ...] = ("documented_exception", "open_tbd", "manual_check", "project_example")
_EXAMPLE_CLUE = re.compile(r"` (?:for an exa|as an? |is a good|como )")


def is_special(passage: Passage) -> bool:
    """An exception, a question, a manual check or an example to follow is no rule, and the model doesn't judge it."""
    is_exception = passage.prose.startswith(("Excep", "Exceç", "Excet")) or "exempt" in passage.prose
    return is_exception or declared_class(passage) is not None or bool(_EXAMPLE_CLUE.search(passage.prose))


def declared_class(passage: Passage) -> ClaimClass | None:
    """The class that the author gave it by a heading. "Exceptions" is as often about errors."""
    tags = heading_tags(passage)
    found = next((name for name in _SPECIAL if name in tags), None) if tags else None
    if found != "documented_exception":
        return found
    if re.search(r"(?i)\b(?:raise|throw|catch)", passage.prose):
        return None
    is_on_errors = passage.shape == "paragraph" or re.search(r"(?i)erro|exce[pç]", passage.text)
    return None if is_on_errors and not permits(passage) else found


def statement_of(path: str, title: str, passage: Passage, points: int, language: str = "") -> Statement:
    """`language` is that of the samples around it."""
    words = words_of(_with_tags(passage.prose))
    wording = vocabulary("wording").tags(words)
    if points >= QUOTED and not re.match(r"See |Veja |`", passage.prose):
        wording.discard("project_example")  # It is a rule that also points to an example.
    declared = declared_class(passage)
    is_check = passage.shape == "task" and "rules" not in heading_tags(passage)
    said = next((name for name in _SPECIAL if name in wording), "manual_check" if is_check else None)
    headings = passage.headings[passage.headings[:1] == (title,) :]
    topics = vocabulary("topics").tags(words) | _topics_of(headings) | heading_tags(passage) & {"non-goal"}
    if "workflow" in wording:
        topics.add("workflow")
    about = subject_of(path, title, headings, passage, words, language, "workflow" in wording)
    is_narrow = "narrow" in wording or about["paths"] or any(map(_is_narrow, headings))
    return {
        "text": inert(passage.text),
        "lead": inert(passage.lead),
        "listed": passage.listed,
        "claim_class": declared or said or ("scoped_pattern" if is_narrow else "confirmed_fact"),
        "declared": declared is not None,
        "score": points,
        "too_long": len(passage.text) + len(passage.lead) > MAX_PASSAGE,
        "headings": [inert(heading[:120]) for heading in headings],
        "anchor": passage.anchor,
        "line": passage.line,
        "end_line": passage.end_line,
        "topics": sorted(topic.removeprefix("topic:") for topic in topics),
        **about,
    }


def _with_tags(prose: str) -> str:
    """A kit's provenance tags stand in code spans, whose words are otherwise passed over."""
    return re.sub(r"`(TBD[\w-]*|[A-Z]+_[A-Z_]+)`", r"\1", prose) if "`" in prose else prose


@lru_cache(maxsize=256)
def _is_narrow(heading: str) -> bool:
    return "`" in heading or "narrow" in vocabulary("wording").tags(words_of(heading))


@lru_cache(maxsize=64)
def _topics_of(headings: tuple[str, ...]) -> frozenset[str]:
    return frozenset(vocabulary("topics").tags(words_of(" ".join(headings))))
