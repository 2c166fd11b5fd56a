"""Secrets that their place gives away. The closer a value is tied to a credential's name, the less it must look odd."""

import re
import string
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from stnl.text.clues import Places, Span
from stnl.text.secrets.shapes import is_public
from stnl.text.secrets.values import WORDS, Grade, grade, is_hex, name_words
from stnl.text.wordlists import words

_AHEAD, _BEHIND, _LONGEST = 120, 60, 400
_IDENTIFIER = string.ascii_lowercase + string.digits + "_-"
# A digit, or a character beyond ASCII, becomes `0`. Any other that is no space becomes `x`.
_SHAPES = bytes(ord("0" if byte in b"0123456789?" else " " if byte <= 32 else "x") for byte in range(256))
_REST = r"s?(?!\.?[a-z])[a-z\d_-]{0,60}"

_VALUE = r"""(?:"(?P<double>[^"\n]+)"|'(?P<single>[^'\n]+)'|`(?P<code>[^`\n]+)`|(?P<bare>[^\s"'`]+))"""
# What ties a name to its value: an assignment in any language, an element, a flag's space, a call's comma.
_TIE = (
    r"""["'`*\]]{0,3}(?:(?P<equals>=(?![=> ])|>)"""
    r"""|[ \t]*(?:=>|[:?]?=|:-?|(?P<comma>,)(?= ?["']))[ \t*]*"""
    r"""|(?P<cell> +\| +)(?=`[^`]+` +\|)|(?P<verb> (?:is|é):? +)|(?P<space> +(?![ (])))"""
)
# A value with no name beside it, as (clue, pattern).
_UNNAMED = (
    ("://", r"""://(?P<user>[^\s/:@"'`]{0,64}):(?!\w*/)(?P<bare>[^\s"'`]{1,200})@[\w\[$<{]"""),
    ("@tcp(", r"""\b(?P<user>\w{1,64}):(?P<bare>[^\s"'`]{1,200})@tcp\("""),
    (" -u", r"""\bcurl\b.{0,200}? -u ?["']?(?P<user>[^\s:]{0,64}):(?P<bare>[^\s"'`]+)"""),
    (" --user", r""" --user[ =]["']?(?P<user>[^\s:]{0,64}):(?P<bare>[^\s"'`\d][^\s"'`]+)"""),
    (" -p", r"\b(?:mysql\w*|mariadb[\w-]*|7z|unrar)\b[^\n`]{0,200}? -p" + _VALUE),
    (" -p", r"\b(?:sshpass|login|mongo\w*|sqlcmd|cqlsh|cypher-shell)\b[^\n`]{0,200}? -[pP] ?" + _VALUE),
    ("zip ", r"zip\b[^\n`]{0,200}? -P " + _VALUE),
    ("jdbc:oracle", r"jdbc:oracle:\w+:(?P<user>\w+)/(?P<bare>[^\s@]{1,200})@"),
    (":5432:", r"\b[\w.*-]+:5432:[\w*]+:(?P<user>\w+):(?P<bare>[^\s`]+)"),
    (" pass:", r" -pass\w* pass:" + _VALUE),
    ("redis-cli", r"redis-cli\b[^\n`]{0,200}? -a " + _VALUE),
    ("jwt.", r"""(?i:jwt\.(?:sign|verify|encode|decode))\((?:\{[^\n]{0,200}?\}|\w+), ?(?=["'])""" + _VALUE),
    *(
        (clue, rf"(?i:\b{clue}s?)\b" + r"[^\n.]{0,40}?(?P<bare>\b(?=[A-Za-z-]{0,40}\d)\w{4,10}(?:-\w{4,10})+)")
        for clue in ("recovery code", "backup code")
    ),
    ("identified ", r"(?i:identified (?:with \w+ )?by )(?=['\"])" + _VALUE),
)
# Where a random value is a key, though an id could look the same: a URL's user, an API's first word or parameter.
_KEY_SLOTS = (
    ("@", r"://([^\s/:@]{16,200})(?::[^\s/@]{0,40})?@"),
    ("/v", r"/v\d/([\w-]{32,64})(?![\w/.-])"),
    ("://api.", r"://api\.\S{1,200}?[?&](?!id=|cursor=|\w+_id=)\w+=(\w{32,64})\b"),
    (" -t ", r" -t ([\da-f-]{36})\b"),
)
_OPTION = " -"
_ANY_OPTION = r" -[A-Za-z] (?=\S{0,40}(?:[!@#$%^&*]|[A-Za-z]\d[a-z]))" + _VALUE
# The rest of "The PIN of the test card is 4821."
_STATED = r"`?(?:, which| (?:for|of|on|in|d[aeo])(?: [\w'-]+){1,6}?)? (?P<verb>is|é|to(?= [`'\"])):? " + _VALUE
_SENTENCE_END = r"[.?] |(?<!:)(?<!:\*\*)(?<!\n)\n(?:\s*\n|\s*(?:[-*+|#]|\d+\.) )|\.\n"
# Seven characters or more, with a digit, a symbol or a capital within.
_ODD_WORD = r"""(?<![^\s"'`|<>(),])(?=[^\s"'`|<>(),]{1,40}?(?:[\d!@#$%^&?+]|[A-Z][a-z]?[A-Z]))[^\s"'`|<>(),]{7,}"""
_ASSIGNED = r"(?P<user>admin|root)[/:]|[$\w.:-]+[=:](?=[^=/])|.*[?&]\w+="
# How an English or Portuguese word ends that says what a password is like.
_QUALITY = r".*(?:ed|en|ing|ble|al|ive|ory|ary|ent|ant|ic|less|ous|ly|ct|id|ure|ate|que|[aií]d[ao]|ria|vel)"
# A ticket, a commit, an identifier, an account, a sum or a path. Near a password's name, these are still just that.
_LABEL = r"[A-Z\d]+(?:-\w+)+|[\da-f]{7,12}|[a-z\d]+(?:_[a-z\d]+)+|[a-z]+@[a-z]+|[A-Za-z+]+|.*[/\\=\[\]{].*"


