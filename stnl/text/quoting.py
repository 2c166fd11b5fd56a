"""Paths and code, made fit to stand in a line of Markdown."""

import re
from functools import lru_cache

from stnl.text.invisible import find_invisible, visible
from stnl.text.secrets import redact


@lru_cache(maxsize=65_536)
def quotable(path: str) -> str:
    """A file's path, fit to stand in a code span on one line. Ordinary paths come back unchanged."""
    if not path.isprintable() or find_invisible(path) is not None:
        path = "".join(char if char.isprintable() else "?" for char in visible(path))
    return redact(path).replace("`", "%60")


def code_span(code: str) -> str:
    """`code` as a Markdown code span, whatever backticks it holds."""
    if "`" not in code:
        return f"`{code}`"
    fence = "`" * (max(map(len, re.findall("`+", code))) + 1)
    return f"{fence} {code} {fence}"
