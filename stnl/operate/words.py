"""The word lists in `data/`, by their short names."""

from functools import cache
from typing import Any

from stnl.text.phrases import Phrases as Phrases
from stnl.text.phrases import clause_words as clause_words
from stnl.text.phrases import fold as fold
from stnl.text.phrases import negated as negated
from stnl.text.phrases import words_of as words_of
from stnl.text.wordlists import load


def vocabulary(name: str) -> dict[str, Any]:
    return load(f"operate/data/{name}")


@cache
def phrases(file: str, *keys: str) -> Phrases:
    """The list at `keys` in a data file."""
    value: Any = vocabulary(file)
    for key in keys:
        value = value[key]
    return Phrases(value.split(",") if isinstance(value, str) else value)
