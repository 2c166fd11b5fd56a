"""The policy as Gemini CLI's rules: denies, each for one agent, that match the JSON of a call's arguments.

Its patterns are RE2, with no lookahead, no repeated group and 2,048 characters at most. They cannot know where the
repository is, so in an absolute path they pass over the first three folders, where `/app` or `~/src` would stand.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from stnl.facts.owners import ANY_CODER, DOC_SUFFIXES
from stnl.guard import globs, refusals
from stnl.guard.policy import Agent, CommandRule, Policy
from stnl.repo.paths import basename, within

# The tools, the pattern of their arguments, and the reason.
_Denial = tuple[list[str], str, str]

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


class _Places(NamedTuple):
    """Paths that an agent may not change. `is_sure` says that they mean the same wherever a path starts."""

    patterns: list[str]
    reason: str
    is_sure: bool = True
    spares_docs: bool = True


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


def _denials(policy: Policy, name: str, agent: Agent, repeated: Sequence[str]) -> Iterator[_Denial]:
    edits, runs = "edit" in agent["tools"], "execute" in agent["tools"]
    for places in _closed_places(policy, name, edits, repeated):
        for group in _groups(places.patterns):
            if edits:
                yield _editing(places, group)
            if runs and places.is_sure:
                yield _writing(places, group)
    if edits and agent["role_class"] != "executor":
        reason = _of_any_file(refusals.docs_only(name, "this file"))
        yield _EDITS, f'{_PATH}[^"]*{_not_ending((*DOC_SUFFIXES, ".txt"))}"', reason
    if edits:
        yield from _prohibited_edits(policy)
    if runs:
        everywhere = (rule for rule in policy["commands"] if "folder" not in rule)
        yield from ((_SHELL, _command(rule), refusals.command(rule).reason) for rule in everywhere)


def _closed_places(policy: Policy, name: str, edits: bool, repeated: Sequence[str]) -> Iterator[_Places]:
    """stnl's own files, then each other coder's."""
    own = [*policy["own"], ".gemini/settings.json", ".gemini/policies/stnl-guard.toml"]
    agents = rf"\.(gemini|claude|opencode|cursor|codex|github)/agents/({'|'.join(policy['agents'])})\.[a-z.]+"
    yield _Places([*map(globs.escaped, own), agents], _of_any_file(refusals.own("This file")), spares_docs=False)
    for owner, paths, is_sure in _others(policy, name, repeated):
        refusal = refusals.not_owner(name, "This file", owner) if edits else refusals.checks_only(name, ".")
        yield _Places([*map(globs.escaped, paths)], _of_any_file(refusal), is_sure)


def _editing(places: _Places, group: str) -> _Denial:
    below = f'/[^"]*{_not_ending(DOC_SUFFIXES)}' if places.spares_docs else '/[^"]*'
    return _EDITS, f'{_PATH}{_start(places.is_sure)}{group}(|{below})"', places.reason + _ELSEWHERE


def _writing(places: _Places, group: str) -> _Denial:
    below = _SOURCE.format(_not_ending((*DOC_SUFFIXES, ".log"))) if places.spares_docs else f"/{_NAME}*"
    return _SHELL, rf'{_WRITE}{_RELATIVE}{group}(|{below})["\s;&|]', places.reason + _ELSEWHERE


def _prohibited_edits(policy: Policy) -> Iterator[_Denial]:
    """A pattern can make no exception, so a rule that may have one is left out."""
    for rule in policy["files"]:
        pattern = rule["pattern"]
        if not any(_may_overlap(pattern, each) for each in [*rule.get("but", ()), *policy["editable"]]):
            reason = refusals.file(rule, pattern.lstrip("/")).reason
            yield _EDITS, f'{_PATH}{_start(True)}{globs.as_regex(pattern)}(|/[^"]*)"', reason + _ELSEWHERE


def _of_any_file(refusal: refusals.Refusal) -> str:
    """A rule cannot name the file that it stops, and "this file" is no code."""
    return refusal.reason.replace("`This file`", "This file").replace("`this file`", "this file")


def _start(is_sure: bool) -> str:
    return f"({_RELATIVE}|{_ABSOLUTE})" if is_sure else _RELATIVE


def _others(policy: Policy, name: str, repeated: Sequence[str]) -> Iterator[tuple[str, list[str], bool]]:
    """Each other coder's paths that hold none open to us, and whether they mean the same wherever they start."""
    owners = policy["owners"]
    if policy["agents"][name]["role_class"] not in ("executor", "proof-execution"):
        return
    is_coder = policy["agents"][name]["role_class"] == "executor"
    ours = [path for path, owner in owners.items() if is_coder and owner in (name, ANY_CODER)]
    found: dict[tuple[str, bool], list[str]] = {}
    for path, owner in owners.items():
        # Patterns are left out, but the runner may change nothing in their folders.
        path = path if is_coder else path.partition("/**/")[0]
        if path != "." and "**" not in path and owner != ANY_CODER and not any(within(each, path) for each in ours):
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
