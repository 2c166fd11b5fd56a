"""Tells emphasis from the stars and underscores of a glob, a product or a name that was not put in a code span."""

import re

_GLUED_BEFORE = re.compile(r"[A-Za-z0-9/.)\]]")
_GLUED_AFTER = re.compile(r"[A-Za-z0-9/(]|\.[\w*]")
# As in `*.test.*`, `*-old*`, `*config.*`, `__DEV__` and `_user_id_`.
_PATTERN_OR_NAME = re.compile(
    r"[*_]+[./-].*|.*[/-][*_]+|\*_.*|.*_\*|\*[^\s*]+\.\*|__(?![A-Z][a-z]+__)\w+__|_[^\W_]+_\w+_"
)


def is_literal(marked: str, before: str = "", after: str = "") -> bool:
    """`marked` has its marks. In doubt they stay, since that changes no meaning."""
    return bool(_GLUED_BEFORE.match(before) or _GLUED_AFTER.match(after) or _PATTERN_OR_NAME.fullmatch(marked))
