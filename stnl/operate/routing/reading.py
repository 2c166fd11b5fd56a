"""What a request is about: its kind, the paths and surfaces that it names, and its risk tracks."""

import re
import unicodedata
from typing import NamedTuple

from stnl.operate.words import phrases, vocabulary, words_of

_MAX_WORD = 300


class Reading(NamedTuple):
    text: str
    terms: list[str]  # as typed, with paths and symbols whole
    words: list[str]  # folded, without paths


def read(text: str) -> Reading:
    text = unicodedata.normalize("NFKC", text)
    typed = re.findall(r"[\w@.\[\]/-]+", text.replace("\\", "/"))
    terms = [term.rstrip(".") for term in typed if len(term) <= _MAX_WORD]
    return Reading(text, terms, words_of(" ".join(term for term in terms if not is_path(term))))


def is_path(term: str) -> bool:
    data = vocabulary("ambiguity")
    is_candidate = ("/" in term or "." in term) and term.lower() not in data["words"]["products"]
    return is_candidate and bool(re.fullmatch(data["signals"]["word"]["path"], term))


def stated_kind(reading: Reading) -> str | None:
    """The kind that the request's first verb gives, refined by its topic. None if it has neither."""
    kinds = vocabulary("routing")["kinds"]
    verbs = [
        (index, -listed.length_at(reading.words, index), kind)
        for kind in kinds
        for listed in [phrases("routing", "kinds", kind, "verbs")]
        for index in listed.affirmed(reading.words)
    ]
    found: str | None = min(verbs)[2] if verbs else None
    topics = [
        kind
        for kind, entry in kinds.items()
        if "topics" in entry and phrases("routing", "kinds", kind, "topics").affirmed_in(reading.words)
    ]
    return next((kind for kind in topics if found is None or found in kinds[kind]["refines"]), found)


def surfaces_named(reading: Reading, *lists: str) -> list[str]:
    """The surfaces that have a word of their `names` or `hints` in the request."""
    return [
        surface
        for surface in vocabulary("routing")["surfaces"]
        if any(phrases("routing", "surfaces", surface, name).found_in(reading.words) for name in lists)
    ]


def surface_of_file(path: str) -> str | None:
    surfaces = vocabulary("routing")["surfaces"]
    return next((name for name, entry in surfaces.items() if path.lower().endswith(tuple(entry["suffixes"]))), None)


def risk_tracks(reading: Reading) -> list[str]:
    """Paths count here: a change under `auth/` is a security matter."""
    words = words_of(reading.text)
    return [t for t in vocabulary("routing")["risk_tracks"] if phrases("routing", "risk_tracks", t).found_in(words)]
