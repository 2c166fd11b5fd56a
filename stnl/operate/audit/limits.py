"""Holds what each agent wrote and ran to the guard's policy, whether or not the guard was there to refuse it."""

import os
from collections.abc import Iterator

from stnl import targets
from stnl.config.options import CONFIG_FILE
from stnl.guard import policy
from stnl.guard.calls import Call
from stnl.guard.decisions import refusal
from stnl.guard.replies.changes import absolute
from stnl.guard.replies.events import REFUSED, Event
from stnl.operate.audit.turns import Turn
from stnl.operate.project import Project
from stnl.result import Finding

# By the kind of refusal.
_BREACHES = {
    "read-only": ("read-only-wrote", "may not edit, but changed files"),
    "docs-only": ("outside-own-paths", "edits only docs, but changed another file"),
    "not-owner": ("outside-own-paths", "changed a file of another coder"),
    "own-file": ("agent-file-edited", "changed an installed agent, or stnl's config"),
    "prohibited-edit": ("prohibition-broken", "changed a file that must not be edited by hand"),
    "prohibited-command": ("prohibition-broken", "ran a command that the project forbids"),
}


def breaches(project: Project, turns: list[Turn]) -> Iterator[Finding]:
    """The guard also refuses what only might write. After the fact, that counts where the log shows a change."""
    rules, root = _policy(project), os.path.realpath(project.root)
    for turn in turns:
        changing = {change.event for change in turn.report.changes}
        for event in turn.events:
            if event in changing or (event.kind == "command" and event.exit_code != REFUSED):
                found = refusal(rules, root, _call(turn, event, root))
                if found and (event in changing or found.kind == "prohibited-command"):
                    yield turn.finding(*_BREACHES[found.kind], event)


def _policy(project: Project) -> policy.Policy:
    """Without an installed one, the catalog still gives each role its limits."""
    roles = {name: role for name, role in project.roles_by_installed_name.items() if not role["external"]}
    rules = policy.load(project.root) or policy.Policy(
        version=policy.VERSION,
        main_session=False,
        own=[CONFIG_FILE],
        settings=[],
        editable=[],
        agents={name: {"role_class": role["role_class"], "tools": [*role["tools"]]} for name, role in roles.items()},
        owners={},
        commands=[],
        files=[],
    )
    # The guard knows an agent's file by its marker, which the edit may have removed.
    rules["own"] += [targets.target(client).path(name) for client in targets.NAMES for name in roles]
    return rules


def _call(turn: Turn, event: Event, root: str) -> Call:
    """As it would be made in this checkout."""

    def moved(text: str) -> str:
        return text.replace(turn.root, root)

    agent, folder = turn.thread.agent or "", moved(event.folder)
    if event.kind == "command":
        return Call(agent, "shell", folder, text=moved(event.text))
    return Call(agent, "edit", folder, (moved(absolute(event.text, event.folder)),))
