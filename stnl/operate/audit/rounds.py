"""What the order of the turns shows: steps that were skipped, repeated too often or taken too early."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from math import inf

from stnl.guard.replies.handoffs import invalid_handoff, is_done
from stnl.guard.replies.reply import Reply, says
from stnl.operate.audit.binding import Planned
from stnl.operate.audit.turns import REJECTIONS, Turn
from stnl.result import Finding

MAX_CORRECTIONS = 2

_STOPS = ("BLOCKED", "FAILED", "PARTIAL", "ROUTING_RUNTIME_BLOCKED")
_DECLARED = re.compile(r"\b(?:REVIEW\W{1,6}(?i:(required|advisory))|ROUND\W{1,6}(?i:(quick|full)))\b(?!\|)")


def runner_entry(turns: list[Turn]) -> Iterator[Finding]:
    handoffs: dict[str | None, Turn] = {}  # each coder's latest turn
    for turn in turns:
        if turn.role_class == "closure":
            handoffs.clear()
        elif turn.is_main and turn.of_kind("prompt"):  # the person has been told of any invalid one
            handoffs = {agent: coder for agent, coder in handoffs.items() if _is_ready(coder)}
        if turn.role_class == "executor":
            handoffs[turn.thread.agent] = turn
        elif turn.role_class == "proof-execution" and turn.is_bound:
            ended = [coder for coder in handoffs.values() if coder.end <= turn.start]
            if not any(map(_is_ready, ended)) or any(c.is_bound and invalid_handoff(c.report) for c in ended):
                refused = turn.status == "BLOCKED" and not turn.report.calls
                what = "started without a valid READY" + (", and rightly refused" if refused else "")
                yield turn.finding("runner-without-ready", what, turn.events[0], not refused)


def _is_ready(coder: Turn) -> bool:
    return not coder.is_bound or (coder.status == "READY" and not invalid_handoff(coder.report))


def skipped_steps(turns: list[Turn], plans: list[Planned]) -> Iterator[Finding]:
    """A coder that the person asked for directly works alone, and a round that says it stopped has skipped nothing."""
    routed_since = min((turn.start for turn in turns if turn.role_class == "router"), default=inf)
    for stretch in _up_to_each_closure(turns):
        coders = [turn for turn in stretch if turn.role_class == "executor" and _is_ready(turn)]
        coders = [turn for turn in coders if _is_in_a_round(turn, _plan_of(turn, plans), routed_since)]
        if not coders or _has_stopped([turn for turn in turns if coders[-1].end < turn.end], stretch):
            continue
        if not any(turn.role_class == "proof-execution" and turn.end > coders[-1].end for turn in stretch):
            yield coders[-1].finding("runner-skipped", "finished a change that no runner then validated")
        elif _needs_review(stretch, _plan_of(coders[-1], plans)) and not _was_reviewed(stretch, coders):
            yield coders[-1].finding("review-skipped", "finished a change whose required review did not clear it")


def _up_to_each_closure(turns: list[Turn]) -> Iterator[list[Turn]]:
    start = 0
    for index, turn in enumerate(turns, 1):
        if turn.role_class == "closure" or index == len(turns):
            yield turns[start:index]
            start = index


def _plan_of(turn: Turn, plans: list[Planned]) -> Planned | None:
    return next((plan for plan in reversed(plans) if plan.prompt.at <= turn.start), None)


def _is_in_a_round(coder: Turn, plan: Planned | None, routed_since: float) -> bool:
    if plan and "proof-execution" in plan.classes:
        return True
    is_direct = plan and "executor" in plan.classes and "router" not in plan.classes
    return routed_since < coder.start and not is_direct


def _has_stopped(later: list[Turn], stretch: list[Turn]) -> bool:
    """Whether the last word on the round, from its finalizer or else from whoever leads it, is that it is not done."""
    if stretch[-1].role_class == "closure":
        return stretch[-1].is_bound and not is_done(stretch[-1].report.reply)
    last = max((turn for turn in later if turn.role), key=lambda turn: turn.end, default=None)
    if last and (last.report.reply.awaits_decision or last.status in (*_STOPS, *REJECTIONS)):
        return last.role_class != "semantic-review"
    return any(turn.is_main and "ROUTING_RUNTIME_BLOCKED" in turn.events[-1].text for turn in later)


def _needs_review(stretch: list[Turn], plan: Planned | None) -> bool:
    """The orchestrator's word decides, in its replies and its messages to agents. Without that, the plan does."""
    since = plan.prompt.at if plan else -inf
    texts = (
        event.text
        for turn in stretch
        for event in turn.events
        if event.at >= since and not turn.is_main and event.kind == ("say" if turn.role_class == "router" else "prompt")
    )
    declared = ["".join(groups).lower() for text in texts for groups in _DECLARED.findall(text)]
    reviews = [word for word in declared if word in ("required", "advisory")]
    if reviews or declared[-1:] == ["quick"]:
        return reviews[-1:] == ["required"]
    return bool(plan and "semantic-review" in plan.classes)


