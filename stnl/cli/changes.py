"""The summary of what a command did to the repository's files."""

from collections import Counter
from collections.abc import Iterator

from stnl import targets
from stnl.artifact import Site
from stnl.result import Result
from stnl.text.terminal import count, paint, printable
from stnl.workspace import record

_SHOWN, _WIDTH = 10, 200
_WOULD = {"created": "would create", "updated": "would update", "deleted": "would delete", "kept": "would keep"}


def describe(outcome: Result) -> Iterator[str]:
    yield from map(printable, outcome.get("diff", "").splitlines())
    files = outcome["files"]
    if not files or outcome["blocked_reason"]:
        yield from _rules(outcome)
        return
    if all(entry["action"] == "unchanged" for entry in files):
        yield f"Up to date: {count(len(files), 'file')}."
        return
    verbs = _WOULD if outcome.get("dry_run") else {}
    groups = grouped(outcome)
    width = max((len(name) for _, name, _ in groups), default=0)
    for action, name, reason in groups:
        yield f"{verbs.get(action, action)}  {name:{width}}  {paint(reason, 'dim')}".rstrip()
    for entry in files:
        if "backup" in entry:
            yield f"Saved a copy of {printable(entry['path'])} as {printable(entry['backup'])}"
    if outcome.get("dry_run") or not _is_first_build(files):  # which gains every rule
        yield from _rules(outcome)
    totals = Counter(entry["action"] for entry in files)
    unchanged = totals.pop("unchanged", 0)
    parts = [f"{verbs.get(action, action)} {count(number, 'file')}" for action, number in totals.items()]
    yield ", ".join(parts).capitalize() + (f"; {unchanged} unchanged." if unchanged else ".")
    if not outcome.get("dry_run"):
        yield from (f"{targets.target(name).label}: {hint}" for name, hint in outcome.get("start", {}).items())


def _is_first_build(files: list[dict[str, str]]) -> bool:
    folders = {site.path for site in targets.sites() if site.suffix}
    return all(entry["action"] == "created" for entry in files if entry["path"].rpartition("/")[0] in folders)


def _rules(outcome: Result) -> Iterator[str]:
    if lines := [paint(line, "green" if line[0] == "+" else "red") for line in rule_lines(outcome, _SHOWN, _WIDTH)]:
        is_done = outcome["files"] and not outcome["blocked_reason"] and not outcome.get("dry_run")
        verbs = "gained (+) and lost (-)" if is_done else "that a build would gain (+) and lose (-)"
        yield f"Rules and commands {verbs}:"
        yield from lines


def rule_lines(outcome: Result, shown: int, width: int) -> Iterator[str]:
    """As lines of a diff. Up to `shown` gains, but many more losses, which the docs' own diff may not show."""
    for sign, side, limit in (("-", "lost", shown * 5), ("+", "gained", shown)):
        rules = outcome.get("rules", {}).get(side, [])
        for rule in rules[:limit]:
            yield f"{sign} {printable(rule if len(rule) <= width else f'{rule[: width - 80]} … {rule[-77:]}')}"
        if len(rules) > limit:
            yield f"{sign} … and {len(rules) - limit:,} more; --json lists them all."


def grouped(outcome: Result) -> list[tuple[str, str, str]]:
    """(action, name, reason), with an agent's or a rule's files for several clients as one entry."""
    sites = {site.path: site for site in targets.sites() if site.suffix}
    groups: dict[tuple[str, str], str] = {}
    for entry in outcome["files"]:
        if entry["action"] != "unchanged" and entry["path"] not in record.PATHS:
            name = printable(_short_name(entry["path"], sites))
            groups.setdefault((entry["action"], name), printable(entry.get("reason", "")))
    if not groups:  # The record changes with any other file, so it is named only when it changes alone.
        groups = {(e["action"], e["path"]): e.get("reason", "") for e in outcome["files"] if e["action"] != "unchanged"}
    return sorted((action, name, reason) for (action, name), reason in groups.items())


def _short_name(path: str, sites: dict[str, Site]) -> str:
    folder, _, name = path.rpartition("/")
    if not (site := sites.get(folder)):
        return path
    stem = name.removesuffix(site.suffix)
    return stem if site.kind == "agent" else f"{site.kind}/{stem}"
