"""Blanks out the HTML that a rendered page doesn't show, or shows struck out. Every line keeps its number."""

import re
from bisect import bisect_right
from collections.abc import Callable

# Within a line of prose, `<style>` is the name of a tag, and hides nothing.
_HIDING = (
    rb"(?im)<!--|\{/\*|^ {0,3}<(?P<inert>script|style|template)[\s>]|<(?P<struck>del|s|strike)(?:\s[^<>]{0,200})?>"
    rb"|<(?P<hidden>\w+)\s[^<>]{0,200}?(?:(?<![\w-])hidden\b|display: ?none)"
)


def without_hidden(source: bytes, code_edges: Callable[[bytes], list[int]]) -> bytes:
    """Comments and hidden elements go however many blocks they span, unless they are quoted as code."""
    openings = list(re.finditer(_HIDING, source)) if b"<" in source or b"{/*" in source else []
    if not openings:
        return source
    code = code_edges(source)
    parts, done, unclosed = [], 0, set[bytes]()
    for opening in openings:
        name = opening[opening.lastgroup or 0].lower()
        if opening.start() < done or bisect_right(code, opening.end() - 1) % 2 or name in unclosed:
            continue
        end = _end_of_element(source, opening, code) if opening.lastgroup else _end_of_comment(source, opening)
        if end is None:
            unclosed.add(name)
            continue
        parts += [source[done : opening.start()], b"\n" * source.count(b"\n", opening.start(), end)]
        done = end
    return b"".join([*parts, source[done:]])


def _end_of_comment(source: bytes, opening: re.Match[bytes]) -> int | None:
    closer = b"-->" if opening[0] == b"<!--" else b"*/}"
    end = source.find(closer, opening.end())
    return None if end < 0 else end + len(closer)


def _end_of_element(source: bytes, opening: re.Match[bytes], code: list[int]) -> int | None:
    """Elements of the same name may stand inside it."""
    depth = 1
    for tag in re.compile(rb"(?i)<(/?)%b(?:>|\s)" % opening[opening.lastgroup or 0]).finditer(source, opening.end()):
        if opening["inert"] or not bisect_right(code, tag.start()) % 2:
            depth += -1 if tag[1] else 1
        if not depth:
            return tag.end()
    return None
