"""Finds and removes tokens, keys and passwords."""

import re
from collections.abc import Iterator
from functools import cache

REDACTED = "[redacted]"

_START = r"(?<![A-Za-z0-9])"
_ASSIGNED = (
    r"""(?:(?i:(?<=bearer)) |[\w-]{0,20}["'`]?[ \t]{0,3}(?:=>|[:=]| is )[ \t]{0,3})["'`]?([\w+/~!@#%^&*.=-]{8,})"""
)

# (a lower-case clue, the pattern to try where it is present). Most docs hold few clues, so few patterns get compiled.
# The secret is the named group, or else the whole match.
_SHAPES = (
    ("private key", r"-----BEGIN[ A-Z]{0,30}PRIVATE KEY[ A-Z]{0,10}-----(?:[\sA-Za-z0-9+/=:,\\]|-(?!----))*"),
    ("gh", r"gh[pousr]_[A-Za-z0-9]{20,}"),
    ("github_pat_", r"github_pat_\w{20,}"),
    ("glpat-", r"glpat-[\w-]{16,}"),
    ("akia", r"AKIA[A-Z0-9]{16}"),
    ("asia", r"ASIA[A-Z0-9]{16}"),
    ("aiza", r"AIza[\w-]{30,}"),
    ("ya29.", r"ya29\.[\w-]{20,}"),
    ("xox", r"xox[abeoprs]-[A-Za-z0-9-]{10,}"),
    ("xapp-", r"xapp-\d-[A-Za-z0-9-]{10,}"),
    ("hooks.slack.com", r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})"),
    ("/api/webhooks/", r"/api/webhooks/\d+/(?P<secret>[\w-]{30,})"),
    ("sk-", _START + r"sk-(?=[\w-]{0,60}[A-Za-z0-9]{16})[\w-]{20,}"),
    ("k_live_", r"[sr]k_live_[A-Za-z0-9]{10,}"),
    ("k_test_", r"[sr]k_test_[A-Za-z0-9]{16,}"),
    ("whsec_", r"whsec_[A-Za-z0-9+/]{16,}"),
    ("npm_", r"npm_[A-Za-z0-9]{30,}"),
    ("pypi-", r"pypi-Ag[\w-]{30,}"),
    ("hf_", _START + r"hf_[A-Za-z0-9]{30,}"),
    ("shpat_", r"shpat_[a-f0-9]{32}"),
    ("dop_v1_", r"dop_v1_[a-f0-9]{40,}"),
    ("sg.", _START + r"SG\.[\w-]{16,}\.[\w-]{16,}"),
    ("eyj", r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
    ("@", r"://[^\s/:@]{0,64}:(?P<password>[^\s/@$<{\[*][^\s/@]{2,200})@"),
    ("authorization: basic ", r"(?i:authorization: basic) (?P<secret>[A-Za-z0-9+/=]{12,})"),
)
# Names, in any case, that a secret may be assigned to. What follows is a secret only if it looks like one.
_NAMES = ("passw", "senha", "secret", "token", "credential", "apikey", "_key", "-key", " key", "bearer")
_STAND_INS = ("your", "example", "xxx", "***", "...", "change", "dummy", "placeholder", "seu_", "sua_", "process.env")
_DEFAULT_PASSWORDS = frozenset({"pass", "password", "passwd", "pwd", "senha", "secret", "postgres", "root", "guest"})


def find_secret(text: str) -> int | None:
    """The offset of the first token, key or password."""
    return min((start for start, _ in _secrets(text)), default=None)


def redact(text: str) -> str:
    """`text` with REDACTED for each secret, and as many lines as before."""
    parts, done = [], 0
    for start, end in sorted(_secrets(text)):
        if start >= done:
            parts += [text[done:start], REDACTED]
        parts.append("\n" * text.count("\n", max(start, done), end))
        done = max(done, end)
    return "".join([*parts, text[done:]])


def _secrets(text: str) -> Iterator[tuple[int, int]]:
    lower = text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    for clue, pattern in _SHAPES:
        for match in re.finditer(pattern, text) if clue in lower else ():
            is_default = match.lastgroup == "password" and match[1].lower() in _DEFAULT_PASSWORDS
            if not (is_default or (match.lastgroup == "password" and _stands_in(match[1]))):
                yield match.span(match.lastgroup or 0)
    for name in _NAMES:
        at = lower.find(name)
        while at >= 0:
            assigned = _assigned().match(text, at + len(name))
            if assigned and _looks_random(assigned[1]) and (name[1:] != "key" or _is_key(lower[max(at - 12, 0) : at])):
                yield assigned.span(1)
            at = lower.find(name, assigned.end() if assigned else at + 1)


@cache
def _assigned() -> re.Pattern[str]:
    return re.compile(_ASSIGNED)


def _is_key(before: str) -> bool:
    """A cache key or a sort key is no secret."""
    return before.endswith(("api", "access", "private", "auth", "account", "signing", "encryption", "master", "app"))


def _stands_in(value: str) -> bool:
    return any(word in value.lower() for word in _STAND_INS)


def _looks_random(value: str) -> bool:
    """Letters mixed with digits, as opposed to a word, a variable's name, a version or a path."""
    if _stands_in(value) or re.fullmatch(
        r"[A-Z0-9]+(_[A-Z0-9]+)+\.?|v?[\d.]+\w{0,3}\.?|[\w./-]+\.[a-z]{2,4}\.?", value
    ):
        return False
    if any(map(str.isdigit, value)):
        return any(map(str.isalpha, value))
    return len(value) >= 20 and len(re.findall("[a-z][A-Z]", value)) * 5 > len(value)
