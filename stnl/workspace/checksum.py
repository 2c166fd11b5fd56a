"""The checksum in a managed file. One half tells whether a person edited it; the other, which build it came from."""

import re

from stnl.digest import digest

# What formatters add, remove or swap: spacing, escapes and quotes anywhere; emphasis and array marks outside code.
_SPACING = b" \t\r\n\\\"'"
_PUNCTUATION = b"*_[],"
_BULLET = re.compile(rb"\n[ \t]*[-+] ")


def checksum(text: str) -> str:
    return wording(text) + digest(text)


def wording(text: str) -> str:
    """A digest that reformatting leaves alone."""
    words = _BULLET.sub(b"", b"\n" + text.encode("utf-8", "surrogateescape"))
    words = words.translate(None, _SPACING)
    code_spans = words.split(b"`")[1::2]
    return digest(b"`".join([words.translate(None, _PUNCTUATION), *code_spans]))


def vouches_for(recorded: str, text: str) -> bool:
    return recorded.startswith(wording(text))


def has_merge_conflict(text: str) -> bool:
    return "\n<<<<<<< " in f"\n{text}" and "\n>>>>>>> " in text


def without_conflict_markers(text: str) -> str:
    """Both sides of each merge conflict, one after the other."""
    return re.sub(r"(?m)^(?:[<>|]{7} .*|={7})\n", "", text) if has_merge_conflict(text) else text
