"""Finds and removes tokens, keys and passwords.

A value is graded by how much it looks like a secret (`values`), and its place says what grade is enough (`places`).
Some need no place to give them away (`shapes`).
"""

from functools import cache

from stnl.text.clues import Clues
from stnl.text.secrets import places, shapes

REDACTED = "[redacted]"


def find_secret(text: str) -> int | None:
    """The offset of the first token, key or password."""
    return min((start for start, _ in _spans(text)), default=None)


def redact(text: str) -> str:
    """`text` with REDACTED for each secret, and as many lines as before. `find_secret` finds nothing in the result."""
    while spans := sorted(_spans(text)):  # A shorter line can bring another value near to a name.
        parts, done = [], 0
        for start, end in spans:
            if start >= done:
                parts += [text[done:start], REDACTED]
            parts.append("\n" * text.count("\n", max(start, done), end))
            done = max(done, end)
        before, text = text, "".join([*parts, text[done:]])
        if text == before:
            break
    return text


def _spans(text: str) -> list[tuple[int, int]]:
    lower = text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    found = _clues().places(lower)
    return [*shapes.evident_secrets(text, found), *places.named_secrets(text, lower, found)]


@cache
def _clues() -> Clues:
    return Clues([*shapes.clues(), *places.clues()])
