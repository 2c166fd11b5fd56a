"""States once a command that many packages have, so that an agent's text stays small."""

import posixpath
from collections import Counter

from stnl.evidence.records import SurfaceName
from stnl.facts.model import Command
from stnl.repo.paths import basename, join, parent

EACH = "<package>"

_MIN_FOR_PATTERN = 3


def patterns(commands: list[Command]) -> list[Command]:
    """For each surface, the one command of these, all of a kind, that most of its packages have."""
    by_surface: dict[SurfaceName | None, list[Command]] = {}
    for command in commands:
        if command.cwd != "." and command.scope != "one":
            by_surface.setdefault(next(iter(command.surfaces), None), []).append(command)
    found: dict[tuple[str, str], Command] = {}
    for own in by_surface.values():
        run = Counter(each.run for each in own).most_common(1)[0][0]
        alike = [each for each in own if each.run == run]
        if len(alike) >= _MIN_FOR_PATTERN:
            home = posixpath.commonpath([parent(each.cwd) for each in alike]) or "."
            names = {basename(each.cwd) for each in alike}  # As in `plugins/<package>/python`.
            cwd = join(home, f"{EACH}/{names.pop()}" if len(names) == 1 else EACH)
            update = {"cwd": cwd, "path": home, "scope": "each", "surfaces": []}
            pattern = found.setdefault((run, home), alike[0].model_copy(update=update))
            pattern.surfaces += alike[0].surfaces[:1]
            pattern.writes |= any(each.writes for each in alike)
    return list(found.values())
