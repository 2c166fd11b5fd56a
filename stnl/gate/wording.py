"""Tells a sentence that asks for something from one that forbids it or only mentions it, in English and Portuguese."""

import re
from typing import NamedTuple

from stnl.gate.text import Paragraph, folded, paragraphs, per_text, unstyled
from stnl.text import wordlists

# How many characters away a word still bears on a name. It keeps the work linear in an endless sentence.
_REACH = 400
# A negation in one of these does not reach the request: "If it is not here, read ...", "Don't forget to write ...".
_ASIDE = (
    r"^(?:if|when|unless|whenever|once|since|because|as|to|instead of|rather than|se|quando|caso|para)\b[^,]*,"
    r"|^.*\b(?:but|mas|so|then|instead,|otherwise) (?!not\b)|\S+ (?:forget|hesitate|fail|se esqueça|esqueça|deixe)\b"
)
_RULED_OUT = (
    r"\b(?:is|are|é|são) (?:forbidden|prohibited|banned|absent|proibid|not (?:allowed|part|in|available|used|needed|a))"
    r"|\b(?:does|do) ?n[o']t exist|\bmust (?:not|never) be|\bnão (?:existe|faz parte|deve ser)"
)
_DEMANDED = r"^\W*(?:(?:must|should|shall|has to) (?:be|exist|hold|contain)|is (?:required|mandatory)|deve |é obrigat)"
_SENTENCE_END = (
    r"(?<=[.;!?])(?<!e\.g\.)(?<!i\.e\.)\s|\n(?=(?:Write|Save|Store|Keep|Read|Use|Always|You|Then|Ask|Hand) )"
)


class Sentence(NamedTuple):
    """`text` is unstyled and in lower case. `lead_in` is the same of the line that introduces its list."""

    text: str
    source: str
    lead_in: str
    offset: int

    def forbids(self, start: int, end: int) -> bool:
        """Whether text[start:end] is named only to rule it out."""
        return _forbids(*self._around(start, end))

    def asks_for(self, start: int, end: int) -> bool:
        return _asks(*self._around(start, end))

    def _around(self, start: int, end: int) -> tuple[str, str, str]:
        return self.lead_in, self.text[max(start - _REACH, 0) : start], self.text[end : end + _REACH]


def vocabulary(name: str) -> frozenset[str]:
    return wordlists.words("gate/words", name)


def sentences(text: str, clues: tuple[str, ...]) -> list[Sentence]:
    """The sentences of `text` that hold one of `clues`. Most texts hold none, and are never taken apart."""
    if not (present := [*filter(folded(text).__contains__, clues)]):
        return []
    return [
        Sentence(words, source, lead_in, paragraph.offset + offset)
        for paragraph, lead_in in _introduced(text)
        if any(map(folded(paragraph.text).__contains__, present))
        for words, source, offset in _split(paragraph.text)
        if any(map(words.__contains__, present))
    ]


def mentions(text: str, clues: tuple[str, ...], pattern: str) -> list[tuple[Sentence, re.Match[str]]]:
    """Each match of `pattern` in a sentence that holds one of `clues`."""
    return [(sentence, match) for sentence in sentences(text, clues) for match in re.finditer(pattern, sentence.text)]


@per_text
def _introduced(text: str) -> list[tuple[Paragraph, str]]:
    """Each paragraph, with the sentence that introduces it if it is a list item."""
    found, lead_in = [], ""
    for paragraph in paragraphs(text):
        lead_in = lead_in if paragraph.is_item else ""
        found.append((paragraph, lead_in))
        if paragraph.text.rstrip("*_").endswith(":") or (paragraph.text.startswith("#") and is_ban(paragraph.text)):
            lead_in = _split(paragraph.text)[-1][0][-_REACH:]
    return found


@per_text
def _split(paragraph: str) -> list[tuple[str, str, int]]:
    """Each sentence as it is matched and as it is written, and the lines before it."""
    found, offset, start = [], 0, 0
    for source in re.split(_SENTENCE_END, paragraph):
        found.append((" ".join(unstyled(source).lower().replace("’", "'").split()), source, offset))
        offset += paragraph.count("\n", start, start + len(source) + 1)
        start += len(source) + 1
    return found


@per_text
def _forbids(lead_in: str, before: str, after: str) -> bool:
    clause = f"{re.sub(_ASIDE, '', lead_in)} {re.sub(_ASIDE, '', before)}"
    if not vocabulary("negations").isdisjoint(_words(clause)) or "instead of" in clause or "rather than" in clause:
        return True
    return re.search(_RULED_OUT, after) is not None


@per_text
def _asks(lead_in: str, before: str, after: str) -> bool:
    asked = not vocabulary("requests").isdisjoint(_words(f"{lead_in} {before}")) or re.search(_DEMANDED, after)
    return bool(asked) and not _forbids(lead_in, before, after)


def is_ban(heading: str) -> bool:
    """A heading such as "Never" or "Do not" governs its list; a longer one is a topic."""
    words = _words(folded(heading))
    return len(words) <= 3 and not vocabulary("negations").isdisjoint(words)


def _words(text: str) -> list[str]:
    return re.findall(r"[\w'-]+", text)