def _was_reviewed(stretch: list[Turn], coders: list[Turn]) -> bool:
    """Each reviewer's last word counts, unless the ledger says that the person accepted the risk."""
    last = {t.thread.agent: t for t in stretch if t.role_class == "semantic-review" and t.end > coders[0].end}
    ledger = stretch[-1].report.reply.lines if stretch[-1].role_class == "closure" else []
    is_accepted = says(ledger if last else [line for line in ledger if "review" in line.lower()], "accepted")
    return is_accepted or (bool(last) and all(turn.status not in (*REJECTIONS, "BLOCKED") for turn in last.values()))


def corrections(turns: list[Turn]) -> Iterator[Finding]:
    """The count starts again with a new plan, new work, or a word from the person."""
    count, is_rejected, is_settled = 0, False, False
    answers = _answers(turns)
    for before, turn in pairwise(turns):
        was_answered = bisect_right(answers, before.start) != bisect_right(answers, turn.start)
        if was_answered or turn.role_class in ("planning", "closure"):
            count, is_rejected = 0, False
        if turn.role_class in ("proof-execution", "semantic-review"):
            is_rejected |= turn.status in REJECTIONS
            is_settled |= turn.status == "PASS"
        elif turn.role_class == "executor":
            if is_rejected:
                count += 1
            elif is_settled:
                count = 0
            if is_rejected and count == MAX_CORRECTIONS + 1:
                what = f"was sent a correction after {MAX_CORRECTIONS} had failed, with no new plan"
                yield turn.finding("too-many-corrections", what, turn.events[0])
            is_rejected = is_settled = False


def pending_decisions(turns: list[Turn]) -> Iterator[Finding]:
    answers = [*_answers(turns), inf]
    # The router still has to be told, so that it can put the question.
    work = [(turn, turn.events[0]) for turn in turns if not turn.is_main and turn.role_class != "router"]
    work += [(turn, change.event) for turn in turns if turn.is_main for change in turn.report.changes]
    work.sort(key=lambda step: step[1].at)
    times = [event.at for _, event in work]
    questions = (e.at for turn in turns if turn.is_bound for e in turn.of_kind("say") if Reply(e.text).awaits_decision)
    early = {
        index
        for asked in questions
        if (index := bisect_right(times, asked)) < len(work) and times[index] < answers[bisect_right(answers, asked)]
    }
    for turn, event in (work[index] for index in sorted(early)):
        yield turn.finding("past-pending-decision", "went on while a decision awaited a person", event)


def _answers(turns: list[Turn]) -> list[float]:
    """When the person spoke."""
    prompts = [event.at for turn in turns if turn.is_main for event in turn.of_kind("prompt")]
    return sorted(prompts + [event.at for turn in turns for event in turn.of_kind("answer")])
