"""How much a value looks like a secret, whatever stands around it."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from itertools import pairwise

from stnl.text.wordlists import words

WORDS = "text/secrets/words"

# A variable, a template, a call, a path, an address, a file name, a member of something, a date's format.
_REFERENCE = (
    r"[<{\[(%*#/~^&, -]|[A-Z]:\\|\$[{(]|\$(?:[A-Z_\d]+|[a-z_:]+[A-Za-z_]*)$|\.\.?/|[\w.:!]+[(\[<]|.*(?:\$\{|\{\{)"
    r"|[\w.+-]+@[\w-]+(?:\.[a-z]+)+$|[\w/@.*-]*\.[a-z]\w{0,5}(?:[#:][\w-]+)?$|[@:]?[A-Za-z_]+(?:(?:\.|::|->)\w+)+$"
    r"|[dMyHhmsST/:.-]+$|\w+(?:\.[A-Za-z]+){2,}$|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|[a-z\d_.-]+(?:/[a-z\d_.:{}-]*)+$"
)
_SYMBOL_OR_DIGIT_AS_LETTER = r"[!@#$%^&*]|[A-Za-z][0134][a-ik-z]"
_QUANTITY = r"v?\d+(?:[.:T-]\d+)+\w{0,3}|\d{1,6}[-+]?[a-z-]*|v\d+(?:alpha|beta)\d*"


class Grade(IntEnum):
    NONE = 0  # A placeholder, a reference, a default or a technical term.
    PLAIN = 1  # Words or a number: `sunshine`, `correct-horse-battery`, `482913`.
    MIXED = 2  # As people make up passwords: `Summer2024`, `hunter2`.
    STRONG = 3  # As password policies make people write, and nobody names a thing: `Wint3r!x`, `Adm1nPw`.
    RANDOM = 4  # As machines make tokens.


@lru_cache(maxsize=4096)
def grade(value: str) -> Grade:
    if is_stand_in(value) or len(value) < 4 or "://" in value:
        return Grade.NONE
    if re.match(_REFERENCE, value) and not _is_mostly_random(value):
        return Grade.NONE
    rest = _without_technical_terms(value)
    if rest != value and re.fullmatch(r"[A-Za-z_]{1,6}(?:[-/][A-Za-z_]{1,6})+", rest):  # `AES-256-GCM`
        return Grade.NONE
    is_package = re.fullmatch(r"[a-z\d]{1,8}(?:-[a-z\d]{1,8})+", value)
    if is_hex(value) or (len(value) >= 12 and is_random(value) and not is_package) or _is_mostly_random(value):
        return Grade.RANDOM
    if len(value) >= 6 and re.search(r"[^\W\d_]\d|\d[^\W\d_]|\w[!@#$%^&*?+]+\w|[^\W\d_][_.-]\d{4}|\d[!?#$*]", rest):
        is_strong = all(re.search(kind, rest) for kind in ("[A-Z]", "[a-z]", r"\d", _SYMBOL_OR_DIGIT_AS_LETTER))
        return Grade.NONE if re.fullmatch(_QUANTITY, value) else Grade.STRONG if is_strong else Grade.MIXED
    return Grade.NONE if _is_remark(value) or rest != value or not re.search(r"\w{4}", value) else Grade.PLAIN


def is_stand_in(value: str) -> bool:
    """A long random run outweighs the word `example`: people leave real keys under such names."""
    lower = value.lower()
    if len(value) < 20 and value.endswith(("...", "…")):
        return True
    return any(word in lower for word in words(WORDS, "value.stand_ins")) and not _is_mostly_random(value)


def is_hex(value: str) -> bool:
    """Also with dashes, as in a UUID, or behind a short prefix."""
    found = re.fullmatch(r"(?:\w{1,12}[_.:-]|[A-Za-z]{2}|0x)??([\da-fA-F][\da-fA-F-]{15,})(?:-\w{1,5})?", value)
    return bool(found and len(set(found[1])) > 6 and not found[1].replace("-", "").isdigit())


def is_random(value: str, share: float = 0.4) -> bool:
    """In words and names, most neighbouring characters are a common pair of letters. In random text, a sixth are."""
    pairs = [
        pair for pair in pairwise(value) if pair[0].isalnum() and pair[1].isalnum() and not "".join(pair).isdigit()
    ]
    common = sum((a + b).lower() in _common_pairs() and not (a.islower() and b.isupper()) for a, b in pairs)
    return value.isascii() and len(pairs) >= 8 and common < share * len(pairs) and len(set(value)) > 3


def name_words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def _is_remark(value: str) -> bool:
    """A default, a type or a message. One plain word among several others is just part of a passphrase."""
    parts = name_words(value)
    harmless = [bool({word, word.removesuffix("s")} & _harmless()) for word in parts]
    return bool(parts) and (
        harmless[-1] or 2 * sum(harmless) >= len(parts) or bool(re.match("[A-Z][a-z]+ [a-z]", value))
    )


def _is_mostly_random(value: str) -> bool:
    runs = re.findall(r"[A-Za-z\d]{12,}", value)
    return sum(len(run) for run in runs if is_random(run) and not is_hex(run)) * 3 > len(value)


def _without_technical_terms(value: str) -> str:
    known = words(WORDS, "value.technical")

    def kept(term: re.Match[str]) -> str:
        is_whole = term.start() == 0 or len(term[1]) > 2 or value[term.start() - 1] in "_- /"
        return "_" if is_whole and term[1].lower() in known and (term[1][1:] or len(value) < 8) else term[0]

    return re.sub(r"([A-Z]+|[A-Z]?[a-z]+)-?\d{1,5}(?!\d)", kept, re.sub("(?i)e2e|2fa", "_", value))


@cache
def _common_pairs() -> frozenset[str]:
    return frozenset(row[0] + follower for row in words(WORDS, "value.pairs") for follower in row[1:])


@cache
def _harmless() -> frozenset[str]:
    names = ("password", "token", "short_password", "short_token")
    return words(WORDS, "value.plain").union(*(words(WORDS, f"name.{name}") for name in names))
