"""Sentences, and the cues that their words carry."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from stnl.evidence.docs.vocabulary import CODE_SPAN, vocabulary, word_set, words_of

_BREAK = re.compile(r"""[.!?]["')”]? (?=[^a-zà-ÿ])""")
_ABBREVIATIONS = (" e.g", "(e.g", " i.e", "(i.e", " vs", " ex", "(ex", " cf", " approx", " no", " p", " incl", "..")
_OPEN_MARK = re.compile(r"\bTBD\b|(?:^|[-:(] ?)(?:TODO|FIXME)(?: ?[:(]| -|\)|$)|\b(?:TODO|FIXME):")
_LABEL = re.compile(r"[^\s:`]+(?: [^\s:`]+)?(?: \([^)]*\))?:(?: |$)")
_NAME = re.compile(r"`|(?<=[a-z,] )[A-Z]\w")
_DETERMINERS = frozenset({"the", "a", "an", "it", "them", "what", "_code_", "that", "this", "all", "one"})
_ENDINGS = ("ability", "ation", "ated", "ate", "ing", "ed", "acao", "acoe", "ado", "ada", "ar", "e", "a")
_PROVENANCE = {"DIRECAO_DECLARADA": "hedge", "HIPOTESE_DE_TRABALHO": "hypothesis", "TBD_OU_CONFLITO": "hypothesis"}
_PRONOUNS = frozenset({"it", "them", "they", "these", "those", "that", "this"})
_NEGATIONS = frozenset({"not", "no", "never", "avoid", "nao", "nunca", "evite", "without", "sem"})


class Sentence(NamedTuple):
    text: str
    words: list[str]
    cues: set[str]


def split(text: str) -> list[str]:
    masked = CODE_SPAN.sub(lambda span: "X" * len(span[0]), text) if "`" in text else text
    sentences, start = [], 0
    for mark in _BREAK.finditer(masked):
        at, end = mark.span()
        before = masked[max(start, at - 300) : at]
        is_initial = before[-2:-1] == " " and before[-1].isupper() and before[-1] != "X"
        in_brackets = "(" in before and before.count("(") > before.count(")") + (")" in mark[0])
        if not (is_initial or in_brackets or before[-8:].lower().endswith(_ABBREVIATIONS)):
            sentences.append(text[start : end - 1])
            start = end
    return [*sentences, text[start:]]


def sentence(text: str) -> Sentence:
    words = words_of(text)
    cues = cues_of(words)
    cues |= _order(words, text)
    if "referring" in cues and "sample" in cues:
        cues.add("example")
    if "absolute" in cues and _orders_absolutely(words):
        cues.add("strong")
    if ("TBD" in text or "TODO" in text or "FIXME" in text) and _OPEN_MARK.search(_outside_code(text)):
        cues.add("open")
    if "_" in text:
        cues.update(cue for tag, cue in _PROVENANCE.items() if tag in text)
    found = Sentence(text, words, cues)
    if ("dependent" in cues or "pronoun" in cues) and _dangles(found):
        cues.add("dangles")
    return found


def cues_of(words: list[str]) -> set[str]:
    return vocabulary("cues", "topics").tags(words)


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
    """A marker in a code span is being talked about, unless it is a field's value or an open question's id."""
    if text.rstrip(".").endswith(": `TBD`") or ": `TBD` (" in text:
        return text
    return CODE_SPAN.sub(lambda span: span[0] if span[0].startswith("`TBD-") else "X", text)


def _order(words: list[str], text: str) -> set[str]:
    """The kind of command that opens the sentence, or that follows its label or its first clause."""
    verbs = _verbs()
    for at in () if verbs.keys().isdisjoint(words) else _clause_starts(words):
        if words[at] not in verbs or (at == 0 and (is_labelled(text) or text[len(words[0]) :].startswith("-"))):
            continue
        clause = words[at : at + 6]
        while len(clause) > 1 and verbs.get(clause[0]) == "filler":
            clause = clause[1:]
        if len(clause) < 2 or clause[1] == ";":
            continue
        if clause[0] == "nao" and is_verb(clause[1]):
            return {"strong"}
        # "Test files live in..." and "Use of..." open with a noun.
        following = clause[1 : 2 if clause[1] in _DETERMINERS else 3]
        if is_verb(clause[0]) and "finite" not in map(verbs.get, following):
            return {"norm", "care"} if verbs[clause[0]] == "care" else {verbs[clause[0]]}
    return set()


def _clause_starts(words: list[str]) -> list[int]:
    """The first two clauses, and one that follows a remark in brackets."""
    if ";" not in words:
        return [0] if words else []
    marks = [at + 1 for at, word in enumerate(words[:-1]) if word == ";"]
    return [0, *marks[:1], *[at for at in marks[1:3] if words[at - 2] == ";"]]


@cache
def _verbs() -> dict[str, str]:
    return vocabulary("verbs").single_words()


def is_verb(word: str) -> bool:
    return _verbs().get(word) in ("norm", "care", "act")


def _orders_absolutely(words: list[str]) -> bool:
    """Whether a later clause says "never" or "always" with a verb: "; never log it", but not ", never cached"."""
    return any(
        before in (";", "and", "but", "e", "mas") and word in ("never", "always", "sempre") and is_verb(after)
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
    )
