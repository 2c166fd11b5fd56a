"""The summary of what a command did to the repository's files."""

from collections import Counter
from collections.abc import Iterator

from stnl import targets
from stnl.result import Result
from stnl.text.terminal import count, paint, printable
from stnl.workspace import record

_WOULD = {"created": "would create", "updated": "would update", "deleted": "would delete", "kept": "would keep"}


def describe(outcome: Result) -> Iterator[str]:
    yield from map(printable, outcome.get("diff", "").splitlines())
    files = outcome["files"]
    if not files or outcome["blocked_reason"]:
        return
    verbs = _WOULD if outcome.get("dry_run") else {}
    groups = grouped(outcome)
    width = max((len(name) for _, name, _ in groups), default=0)
    for action, name, reason in groups:
        yield f"{verbs.get(action, action)}  {name:{width}}  {paint(reason, 'dim')}".rstrip()
    for entry in files:
        if "backup" in entry:
            yield f"Saved a copy of {printable(entry['path'])} as {printable(entry['backup'])}"
    totals = Counter(entry["action"] for entry in files)
    unchanged = totals.pop("unchanged", 0)
    parts = [f"{verbs.get(action, action)} {count(number, 'file')}" for action, number in totals.items()]
    if parts:
        yield ", ".join(parts).capitalize() + (f"; {unchanged} unchanged." if unchanged else ".")
    else:
        yield f"Up to date: {count(unchanged, 'file')}."
    if not outcome.get("dry_run"):
        yield from (f"{targets.target(name).label}: {hint}" for name, hint in outcome.get("start", {}).items())


def grouped(outcome: Result) -> list[tuple[str, str, str]]:
    """(action, name, reason), with an agent's files for several clients as one entry."""
    clients = [targets.target(name) for name in targets.NAMES]
    groups: dict[tuple[str, str], str] = {}
    for entry in outcome["files"]:
        if entry["action"] != "unchanged" and entry["path"] != record.PATH:
            folder, _, name = entry["path"].rpartition("/")
            agent = next((name.removesuffix(client.suffix) for client in clients if client.folder == folder), None)
            groups.setdefault((entry["action"], printable(agent or entry["path"])), printable(entry.get("reason", "")))
    return sorted((action, name, reason) for (action, name), reason in groups.items())
