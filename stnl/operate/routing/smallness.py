"""The evidence that a change is small. An unknown word may stand for any amount of work, so few may remain."""

import re

from stnl.operate.routing.names import listed
from stnl.operate.routing.reading import Reading, clauses, opening_kind, subject_words
from stnl.operate.words import phrases, vocabulary
from stnl.text.phrases import STOP, Phrases, words_of

_HEAD_WORDS = 7
# How many unknown words may stand beside a sign of a small change, and beside a mere file or symbol.
_BESIDE_A_SIGN = 3
_BESIDE_A_PLACE = 2
_QUOTED = r"""(?<!\w)(?:"[^"\n]{1,80}"|'[^'\n]{1,80}'|“[^”\n]{1,80}”)"""


def is_plainly_small(reading: Reading, kind: str, signals: list[str]) -> bool:
    words, kinds = reading.words, vocabulary("routing")["kinds"]
    order = next(filter(opening_kind, clauses(words)), words)
    verb_kind, unknown = opening_kind(order), len(_unknown_words(reading))
    if (verb_kind and "small_if" not in kinds[verb_kind]) or _goes_on(words):
        return False
    if _has_a_small_object(order, kind):
        return unknown <= _BESIDE_A_SIGN
    if _listed("removing").length_at(order, 0):
        return False
    is_slip = _listed("slips").found_in(words) or "error" in signals
    if (kind == "bugfix" and is_slip) or _listed("tweaks").found_in(words):
        return unknown <= _BESIDE_A_SIGN
    return _is_pinpointed(words, kind, "symbol" in signals) and unknown <= _BESIDE_A_PLACE


def _is_pinpointed(words: list[str], kind: str, has_symbol: bool) -> bool:
    """A file alone doesn't bound a fix, as in "fix the data model in a.py". A symbol doesn't bound a rename."""
    if kind == "bugfix":
        return has_symbol or ("path" in words and _listed("faults").found_in(words))
    return kind in ("chore", "tests") and "path" in words


def _unknown_words(reading: Reading) -> set[str]:
    """Quoted text is what a label or a message is to say."""
    known = {*words_of(" ".join(re.findall(_QUOTED, reading.text)))}
    for each in map(_listed, ("things", "values", "slips", "faults", "tweaks", "after_a_thing", "plain")):
        for start in each.positions(reading.words):
            known.update(reading.words[start : each.skip(reading.words, start)])
    return {word for word in subject_words(reading.words) if word not in known and not word.isdigit()}


def _goes_on(words: list[str]) -> bool:
    """With "and" and anything but the test or the doc that goes with a change."""
    rests = (words[at + 1 : at + _HEAD_WORDS] for at in listed("joints").positions(words))
    return not all(map(phrases("size", "beside_a_change").found_in, rests))


def _has_a_small_object(order: list[str], kind: str) -> bool:
    """To add a comment is small. To add comments, or to send one, is a feature. So is to add or lift a limit."""
    is_creating = phrases("size", "creating").length_at(order, 0)
    lists = ["things"] if is_creating or _listed("removing").length_at(order, 0) else ["things", "values"]
    head = order[: min([_HEAD_WORDS, *_listed("after_an_object").positions(order)])]
    ends = (each.skip(order, at) for each in map(_listed, lists) for at in each.positions(head))
    return (kind != "feature" or opening_kind(order) is not None) and any(
        _listed("after_a_thing").length_at([*order, STOP], end) and not (is_creating and order[end - 1].endswith("s"))
        for end in ends
    )


def _listed(name: str) -> Phrases:
    return phrases("size", f"small.{name}")
