"""What is not the project's: build output, logs, caches and installed packages. Any agent's command may write it."""

from itertools import pairwise

from stnl.guard import WORDS, files, globs
from stnl.repo.paths import parent, relative, upwards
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
    ignored = is_leftover(path)
    for folder in reversed([*upwards(parent(path))]):
        for line in files.opening(root, f"{folder}/.gitignore", files.WHOLE).split("\n"):
            pattern = line.rstrip().removeprefix("!")
            if pattern and line[0] != "#" and globs.matches(pattern, relative(path, folder)):
                ignored = line[0] != "!"
    return ignored


def finds_leftovers(step: Step) -> bool:
    """As `find . -name __pycache__` does."""
    names = [name for option, name in pairwise(step.words) if option == "-name"]
    return program_name(step) == "find" and bool(names) and all(map(is_leftover, names))
