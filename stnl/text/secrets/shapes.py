"""Secrets that their own form gives away: a known shape, or a long random run that nothing marks as public."""

import re
import string
from collections.abc import Iterator
from functools import cache

from stnl.text.clues import Places, Span
from stnl.text.secrets.values import WORDS, is_hex, is_random
from stnl.text.wordlists import entries, load

_MIN_LENGTH, _ENOUGH, _LONGEST_CERTIFICATE = 20, 400, 8000
_TOKEN_BYTES = (string.ascii_letters + string.digits + "+/_-").encode()
_MASK = bytes(ord("x") if byte in _TOKEN_BYTES else ord(" ") for byte in range(256))
# What stands before a value that is random and yet no secret.
_PUBLIC = (
    r"(?i)(?:base64,|\bh1:|ssh-\w+ |\w@|(?:\b|_|(?-i:(?<=[a-z])(?=[A-Z])))"
    r"(?:sha\d*|commit|rev|ref|hash|checksum|digest|integrity|fingerprint|u?u?ids?|cursor|pub(?:lic)?[\W_]?key|\w?pub|md5)\W{1,6})$"
)


def clues() -> list[str]:
    return list(load(WORDS)["shapes"]["by_clue"])


def evident_secrets(text: str, found: Places) -> Iterator[Span]:
    for start, end in _long_runs(text):
        known = _known_tokens().search(text, start, end)
        if known and len(set(known[0][-12:])) > 2:  # Not `ghp_xxxxxxxxxxxxxxxx`.
            yield known.span()
        elif _is_random_run(text[start:end][:_ENOUGH]) and not is_public(text, start):
            after = text[end : end + 2]
            if not re.match(r"\.[a-z]", after):  # A file's name.
                yield start, end + len(after) - len(after.lstrip("="))
    for clue, pattern in load(WORDS)["shapes"]["by_clue"].items():
        for match in re.finditer(pattern, text) if clue in found else ():
            if len(set(match[0][-12:])) > 2 or "\n" in match[0]:
                yield match.span(match.lastindex or 0)


def is_public(text: str, start: int) -> bool:
    """Whether the value there is given as an id, a hash, a certificate or part of an address."""
    word = text[max(start - _ENOUGH, 0) : start].rpartition(" ")[2].rpartition("\n")[2] + text[start : start + 2]
    armour = text[max(start - _LONGEST_CERTIFICATE, 0) : start].rpartition("-----BEGIN ")
    is_armoured = armour[1] and re.match(r"[A-Z ]*(?:PUBLIC|CERTIFICATE)", armour[2]) and "-----END" not in armour[2]
    return bool("://" in word or is_armoured or re.search(_PUBLIC, text[max(start - 24, 0) : start]))


def _long_runs(text: str) -> Iterator[Span]:
    """Quicker than a regular expression, which matters because every doc passes through here."""
    masked = text.encode("ascii", "replace").translate(_MASK) + b" "
    end = 0
    while (start := masked.find(b"x" * _MIN_LENGTH, end)) >= 0:
        end = masked.find(b" ", start)
        yield start, end


def _is_random_run(run: str) -> bool:
    if run.islower() or run.isupper():  # Shorter ones, and hexadecimal ones, are mostly ids.
        return len(run) > 32 and run.isalnum() and not is_hex(run) and is_random(run)
    if re.match(r"sha\d+[-/]|pk_", run):
        return False
    pieces = [piece for piece in re.findall(r"[A-Za-z\d]{16,}", run) if not is_hex(piece)]
    is_base64 = len(run) >= 32 and not re.search("[a-z]{6}|[A-Z]{8}", run) and not is_hex(run)
    return any(is_random(piece, 0.35) for piece in pieces) or (is_base64 and is_random(run, 0.3))


@cache
def _known_tokens() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(entries(WORDS, 'shapes.tokens'))})")
