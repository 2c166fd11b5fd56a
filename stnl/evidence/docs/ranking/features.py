"""What the model sees of a passage: its words and form, the headings above it, and what kind of doc it is in.

A doc is known by its path, headings and samples, so an edit to one passage's words changes no other's features.
"""

import re
import string
from collections.abc import Collection
from functools import cache
from itertools import pairwise
from math import isqrt

from stnl.evidence.docs.passages import Passage
from stnl.evidence.docs.sources import name_of, name_words, source_of
from stnl.evidence.docs.vocabulary import WORDS, Vocabulary, clauses_of, words_of
from stnl.evidence.records import CUT
from stnl.text.wordlists import entries

# Features, after how much each of them counts, in hundredths. More of them count for less each.
Group = tuple[int, Collection[str]]

STEM = 7
_MAX_PROSE, _MAX_LEAD, _MAX_OUTLINE = 300, 120, 2000
_FORM = 60
# A quote, a digit, a joined word or a capital within a sentence. Opening with one class makes it four times as fast.
_NAME = re.compile(r'["\d_/.A-Z](?:(?<=["\d])|(?<=\w[_/.])\w|(?<=[a-z,] [A-Z]))')
_RUN = re.compile(r"(.)\1+")
_CHARACTER_CLASSES = str.maketrans(string.ascii_letters + string.digits, "a" * 26 + "A" * 26 + "0" * 10)


def of_passage(passage: Passage) -> list[Group]:
    """`;` stands before each clause, so a pair with it tells how one opens."""
    prose = passage.prose
    words = _stems(clauses_of(prose[:_MAX_PROSE]))
    said = {*words, *map(" ".join, pairwise(words))}
    spans, length = prose.split("`")[1::2], f"length:{len(prose).bit_length()}"
    names = "code" if spans else "words" if _NAME.search(prose, 0, _MAX_PROSE) else "nothing"
    form = [
        f"shape:{passage.shape}",
        length,
        f"{length} spans:{min(len(spans), 4)}",
        f"sentences:{min(prose.count('. '), 5)}",
        f"ends:{prose[-1:] if prose[-1:] in '.:?!' else ''}",
        f"opens:{' '.join(words[1:2])}",
        f"opens:{' '.join(words[1:3])} …",
        f"names:{names}",
    ]
    if gives_an_order(prose):
        form += "form:order", f"form:order names:{names}"
    if passage.text != prose:
        form.append("form:cut" if CUT in passage.text else "form:sample")
    if ": " in prose[:30]:
        form.append("form:labelled")
    groups: list[Group] = [(_share(480, len(said) + 20), said), (_FORM, form)]
    return [*groups, _of_code("\n".join(spans)[:_MAX_PROSE])] if spans else groups


def of_place(headings: tuple[str, ...], lead: str) -> list[Group]:
    *_, outer, inner = "", "", *headings
    nearest = _stems(words_of(inner[:_MAX_PROSE]))
    found = {f"heading:{word}" for word in nearest + _stems(words_of(outer[:_MAX_PROSE]))}
    if lead:
        found.update(f"lead:{word}" for word in _stems(words_of(lead[-_MAX_LEAD:])))
    own = {f"section:{word}" for word in [*nearest, " ".join(nearest)]}
    return [(_share(100, len(found) + 4), found), (_share(100, len(own) + 2), own), (_FORM, [f"level:{len(headings)}"])]


def of_doc(path: str, passages: list[Passage]) -> list[Group]:
    """All of its headings together tell whom it is for: "Usage" and "Options", or "Testing" and "Code style"."""
    source = source_of(path)
    headings = dict.fromkeys(heading for passage in passages for heading in passage.headings)
    outline = {f"outline:{word}" for word in _stems(words_of(" ".join(headings)[:_MAX_OUTLINE]))}
    with_samples = {passage.anchor for passage in passages if "```" in passage.text}
    kind = [
        "(bias)",
        f"genre:{source.genre}",
        f"genre:{source.genre} on:{name_of(path)}",
        f"home:{'folder' if source.home else 'root'}",
        f"depth:{min(path.count('/'), 5)}",
        f"sections:{len(headings).bit_length()}",
        f"samples:{6 * len(with_samples) // (len(headings) + 2)}",
    ]
    names = {f"path:{word}" for word in _stems(name_words(path.rpartition(".")[0]))}
    return [(_share(100, len(outline) + 10), outline), (_FORM, kind), (_FORM // 2, names)]


def gives_an_order(prose: str) -> bool:
    return bool(_orders().tags(clauses_of(prose[:_MAX_PROSE])))


def is_a_specific_order(passage: Passage) -> bool:
    """It tells what to do, and names something."""
    if "`" not in passage.text and not _NAME.search(passage.text):
        return False
    return gives_an_order(passage.prose) or gives_an_order(passage.lead)


def _of_code(spans: str) -> Group:
    """The words in code spans, and how each starts, as `a_a()` for a function and `a/a.a` for a file."""
    found = {f"code:{word}" for word in re.findall("[a-z]{2,}", spans.lower())}
    found.update(f"span:{each[:5]}" for each in _RUN.sub(r"\1", spans.translate(_CHARACTER_CLASSES)).split("\n"))
    return _share(150, len(found) + 6), found


@cache
def _orders() -> Vocabulary:
    return Vocabulary({"order": entries(f"{WORDS}/passages", "orders")})


def _stems(words: list[str]) -> list[str]:
    return [word[:STEM] for word in words]


@cache
def _share(whole: int, count: int) -> int:
    return 10 * whole // isqrt(100 * count)
