"""The signs of a copy of another project: a licence of its own, and a release's name."""

import re

from stnl.text.wordlists import words


def licences() -> frozenset[str]:
    return words("repo/releases", "licences")


def is_named_as_release(name: str) -> bool:
    """As `zstd-1.5.7` and `lexer-3fa9c21` are."""
    return bool(re.fullmatch(r".*[-_](?:v?\d+\.\d[\w.]*|(?=[a-f]*\d)[\da-f]{7,})", name))
