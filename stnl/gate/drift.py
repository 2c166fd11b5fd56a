"""Drift: how the repository differs from today's build, and which agents a client would list twice."""

from collections.abc import Iterable, Iterator, Mapping

from stnl.gate import rules
from stnl.result import Finding
from stnl.targets.base import Target
from stnl.workspace.inventory import Inventory
from stnl.workspace.plan import Change, Staged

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


def duplicates(inventory: Inventory, staged: Mapping[Target, Staged]) -> Iterator[Finding]:
    built = {client.name: client for client, wanted in staged.items() if wanted.agents}
    for client in built.values():
        for path in staged[client].agents:
            twin = path.removesuffix(client.suffix) + ".md"
            if client.suffix.endswith(".agent.md") and twin in inventory.paths_in(client):
                yield rules.DUPLICATE_AGENT.at(twin, f"{client.label} will list this agent twice: here and as {path}.")
    if "vscode" in built and "claude" in built:
        folder = built["claude"].folder
        yield rules.DUPLICATE_AGENT.at(
            folder,
            f"VS Code reads {folder} as well as {built['vscode'].folder}, so it may list each agent twice.",
            remedy="Hide one set in VS Code's agent picker, or drop one of the two targets.",
        )


def _first_difference(change: Change) -> int | None:
    """The first line that differs, past the header lines that differ whenever any other does."""
    pairs = zip((change.before or b"").splitlines(), (change.after or b"").splitlines(), strict=False)
    noise = (b"# stnl checksum", b"specialization_revision", b"<!-- stnl checksum")
    return next((number for number, (a, b) in enumerate(pairs, 1) if a != b and not a.startswith(noise)), None)
