"""The checksum of what stnl wrote. One half tells whether a person edited it; the other, which build it came from."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from stnl.digest import digest

_HALF = 8
# What formatters add, remove or swap outside code: spacing, escapes, quotes, emphasis and list marks.
_SPACING = b" \t\r\n\\\"'"
_PUNCTUATION = b"*_[],"
# No formatter touches these: a mark inside a word or number, and the star of `*.csv`.
_INNER_MARK = rb"[,*_](?:(?<=[A-Za-z0-9].)[A-Za-z0-9]|(?<= \*)\.)"
_BULLET = rb"\n[ \t]*[-+] "


class Text(NamedTuple):
    """stnl's part of a file. `header` is what a client parses as YAML or TOML, if it parses any."""

    path: str
    header: str
    body: str
    is_agent: bool = False

    def checksum(self) -> str:
        return self.wording() + self.exact()

    def exact(self) -> str:
        return digest("\0".join(self[:3]))[:_HALF]

    def wording(self) -> str:
        """Reformatting leaves it alone. A change to a value in the header, or inside a code span, does not."""
        if self.path.endswith(".js"):
            return digest(f"{self.path}{_tokens(self.header + self.body)}")[:_HALF]
        comments = " ".join(re.findall(r"(?m)#(?<![^ \t\n]#).*", self.header)).split()
        return digest(f"{self.path}{self._values()}{comments}{_body_wording(self.body)}")[:_HALF]

    def _values(self) -> Any:
        if not (self.is_agent or self.path.endswith(".toml")):
            # A rule file's header is a flat list of globs, which is not worth loading a parser for on every edit.
            return self.header.replace("'", '"').split()
        try:
            return _load_toml(self.header) if self.path.endswith(".toml") else _load_yaml(self.header)
        except ValueError:
            return self.header


@lru_cache(maxsize=256)  # Several clients get one body.
def _body_wording(body: str) -> str:
    parts = re.sub(_BULLET, b"", b"\n" + body.encode("utf-8", "surrogateescape")).split(b"`")
    prose, code = b"`".join(parts[::2]).replace(b"\\", b""), b"`".join(parts[1::2]).split()
    prose = prose.translate(None, _SPACING + _PUNCTUATION) + b"".join(re.findall(_INNER_MARK, prose))
    return digest(prose) + digest(b" ".join(code))


def halves(checksum: str) -> tuple[str, str]:
    return checksum[:_HALF], checksum[_HALF:]


def inline_halves(recorded: str, text: str) -> tuple[bool, bool]:
    """Whether a checksum of format 1, which stands in the file itself, fits the text's wording, and its very bytes."""
    words = re.sub(_BULLET, b"", b"\n" + text.encode("utf-8", "surrogateescape")).translate(None, _SPACING)
    wording = digest(b"`".join([words.translate(None, _PUNCTUATION), *words.split(b"`")[1::2]]))
    return recorded.startswith(wording), recorded.endswith(digest(text))


def _tokens(script: str) -> list[str]:
    """Less the marks that formatters add and remove."""
    return re.findall(r'"[^"\n]*"|\w+|[^\s;,()]', script.replace("'", '"'))


def _load_toml(header: str) -> Any:
    import rtoml

    return rtoml.loads(header)


def _load_yaml(header: str) -> Any:
    from stnl.targets import frontmatter

    return frontmatter.load(header.lstrip()).header
