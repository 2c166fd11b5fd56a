"""Finds the phrases of a word list in a text, whatever the letter case and accents."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from stnl.text.wordlists import entries

STOP = "."


def fold(text: str) -> str:
    """Lower case, with no accents or invisible characters, and with plain spaces and apostrophes."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).replace("’", "'")
        text = text.translate({ord(c): None for c in set(text) if unicodedata.category(c) in ("Mn", "Cf")})
    return text.lower()


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def clause_words(text: str) -> list[str]:
    """The words, with STOP for each mark that ends a clause. No phrase or negation reaches across one."""
    return [word or STOP for word in re.findall(r"([^\W_]+)|[.!?;:,](?!\S)|\n", fold(text))]


class Phrases:
    """Phrases from a data file, already folded."""

    def __init__(self, listed: Iterable[str]) -> None:
        self._by_first: dict[str, list[list[str]]] = {}
        for phrase in sorted(map(str.split, listed), key=len, reverse=True):
            self._by_first.setdefault(phrase[0], []).append(phrase)

    def __contains__(self, word: str) -> bool:
        return [word] in self._by_first.get(word, ())

    def length_at(self, words: Sequence[str], index: int) -> int:
        """The number of words in the longest phrase that starts at `index`, or 0."""
        for phrase in self._by_first.get(words[index], ()) if index < len(words) else ():
            if words[index : index + len(phrase)] == phrase:
                return len(phrase)
        return 0

    def skip(self, words: Sequence[str], index: int) -> int:
        """The index after any run of these phrases."""
        while length := self.length_at(words, index):
            index += length
        return index

    def positions(self, words: Sequence[str]) -> Iterator[int]:
        return (index for index, word in enumerate(words) if word in self._by_first and self.length_at(words, index))

    def found_in(self, words: Sequence[str]) -> bool:
        return not self._by_first.keys().isdisjoint(words) and next(self.positions(words), None) is not None

    def affirmed(self, words: Sequence[str]) -> Iterator[int]:
        """The positions that have no negation in the three words before them."""
        return (index for index in self.positions(words) if not negated(words[max(index - 3, 0) : index]))

    def affirmed_in(self, words: Sequence[str]) -> bool:
        return next(self.affirmed(words), None) is not None


@cache
def phrases(name: str, key: str) -> Phrases:
    """The list that `wordlists.entries` gives."""
    return Phrases(entries(name, key))


def negated(words: Sequence[str]) -> bool:
    """Whether `words` negate what follows them. "No" must stand last, since it is also Portuguese for "in the"."""
    while STOP in words:
        words = words[words.index(STOP) + 1 :]
    negations, denials = (phrases("text/language", key) for key in ("negations", "denials"))
    return negations.found_in(words) or denials.found_in(words[-1:])
