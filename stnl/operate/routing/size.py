"""Chooses the round. A quick one needs a sign that the change is small, and no sign against that."""

import re
from typing import Literal, NamedTuple

from stnl.facts.owners import is_doc
from stnl.operate.routing.reading import Reading, clauses, is_path, opening_kind, subject_words, surfaces_named
from stnl.operate.routing.smallness import is_plainly_small
from stnl.operate.words import phrases, vocabulary
from stnl.text.phrases import STOP, Phrases, fold

MAX_FILES = 3
MAX_WORDS = 60
_HEAD_WORDS = 7


class Size(NamedTuple):
    round: Literal["quick", "full"]
    reason: str


def is_prose_only(reading: Reading) -> bool:
    """Whether all that it orders is a change to docs."""
    first, *others = clauses(reading.words) or [[]]
    is_a_place = _sized("docs").skip(first, _sized("places").skip(first, 0)) == len(first) > 0
    is_scoped = reading.scopes and all(fold(scope) in _sized("docs") for scope in reading.scopes)
    if is_scoped or reading.commit_kind == "docs" or opening_kind(first) == "docs":
        return all(map(_stays_in_docs, others))
    later = others[1:] if is_a_place else others  # "In the README, add ..." has its order after its place.
    return _changes_a_doc(first) and not _source_files(reading) and all(map(_stays_in_docs, later))


def _stays_in_docs(clause: list[str]) -> bool:
    """Whether a clause that follows an order to change a doc asks for nothing else."""
    if _changes_a_doc(clause):
        return True
    is_other_work = _is_a_change(clause) or phrases("routing", "kinds.bugfix.topics").found_in(clause)
    is_text = _sized("parts_of_a_doc").found_in(clause)
    return (is_text or not is_other_work) and not surfaces_named(clause, "layer", "hints")


def _changes_a_doc(clause: list[str]) -> bool:
    if opening_kind(clause) == "docs":
        return True
    place = next(_sized("docs").positions(clause), None)
    if place is None or _sized("building").found_in(clause[:place]):
        return False
    # Before another noun, "docs" only describes it: "the docs generator".
    follower = [*clause, STOP][_sized("docs").skip(clause, place)]
    is_named = _sized("named_docs").length_at(clause, place) and follower not in _sized("doc_tools")
    return bool(is_named) or follower in _sized("small.after_a_thing") or follower in _sized("parts_of_a_doc")


def is_wording_only(reading: Reading) -> bool:
    """A typo in text that people read. The subject of that text, such as the login, is then no risk."""
    main = [clause for clause in clauses(reading.words) if not _is_beside(clause)]
    return len(main) == 1 and _mends_a_typo(reading) and _sized("wording").found_in(main[0])


def _mends_a_typo(reading: Reading) -> bool:
    """Not so in "add spelling suggestions"."""
    verbs = (_sized("large"), _sized("creating"))
    is_bigger = any(
        each.length_at(clause, 0) and not _is_beside(clause) for clause in clauses(reading.words) for each in verbs
    )
    return _sized("typos").found_in(reading.words) and not is_bigger


def size_of(reading: Reading, kind: str, risk_tracks: list[str], signals: list[str], owners: list[str]) -> Size:
    words, files = reading.words, _source_files(reading)
    is_prose, is_typo = kind == "docs", _mends_a_typo(reading)
    is_small = is_plainly_small(reading, kind, signals)
    if is_prose and _sized("named_docs").found_in(words) and not _sized("sweeping").found_in(words):
        return Size("quick", "it changes only docs")
    against = {
        f"it has the risk track {', '.join(risk_tracks)}": risk_tracks,
        "it may change a contract": not is_wording_only(reading) and _changes_a_contract(reading, kind),
        f"a task of the kind {kind} is never small": "small_if" not in vocabulary("routing")["kinds"][kind],
        "its words say that it is large or hard": _sized("sweeping").found_in(words)
        or (not is_typo and _sized("large").found_in(words)),
        "it asks for several changes": _count_changes(reading) > 1 or len(reading.items) > 1 or len(words) > MAX_WORDS,
        f"it names more than {MAX_FILES} files": len(files) > MAX_FILES,
        "it has more than one owner": len(owners) > 1,
        "it is too vague to size": not (is_typo or is_small or subject_words(words)),
    }
    if reason := next((reason for reason, holds in against.items() if holds), None):
        return Size("full", reason)
    if is_prose or is_typo:
        return Size("quick", "it changes only docs" if is_prose else "it mends a typo")
    if not is_small:
        return Size("full", "nothing in it shows that it is small")
    if not owners:
        return Size("full", "it names no path or surface of one coder")
    return Size("quick", "it is one small change with one owner, no risk track and no contract change")


def _changes_a_contract(reading: Reading, kind: str) -> bool:
    """To fix what an endpoint does is not to change it. To add, remove, rename or respell one is."""
    words, interfaces = reading.words, _sized("interfaces")
    # In "the page title", the page stays as it is.
    objects = [at for at in interfaces.positions(words) if not _sized("small.things").length_at(words, at + 1)]
    is_reshaped = any(
        0 <= at - verb < _HEAD_WORDS - 1 for verb in _sized("reshaping").affirmed(words) for at in objects
    )
    is_reshaped |= _mends_a_typo(reading) and (interfaces.found_in(words) or _sized("names").found_in(words))
    return reading.is_breaking or _sized("contracts").found_in(words) or (is_reshaped and kind != "tests")


def _count_changes(reading: Reading) -> int:
    """After a commit's type, the first clause is one whatever its verb."""
    return sum(
        (_is_a_change(clause) or (reading.commit_kind is not None and index == 0)) and not _is_beside(clause)
        for index, clause in enumerate(clauses(reading.words))
    )


def _is_beside(clause: list[str]) -> bool:
    return _sized("beside_a_change").found_in(clause[:_HEAD_WORDS])


def _is_a_change(clause: list[str]) -> bool:
    kind = opening_kind(clause)
    return "steps" not in vocabulary("routing")["kinds"][kind] if kind else bool(_sized("large").length_at(clause, 0))


def _source_files(reading: Reading) -> set[str]:
    """Tests and docs don't count."""
    cited = {term for term in reading.terms if "." in term and is_path(term) and not is_doc(term)}
    return {path for path in cited if not re.search(r"^docs/|(?<![a-z])(?:test|spec)", path)}


def _sized(name: str) -> Phrases:
    return phrases("size", name)
