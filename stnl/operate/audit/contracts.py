"""What each agent's own turn shows: its reply against its work, and its work against its limits."""

from collections.abc import Iterator

from stnl import targets
from stnl.guard.replies.contracts import faults_in
from stnl.operate.audit.turns import Turn
from stnl.repo.paths import within
from stnl.result import Finding


def replies(turns: list[Turn]) -> Iterator[Finding]:
    for turn in turns:
        if turn.role_class and turn.is_bound:
            for fault in faults_in(turn.role_class, turn.report):
                yield turn.finding(fault.rule, fault.what, fault.event, fault.is_error)


def limits(turns: list[Turn]) -> Iterator[Finding]:
    for turn in turns:
        if turn.role and turn.is_bound:
            for change in {change.event: change for change in turn.report.changes}.values():
                if "edit" not in turn.role["tools"]:
                    yield turn.finding("read-only-wrote", "may not edit, but changed files", change.event)
                elif any(site.suffix and within(change.path, site.path) for site in targets.sites()):
                    yield turn.finding("agent-file-edited", "changed an installed agent", change.event)