class Name(NamedTuple):
    """`sure` is false for an everyday word that stands alone, such as `key` or `pass`."""

    is_password: bool
    sure: bool


def clues() -> list[str]:
    return [*(clue for clue, _ in _UNNAMED + _KEY_SLOTS), _OPTION, *_names(), *words(WORDS, "name.nearby")]


def named_secrets(text: str, lower: str, found: Places) -> Iterator[Span]:
    yield from _unnamed(text, found)
    shape = text.encode("ascii", "replace").translate(_SHAPES)
    for start, end in _clued_words(lower, found):
        name = _credential(text[start:end], _word_before(lower, start))
        if name and (name.sure or name.is_password or not _is_plain_around(shape, start, end)):
            yield from _tied(text, start, end, name)
            yield from _stated(text, start, end)
            yield from _near(text, start, end, name)
            yield from _in_column(text, start, end, name)
    for start, end in _places(found, words(WORDS, "name.nearby")):
        if not _is_plain_around(shape, start, end) and not re.match(r"\w", lower[end : end + 1]):
            yield from _near(text, start, end, None)


def _is_plain_around(shape: bytes, start: int, end: int) -> bool:
    """Near an everyday word, a secret has a digit or is long. Most prose has no such word."""
    around = shape[max(start - _BEHIND, 0) : end + _LONGEST]
    return b"0" not in around and b"x" * 11 not in around


def _places(found: Places, wanted: frozenset[str]) -> list[Span]:
    return [span for clue in wanted.intersection(found) for span in found[clue]]


def _unnamed(text: str, found: Places) -> Iterator[Span]:
    for clue, pattern in _UNNAMED:
        for match in re.finditer(pattern, text) if clue in found else ():
            start, end = _value_span(match)
            if grade(text[start:end]) >= Grade.PLAIN and text[start:end] != match.groupdict().get("user"):
                yield start, end
    for clue, pattern in _KEY_SLOTS:
        for match in re.finditer(pattern, text) if clue in found else ():
            if grade(match[1]) == Grade.RANDOM:
                yield match.span(1)
    for match in re.finditer(_ANY_OPTION, text) if _OPTION in found else ():
        start, end = _value_span(match)
        if " " not in (value := text[start:end]) and grade(value) == Grade.STRONG and not re.fullmatch(_LABEL, value):
            yield start, end


def _clued_words(lower: str, found: Places) -> list[Span]:
    """The identifiers in which a credential's word stands."""
    spans = set()
    for start, end in _places(found, _names()):
        if match := _compiled(_REST).match(lower, end):
            before = lower[max(start - 60, 0) : start]
            spans.add((start - len(before) + len(before.rstrip(_IDENTIFIER)), match.end()))
    return sorted(spans)


