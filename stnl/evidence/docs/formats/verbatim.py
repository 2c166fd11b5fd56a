"""Markdown that is to stand whole in another file: as it was written, less what is hidden or would break there."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator

from stnl.evidence.docs.formats.markdown import events, shown_source
from stnl.evidence.docs.links import linked_path
from stnl.text.invisible import visible
from stnl.text.quoting import code_span, quotable
from stnl.text.secrets import redact

# To a client, `@path` outside code is an order to load that file.
_IMPORT = rb"""(?<![A-Za-z0-9/])\\?(@(?:\\ |[^\s`|*\])<])*[^\s`|*\])<.,;:!?'"_])"""

_Edit = tuple[int, int, bytes]


def verbatim(path: str, text: str) -> str:
    """Each link to a file gives its path from the root, since a relative link would lead nowhere from a copy."""
    source = shown_source(redact(visible(text)))
    return redact(_edited(source, _edits(path, source)).decode()).strip("\n")


def imports_in(markdown: str) -> list[str]:
    """The names after each `@`, as written."""
    return [match[1][1:].decode().replace("\\ ", " ").partition("#")[0] for match in _imports(markdown.encode())]


def without_imports(markdown: str) -> str:
    """Each `@path` goes into a code span. In an address or in HTML, where none can stand, its `@` becomes an entity."""
    source = markdown.encode()
    for _ in range(2):
        spanned = _replaced(source, _imports(source), _in_span)
        if not (left := {match[1] for match in _imports(spanned)}):
            return spanned.decode()
        source = _replaced(source, [match for match in _imports(source) if match[1] in left], _as_entity)
    return _replaced(source, _imports(source), _as_entity).decode()


def _in_span(match: re.Match[bytes]) -> bytes:
    """Beside another span, the backticks would run together."""
    before, after = (b" " * (match.string[at : at + 1] == b"`") for at in (match.start() - 1, match.end()))
    return b"%b`%b`%b" % (before, match[1], after)


def _as_entity(match: re.Match[bytes]) -> bytes:
    return match[1].replace(b"@", b"&#64;")


def _replaced(source: bytes, matches: list[re.Match[bytes]], by: Callable[[re.Match[bytes]], bytes]) -> bytes:
    return _edited(source, ((*match.span(), by(match)) for match in matches))


def _edited(source: bytes, edits: Iterable[_Edit]) -> bytes:
    """An edit inside an earlier one is passed over."""
    parts, done = [], 0
    for start, end, replacement in edits:
        if start >= done:
            parts += [source[done:start], replacement]
            done = end
    return b"".join([*parts, source[done:]])


def _imports(source: bytes) -> list[re.Match[bytes]]:
    found = list(re.finditer(_IMPORT, source)) if b"@" in source else []
    code = [
        span[edge]
        for event, span in (events(source) if found else ())
        if isinstance(event, dict) and ("Code" in event or "CodeBlock" in event.get("Start", ""))
        for edge in ("start", "end")
    ]
    return [match for match in found if not bisect_right(code, match.start()) % 2]


def _edits(path: str, source: bytes) -> Iterator[_Edit]:
    """In order. What lies between the outermost blocks is only blank lines and link definitions."""
    depth = done = 0
    link: tuple[int, str] | None = None
    for event, span in events(source):
        start, end = span["start"], span["end"]
        name, value = (event, "") if isinstance(event, str) else next(iter(event.items()))
        tag, detail = next(iter(value.items())) if name in ("Start", "End") and isinstance(value, dict) else (value, {})
        if not depth:
            opens = max(source.rfind(b"\n", done, start) + 1, done)
            yield _before_blank_lines(source, done), opens, b"\n\n"
            done = end
        depth += (name == "Start") - (name == "End")
        if name == "Start" and (tag in ("Image", "Strikethrough") or source.startswith(b"<!--", start)):
            yield start, end, b""
        elif name == "Start" and tag == "Link" and source[start:end].startswith(b"["):
            link = start, detail["dest_url"]
            label_end = start + 1
            yield start, start + 1, b"[" * ("://" in link[1])
        elif name == "End" and tag == "Link" and link:
            yield label_end, end, _link_ending(path, source[link[0] : label_end].decode(), link[1]).encode()
            link = None
        elif link:
            label_end = max(label_end, end)
        elif name == "End" and tag == "CodeBlock" and not depth:
            yield from _closing_fence(source, start, end)
    yield done, len(source), b""


def _link_ending(path: str, label: str, target: str) -> str:
    if "://" in target:
        return f"]({visible(target)})"
    linked = linked_path(target, path)
    anchored = quotable(linked + "".join(target.partition("#")[1:]))
    return f" ({code_span(anchored)})" if linked and anchored not in label else ""


def _closing_fence(source: bytes, start: int, end: int) -> Iterator[_Edit]:
    """A fence that is left open would swallow whatever follows the copy."""
    code = source[start:end].rstrip()
    fence = re.match(rb"`{3,}|~{3,}", code)
    if fence and not (b"\n" in code and code.rpartition(b"\n")[2].strip().startswith(fence[0])):
        yield start + len(code), end, b"\n" + fence[0]


def _before_blank_lines(source: bytes, end: int) -> int:
    while source[end - 1 : end] == b"\n":
        end -= 1
    return end
