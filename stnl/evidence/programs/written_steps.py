"""The commands of shell text as docs, CI and task runners hold it, with blanks and variables that nothing fills in."""

from functools import lru_cache

from stnl.shell.steps import MAX_LINE, Step, split_steps

_MAX_TEXT = 50_000


@lru_cache(maxsize=4096)
def written_steps(text: str) -> tuple[Step, ...]:
    """The commands that are there for their own sake. A folder that only running it would show is left out."""
    steps = (step for step in split_steps(text[:_MAX_TEXT], blanks=True) if step.words and not step.substituted)
    return tuple(
        step._replace(folder="") if "$" in step.folder or "`" in step.folder else step
        for step in steps
        if len(step.text) <= MAX_LINE
    )
