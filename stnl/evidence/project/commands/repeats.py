"""The packages of a monorepo repeat a few scripts many times, and most of those mean the same in every folder."""

from functools import lru_cache

from stnl.evidence.programs.known import KINDS, matching, program_of
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.project.detection import Recipe

Likeness = tuple[str, ...]


def likeness(recipe: Recipe) -> Likeness | None:
    """What recipes share that come to the same, each in its own folder. None if that takes a look at the folder."""
    is_plain = recipe.runner == "package" and not recipe.hazard and all(map(_runs_only_tools, recipe.body))
    return (recipe.run, *recipe.body) if is_plain else None


def moved(works_on: list[list[str]], folder: str) -> list[list[str]]:
    return [[folder, ecosystem] for _, ecosystem in works_on]


@lru_cache(maxsize=4096)
def _runs_only_tools(text: str) -> bool:
    """Whether each step calls a known checker by its name: no task, script or wrapper, and in no other folder."""
    for step in written_steps(text):
        found = matching(step.words[0], step.words[1:])
        if step.folder or program_of(step.words[0]) != step.words[0] or not found or found[0].role not in KINDS:
            return False
    return True
