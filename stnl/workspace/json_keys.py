"""Entries that stnl owns in the lists of a client's JSON settings, which may have comments. Every other byte stays.

No library edits such a file in place, and JSON has no comment to tag an entry with. So a hook is known by its command,
and a blank line after the entries says that the user's own object or list was empty before.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from stnl.workspace.block import newline_of
from stnl.workspace.keys import NoPlaceForKeys

Keys = dict[str, Any]

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = r"//[^\r\n]*|/\*(?s:.*?)\*/"
_GAP = rf"(?:[ \t\r\n\ufeff]++|{_COMMENT})*+"
_REST_OF_LINE = r"(?:[ \t]*+(?://[^\r\n]*|/\*.*?\*/))*+"
_HOOK = r"\bstnl guard \w+"


class _Node(NamedTuple):
    """A value. It starts at its key if it has one. `comma` is the position of the comma after it, or 0."""

    key: str | None
    start: int
    opening: int
    end: int
    value: Any
    members: list["_Node"]
    comma: int = 0


def add(text: str | None, keys: Keys, like: str = "") -> str:
    """Add the entries that are missing, and renew those of an older form. Raises JSONDecodeError or NoPlaceForKeys.

    A key with a plain value, such as a version, is written only into a new file, which is indented `like` that JSON.
    """
    fresh = _dumps(keys, _unit(text or like), "\n") + "\n"
    if text is None or text == fresh:  # which saves parsing it
        return fresh
    if re.fullmatch(_GAP, text):
        return text + newline_of(text) + _dumps(keys, "  ", newline_of(text)) + newline_of(text)
    for path, entry in _entries(keys):
        text = _add(text, path, entry, keys)
    return text


def remove(text: str, keys: Keys) -> str | None:
    """Undo `add`, but keep a hook whose command the user has changed. None if stnl made the file."""
    if "stnl guard" not in text and "stnl-guard" not in text:
        return text
    kept: str | None = text
    for path, entry in reversed([*_entries(keys)]):
        kept = kept and _remove(kept, path, entry, keys)
    return kept


def loads(text: str) -> Keys:
    return dict(_parse(text).value)


def _entries(keys: Keys, above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in keys.items():
        if isinstance(value, dict):
            yield from _entries(value, (*above, key))
        elif isinstance(value, list):
            yield from (((*above, key), entry) for entry in value)


def _add(text: str, path: tuple[str, ...], entry: Any, keys: Keys) -> str:
    trail = _trail(text, path)
    place, missing = trail[-1], path[len(trail) - 1 :]
    if not isinstance(place.value, dict if missing else list):
        raise NoPlaceForKeys
    if missing:
        value: Any = [entry]
        for key in reversed(missing[1:]):
            value = {key: value}
        return _append(text, place, missing[0], value, _is_unused(place, keys))
    if old := next((each for each in place.members if _is_ours(each.value, entry)), None):
        fresh = _dumps(entry, _unit(text), _line_start(text, old.start))
        return text if old.value == entry else text[: old.start] + fresh + text[old.end :]
    is_customised = _commands(entry) and _commands(place.value)
    return text if is_customised else _append(text, place, None, entry, _is_unused(place, keys))


def _remove(text: str, path: tuple[str, ...], entry: Any, keys: Keys) -> str | None:
    """The entry goes, and with it each list or object that was made to hold it."""
    trail = _trail(text, path) if not re.fullmatch(_GAP, text) else []
    found = [each for each in trail[-1].members if _is_ours(each.value, entry)] if len(trail) > len(path) else []
    if not found:
        return text
    node = found[-1]
    for holder in reversed(trail):
        is_alone = all(each is node or _is_constant(each, keys) for each in holder.members)
        indent = _line_start(text, holder.opening).strip("\r\n")
        mark = _match(rf"\r?\n\r?\n(?:{indent})?", text, _past(node)) if is_alone else ""
        if mark or not is_alone or _has_comments(text, holder, node):
            return _cut(text, holder, node, mark)
        node = holder
    before, after = text[: node.start], text[node.end :].removeprefix(newline_of(text))
    return before.removesuffix(newline_of(text)) + after if before.strip("\ufeff") or after.strip() else None


def _is_constant(node: _Node, keys: Keys) -> bool:
    return node.key in keys and isinstance(node.value, int) and keys[node.key] == node.value


def _is_unused(node: _Node, keys: Keys) -> bool:
    """Whether it would look like one that stnl made, once stnl's entries are in it."""
    return all(_is_constant(each, keys) for each in node.members)


def _is_ours(value: Any, entry: Any) -> bool:
    """The same entry, or another form of it: one handler, with the same command."""
    if isinstance(value, dict) and _commands(entry):
        handlers = value.get("hooks", [value])
        is_single = isinstance(handlers, list) and len(handlers) == 1
        return is_single and bool(_commands(value)) and _commands(value) <= _commands(entry)
    return bool(value == entry)


