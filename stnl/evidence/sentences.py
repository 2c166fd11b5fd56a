"""Sentences, and the cues that their words carry."""

import re
from functools import lru_cache
from typing import NamedTuple

from stnl.evidence.vocabulary import CODE_SPAN, vocabulary, word_set, words_of

_BREAK = re.compile(r"""[.!?]["')”]? (?=[^a-zà-ÿ])""")
_ABBREVIATIONS = (" e.g", "(e.g", " i.e", "(i.e", " vs", " ex", "(ex", " cf", " approx", " no", " p", " incl", "..")
_OPEN_MARK = re.compile(r"\bTBD\b|(?:^|[-:(] ?)(?:TODO|FIXME)(?: ?[:(]| -|\)|$)|\b(?:TODO|FIXME):")
_LABEL = re.compile(r"[^\s:`]+(?: [^\s:`]+)?(?: \([^)]*\))?:(?: |$)")
_NAME = re.compile(r"`|(?<=[a-z,] )[A-Z]\w")
_DETERMINERS = frozenset({"the", "a", "an", "it", "them", "what", "_code_", "that", "this", "all", "one"})
_ENDINGS = ("ability", "ation", "ated", "ate", "ing", "ed", "acao", "acoe", "ado", "ada", "ar", "e", "a")
_PRONOUNS = frozenset({"it", "them", "they", "these", "those", "that"})
_NEGATIONS = frozenset({"not", "no", "never", "avoid", "nao", "nunca", "evite", "without", "sem"})


class Sentence(NamedTuple):
    text: str
    words: list[str]
    cues: set[str]


def split(text: str) -> list[str]:
    if not _BREAK.search(text):
        return [text]
    masked = CODE_SPAN.sub(lambda span: "X" * len(span[0]), text) if "`" in text else text
    sentences, start = [], 0
    for mark in _BREAK.finditer(masked):
        before = masked[max(start, mark.start() - 300) : mark.start()]
        is_initial = before[-2:-1] == " " and before[-1].isupper() and before[-1] != "X"
        if not (is_initial or before.lower().endswith(_ABBREVIATIONS)) and before.count("(") <= before.count(")") + (
            ")" in mark[0]
        ):
            sentences.append(text[start : mark.end() - 1])
            start = mark.end()
    return [*sentences, text[start:]]


def sentence(text: str) -> Sentence:
    words = words_of(text)
    cues = vocabulary("cues", "topics").tags(words)
    if order := _order(words, is_labelled(text)):
        cues.add(order)
    if ("TBD" in text or "TODO" in text or "FIXME" in text) and _OPEN_MARK.search(_outside_code(text)):
        cues.add("open")
    found = Sentence(text, words, cues)
    if _dangles(found):
        cues.add("dangles")
    return found


def is_dependent(one: Sentence) -> bool:
    """Whether it leans on the sentence before it."""
    if "dependent" in one.cues:
        return "self-contained" not in one.cues
    if "exception" in one.cues and "exce" in one.text[:22].lower():
        return True
    return "pronoun" in one.cues and (len(one.words) < 10 or not {"it", "them"}.isdisjoint(one.words[:8]))


def _dangles(one: Sentence) -> bool:
    """Whether it makes no sense at all without that sentence, as "Read it first" and "Don't do that" don't."""
    if "dependent" in one.cues:
        return "self-contained" not in one.cues
    return "pronoun" in one.cues and (len(one.words) < 6 or not _PRONOUNS.isdisjoint(one.words[:3]))


def is_labelled(text: str) -> bool:
    return bool(_LABEL.match(text))


def names_something(text: str) -> bool:
    """Whether the text holds code or a proper name, as a fact about the project would."""
    return bool(_NAME.search(text))


def terms_of(text: str) -> str:
    """The words that carry a statement's meaning, in order, so that two statements can be compared."""
    stop = word_set("stop")
    if "/" in text:
        text = re.sub(r"`[\w.-]+/[\w./-]*`", lambda path: re.sub(r"\W", "_", path[0]), text)
    terms = []
    for word in words_of(text.replace("`", " ").replace("e.g.", "")):
        if word in _NEGATIONS:
            terms.append("not")
        elif word not in stop:
            terms.append(_stem(word) if len(word) > 3 else word)
    return " ".join(terms)


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    """Crude, and enough to match "validates" with "validation", in either language."""
    word = word.removesuffix("s")
    return next((word[: -len(end)] for end in _ENDINGS if word.endswith(end) and len(word) - len(end) > 2), word)


def _outside_code(text: str) -> str:
    """A marker in a code span is being talked about, unless it is the id of an open question."""
    return CODE_SPAN.sub(lambda span: span[0] if span[0].startswith("`TBD-") else "X", text)


def _order(words: list[str], has_label: bool) -> str | None:
    """The kind of command that opens the sentence, or that follows its label or its first clause."""
    verbs = vocabulary("verbs")
    starts = [] if has_label else [0]
    if ";" in words:
        starts.append(words.index(";") + 1)
    for start in starts:
        clause = words[start : start + 6]
        while len(clause) > 1 and "filler" in verbs.of(clause[0]):
            clause = clause[1:]
        if len(clause) < 2 or clause[1] == ";":
            continue
        negated = clause[0] == "nao"
        kinds = {"norm", "act"}.intersection(verbs.of(clause[negated]))
        # "Test files live in..." and "Use of..." open with a noun.
        is_noun = any("finite" in verbs.of(word) for word in clause[1 : 2 if clause[1] in _DETERMINERS else 3])
        if negated and kinds:
            return "strong"
        if not is_noun and kinds:
            return "norm" if "norm" in kinds else "act"
    return None
