"""The checksum in a managed file. One half tells whether a person edited it; the other, which build it came from."""

import re

from stnl.digest import digest

# What formatters add, remove or swap: spacing, escapes, quotes, emphasis, and list and array punctuation.
_FORMATTING = b" \t\r\n\\\"'*_[],"


def checksum(text: str) -> str:
    return wording(text) + digest(text)


def wording(text: str) -> str:
    """A digest that reformatting leaves alone."""
    lines = (line.lstrip().removeprefix("- ").removeprefix("+ ") for line in text.split("\n"))
    return digest("".join(lines).encode("utf-8", "surrogateescape").translate(None, _FORMATTING))


def vouches_for(recorded: str, text: str) -> bool:
    return recorded.startswith(wording(text))


def has_merge_conflict(text: str) -> bool:
    return "\n<<<<<<< " in f"\n{text}" and "\n>>>>>>> " in text


def without_conflict_markers(text: str) -> str:
    """Both sides of each merge conflict, one after the other."""
    return re.sub(r"(?m)^(?:[<>|]{7} .*|={7})\n", "", text) if has_merge_conflict(text) else text
