"""What a refused agent is told: the rule, where it comes from, and what to do instead."""

from typing import NamedTuple

from stnl.guard.policy import PATH, CommandRule, FileRule, Rule

_REPORT = "Don't work round this: if the task needs it, say so in your reply."


class Refusal(NamedTuple):
    """`kind` is read-only, spawn, docs-only, not-owner, own-file, prohibited-command or prohibited-edit."""

    kind: str
    reason: str


def read_only(agent: str) -> Refusal:
    return _limit("read-only", f"`{agent}` is read-only. Describe the change in your reply, for a coder to make.")


def not_a_reader(agent: str) -> Refusal:
    return _limit(
        "read-only",
        f"`{agent}` may run only plain commands that read, such as cat, ls, rg, sed -n, find and git diff. "
        "Use those, or name in your reply the command that someone should run.",
    )


def checks_only(agent: str, path: str) -> Refusal:
    what = "the working tree" if path == "." else f"`{path}`"
    return _limit(
        "read-only",
        f"`{agent}` runs checks and may not change {what}. Use a command's check-only form, keep scratch files "
        "outside the repository, and report what needs fixing.",
    )


def spawn(agent: str) -> Refusal:
    return _limit("spawn", f"`{agent}` may not start agents. Do your own part, and name the next step in your reply.")


def docs_only(agent: str, path: str) -> Refusal:
    return _limit("docs-only", f"`{agent}` edits only docs, and `{path}` is none. Name the change in your reply.")


def not_owner(agent: str, path: str, owner: str) -> Refusal:
    return _limit("not-owner", f"`{path}` belongs to `{owner}`, not to `{agent}`. Name the change in your reply.")


def own(path: str) -> Refusal:
    return _limit("own-file", f"`{path}` sets up the agents, so no agent changes it. Ask the user in your reply.")


def command(rule: CommandRule) -> Refusal:
    return _prohibition("prohibited-command", f"`{rule['run']}` must not be run", rule, _REPORT)


def file(rule: FileRule, path: str) -> Refusal:
    advice = "Change its source, and run its generator." if rule.get("generated") else _REPORT
    return _prohibition("prohibited-edit", f"`{path}` must not be edited by hand", rule, advice)


def if_here(refusal: Refusal) -> Refusal:
    return refusal._replace(reason=f"{refusal.reason} If you meant another folder, `cd` there in the same command.")


def _limit(kind: str, text: str) -> Refusal:
    return Refusal(kind, f"stnl guard ({PATH}): {text}")


def _prohibition(kind: str, what: str, rule: Rule, advice: str) -> Refusal:
    return Refusal(kind, f'stnl guard: {what}. {rule["source"]} says: "{rule["rule"]}" {rule.get("instead") or advice}')
