"""What a request is about: its kind, the paths and surfaces that it names, and its risk tracks."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from stnl.operate.routing.names import listed
from stnl.operate.words import STOP, clause_words, phrases, vocabulary, words_of

# A word, path or symbol of up to 300 characters, without the full stop after it.
TERM = re.compile(r"(?<![\w@.\[\]/-])[\w@.\[\]/-]{1,300}(?<!\.)(?=\.*+(?![\w@\[\]/-]))")


class Reading(NamedTuple):
    text: str
    terms: list[str]  # as typed, with paths and symbols whole
    words: list[str]  # folded, without paths
    spared: list[str]  # the words for what it says to leave alone, which are in neither of those


def read(text: str) -> Reading:
    text = unicodedata.normalize("NFKC", text).replace("\\", "/")
    sparing = re.compile(vocabulary("routing")["sparing"])
    wanted = sparing.sub("\n", text)
    words = clause_words(TERM.sub(lambda term: _as_word(term[0]), wanted))
    return Reading(text, TERM.findall(wanted), words, clause_words("\n".join(sparing.findall(text))))


def _as_word(term: str) -> str:
    """The words in a path say nothing of the task, but for "update README.md" being "update docs"."""
    if not is_path(term):
        return term
    return "docs" if term.lower().endswith(tuple(vocabulary("setup")["files"]["prose"])) else "path"


def with_full_paths(text: str, root: str, files: Callable[[], list[str]]) -> str:
    """`text` with its paths given from the repository's root, also one cut short that fits a single file."""
    text = text.replace("\\", "/").replace(root.replace("\\", "/") + "/", "")
    cited = {term for term in TERM.findall(text) if "." in term and is_path(term)}
    names = {term.rpartition("/")[2] for term in cited}
    fits = defaultdict(list)
    for parts in (path.split("/") for path in (files() if cited else ()) if path.rpartition("/")[2] in names):
        for start in range(len(parts)):
            fits["/".join(parts[start:])].append("/".join(parts))
    return TERM.sub(lambda term: fits[term[0]][0] if len(fits[term[0]]) == 1 else term[0], text)


def is_path(term: str) -> bool:
    data = vocabulary("ambiguity")
    is_candidate = ("/" in term or "." in term) and term.lower() not in data["words"]["products"]
    return is_candidate and bool(re.fullmatch(data["signals"]["word"]["path"], term))


def stated_kind(reading: Reading) -> str | None:
    """The kind that the request's orders give, refined by its topic. None if it has neither."""
    kinds, words = vocabulary("routing")["kinds"], reading.words
    verbs = sorted(
        (index, -known.length_at(words, index), kind)
        for kind in kinds
        for known in [phrases("routing", "kinds", kind, "verbs")]
        for index in known.affirmed(words)
    )
    # Anywhere else a verb may be a noun, as in "the plan selector crashes", so it counts only if nothing else does.
    starts = _clause_starts(words)
    orders = [(index, kind) for index, _, kind in verbs if index in starts]
    found: str | None = orders[0][1] if orders else None
    if found and "steps" in kinds[found]:
        found = next((kind for index, kind in orders if words[index] in phrases("routing", "follow_ups")), found)
    topics = [
        kind
        for kind, entry in kinds.items()
        if "topics" in entry and phrases("routing", "kinds", kind, "topics").affirmed_in(words)
    ]
    refined = next((kind for kind in topics if found is None or found in kinds[kind]["refines"]), found)
    return refined or (verbs[0][2] if verbs else None)


def _clause_starts(words: list[str]) -> set[int]:
    """Where an order's verb may stand: first, or after a stop or a joint, and after any courtesies."""
    breaks = (index + 1 for index, word in enumerate(words) if word == STOP or word in listed("joints"))
    return {listed("openers").skip(words, start) for start in (0, *breaks)}


def surfaces_named(words: list[str], *lists: str) -> list[str]:
    """The surfaces that have a word of one of these lists among `words`."""
    return [
        surface
        for surface in vocabulary("routing")["surfaces"]
        if any(phrases("routing", "surfaces", surface, name).found_in(words) for name in lists)
    ]


def surface_of_file(path: str) -> str | None:
    surfaces = vocabulary("routing")["surfaces"]
    return next((name for name, entry in surfaces.items() if path.lower().endswith(tuple(entry["suffixes"]))), None)


def risk_tracks(reading: Reading) -> list[str]:
    """Paths count here: a change under `auth/` is a security matter."""
    words = words_of(reading.text)
    return [t for t in vocabulary("routing")["risk_tracks"] if phrases("routing", "risk_tracks", t).found_in(words)]
