"""What is not the project's: build output, logs, caches and installed packages. Any agent's command may write it."""

from itertools import pairwise

from stnl.guard import WORDS, files, globs
from stnl.shell.commands import program_name
from stnl.shell.steps import Step
from stnl.text.wordlists import entries, words


def is_leftover(path: str) -> bool:
    """By its name alone."""
    parts = path.split("/")
    return (
        not words(WORDS, "leftovers.top_or_last").isdisjoint((parts[0], parts[-1]))
        or not words(WORDS, "leftovers.anywhere").isdisjoint(parts)
        or path.endswith(tuple(entries(WORDS, "leftovers.suffixes")))
    )


def is_ignored(root: str, path: str) -> bool:
    """Git's ignore files decide. Where they are silent, the name does: a tool's cache often ignores itself."""
    return globs.is_ignored(path, lambda each: files.opening(root, each, files.WHOLE), is_leftover(path))


def finds_leftovers(step: Step) -> bool:
    """As `find . -name __pycache__` does."""
    names = [name for option, name in pairwise(step.words) if option == "-name"]
    return program_name(step) == "find" and bool(names) and all(map(is_leftover, names))
