"""Tells a sentence that asks for something from one that forbids it or only mentions it, in English and Portuguese."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stnl.evidence import wordlists
from stnl.gate.text import folded, paragraphs, per_text, unstyled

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
        before, after = self._around(start, end)
        clause = f"{re.sub(_ASIDE, '', self.lead_in)} {re.sub(_ASIDE, '', before)}"
        if not vocabulary("negations").isdisjoint(_words(clause)) or "instead of" in clause or "rather than" in clause:
            return True
        return re.search(_RULED_OUT, after) is not None

    def asks_for(self, start: int, end: int) -> bool:
        before, after = self._around(start, end)
        asked = not vocabulary("requests").isdisjoint(_words(f"{self.lead_in} {before}"))
        return (asked or re.search(_DEMANDED, after) is not None) and not self.forbids(start, end)

    def _around(self, start: int, end: int) -> tuple[str, str]:
        return self.text[max(start - _REACH, 0) : start], self.text[end : end + _REACH]


def vocabulary(name: str) -> frozenset[str]:
    return wordlists.words("../gate/words", name)


@per_text
def sentences(text: str) -> list[Sentence]:
    found = []
    lead_in = ""
    for paragraph in paragraphs(text):
        lead_in = lead_in if paragraph.is_item else ""
        offset, start = paragraph.offset, 0
        for source in re.split(_SENTENCE_END, paragraph.text):
            found.append(
                Sentence(" ".join(unstyled(source).lower().replace("’", "'").split()), source, lead_in, offset)
            )
            offset += paragraph.text.count("\n", start, start + len(source) + 1)
            start += len(source) + 1
        if found[-1].text.endswith(":") or paragraph.text.startswith("#"):
            lead_in = found[-1].text[-_REACH:] if found[-1].text.endswith(":") or _is_ban(found[-1].text) else ""
    return found


def mentions(text: str, clues: tuple[str, ...], pattern: str) -> Iterator[tuple[Sentence, re.Match[str]]]:
    """Each match of `pattern` in a sentence of `text`. Only a sentence that holds one of `clues` is searched."""
    whole = folded(text)
    present = [clue for clue in clues if clue in whole]
    for sentence in sentences(text) if present else ():
        if any(clue in sentence.text for clue in present):
            yield from ((sentence, match) for match in re.finditer(pattern, sentence.text))


def _is_ban(heading: str) -> bool:
    """A heading such as "Never" or "Do not" governs its list; a longer one is a topic."""
    words = _words(heading)
    return len(words) <= 3 and not vocabulary("negations").isdisjoint(words)


def _words(text: str) -> list[str]:
    return re.findall(r"[\w'-]+", text)
