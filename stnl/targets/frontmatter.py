"""Markdown with a YAML header, written so that YAML 1.1 and 1.2 readers agree on every value."""

import contextlib
import json
import re
from functools import lru_cache
from typing import Any

from yaml12 import format_yaml, parse_yaml

from stnl.targets.base import Header, Parsed, ParseError

# With the plain comments that follow, in which the staged and the published file differ.
_OPENING = re.compile(r"---[ \t]*\n(?:#[ -~]*\n)*")
_CLOSING = re.compile(r"\n---[ \t]*(?:\n|\Z)")
_COMMENT = re.compile(r"\n#[ -~]*(?=\n)")
# YAML 1.2 leaves these bare; a 1.1 reader takes them for booleans, numbers, dates or a merge.
_AMBIGUOUS = re.compile(r"(?:y|n|yes|no|on|off|=|<<)\Z|[-+.]?\d|[-+.]_", re.IGNORECASE)
_DISPUTED = re.compile(r"""(?:^|: )['"]|\n.""")


def dump(header: Header, body: str, comment: str | None = None) -> str:
    """As Prettier would write it. It is told to leave quotes and indents alone, since its users differ on those."""
    entries = (_entry(key, value) for key, value in header.items() if value is not None)
    text = "".join(f"# prettier-ignore\n{entry}" if _DISPUTED.search(entry) else entry for entry in entries)
    opening = f"---\n{comment}\n" if comment else "---\n"
    return f"{opening}{text}---\n\n{body}"


def _entry(key: str, value: Any, indent: str = "") -> str:
    start, inner = f"{indent}{_scalar(key)}:", f"{indent}  "
    if isinstance(value, dict):
        lines = [_entry(*pair, inner) for pair in value.items()]
    elif isinstance(value, list):
        lines = [f"{inner}- {_scalar(item)}\n" for item in value]
    else:
        return f"{start} {_scalar(value)}\n"
    return f"{start}\n{''.join(lines)}" if lines else f"{start} {value}\n"


@lru_cache(maxsize=1024, typed=True)
def _scalar(value: str | int) -> str:
    if not isinstance(value, str):
        return json.dumps(value)
    if not value.isprintable():
        return '"' + value.encode("unicode_escape").decode().replace('"', '\\"') + '"'
    is_bare = not _AMBIGUOUS.match(value) and format_yaml(value, width=None) == value
    return value if is_bare else "'" + value.replace("'", "''") + "'"


def load(text: str) -> Parsed:
    opening = _OPENING.match(text)
    if not opening:
        raise ParseError("the file does not start with `---`")
    closing = _CLOSING.search(text, opening.end() - 1)
    if not closing:
        raise ParseError("the header has no closing `---`")
    source = text[opening.end() : closing.start() + 1]
    header = _read_as_written(source) or _read_strictly(source, opening[0].count("\n") + 1)
    if not isinstance(header, dict):
        raise ParseError("the header is not a YAML mapping")
    body = text[closing.end() :].lstrip("\n")
    return Parsed(dict(header), body, text.count("\n", 0, len(text) - len(body)) + 1)


@lru_cache(maxsize=256)  # The checksum and the gate both read each header.
def _read_as_written(source: str) -> Header | None:
    """The quick parser lets a repeated key pass, so it is believed only if its values would be written just so."""
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        header: Any = None if "&" in source else parse_yaml(source)  # It would expand anchors without limit.
        if isinstance(header, dict) and _COMMENT.sub("", source) == "".join(map(_entry, header, header.values())):
            return header
    return None


def _read_strictly(source: str, first_line: int) -> Any:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        return YAML(typ="safe").load(source)
    except (YAMLError, ValueError, TypeError, KeyError, AttributeError, RecursionError) as problem:
        # Besides its own errors, the library lets through those of values such as `2027-13-01` or `!!bool maybe`.
        mark = getattr(problem, "problem_mark", None)
        line = first_line + mark.line if mark else 1
        raise ParseError("the header is not valid YAML, or repeats a key", line) from None
