"""Blanks out what a rendered page doesn't show. Every line keeps its number."""

import re
from bisect import bisect_right
from collections.abc import Callable

_HIDING = (
    rb"(?im)<!--|\{/\*|<(?P<inert>script|style|template)[ >]"
    rb"|<(?P<hidden>\w+)\s[^<>]{0,200}?(?:(?<![\w-])hidden\b|display: ?none)"
)


def without_hidden(source: bytes, code_edges: Callable[[bytes], list[int]]) -> bytes:
    """Blank out comments and hidden elements, however many blocks they span, unless they are quoted as code."""
    if b"<" not in source and b"{/*" not in source:
        return source
    openings = list(re.finditer(_HIDING, source))
    if not openings:
        return source
    code = code_edges(source)
    parts, done, unclosed = [], 0, set[bytes]()
    for opening in openings:
        tag = opening["inert"] or opening["hidden"]
        closer = b"</%b>" % tag if tag else b"*/}" if opening[0] == b"{/*" else b"-->"
        quoted = bisect_right(code, opening.start()) % 2
        if opening.start() < done or quoted or closer in unclosed:
            continue
        end = source.find(closer, opening.end())
        if end < 0:
            unclosed.add(closer)
            continue
        end += len(closer)
        parts += [source[done : opening.start()], b"\n" * source.count(b"\n", opening.start(), end)]
        done = end
    return b"".join([*parts, source[done:]])
