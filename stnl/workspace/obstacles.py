"""Says what stands in a plan's way, and what the user can do about it."""

from collections.abc import Iterable

from stnl.result import Blocked, Finding, error
from stnl.workspace.change import Change, Obstacle

_EDIT, _CONFLICT = "BLOCKED_MANUAL_EDIT", "BLOCKED_UNMANAGED_CONFLICT"

# Reason, rule, message and remedy.
_WORDING: dict[Obstacle, tuple[str, str, str, str]] = {
    "unmanaged": (
        _CONFLICT,
        "unmanaged-conflict",
        "{path} is not stnl's, and stnl would write a file of that name.",
        'Rename {path} or, if it is an agent, set `prefix = "stnl-"` under `[team]` in stnl.toml (or another prefix).',
    ),
    "link": (
        _CONFLICT,
        "unmanaged-conflict",
        "{path} is a link to another agent's file, and the two need different content.",
        "Remove the link at or above {path}, or build only one of the two targets.",
    ),
    "edited": (
        _EDIT,
        "drift-edited",
        "The part of {path} that stnl writes was edited by hand.",
        "Move your change into the docs or under `## Local Notes`, then run `stnl {command} --force`, "
        "which saves a copy first.",
    ),
    "merge": (
        _EDIT,
        "drift-edited",
        "{path} holds merge conflict markers.",
        "Run `stnl {command} --force`, which saves a copy first.",
    ),
    "stale-edited": (
        _EDIT,
        "drift-stale",
        "{path} is due to be deleted, but it holds your notes or edits.",
        "Run `stnl {command} --force`, which saves a copy for you to take them from, or remove its marker to keep it.",
    ),
    "markers": (
        _EDIT,
        "drift-edited",
        "The `stnl:begin` and `stnl:end` lines in {path} don't pair up, so stnl cannot tell its text from yours.",
        "Delete stnl's block and both of its marker lines from {path}, then run `stnl {command}`.",
    ),
    "encoding": (_CONFLICT, "unmanaged-conflict", "{path} is not UTF-8.", "Save {path} as UTF-8."),
    "syntax": (
        _CONFLICT,
        "unmanaged-conflict",
        "{path} is not valid TOML, so stnl cannot add its keys.",
        "Correct the syntax of {path}, and save it as UTF-8.",
    ),
    "json": (
        _CONFLICT,
        "unmanaged-conflict",
        "{path} is not valid JSON in the form of its client's settings, so stnl cannot change the guard's entries.",
        'Correct {path} and save it as UTF-8, or leave "guard" out of `outputs` in stnl.toml.',
    ),
    "no-place": (
        _CONFLICT,
        "unmanaged-conflict",
        "stnl cannot add its keys to {path} without rewriting a line of yours.",
        "In {path}, write `agents` as a table with an `[agents]` header line.",
    ),
}


def findings(changes: Iterable[Change], command: str = "specialize") -> list[Finding]:
    found = []
    for change in changes:
        if change.obstacle:
            _, rule, message, remedy = _WORDING[change.obstacle]
            words = {"path": change.path, "command": command}
            found.append(error(rule, change.path, message.format(**words), remedy.format(**words), change.line))
    return found


def blocked(changes: Iterable[Change], *more: Finding) -> Blocked | None:
    """Why the plan cannot be carried out, if it cannot."""
    obstructed = [change for change in changes if change.obstacle]
    if not obstructed:
        return None
    from stnl.workspace.diff import hand_edits

    reasons = [_WORDING[change.obstacle][0] for change in obstructed if change.obstacle]
    files = [{"path": change.path, "action": change.action} for change in obstructed]
    return Blocked(reasons[0], *findings(obstructed), *more, files=files, diff=hand_edits(obstructed))
