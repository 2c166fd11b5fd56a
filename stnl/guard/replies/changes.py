"""The project's files that a turn plainly changed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stnl.guard.leftovers import is_leftover
from stnl.guard.replies import WORDS
from stnl.guard.replies.events import REFUSED, Event, Work
from stnl.repo.paths import basename, relative, within
from stnl.shell.commands import commands_in, program_name
from stnl.shell.steps import Step, located
from stnl.shell.writes import rewrites_sources, written
from stnl.text.wordlists import words

_DRIVE = re.compile(r"^/?([A-Za-z]):(?=/)")


class Change(NamedTuple):
    """`path` is from the root. It `is_exact` if it is a file that was written, not a place where some may have been."""

    event: Event
    path: str
    is_exact: bool
    is_removal: bool = False


def changes(work: Work) -> list[Change]:
    found = (change for event in work.events for change in _changes(event))
    placed = ((change, project_path(change.path, change.event.folder, work.root)) for change in found)
    return [change._replace(path=path) for change, path in placed if path and not is_leftover(path)]


def project_path(path: str, folder: str, root: str) -> str | None:
    """A path from the root, or None if it is outside, or starts with a variable and so may be anywhere."""
    root, place = absolute(root, ""), absolute(path, absolute(folder, root))
    return relative(place, root) if within(place, root) else None


def absolute(path: str, folder: str) -> str:
    """With forward slashes, and a Windows drive as a folder at the top."""
    path, folder = (_DRIVE.sub(lambda m: f"/{m[1].lower()}:", each.replace("\\", "/")) for each in (path, folder))
    return located(path, folder)


def _changes(event: Event) -> Iterator[Change]:
    if event.kind in ("write", "delete") and not event.exit_code:
        yield Change(event, event.text, True, event.kind == "delete")
    elif event.kind == "command" and event.exit_code != REFUSED:
        steps = commands_in(event.text)
        # A chain that fails late has still done its earlier steps, and a redirection is made before its command runs.
        for step in steps:
            if event.exit_code <= 0 or len(steps) > 1 or step.outputs:
                yield from _by_step(event, step)


def _by_step(event: Event, step: Step) -> Iterator[Change]:
    program, paths = program_name(step), written(step)
    is_sure = not (rewrites_sources(step) or step.conditional or program in words(WORDS, "changes.no_content"))
    for path in paths:
        is_removal = program in words(WORDS, "changes.removers") or (program == "mv" and path != paths[-1])
        is_file = "." in basename(path).lstrip(".") and not any(mark in path for mark in "*?{$")
        yield Change(event, path, is_sure and is_file and program != "git" and event.exit_code == 0, is_removal)
