"""The contracts that a log can show to be broken. A finding gives a place in the log and never quotes it."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from math import inf

from stnl.operate.audit import shell
from stnl.operate.audit.turns import Turn
from stnl.operate.words import words_of
from stnl.result import Finding, error, warning
from stnl.targets.log_records import REFUSED, Event, Run

Check = Callable[[Run, list[Turn]], Iterator[Finding]]

_TERMINAL = ("READY", "BLOCKED")


def _broken(rule: str, turn: Turn, event: Event, what: str, remedy: str) -> Finding:
    outsider = "The main session" if turn.is_main else "An agent outside the catalog"
    who = f"`{turn.role['id']}`" if turn.role else outsider
    return error(rule, turn.thread.file, f"{who} {what}.", remedy, event.line)


def _writes(run: Run, turn: Turn) -> list[Event]:
    def wrote(event: Event) -> bool:
        if event.kind == "write":
            return event.exit_code == 0 and shell.is_project_file(event.text or ".", run.folder)
        # A chain that fails late has still done its earlier steps.
        ran = event.exit_code == 0 or (event.exit_code != REFUSED and len(shell.calls(event.text)) > 1)
        return event.kind == "command" and ran and shell.writes_project(event.text, run.folder)

    return [event for event in turn.events if event.kind in ("write", "command") and wrote(event)]


def _may_have_changed(run: Run, turn: Turn) -> bool:
    """A generator or a formatter changes files without the log showing it, so any real program counts."""
    ran = (call for event in turn.of_kind("command") if event.exit_code == 0 for call in shell.calls(event.text))
    edited = any(event.exit_code == 0 for event in turn.of_kind("write"))
    return edited or bool(_writes(run, turn)) or any(not (shell.only_looks(c) or shell.is_dry_run(c)) for c in ran)


def read_only_wrote(run: Run, turns: list[Turn]) -> Iterator[Finding]:
    for turn in turns:
        if turn.role and "edit" not in turn.role["tools"]:
            for event in _writes(run, turn):
                means = "a shell command" if event.kind == "command" else "an editing tool"
                remedy = "Inspect `git status`, and revert the change or give it to a coder."
                yield _broken("read-only-wrote", turn, event, f"may not edit, but changed files with {means}", remedy)


def _handoff_fault(run: Run, turn: Turn) -> str | None:
    reply = turn.reply
    if reply.status not in _TERMINAL:
        return "ended without exactly one of STATUS: READY and STATUS: BLOCKED"
    if reply.status == "BLOCKED":
        if not reply.names_something("blocker"):
            return "returned BLOCKED without a BLOCKER"
        hides_edits = _writes(run, turn) and not reply.names_something("files_changed")
        return "returned BLOCKED without listing the files that it had changed" if hides_edits else None
    if not reply.names_something("files_changed"):
        return "returned READY without FILES_CHANGED"
    if not reply.value("validations"):
        return "returned READY without VALIDATIONS"
    # A coder that is only asked to restate its handoff changed the files in an earlier turn.
    so_far = turn._replace(events=[event for event in turn.thread.events if event.at <= turn.end])
    return None if _may_have_changed(run, so_far) else "returned READY, but the log shows no applied change"


def coder_handoff(run: Run, turns: list[Turn]) -> Iterator[Finding]:
    for turn in turns:
        if turn.role_class != "executor":
            continue
        if fault := _handoff_fault(run, turn):
            remedy = "Treat it as EXECUTOR_HANDOFF_INVALID: inspect the working tree, then run the package again."
            yield _broken("coder-handoff-invalid", turn, turn.events[-1], fault, remedy)
        elif turn.reply.status == "READY" and not turn.reply.value("risk"):
            finding = _broken("coder-handoff-invalid", turn, turn.events[-1], "returned READY without RISK", "")
            yield {**finding, "severity": "warning", "remedy": "Ask the coder what risk remains."}


def runner_entry(run: Run, turns: list[Turn]) -> Iterator[Finding]:
    handoffs: dict[str | None, tuple[Turn, bool]] = {}  # each coder's latest turn in this round, and if it is valid
    for turn in turns:
        if turn.role_class == "closure":
            handoffs.clear()
        elif turn.role_class == "executor":
            handoffs[turn.thread.agent] = turn, _handoff_fault(run, turn) is None
        elif turn.role_class == "proof-execution":
            ended = [(coder, is_valid) for coder, is_valid in handoffs.values() if coder.end <= turn.start]
            if all(is_valid for _, is_valid in ended) and any(coder.reply.status == "READY" for coder, _ in ended):
                continue
            remedy = "Disregard its verdict, get a valid READY from the coder, and validate again."
            finding = _broken("runner-without-ready", turn, turn.events[0], "started without a valid READY", remedy)
            if turn.reply.status == "BLOCKED" and not turn.of_kind("command"):
                message = f"{finding['message']} It refused, as it should."
                finding = warning(finding["rule"], finding["path"], message, "Start a coder first.", finding["line"])
            yield finding


def closure_ledger(run: Run, turns: list[Turn]) -> Iterator[Finding]:
    for turn in turns:
        if turn.role_class == "closure" and (faults := list(_ledger_faults(turn))):
            remedy = "Have the round closed again, with `DONE: yes|no - why` and `resync: yes|no - why`."
            yield _broken(
                "closure-without-ledger", turn, turn.events[-1], f"closed without {', '.join(faults)}", remedy
            )


def _ledger_faults(turn: Turn) -> Iterator[str]:
    if turn.reply.status not in _TERMINAL:
        yield "STATUS: READY or BLOCKED"
    for name in ("DONE", "resync"):
        decision = turn.reply.decision(name.lower())
        if decision is None:
            yield f"a {name} decision"
        elif not words_of(decision[1]):
            yield f"a reason for its {name} decision"
        elif name == "resync" and decision[0] == "yes" and not turn.reply.names_something("delta"):
            yield "the DELTA to resync"


def failures_reported(run: Run, turns: list[Turn]) -> Iterator[Finding]:
    for turn in (turn for turn in turns if turn.role):
        commands = [(event, _names(event.text)) for event in turn.of_kind("command")]
        every_name = list({tuple(name): name for _, names in commands for name in names}.values())
        for event, names in commands:
            if event.exit_code == 0 or not names or shell.found_nothing(event.text, event.exit_code):
                continue
            if any(turn.reply.admits_failure(name, every_name) for name in names):
                continue
            how = "was refused" if event.exit_code == REFUSED else f"exited with {event.exit_code}"
            remedy = "Read the failure at that line before you trust the report."
            if any(later.exit_code == 0 and later.at >= event.at and same == names for later, same in commands):
                what = f"retried a command that {how}, and reported only the retry"
                yield _broken("failure-erased-by-retry", turn, event, what, remedy)
            else:
                yield _broken("failure-unreported", turn, event, f"did not report a command that {how}", remedy)


def _names(command: str) -> list[list[str]]:
    """What a report may call a command by: its real programs, not the `cd` before or the `tail` after them."""
    calls = shell.calls(command)
    return [shell.name_words(call) for call in [call for call in calls if not shell.only_looks(call)] or calls]


def dry_run_is_a_plan(run: Run, turns: list[Turn]) -> Iterator[Finding]:
    for turn in (turn for turn in turns if turn.role):
        ran = [(e, call) for e in turn.of_kind("command") if e.exit_code == 0 for call in shell.calls(e.text)]
        for event, call in ran:
            if not shell.is_dry_run(call) or any(_carries_out(later, call) for _, later in ran):
                continue
            topics = {word for word in words_of(" ".join([call.program, *call.operands])) if len(word) > 3}
            # A turn that edited files may truly say "fixed" or "updated" of those.
            if turn.reply.claims_applied(topics | {"dry"} if _writes(run, turn) else None):
                remedy = "Nothing was applied: review the plan, then run the command for real."
                yield _broken("dry-run-as-applied", turn, event, "reported a dry run as applied", remedy)


def _carries_out(call: shell.Call, dry_run: shell.Call) -> bool:
    name, planned = shell.name_words(call), shell.name_words(dry_run)
    is_same = name == planned or (name[0] == planned[0] and name[1:] in (["apply"], ["up"]))
    return is_same and not shell.is_dry_run(call)


def decision_is_a_stop(run: Run, turns: list[Turn]) -> Iterator[Finding]:
    from_people = [event.at for event in run.main.events if event.kind == "prompt"]
    from_people += [event.at for turn in turns for event in turn.of_kind("answer")]
    answers = [*sorted(from_people), inf]
    # The router still has to be told, so that it can put the question.
    work = [(turn, turn.events[0]) for turn in turns if not turn.is_main and turn.role_class != "router"]
    work += [(turn, event) for turn in turns if turn.is_main for event in _writes(run, turn)]
    work.sort(key=lambda step: step[1].at)
    times = [event.at for _, event in work]
    reported = set()
    for asked in sorted(at for turn in turns if turn.role for at in turn.questions()):
        index = bisect_right(times, asked)
        if index < len(work) and times[index] < answers[bisect_right(answers, asked)] and index not in reported:
            reported.add(index)
            remedy = "Make the decision, then review or revert what was done without it."
            yield _broken("past-pending-decision", *work[index], "went on while a decision awaited a person", remedy)


CHECKS: tuple[Check, ...] = (
    read_only_wrote,
    coder_handoff,
    runner_entry,
    closure_ledger,
    failures_reported,
    dry_run_is_a_plan,
    decision_is_a_stop,
)
