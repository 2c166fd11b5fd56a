"""Gitignore-style patterns."""

import re
from collections.abc import Iterable

from pathspec import GitIgnoreSpec


def is_valid(pattern: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        return False
    return True


def spec_of(patterns: Iterable[str]) -> GitIgnoreSpec:
    """As in git, a malformed pattern matches nothing."""
    return GitIgnoreSpec.from_lines(filter(is_valid, patterns))