def _commands(value: Any) -> set[str]:
    return {string for string in re.findall(_STRING, json.dumps(value)) if re.search(_HOOK, string)}


def _has_comments(text: str, holder: _Node, node: _Node) -> bool:
    outside = text[holder.opening : node.start] + text[node.end : holder.end]
    return "/" in re.sub(_STRING, "", outside)


def _append(text: str, holder: _Node, key: str | None, value: Any, mark: bool) -> str:
    """At the end, since Codex knows the hooks that a user trusts by their positions."""
    newline, unit, last = newline_of(text), _unit(text), holder.members[-1] if holder.members else None
    outer = _line_start(text, holder.opening)
    is_inline = last and "\n" not in text[holder.opening : last.start] and not _comment_after(text, last)
    lead = " " if is_inline else _line_start(text, last.start) if last else outer + unit
    shown = json.dumps(value) if is_inline else _dumps(value, unit, lead)
    member = lead + (f"{json.dumps(key)}: " if key else "") + shown
    ending = (newline + outer) * mark
    if not last:
        return text[: holder.opening + 1] + member + ending + text[holder.opening + 1 :]
    after = _past(last)
    position = after + len(_comment_after(text, last))
    before = text[:position] if last.comma else f"{text[:after]},{text[after:position]}"
    return before + member + "," * bool(last.comma) + ending + text[position:]


def _cut(text: str, holder: _Node, node: _Node, mark: str) -> str:
    """With the line end or space before it, and one comma."""
    head = text[: node.start]
    head = (
        head.rstrip(" \t").removesuffix("\n").removesuffix("\r")
        if head.rstrip(" \t")[-1] == "\n"
        else head.removesuffix(" ")
    )
    if not node.comma and len(holder.members) > 1:
        head = head[: holder.members[-2].comma] + head[holder.members[-2].comma + 1 :]
    return head + text[node.end : node.comma] + text[_past(node) + len(mark) :]


def _past(node: _Node) -> int:
    return node.comma + 1 if node.comma else node.end


def _comment_after(text: str, node: _Node) -> str:
    return _match(_REST_OF_LINE, text, _past(node))


def _match(pattern: str, text: str, position: int) -> str:
    found = re.compile(pattern).match(text, position)
    return found[0] if found else ""


def _line_start(text: str, position: int) -> str:
    """The line end and the indent that come before this line's text."""
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return newline_of(text) + line[: len(line) - len(line.lstrip(" \t"))]


def _unit(text: str) -> str:
    indented = re.search(r'\n([ \t]+)"', text)
    return indented[1] if indented else "  "


def _dumps(value: Any, unit: str, line_start: str) -> str:
    """As Prettier would have it, with a list of strings on one line."""
    inner = line_start + unit
    if isinstance(value, dict):
        members = [f"{json.dumps(key)}: {_dumps(each, unit, inner)}" for key, each in value.items()]
        return f"{{{inner}{f',{inner}'.join(members)}{line_start}}}"
    if isinstance(value, list) and isinstance(value[0], dict):
        return f"[{inner}{f',{inner}'.join(_dumps(each, unit, inner) for each in value)}{line_start}]"
    return json.dumps(value)


def _trail(text: str, path: tuple[str, ...]) -> list[_Node]:
    """The root, and the values along `path` as far as they exist. Of two equal keys, the last counts."""
    trail = [_parse(text)]
    for key in path:
        if not (found := [each for each in trail[-1].members if each.key == key]):
            break
        trail.append(found[-1])
    return trail


def _parse(text: str) -> _Node:
    root = _value(text, _skip(text, 0))
    if _skip(text, root.end) != len(text):
        raise json.JSONDecodeError("Extra data", text, root.end)
    if not isinstance(root.value, dict):
        raise NoPlaceForKeys
    return root


def _skip(text: str, position: int) -> int:
    return position + len(_match(_GAP, text, position))


def _value(text: str, start: int) -> _Node:
    closer = {"{": "}", "[": "]"}.get(text[start : start + 1])
    if not closer:
        value, end = json.JSONDecoder().raw_decode(text, start)
        return _Node(None, start, start, end, value, [])
    members: list[_Node] = []
    position = _skip(text, start + 1)
    while not text.startswith(closer, position):
        if members and not members[-1].comma:
            raise json.JSONDecodeError("Expecting ','", text, position)
        member = _pair(text, position) if closer == "}" else _value(text, position)
        position = _skip(text, member.end)
        if text.startswith(",", position):
            member, position = member._replace(comma=position), _skip(text, position + 1)
        members.append(member)
    value = {each.key: each.value for each in members} if closer == "}" else [each.value for each in members]
    return _Node(None, start, start, position + 1, value, members)


def _pair(text: str, start: int) -> _Node:
    key = _value(text, start)
    colon = _skip(text, key.end)
    if not (isinstance(key.value, str) and text.startswith(":", colon)):
        raise json.JSONDecodeError("Expecting a key and ':'", text, start)
    return _value(text, _skip(text, colon + 1))._replace(key=key.value, start=start)