@lru_cache(maxsize=4096)
def _credential(identifier: str, before: str) -> Name | None:
    parts = name_words(identifier)
    while len(parts) > 1 and parts[-1] in words(WORDS, "name.endings"):
        parts.pop()
    if not parts or (parts[-2] if parts[1:] else before) in words(WORDS, "name.open_kinds"):
        return None
    last = parts[-1] if parts[-1].endswith(("ss", "creds", "ais")) else parts[-1].removesuffix("s")
    for kind in ("password", "token"):
        if last in words(WORDS, f"name.{kind}") or last.endswith(tuple(_long_words(kind))):
            return Name(kind == "password", sure=True)
        if last in words(WORDS, f"name.short_{kind}"):
            is_variable = len(parts) > 1 and (identifier.isupper() or (kind == "password" and "_" in identifier))
            return Name(kind == "password", is_variable or not {"api", "secret", "access"}.isdisjoint([before, *parts]))
    return None


def _tied(text: str, start: int, end: int, name: Name) -> Iterator[Span]:
    """`NAME=value`, `name: "value"`, `--name value`, `<name>value</name>`."""
    if match := _compiled(_TIE + _VALUE).match(text, end, end + _LONGEST):
        first, last = _value_span(match)
        needed = _needed(text[start:end], name, match)
        if (needed == Grade.PLAIN or " " not in text[first:last]) and grade(text[first:last]) >= needed:
            yield first, last


def _needed(identifier: str, name: Name, tie: re.Match[str]) -> Grade:
    """A plain word is a secret only where syntax shows that it is a value, and no part of a sentence."""
    is_flag, is_quoted = identifier.startswith("--"), bool(tie["double"] or tie["single"])
    is_prose = bool(tie["space"] or tie["comma"]) and not is_flag and not (is_quoted and identifier.isupper())
    is_loose = is_prose or tie["verb"] or (tie["cell"] and not identifier.isupper())
    if is_loose:
        return Grade.MIXED if name.sure and name.is_password else Grade.STRONG
    if not name.sure:
        return Grade.MIXED if name.is_password else Grade.STRONG
    runs_on = re.match(r" [A-Za-z]", tie.string[tie.end() : tie.end() + 2])
    is_alone = not runs_on and re.fullmatch(r"[a-z][a-z\d-]{7,}[).]*", tie["bare"] or tie["code"] or "")
    is_literal = is_quoted or tie["equals"] or is_alone or ((is_flag or identifier.isupper()) and not runs_on)
    is_chosen = name.is_password or not words(WORDS, "name.chosen").isdisjoint(name_words(identifier))
    return Grade.PLAIN if is_literal and is_chosen else Grade.MIXED


def _stated(text: str, start: int, end: int) -> Iterator[Span]:
    """What a sentence gives as a password, however plain it looks."""
    if text[start:end] != "PIN" and not text[start:end].lower().endswith(tuple(words(WORDS, "name.spoken"))):
        return
    for pattern in (r"\*{0,2}:? \(?" + _VALUE, _STATED):
        if match := _compiled(pattern).match(text, end, end + _AHEAD):
            first, last = _value_span(match)
            if _is_given(text[first:last], match) and grade(text[first:last]) >= Grade.PLAIN:
                yield first, last


def _is_given(value: str, match: re.Match[str]) -> bool:
    """In quotes, as a number, or as the noun that ends "The password is". With a noun after it, it is a name."""
    following = re.match(r" ([a-z]+)", match.string[match.end() : match.end() + 12])
    if following and following[1] not in words(WORDS, "value.followers"):
        return False
    if not match["bare"]:
        return bool(re.fullmatch(r"(?:[^\W_]|[ -])+", value)) and not (match["code"] and value.istitle())
    is_last = match.groupdict().get("verb") and not following and re.fullmatch("[a-z]{7,}|[a-z]+(?:-[a-z]+){2,}", value)
    return value.isdigit() or bool(is_last and not re.fullmatch(_QUALITY, value))


