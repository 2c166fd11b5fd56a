"""What the model sees of a passage: its words and form, the headings above it, and what kind of doc it is in.

A doc is known by its path, headings and samples, so an edit to one passage's words changes no other's features.
"""

from collections.abc import Collection
from itertools import pairwise
from math import isqrt

from stnl.evidence.docs.passages import Passage
from stnl.evidence.docs.sources import name_words, source_of
from stnl.evidence.docs.vocabulary import words_of
from stnl.evidence.records import CUT

# Features, after how much each of them counts, in hundredths. More of them count for less each.
Group = tuple[int, Collection[str]]

STEM = 7
_MAX_PROSE, _MAX_LEAD, _MAX_OUTLINE = 400, 120, 2000
_FORM = 60
_IN_SPANS = ("/", "(", "--", "=", "_")


def of_passage(passage: Passage) -> list[Group]:
    """`;` stands before each clause, so a pair with it tells how one opens."""
    prose = passage.prose
    words = _stems(f";{prose[:_MAX_PROSE]}".replace(". ", ";").replace("\n", ";"))
    spans = prose.split("`")[1::2]
    form = [
        f"shape:{passage.shape}",
        f"length:{len(prose).bit_length()}",
        f"spans:{len(spans).bit_length()}",
        f"ends:{prose[-1:] if prose[-1:] in '.:?!' else ''}",
    ]
    if spans:
        code = "".join(spans)
        form += [f"in-span:{mark}" for mark in _IN_SPANS if mark in code]
    if passage.text != prose:
        form.append("form:cut" if CUT in passage.text else "form:sample")
    if ": " in prose[:30]:
        form.append("form:labelled")
    words += [*map(" ".join, pairwise(words))]
    return [(_share(350, len(words) + 20), words), (_FORM, form)]


def of_place(headings: tuple[str, ...], lead: str) -> list[Group]:
    found = {f"heading:{word}" for word in _stems(" ".join(headings[-2:])[:_MAX_PROSE])}
    if lead:
        found.update(f"lead:{word}" for word in _stems(lead[-_MAX_LEAD:]))
    return [(_share(100, len(found) + 4), found)]


def of_doc(path: str, passages: list[Passage]) -> list[Group]:
    """All of its headings together tell whom it is for: "Usage" and "Options", or "Testing" and "Code style"."""
    source = source_of(path)
    headings = dict.fromkeys(heading for passage in passages for heading in passage.headings)
    outline = {f"outline:{word}" for word in _stems(" ".join(headings)[:_MAX_OUTLINE])}
    with_samples = {passage.anchor for passage in passages if "```" in passage.text}
    kind = [
        "(bias)",
        f"genre:{source.genre}",
        f"home:{'folder' if source.home else 'root'}",
        f"sections:{len(headings).bit_length()}",
        f"samples:{6 * len(with_samples) // (len(headings) + 2)}",
    ]
    names = {f"path:{word[:STEM]}" for word in name_words(path.rpartition(".")[0])}
    return [(_share(100, len(outline) + 10), outline), (_FORM, kind), (_FORM // 2, names)]


def _stems(text: str) -> list[str]:
    return [word[:STEM] for word in words_of(text)]


def _share(whole: int, count: int) -> int:
    return 10 * whole // isqrt(100 * count)
