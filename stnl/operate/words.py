"""The word lists in `data/`, by their short names."""

from typing import Any

from stnl.text import phrases as text
from stnl.text.wordlists import load


def vocabulary(name: str) -> dict[str, Any]:
    return load(f"operate/data/{name}")


def phrases(file: str, key: str) -> text.Phrases:
    """The list at a dotted key of a data file."""
    return text.phrases(f"operate/data/{file}", key)