def _near(text: str, start: int, end: int, name: Name | None) -> Iterator[Span]:
    """Odd words in the same sentence, or in the code or list that it introduces."""
    first, last = _sentence_around(text, start, end)
    reach = _line_end(text, last)
    if not any(map(_is_odd, text[first:reach].split())):  # The quick way out, for most sentences.
        return
    for match in _compiled(_ODD_WORD).finditer(text, first, reach):
        if match.start() >= last:
            break
        at, to = _trimmed(text, *match.span())
        if named := _compiled(_ASSIGNED).match(text, at, to):
            at = named.end()
        if _compiled(_LABEL).fullmatch(text, at, to) or (named and named[0].endswith("=")):
            needed = Grade.RANDOM
        elif named:  # Perhaps a user and a password.
            needed = Grade.MIXED if named["user"] else Grade.STRONG
        else:
            needed = Grade.MIXED if name and name.sure and name.is_password else Grade.STRONG
        if not name and (is_hex(text[at:to]) or needed == Grade.RANDOM):  # An account's id.
            continue
        if is_hex(text[at:to]) and text.endswith((" in ", " since "), 0, at):  # A commit.
            continue
        if not at <= start < to and grade(text[at:to]) >= needed and not is_public(text, at):
            yield at, to


@lru_cache(maxsize=16_384)
def _is_odd(word: str) -> bool:
    return bool(_compiled(_ODD_WORD).search(word))


def _sentence_around(text: str, start: int, end: int) -> Span:
    """As much of it as is near. A heading runs on into what follows it."""
    line_start = _line_start(text, start)
    first = max(line_start, start - _BEHIND, text.rfind(". ", line_start, start) + 1)
    onward = _line_end(text, end) + 3 if text.startswith("#", line_start) else end
    stop = _compiled(_SENTENCE_END).search(text, onward, end + _AHEAD)
    return first, stop.start() if stop else end + _AHEAD


def _line_start(text: str, at: int) -> int:
    earliest = max(at - _LONGEST, 0)
    return text.rfind("\n", earliest, at) + 1 or earliest


def _line_end(text: str, at: int) -> int:
    found = text.find("\n", at, at + _LONGEST)
    return found if found >= 0 else at + _LONGEST


def _in_column(text: str, start: int, end: int, name: Name) -> Iterator[Span]:
    """The cells below a table's heading."""
    header = _compiled(r"[^\n]{0,400}\n[ |:]*-[ |:-]*\n").match(text, end)
    if not header or "|" not in header[0] or not (name.sure or name.is_password):
        return
    needed = Grade.PLAIN if name.sure and name.is_password else Grade.MIXED
    column = text.count("|", _line_start(text, start), start)
    cell = re.compile(rf"(?:[^|\n]*\|){{{column}}}[ `*]*([^\s|`]*)[ `*]*(?:\|.*|([^|\n]+.*))?(?:\n|$)")
    at = header.end()
    while (row := cell.match(text, at)) and "|" in row[0] and row[0].strip("|-: \n"):
        if not row[2] and grade(row[1]) >= needed:
            yield row.span(1)
        at = row.end()


def _value_span(match: re.Match[str]) -> Span:
    group = next(name for name in ("bare", "double", "single", "code") if match.groupdict().get(name))
    start, end = match.span(group)
    if group != "bare":
        return start, end
    following = re.search(r"[;&,][\w ]+=|</|\]\(", match[group])
    return _trimmed(match.string, start, start + following.start() if following else end)


def _trimmed(text: str, start: int, end: int) -> Span:
    """Without the punctuation and emphasis around it."""
    value = text[start:end] if text.endswith("...", start, end) else text[start:end].rstrip(".,;:)]}|\\")
    if (stars := len(value) - len(value.lstrip("*"))) and value.strip("*") and value.endswith("*"):
        return start + stars, start + len(value.rstrip("*"))
    if value.startswith("**") and value.strip("*"):
        start, value = start + 2, value[2:]
    return start, start + len(value.removesuffix("**"))


def _word_before(lower: str, start: int) -> str:
    return lower[max(start - 16, 0) : start].rstrip(" ").rpartition(" ")[2].lstrip("*`(")


@cache
def _names() -> frozenset[str]:
    kinds = ("password", "token", "short_password", "short_token")
    names = {word for kind in kinds for word in words(WORDS, f"name.{kind}")}
    return frozenset(word for word in names if not word.endswith(tuple(names - {word})))


@cache
def _long_words(kind: str) -> list[str]:
    """Those that are plain to see at the end of a longer word, as in `PGPASSWORD`."""
    return [word for word in words(WORDS, f"name.{kind}") if len(word) > 4]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)
