"""The word lists in `data/`, by their short names."""

from functools import cache
from typing import Any

from stnl.text.phrases import Phrases as Phrases
from stnl.text.phrases import clause_words as clause_words
from stnl.text.phrases import fold as fold
from stnl.text.phrases import negated as negated
from stnl.text.phrases import words_of as words_of
from stnl.text.wordlists import entries, load


def vocabulary(name: str) -> dict[str, Any]:
    return load(f"operate/data/{name}")


@cache
def phrases(file: str, *keys: str) -> Phrases:
    """The list at a dotted key of a data file."""
    if file == "contracts":
        return Phrases(vocabulary(file)[keys[0]][keys[1]].split(","))
    return Phrases(entries(f"operate/data/{file}", *keys))
