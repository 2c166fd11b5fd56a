"""Markdown with a YAML header, written so that YAML 1.1 and 1.2 readers agree on every value."""

import contextlib
import io
import json
import re
from functools import lru_cache
from typing import Any

from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.cyaml import CEmitter, CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import YAMLError
from ruamel.yaml.representer import SafeRepresenter
from ruamel.yaml.resolver import Resolver

from stnl.targets.base import Header, Parsed, ParseError

# With the plain comments that follow, in which the staged and the published file differ.
_OPENING = re.compile(r"---[ \t]*\n(?:#[ -~]*\n)*")
_CLOSING = re.compile(r"\n---[ \t]*(?:\n|\Z)")
# ruamel.yaml writes YAML 1.2 and leaves these bare; a 1.1 reader takes them for booleans, numbers or dates.
_AMBIGUOUS = re.compile(r"(?:y|n|yes|no|on|off|=)\Z|[-+.]?\d", re.IGNORECASE)
_DISPUTED = re.compile(r"""(?:^|: )['"]|\n.""")
_NEVER_FOLD = 1 << 30


class _Representer(SafeRepresenter):
    def text(self, value: str) -> Any:
        return self.represent_scalar("tag:yaml.org,2002:str", value, style="'" if _AMBIGUOUS.match(value) else None)


_Representer.add_representer(str, _Representer.text)


class _Loader(CParser, SafeConstructor, Resolver):  # type: ignore[misc]
    """The library's safe loader for YAML 1.2 alone. Its own rebuilds a table for each document, at twice the cost."""

    def __init__(self, text: str) -> None:
        CParser.__init__(self, text)
        self._parser = self._composer = self
        SafeConstructor.__init__(self, loader=self)
        Resolver.__init__(self, loadumper=self)

    def close(self) -> None:
        """It refers to itself, and a build collects no garbage, so its buffers would stay."""
        self.__dict__.clear()


class _Dumper(CEmitter, _Representer, Resolver):  # type: ignore[misc]
    """The library's safe dumper, which it would otherwise define anew for each document."""

    def __init__(self, stream: io.StringIO) -> None:
        CEmitter.__init__(self, stream, width=_NEVER_FOLD, allow_unicode=True)
        self._emitter = self._serializer = self._representer = self
        _Representer.__init__(self, default_flow_style=False)
        Resolver.__init__(self)
        self.sort_base_mapping_type_on_output = False


def dump(header: Header, body: str, comment: str | None = None) -> str:
    entries = "".join(_entry(json.dumps({key: value})) for key, value in header.items() if value is not None)
    opening = f"---\n{comment}\n" if comment else "---\n"
    return f"{opening}{entries}---\n\n{body}"


@lru_cache(maxsize=256)  # Most entries are the same for several agents or clients.
def _entry(as_json: str) -> str:
    """As Prettier would write it. It is told to leave quotes and indents alone, since its users differ on those."""
    stream = io.StringIO()
    dumper = _Dumper(stream)
    dumper.open()
    dumper.represent(json.loads(as_json))
    dumper.close()
    entry = stream.getvalue().replace("\n- ", "\n  - ")
    return f"# prettier-ignore\n{entry}" if _DISPUTED.search(entry) else entry


def load(text: str) -> Parsed:
    opening = _OPENING.match(text)
    if not opening:
        raise ParseError("the file does not start with `---`")
    closing = _CLOSING.search(text, opening.end() - 1)
    if not closing:
        raise ParseError("the header has no closing `---`")
    try:
        header = _values(text[opening.end() : closing.start() + 1])
    except (YAMLError, ValueError, TypeError, KeyError, AttributeError, RecursionError) as problem:
        # Besides its own errors, the library lets through those of values such as `2027-13-01` or `!!bool maybe`.
        mark = getattr(problem, "problem_mark", None)
        line = opening[0].count("\n") + mark.line + 1 if mark else 1
        raise ParseError("the header is not valid YAML, or repeats a key", line) from None
    if not isinstance(header, dict):
        raise ParseError("the header is not a YAML mapping")
    body = text[closing.end() :].lstrip("\n")
    return Parsed(dict(header), body, text.count("\n", 0, len(text) - len(body)) + 1)


@lru_cache(maxsize=256)  # The checksum and the gate both read each header.
def _values(header: str) -> Any:
    with contextlib.closing(_Loader(header)) as loader:
        return loader.get_single_data()
