"""What a request is about: its kind, the paths and surfaces that it names, and its risk tracks."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from stnl.facts.owners import is_doc
from stnl.operate.routing.names import listed
from stnl.operate.words import phrases, vocabulary
from stnl.repo.paths import basename
from stnl.text.phrases import STOP, clause_words, words_of

# What only a web framework's router puts after a slash: `/(shop)/`, `/+page.ts` and `/$id.tsx`.
_OF_A_ROUTER = r"(?<=/)(?:[+$]|\([\w.-]{1,40}\)(?=/))"
# A word, path or symbol of up to 300 characters, without the full stop after it.
TERM = re.compile(rf"(?<![\w@.\[\]/-])(?:[\w@.\[\]/-]|{_OF_A_ROUTER}){{1,300}}(?<!\.)(?=\.*+(?![\w@\[\]/-]))")
# As in "fix(api)!: ...", "docs: ...", "api: ..." and "[api] ...".
_COMMIT_STYLE = re.compile(r"\s*\[?([\w@/-]{1,60})(?: ?\(([^()\n]{1,100})\))?(!?)(?::|\](?= )) *")
_LIST_ITEM = re.compile(r"^[ \t]*(?:\d+[.)]|[-*])[ \t]+(.+)", re.MULTILINE)


class Reading(NamedTuple):
    text: str
    terms: list[str]  # as typed, with paths and symbols whole
    words: list[str]  # folded, without paths
    spared: list[str]  # the words for what it says to leave alone, which are in neither of those
    commit_kind: str | None  # what a commit-style opening says: its type's kind, its scopes and its `!`
    scopes: list[str]
    is_breaking: bool

    @property
    def items(self) -> list[str]:
        """Those of its lists, numbered or not."""
        return _LIST_ITEM.findall(self.text)


def read(text: str) -> Reading:
    text = unicodedata.normalize("NFKC", text).replace("\\", "/")
    sparing = re.compile(vocabulary("routing")["sparing"])
    wanted = sparing.sub("\n", text)
    terms, kind, scopes, is_breaking = TERM.findall(wanted), None, [], False
    if (opening := _COMMIT_STYLE.match(wanted)) and (opening[2] or _is_type_or_scope(opening[1].lower())):
        kind = vocabulary("routing")["commit_types"].get(opening[1].lower())
        scopes = [scope.strip() for scope in (opening[2] or ("" if kind else opening[1])).split(",") if scope.strip()]
        wanted, is_breaking = wanted[opening.end() :], bool(opening[3])
    words = clause_words(TERM.sub(lambda term: _as_word(term[0]), wanted))
    return Reading(text, terms, words, clause_words("\n".join(sparing.findall(text))), kind, scopes, is_breaking)


def _is_type_or_scope(word: str) -> bool:
    """Not so in "add: ...", "urgent: ..." or "force: ..."."""
    words = words_of(word)
    is_prose = opening_kind(words) or _topics(words) or word in listed("openers")
    return word in vocabulary("routing")["commit_types"] or not is_prose


def _as_word(term: str) -> str:
    """The words in a path say nothing of the task."""
    if not is_path(term):
        return term
    return "docfile" if is_doc(term) else "path"


def with_full_paths(text: str, root: str, files: Callable[[], list[str]]) -> str:
    """`text` with its paths given from the repository's root, also one cut short that fits a single file."""
    text = text.replace("\\", "/").replace(root.replace("\\", "/") + "/", "")
    cited = {term for term in TERM.findall(text) if "." in term and is_path(term)}
    names = {basename(term) for term in cited}
    fits = defaultdict(list)
    for parts in (path.split("/") for path in (files() if cited else ()) if basename(path) in names):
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
    orders = [(kind, clause[0]) for clause in clauses(words) if (kind := opening_kind(clause))]
    found = reading.commit_kind or (orders[0][0] if orders else None)
    if found and "steps" in kinds[found]:
        found = next((kind for kind, verb in orders if verb in phrases("routing", "follow_ups")), found)
    refined = next((kind for kind in _topics(words) if found is None or found in kinds[kind]["refines"]), found)
    # Anywhere else a verb may be a noun, as in "the plan selector crashes", so it counts only if nothing else does.
    verbs = (index for kind in kinds for index in phrases("routing", f"kinds.{kind}.verbs").affirmed(words))
    return refined or opening_kind(words[min(verbs, default=len(words)) :])


def _topics(words: list[str]) -> list[str]:
    kinds = [kind for kind, entry in vocabulary("routing")["kinds"].items() if "topics" in entry]
    return [kind for kind in kinds if phrases("routing", f"kinds.{kind}.topics").affirmed_in(words)]


def clauses(words: list[str]) -> list[list[str]]:
    """The words between stops and joints, each run from where an order's verb would stand: after any courtesies."""
    breaks = [index for index, word in enumerate(words) if word == STOP or word in listed("joints")]
    runs = (words[start + 1 : end] for start, end in pairwise([-1, *breaks, len(words)]))
    return [clause for run in runs if (clause := run[listed("openers").skip(run, 0) :])]


def opening_kind(words: list[str]) -> str | None:
    """The kind with the longest verb phrase that opens these words."""
    lengths = {k: phrases("routing", f"kinds.{k}.verbs").length_at(words, 0) for k in vocabulary("routing")["kinds"]}
    return max(lengths, key=lengths.__getitem__) if any(lengths.values()) else None


def subject_words(words: list[str]) -> list[str]:
    """Those that say what the work is about, and not what is done or in which layer."""
    common = (phrases("ambiguity", "words.filler"), phrases("routing", "lists.parts"))
    return [
        word
        for word in dict.fromkeys(words)
        if len(word) > 2
        and not any(word in each for each in common)
        and not (opening_kind([word]) or surfaces_named([word], "layer", "names", "hints"))
    ]


def surfaces_named(words: list[str], *lists: str) -> list[str]:
    """The surfaces that have a word of one of these lists among `words`."""
    return [
        surface
        for surface in vocabulary("routing")["surfaces"]
        if any(phrases("routing", f"surfaces.{surface}.{name}").found_in(words) for name in lists)
    ]


def surface_of_file(path: str) -> str | None:
    surfaces = vocabulary("routing")["surfaces"]
    return next((name for name, entry in surfaces.items() if path.lower().endswith(tuple(entry["suffixes"]))), None)


def risk_tracks(reading: Reading) -> list[str]:
    """Paths count here: a change under `auth/` is a security matter."""
    words = words_of(reading.text)
    return [t for t in vocabulary("routing")["risk_tracks"] if phrases("routing", f"risk_tracks.{t}").found_in(words)]
