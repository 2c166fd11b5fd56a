"""Writes TOML with one entry to a line or block, so that a reviewer can read it and two branches can merge it."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from stnl.text.markers import MARKER_COMMENT


def dumps(document: Mapping[str, Any], comment: str) -> str:
    """A mapping becomes a table, and a list of mappings an array of tables. An empty list is left out."""
    plain = {key: value for key, value in document.items() if value != [] and not _is_section(value)}
    blocks = [[MARKER_COMMENT, f"# {comment}", *_pairs(plain)]]
    for key, value in document.items():
        if isinstance(value, dict):
            blocks.append([f"[{key}]", *_pairs(value)])
        elif key not in plain:
            blocks += [[f"[[{key}]]", *_pairs(each)] for each in value]
    return "\n\n".join("\n".join(lines) for lines in blocks) + "\n"


def _is_section(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(each, dict) for each in value))


def _pairs(table: Mapping[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        if value != "":
            yield f"{key if re.fullmatch('[A-Za-z0-9_-]+', key) else _value(key)} = {_value(value)}"


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_pairs(value))} }}"
    if isinstance(value, str) and "\\" in value and "'" not in value and value.isprintable():
        return f"'{value}'"
    # JSON's escapes are TOML's, but TOML has no way to write a lone surrogate, and none to leave a DEL as it is.
    return json.dumps(value, ensure_ascii=False).encode(errors="replace").decode().replace("\x7f", "\\u007f")
