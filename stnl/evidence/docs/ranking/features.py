"""What the model sees of a passage: its words, its form, its headings and its doc's path.

Nothing here depends on other passages, so an edit to one never changes the score of another.
"""

import re
from functools import cache, lru_cache
from itertools import chain, islice, pairwise
from typing import NamedTuple

from stnl.evidence.docs.passages import Passage
from stnl.evidence.docs.sources import name_words, source_of
from stnl.evidence.docs.vocabulary import words_of
from stnl.evidence.records import CUT
from stnl.repo.paths import basename
from stnl.text.sentences import sentences as sentences_of
from stnl.text.wordlists import load

_STEM = 6
_MAX_WORDS = 120
_BINDING = ("ban", "not", "duty", "advice", "order")


class Features(NamedTuple):
    """Each group counts for about as much however many features it has, so that length alone earns nothing."""

    form: set[str]
    words: set[str]
    place: frozenset[str]


def features_of(path: str, passage: Passage) -> Features:
    prose, kinds, genre = passage.prose, _kinds(), source_of(path).genre
    parts = sentences_of(prose[:900], also=";:")
    sentences = [words for part in parts if (words := words_of(part.rstrip(";:")))] or [[""]]
    words = list(islice(chain.from_iterable(sentences), _MAX_WORDS))
    stems = [word[:_STEM] for word in words]
    present = {kind for word in kinds.keys() & words for kind in kinds[word]}
    openings = {sentence[0] for sentence in sentences}
    form = {
        f"shape:{passage.shape}",
        f"length:{len(words).bit_length()}",
        f"spans:{(prose.count('`') // 2).bit_length()}",
        f"ends:{prose[-1] if prose[-1:] in ('.', ':', '?', '!') else ''}",
        f"genre:{genre}",
        # A doc of rules also holds introductions and remarks, which its genre alone would lift.
        f"genre:{genre}{'' if present.isdisjoint(_BINDING) else '+order'}{'+span' * ('span' in present)}.",
        f"first:{stems[0]}",
        *(f"has:{kind}" for kind in present),
        *(f"first-is:{kind}" for kind in kinds.get(words[0], ())),
        *(f"opens-with:{kind}" for word in openings for kind in kinds.get(word, ())),
        *_context_kinds(path, passage.headings[-2:], passage.lead),
    }
    if passage.text != prose:
        form.add("with-code" if CUT not in passage.text else "cut" if len(sentences) > 1 else "cut-short")
    if "://" in prose:
        form.add("address")
    text = {*stems, *map(" ".join, pairwise(stems)), *(f"^{word[:_STEM]}" for word in openings)}
    for sentence in sentences:
        text.update(map(">".join, pairwise(["^", *filter(None, map(_main_kinds().get, sentence))])))
    if "span" in present:
        text.update(
            f"`{word[:_STEM]}" for word in re.findall("[a-z]{3,}", " ".join(prose[:900].split("`")[1::2]).lower())
        )
    return Features(form, text, _place(path, passage.headings, passage.lead))


@lru_cache(maxsize=64)
def _place(path: str, headings: tuple[str, ...], lead: str) -> frozenset[str]:
    return frozenset(
        [
            *_of_path(path)[0],
            *(f"heading:{word[:_STEM]}" for heading in headings for word in words_of(heading[:200])),
            *(f"lead:{word[:_STEM]}" for word in words_of(lead[-120:])),
        ]
    )


@lru_cache(maxsize=64)
def _context_kinds(path: str, headings: tuple[str, ...], lead: str) -> list[str]:
    return [*_of_path(path)[1], *_kinds_in("under", words_of(" ".join(headings))), *_kinds_in("after", words_of(lead))]


@lru_cache(maxsize=1)
def _of_path(path: str) -> tuple[list[str], list[str]]:
    """What a doc's path adds to the place, and to the form."""
    place = [f"path:{word[:_STEM]}" for word in name_words(path.rpartition(".")[0])]
    form = _kinds_in("name", name_words(basename(path)))
    return place, [*form, "in-folder" if source_of(path).home else "at-root"]


def _kinds_in(part: str, words: list[str]) -> list[str]:
    kinds = _kinds()
    return [f"{part}:{kind}" for word in words for kind in kinds.get(word, ())]


@cache
def _main_kinds() -> dict[str, str]:
    return {word: kinds[0] for word, kinds in _kinds().items()}


@cache
def _kinds() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for kind, words in load("evidence/docs/ranking/kinds").items():
        for word in words:
            found.setdefault(word, []).append(kind)
    return found
