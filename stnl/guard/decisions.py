"""Whether a call is refused, and why. In doubt it is not: a false refusal costs more than a miss."""

import os

from stnl.facts.owners import is_doc, owner_among
from stnl.guard import files, globs, refusals
from stnl.guard.calls import Call
from stnl.guard.headers import header_rule
from stnl.guard.policy import Agent, FileRule, Policy
from stnl.guard.refusals import Refusal
from stnl.repo.paths import basename

_PLAIN_PAGES = ("README", "CHANGELOG", "CHANGES", "HISTORY", "NEWS")


def bound_agent(policy: Policy, root: str, call: Call) -> Agent | None:
    """The caller's limits, if it is one of stnl's agents."""
    present = (path for path in call.namesakes if os.path.isfile(os.path.join(root, path)))
    return policy["agents"].get(call.agent) if all(files.is_marked(root, path) for path in present) else None


def refusal(policy: Policy, root: str, call: Call) -> Refusal | None:
    """For an edit, a shell command or the start of an agent. `root` is a real path."""
    agent = bound_agent(policy, root, call)
    if not (agent or policy["main_session"]):
        return None
    judge = Judge(policy, root, call.agent, agent)
    if call.kind == "shell":
        from stnl.guard.commands import command_refusal

        return command_refusal(judge, call)
    if call.kind == "spawn":
        return refusals.spawn(call.agent) if agent and "agent" not in agent["tools"] else None
    if agent and {"edit", "execute"}.isdisjoint(agent["tools"]):
        return refusals.read_only(call.agent)
    paths = filter(None, (files.locate(root, os.path.join(call.folder, path)) for path in call.paths))
    return next(filter(None, (judge.own(p) or judge.role(p) or judge.prohibited(p) for p in paths)), None)


class Judge:
    """Holds one caller's change of a path against each part of the policy. Without `agent`, it has no role."""

    def __init__(self, policy: Policy, root: str, name: str, agent: Agent | None) -> None:
        self.policy, self.root, self.name, self.agent = policy, root, name, agent

    def own(self, path: str, is_removal: bool = False) -> Refusal | None:
        if not self.agent:
            return None
        is_own = files.is_own(self.policy, self.root, path)
        return refusals.own(path) if is_own or (is_removal and files.holds_own(self.policy, self.root, path)) else None

    def role(self, path: str) -> Refusal | None:
        if not self.agent:
            return None
        if "edit" not in self.agent["tools"]:
            return refusals.checks_only(self.name, path)
        if self.agent["role_class"] != "executor":
            return None if _is_page(path) else refusals.docs_only(self.name, path)
        owner = owner_among(path, self.policy["owners"])
        return None if owner in (None, self.name) else refusals.not_owner(self.name, path, str(owner))

    def prohibited(self, path: str, by_hand: bool = True) -> Refusal | None:
        rule = file_rule(self.policy, self.root, path)
        return refusals.file(rule, path) if rule and (by_hand or not rule.get("generated")) else None


def _is_page(path: str) -> bool:
    name = basename(path).removesuffix(".txt")
    return is_doc(path) or name in _PLAIN_PAGES or (path.endswith(".txt") and "/docs/" in f"/{path}")


def file_rule(policy: Policy, root: str, path: str) -> FileRule | None:
    """The prohibition on editing a path. Headers are read now, so that a build need not open every file."""
    if any(globs.matches(pattern, path) for pattern in policy["editable"]):
        return None
    for rule in policy["files"]:
        if globs.matches(rule["pattern"], path) and not any(globs.matches(each, path) for each in rule.get("but", ())):
            return rule
    return header_rule(path, files.opening(root, path))
