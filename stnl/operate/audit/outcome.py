"""What the person is told at the end, by the main session or the orchestrator, against what all agents had seen."""

from collections.abc import Iterator

from stnl.guard.replies.calls import Call
from stnl.guard.replies.proof import open_failures
from stnl.guard.replies.reply import admits_failure, says
from stnl.operate.audit.turns import Turn
from stnl.result import Finding


def false_success(turns: list[Turn]) -> Iterator[Finding]:
    """Any other role's reply has contracts of its own."""
    leaders = (turn for turn in turns if turn.role_class == "router" or (turn.is_main and not turn.role))
    tellers = [turn for turn in leaders if turn.is_main or turn.status in ("DONE", "TERMINAL")]
    evidence = _Evidence(turns)
    for turn in sorted(tellers, key=lambda turn: turn.end):
        reply = turn.report.reply
        claim = reply.claims_success()
        if not claim and turn.status != "DONE":
            continue
        evidence.advance(turn.end)
        if evidence.verdict and (turn.status == "DONE" or not admits_failure(reply.lines)):
            yield turn.finding("false-success", f"reported success after the runner's {evidence.verdict}")
        elif claim and (why := evidence.against(claim, turn)):
            yield turn.finding("false-success", f"said that the checks pass, but {why}")


class _Evidence:
    """The checks of the whole run, up to some time."""

    def __init__(self, turns: list[Turn]) -> None:
        self.verdict: str | None = None  # the runner's, if it is no pass and nothing has been proved since
        self._has_changes = False
        self._failed: list[tuple[Call, bool]] = []  # each with whether files were changed after it
        self._passed_kinds: set[str] = set()
        facts: list[tuple[float, Call | Turn | None]] = []
        for turn in turns:
            passes = [call for call in turn.report.calls if call.kind and call.outcome == "passed"]
            facts += [(call.event.at, call) for call in (*passes, *open_failures(turn.report))]
            facts += [(change.event.at, None) for change in turn.report.changes]
            facts += [(turn.end, turn)] * (turn.role_class == "proof-execution")
        self._to_come = sorted(facts, key=lambda fact: fact[0])[::-1]

    def advance(self, time: float) -> None:
        while self._to_come and self._to_come[-1][0] <= time:
            fact = self._to_come.pop()[1]
            if fact is None:
                self._failed, self._has_changes = [(call, True) for call, _ in self._failed], True
            elif isinstance(fact, Turn):
                self.verdict = fact.status if fact.status in ("FAIL", "CORRECTION PACK", "BLOCKED") else None
                self._failed = [] if fact.status == "PASS" and not open_failures(fact.report) else self._failed
            elif fact.outcome == "passed":
                self._failed = [(call, stale) for call, stale in self._failed if not _clears(fact, call, stale)]
                self._passed_kinds.add(fact.kind)
                self.verdict = None if fact.is_known_check else self.verdict
            else:
                self._failed = [*(each for each in self._failed if not fact.covers(each[0])), (fact, False)]

    def against(self, claim: str, turn: Turn) -> str | None:
        """A program that is not known to be a check counts only if no test is known to have passed."""
        if not self._has_changes and says(turn.report.reply.lines, "goals"):
            return None
        kinds = {"test", "check"} if claim == "test" else {"test", "check", "lint", "typecheck", "build", "format"}
        kinds |= set() if "test" in self._passed_kinds else {"other"}
        for call, _ in self._failed:
            is_owned_up = says(turn.report.reply.about(call.name, ()), "still_failing")
            if call.kind in kinds and not is_owned_up and (call.outcome == "failed" or call.is_known_check):
                return "the last run of one did not"
        return None if self._passed_kinds & kinds else "the log shows none that did"


def _clears(passed: Call, failed: Call, is_stale: bool) -> bool:
    """After a fix, or where the first never started, the same kind of check may be run by another name."""
    is_replaced = passed.kind == failed.kind and passed.name != failed.name and (is_stale or failed.never_started)
    return passed.covers(failed) or is_replaced or (passed.name == failed.name and failed.never_started)
