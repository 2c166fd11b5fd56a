"""What the person is told at the end, by the main session or the orchestrator, against what all agents had seen."""

from collections.abc import Iterator

from stnl.evidence.programs.known import ecosystem_of, is_known, program_of
from stnl.guard.replies.calls import Call
from stnl.guard.replies.proof import open_failures
from stnl.guard.replies.reply import admits_failure, says
from stnl.operate.audit.turns import Turn
from stnl.result import Finding


def false_success(turns: list[Turn]) -> Iterator[Finding]:
    """Any other role's reply has contracts of its own."""
    leaders = (turn for turn in turns if turn.role_class == "router" or not turn.is_agent)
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
        self._failed: list[Call] = []
        self._passed_kinds: set[str] = set()
        # A check, a runner's turn, or None for a change.
        facts: list[tuple[float, Call | Turn | None]] = []
        for turn in turns:
            passes = [call for call in turn.report.calls if call.kind and call.outcome == "passed"]
            facts += [(call.event.at, call) for call in (*passes, *open_failures(turn.report))]
            facts += [(change.event.at, None) for change in turn.report.changes]
            if turn.role_class == "proof-execution":
                facts.append((turn.end, turn))
        self._to_come = sorted(facts, key=lambda fact: fact[0])[::-1]

    def advance(self, time: float) -> None:
        while self._to_come and self._to_come[-1][0] <= time:
            fact = self._to_come.pop()[1]
            if fact is None:
                self._has_changes = True
            elif isinstance(fact, Turn):
                self.verdict = fact.status if fact.status in ("FAIL", "CORRECTION PACK", "BLOCKED") else None
                self._failed = [] if fact.status == "PASS" and not open_failures(fact.report) else self._failed
            elif fact.outcome == "passed":
                self._failed = [call for call in self._failed if not _clears(fact, call)]
                self._passed_kinds.add(fact.kind)
                self.verdict = None if fact.is_known_check else self.verdict
            else:
                self._failed = [*(call for call in self._failed if not fact.covers(call)), fact]

    def against(self, claim: str, turn: Turn) -> str | None:
        """A program that is not known to be a check counts only if no test is known to have passed."""
        if not self._has_changes and says(turn.report.reply.lines, "goals"):
            return None
        kinds = {"test", "check"} if claim == "test" else {"test", "check", "lint", "typecheck", "build", "format"}
        if "test" not in self._passed_kinds:
            kinds.add("other")
        for call in self._failed:
            is_owned_up = says(turn.report.reply.about(call.name, ()), "still_failing")
            if call.kind in kinds and not is_owned_up and (call.outcome == "failed" or call.is_known_check):
                return "the last run of one did not"
        return None if self._passed_kinds & kinds else "the log shows none that did"


def _clears(passed: Call, failed: Call) -> bool:
    """A task may stand for the tool that it starts, as `make test` does for pytest. Two tasks are two suites."""
    if passed.covers(failed):
        return True
    if passed.kind != failed.kind:
        return False
    programs = {program_of(call.name[0]): call for call in (passed, failed)}
    tools = [program for program, call in programs.items() if is_known(program) and len(call.name) == 1]
    is_alike = len({*map(ecosystem_of, programs)} - {""}) < 2 and passed.folder == failed.folder
    return failed.never_started or (len(programs) == 2 and len(tools) == 1 and is_alike and not passed.scopes)
