"""The policy as Gemini CLI's rules: denies, each for one agent, that match the JSON of a call's arguments.

Its patterns are RE2, with no lookahead, no repeated group and 2,048 characters at most. They cannot know where the
repository is, so in an absolute path they pass over the first three folders, where `/app` or `~/src` would stand.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from stnl.facts.owners import DOC_SUFFIXES
from stnl.guard import globs, refusals
from stnl.guard.policy import Agent, CommandRule, Policy
from stnl.repo.paths import basename, within

_EDITS = ["write_file", "replace"]
_SHELL = ["run_shell_command"]
_PRIORITY = 999
_MAX_ALTERNATIVES = 900
_PATH = r'\x00"file_path":"'
_RELATIVE = r"(|\./)"
_ABSOLUTE = r'(|[A-Za-z]:)/[^/"]+/[^/"]+/[^"]+/'
_NAME = r'[^"\s;&|<>]'
# What git ignores is nobody's. Gemini can't ask it, but that is mostly a folder, a hidden file or a log.
_SOURCE = rf"/{_NAME}*\w\.\w*{{}}"
# Outside any quotes: a redirection, or a program that changes each of its operands.
_WRITE = r'"command":"([^"\x27]*> *|(touch|rm|mv|tee) (|[^"\x27;&|]* )|sed -i[^";&|]* )'
_ELSEWHERE = " If you meant another file, give its path from the repository's root."


def rules(policy: Policy, repeated: Sequence[str]) -> Iterator[dict[str, Any]]:
    for name, agent in policy["agents"].items():
        for tools, pattern, reason in _denials(policy, name, agent, repeated):
            yield {
                "subagent": name,
                "toolName": tools,
                # JSON doubles each backslash of a Windows path.
                "argsPattern": pattern.replace("[^/", "[^\0").replace("/", r"[/\\]+").replace("\0", r"/\\"),
                "decision": "deny",
                "priority": _PRIORITY,
                "denyMessage": reason,
            }


def _denials(policy: Policy, name: str, agent: Agent, repeated: Sequence[str]) -> Iterator[tuple[list[str], str, str]]:
    edits, runs = "edit" in agent["tools"], "execute" in agent["tools"]
    own = [*policy["own"], ".gemini/settings.json", ".gemini/policies/stnl-guard.toml"]
    names = "|".join(policy["agents"])
    own_files = [*map(globs.escaped, own), rf"\.(gemini|claude|opencode|cursor|codex|github)/agents/({names})\.[a-z.]+"]
    limits = [(own_files, True, False, refusals.own("This file").reason.replace("`", ""))]
    for owner, paths, is_sure in _others(policy, name, repeated) if edits or runs else ():
        refusal = refusals.not_owner(name, "This file", owner) if edits else refusals.checks_only(name, ".")
        limits.append(([*map(globs.escaped, paths)], is_sure, True, refusal.reason.replace("`This file`", "This file")))
    for patterns, is_sure, spares_docs, reason in limits:
        for group in _groups(patterns):
            if edits:
                below = f'/[^"]*{_not_ending(DOC_SUFFIXES)}' if spares_docs else '/[^"]*'
                yield _EDITS, f'{_PATH}{_start(is_sure)}{group}(|{below})"', reason + _ELSEWHERE
            if runs and is_sure:
                below = _SOURCE.format(_not_ending((*DOC_SUFFIXES, ".log"))) if spares_docs else f"/{_NAME}*"
                yield _SHELL, rf'{_WRITE}{_RELATIVE}{group}(|{below})["\s;&|]', reason + _ELSEWHERE
    if edits and agent["role_class"] != "executor":
        reason = refusals.docs_only(name, "this file").reason.replace("`this file`", "this file")
        yield _EDITS, f'{_PATH}[^"]*{_not_ending((*DOC_SUFFIXES, ".txt"))}"', reason
    for rule in policy["files"] if edits else ():
        pattern = rule["pattern"]
        if not any(_may_overlap(pattern, each) for each in [*rule.get("but", ()), *policy["editable"]]):
            reason = refusals.file(rule, pattern.lstrip("/")).reason
            yield _EDITS, f'{_PATH}{_start(True)}{globs.as_regex(pattern)}(|/[^"]*)"', reason + _ELSEWHERE
    for command in policy["commands"] if runs else ():
        if "folder" not in command:
            yield _SHELL, _command(command), refusals.command(command).reason


def _start(is_sure: bool) -> str:
    return f"({_RELATIVE}|{_ABSOLUTE})" if is_sure else _RELATIVE


def _others(policy: Policy, name: str, repeated: Sequence[str]) -> Iterator[tuple[str, list[str], bool]]:
    """Each other coder's paths, and whether they mean the same wherever they start. One around our own is left out."""
    owners = policy["owners"]
    if policy["agents"][name]["role_class"] not in ("executor", "proof-execution"):
        return
    ours = [path for path, owner in owners.items() if owner == name]
    found: dict[tuple[str, bool], list[str]] = {}
    for path, owner in owners.items():
        if path != "." and not any(within(each, path) for each in ours):
            found.setdefault((owner, path not in repeated), []).append(path)
    yield from ((owner, paths, is_sure) for (owner, is_sure), paths in found.items())


def _groups(patterns: Iterable[str]) -> Iterator[str]:
    """As few alternations as the limit on a pattern's length allows."""
    group: list[str] = []
    for pattern in patterns:
        if group and sum(len(each) + 5 * each.count("/") + 1 for each in [*group, pattern]) > _MAX_ALTERNATIVES:
            yield f"({'|'.join(group)})"
            group = []
        group.append(pattern)
    yield f"({'|'.join(group)})"


def _not_ending(suffixes: Iterable[str]) -> str:
    """For the end of a name that has none of the suffixes, as far as its last two letters can show."""
    before: dict[str, str] = {}
    for suffix in suffixes:
        before[suffix[-1]] = before.get(suffix[-1], "") + suffix[-2]
    pairs = "|".join(f"[^{letters}]{last}" for last, letters in before.items())
    return rf"(?i:[^\W{''.join(before)}]|{pairs})"


def _may_overlap(pattern: str, other: str) -> bool:
    """By the folders before their first wildcards, and the ends after their last."""
    first, second = (globs.from_root(each).split("*") for each in (pattern, other))
    starts_alike = first[0].startswith(second[0]) or second[0].startswith(first[0])
    has_suffixes = all("." in basename(each[-1]) for each in (first, second))
    return starts_alike and (not has_suffixes or first[-1].endswith(second[-1]) or second[-1].endswith(first[-1]))


def _command(rule: CommandRule) -> str:
    """Gemini holds each command of a chain against it in turn."""
    first, *rest = map(globs.escaped, rule["run"].split())
    if rule.get("reach") == "exact":
        return rf'"command":"{" ".join([first, *rest])}"'
    spaced = "".join(f'(| [^";&|]*) {word}' if word.startswith("-") else f" {word}" for word in rest)
    return rf'"command":"{first}{spaced}[ "]'
