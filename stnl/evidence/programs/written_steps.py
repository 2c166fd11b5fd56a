"""The commands of shell text as docs, CI and task runners hold it, with blanks and variables that nothing fills in."""

from collections.abc import Iterator

from stnl.shell.steps import MAX_LINE, Step, split_steps


def written_steps(text: str) -> Iterator[Step]:
    """The commands that are there for their own sake. A folder that only running it would show is left out."""
    for step in split_steps(text, blanks=True):
        if step.words and not step.substituted and len(step.text) <= MAX_LINE:
            yield step._replace(folder="") if "$" in step.folder or "`" in step.folder else step
