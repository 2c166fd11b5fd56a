"""Word lists, and the search for their phrases in a text.

A file in `words/` gives each tag its phrases, in lower case. Accents
don't matter. `^` is the start of the text, `$` its end, `=x` is short for `^ x $`, a final `+` also matches the plural,
`;` stands for any mark that ends a clause, and `_code_` for a code span.
"""

import re
import unicodedata
from functools import cache, lru_cache

from stnl.text.wordlists import load

WORDS = "evidence/docs/words"
CODE_SPAN = re.compile(r"`[^`]+`|(`{2,8}) .+? \1")
# Most text is ASCII, which a byte table cuts into words three times as fast as a regular expression does.
_MARKS = bytes(byte for byte in range(128) if not chr(byte).isalnum() and chr(byte) not in "_?;,:()")
_ASCII = bytes.maketrans(b",:()" + _MARKS, b";;;;" + b" " * len(_MARKS))


@lru_cache(maxsize=256)  # Several lists are matched against one text.
def words_of(text: str) -> list[str]:
    """Lower-case words without accents, as the lists are matched against them."""
    if "`" in text:
        text = CODE_SPAN.sub(" _code_ ", text)
    text = text.lower()
    if "'" in text or "’" in text:
        text = text.replace("’", "'").replace("can't", "can not").replace("won't", "will not").replace("n't", " not")
    text = text.replace("cannot", "can not").replace(" - ", ";")
    if text.isascii():
        return text.encode().translate(_ASCII).decode().replace(";", " ; ").replace("?", " ? ").split()
    words = re.findall(r"\w+|[;?]", re.sub("[,:()—]| – ", ";", text))
    return [word if word.isascii() else _unaccented(word) for word in words]


def clauses_of(text: str) -> list[str]:
    """The same, with `;` before each sentence and line too."""
    return words_of(f";{text}".replace(". ", ";").replace("\n", ";"))


@lru_cache(maxsize=8192)
def _unaccented(word: str) -> str:
    """Short words keep their accent, which is all that tells "é" from "e" and "só" from "so"."""
    if len(word) <= 2:
        return word
    return "".join(char for char in unicodedata.normalize("NFD", word) if not unicodedata.combining(char))


class Vocabulary:
    def __init__(self, lists: dict[str, list[str]]) -> None:
        # Each phrase is filed under its longest word, so that a text is searched only for those it may hold.
        self._phrases: dict[str, list[tuple[str, str]]] = {}
        for tag, phrases in lists.items():
            for phrase in phrases:
                self._add(phrase, tag)
        self._keys = frozenset(self._phrases)

    def single_words(self) -> dict[str, str]:
        """Each word that is a phrase by itself, with its first tag."""
        return {word: tag for word, found in self._phrases.items() for phrase, tag in reversed(found) if not phrase}

    def _add(self, phrase: str, tag: str) -> None:
        if phrase[-1] == "+":
            self._add(phrase[:-1] + "s", tag)
            phrase = phrase[:-1]
        if phrase[0] == "=":
            phrase = f"^ {phrase[1:]} $"
        if not phrase.isascii():
            phrase = " ".join(map(_unaccented, phrase.split()))
        if " " in phrase:
            key = max(phrase.replace("_code_", "").strip("^$").split(), key=len)
            self._phrases.setdefault(key, []).append((f" {phrase} ", tag))
        else:
            self._phrases.setdefault(phrase, []).append(("", tag))

    def tags(self, words: list[str]) -> set[str]:
        """The tags of all phrases that occur in `words`."""
        if not (keys := self._keys.intersection(words)):
            return set()
        text, phrases = f" ^ {' '.join(words)} $ ", self._phrases
        return {tag for key in keys for phrase, tag in phrases[key] if phrase in text}


@cache
def vocabulary(name: str) -> Vocabulary:
    return Vocabulary(load(f"{WORDS}/{name}"))


def tagged(prefix: str, tags: set[str] | frozenset[str]) -> list[str]:
    """The rest of each tag that starts with `prefix`, sorted."""
    return sorted([tag[len(prefix) :] for tag in tags if tag.startswith(prefix)]) if tags else []
