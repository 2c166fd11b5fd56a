"""Every prohibition in force, for a person to read."""

from collections.abc import Iterable, Iterator
from typing import TypedDict

from stnl.guard import files, globs
from stnl.guard.headers import header_rule
from stnl.guard.policy import Policy


class Listed(TypedDict):
    """`kind` is "command" or "edit", and `subject` the command, the pattern or the file."""

    kind: str
    subject: str
    rule: str
    source: str


def prohibitions(policy: Policy, root: str, paths: Iterable[str]) -> Iterator[Listed]:
    """It opens each of `paths`, to find the other files with a generator's header."""
    for command in policy["commands"]:
        yield Listed(kind="command", subject=command["run"], rule=command["rule"], source=command["source"])
    by_header = (rule for path in paths if (rule := header_rule(path, files.opening(root, path))))
    covered = [*policy["editable"], *(rule["pattern"] for rule in policy["files"])]
    others = (rule for rule in by_header if not any(globs.matches(each, rule["pattern"]) for each in covered))
    for rule in [*(rule for rule in policy["files"] if rule["pattern"] not in policy["editable"]), *others]:
        yield Listed(kind="edit", subject=rule["pattern"].lstrip("/"), rule=rule["rule"], source=rule["source"])
