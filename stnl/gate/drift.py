"""Drift: how the repository differs from today's build."""

from collections.abc import Container, Iterator, Sequence

from stnl import __version__
from stnl.gate import rules
from stnl.result import Finding
from stnl.workspace import record
from stnl.workspace.change import Change

_DRIFT = {
    "created": (rules.DRIFT_MISSING, "Today's build has this file, and the repository doesn't."),
    "updated": (rules.DRIFT_OUTDATED, "The file differs from today's build."),
    "deleted": (rules.DRIFT_STALE, "This managed file is no longer part of the team."),
}


def drift(changes: Sequence[Change], record_serves: bool, ignored: Container[str]) -> Iterator[Finding]:
    """The record changes with any other file, so it is named only when it alone is wrong.

    No clone has a file that git ignores, so its absence is no drift.
    """
    due = [each for each in changes if each.action != "unchanged" and (each.before or each.path not in ignored)]
    others = [change for change in due if change.path not in record.PATHS]
    for change in others if others or record_serves else due:
        if change.action in _DRIFT:
            rule, message = _DRIFT[change.action]
            yield rule.at(change.path, message, _first_difference(change))


def _first_difference(change: Change) -> int | None:
    """The first line that differs, past the header line that differs whenever the template does."""
    pairs = zip((change.before or b"").splitlines(), (change.after or b"").splitlines(), strict=False)
    noise = b"specialization_revision"
    return next((number for number, (a, b) in enumerate(pairs, 1) if a != b and not a.startswith(noise)), None)


def other_version(built_by: str) -> Finding:
    """Another version writes other text, so its files cannot be held to today's build."""
    message = f"The files were built by stnl {built_by}, and this is stnl {__version__}."
    remedy = f"Use stnl {built_by}, or run `stnl specialize` and commit what this version writes."
    return rules.OTHER_VERSION.at(record.PATH, message, None, remedy)
