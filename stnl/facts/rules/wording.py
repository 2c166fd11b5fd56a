"""When two texts say the same. One changed word or sign makes another rule, so only markup may differ."""

import re
from functools import lru_cache

# A list marker, emphasis, backticks, and the path of a link, which differs between copies in different folders.
_MARKUP = re.compile(r"\A\s*(?:[-*+]|\d+\.) | \(`[^`]*[./][^`]*`\)|\*\*(?=\w|`)|(?<=[\w`.:])\*\*|`")
_BETWEEN_PIECES = r"\n\s*\n|\n(?=\s*(?:[-*+]|\d+\.|#+) )"


@lru_cache(maxsize=65536)
def wording(text: str) -> str:
    return " ".join(_MARKUP.sub("", text).split()).rstrip(".")


def pieces(markdown: str) -> set[str]:
    """The wording of each paragraph and list item, however its lines are wrapped."""
    return set(map(wording, re.split(_BETWEEN_PIECES, markdown)))
