"""Drift: how the repository differs from today's build."""

from collections.abc import Iterable, Iterator

from stnl.gate import rules
from stnl.result import Finding
from stnl.workspace.plan import Change

_DRIFT = {
    "created": (rules.DRIFT_MISSING, "Today's build has this file, and the repository doesn't."),
    "updated": (rules.DRIFT_OUTDATED, "The file differs from today's build."),
    "deleted": (rules.DRIFT_STALE, "This managed file is no longer part of the team."),
}


def drift(changes: Iterable[Change]) -> Iterator[Finding]:
    for change in changes:
        if change.action in _DRIFT:
            rule, message = _DRIFT[change.action]
            yield rule.at(change.path, message, _first_difference(change))


def _first_difference(change: Change) -> int | None:
    """The first line that differs, past the header lines that differ whenever any other does."""
    pairs = zip((change.before or b"").splitlines(), (change.after or b"").splitlines(), strict=False)
    noise = (b"# stnl checksum", b"specialization_revision", b"<!-- stnl checksum")
    return next((number for number, (a, b) in enumerate(pairs, 1) if a != b and not a.startswith(noise)), None)
