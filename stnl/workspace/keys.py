"""Single keys that stnl owns in a client's TOML config. Each line that it adds says so; every other byte stays."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from stnl.text.markers import MARKER_COMMENT
from stnl.workspace.block import newline_of

Keys = Mapping[str, Mapping[str, int]]

TAG = "# added by stnl"


class NoPlaceForKeys(ValueError):
    """The table is written in a form, such as an inline table, that no added line can extend."""


def add(text: str | None, keys: Keys) -> str:
    """Add the keys that are missing. Raises TOMLDecodeError or NoPlaceForKeys."""
    text = MARKER_COMMENT + "\n" if text is None else text
    for table, values in keys.items():
        document = _load(text)
        present = document.get(table, {})
        if not isinstance(present, dict):
            raise NoPlaceForKeys
        missing = {key: value for key, value in values.items() if key not in present}
        if missing:
            wanted = {**document, table: {**present, **missing}}
            # A line that looks like a header may lie inside a string, so a parse confirms each attempt.
            text = next((new for new in _attempts(text, table, missing) if _load_if_valid(new) == wanted), "")
            if not text:
                raise NoPlaceForKeys
    return text


def remove(text: str, keys: Keys) -> str | None:
    """Undo `add`, but keep a key whose value the user has changed. None if stnl made the file and it is now empty."""
    original = text
    for table, values in keys.items():
        for key, value in values.items():
            text = re.sub(rf"\r?\n[ \t]*(?:{table}\.)?{key} *= *{value} +{TAG}(?=\r?\n|\Z)", "", text)
        if (_load_if_valid(text) or {}).get(table) is not None and _header_is_bare(text, table):
            text = re.sub(rf"(?:\r?\n){{1,2}}\[{table}\] +{TAG}(?=\r?\n|\Z)", "", text)
    return None if text != original and text.strip() == MARKER_COMMENT else text


def _attempts(text: str, table: str, missing: Mapping[str, int]) -> Iterator[str]:
    newline = newline_of(text)

    def insert(position: int, prefix: str = "", header: str = "") -> str:
        lines = "".join(f"{newline}{prefix}{key} = {value} {TAG}" for key, value in missing.items())
        return text[:position] + header + lines + text[position:]

    name = rf"[ \t]*[\"']?{table}[\"']?[ \t]*"
    for line in re.finditer(rf"^\ufeff?[ \t]*\[{name}\][^\r\n]*", text, re.MULTILINE):
        yield insert(line.end())
    yield insert(len(text.removesuffix("\n").removesuffix("\r")), header=f"{newline * 2}[{table}] {TAG}")
    for line in re.finditer(rf"^\ufeff?{name}\.[^\r\n]*", text, re.MULTILINE):
        yield insert(line.end(), prefix=f"{table}.")


def _header_is_bare(text: str, table: str) -> bool:
    """No key stands directly under the table's header."""
    return not re.search(rf"^\[{table}\].*\n(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\s#\[]", text, re.MULTILINE)


def _load(text: str) -> dict[str, Any]:
    return tomllib.loads(text.removeprefix("\ufeff"))


def _load_if_valid(text: str) -> dict[str, Any] | None:
    try:
        return _load(text)
    except tomllib.TOMLDecodeError:
        return None
