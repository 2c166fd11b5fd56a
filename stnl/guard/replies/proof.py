"""What a reply may say of the commands that were run. An outcome that the log doesn't show is never a pass."""

from collections.abc import Iterator, Sequence

from stnl.evidence.programs.known import is_known, program_of
from stnl.facts.owners import is_doc
from stnl.guard.replies import WORDS
from stnl.guard.replies.calls import Call, calls_in
from stnl.guard.replies.changes import project_path
from stnl.guard.replies.events import REFUSED, Event, Work
from stnl.guard.replies.reply import admits_failure, says
from stnl.guard.replies.report import Fault, Report
from stnl.shell.commands import operands
from stnl.shell.writes import is_dry_run, is_reader
from stnl.text.phrases import words_of
from stnl.text.wordlists import words


def verdict(report: Report) -> Iterator[Fault]:
    """A runner's PASS needs a check that passed, and none that failed or was left running."""
    if report.reply.status != "PASS":
        return
    if not report.work:
        yield from _verdict_against_itself(report)
        return
    for call in open_failures(report):
        if call.outcome == "failed":
            is_required = not (admits_failure(report.about(call)) and report.says_of(call, "optional"))
            yield _fault("pass-over-failure", "returned PASS beside", call)._replace(is_error=is_required)
        elif call.is_known_check:
            yield _fault("pass-unproved", "returned PASS beside", call)
    passed = [call for call in report.calls if call.outcome == "passed"]
    changed = report.work.changed_before
    is_prose = changed is None or (changed and all(map(is_doc, changed)))
    if not any(call.kind or (is_prose and call.name[0] == "git") for call in passed):
        yield Fault("pass-unproved", "returned PASS, but the log shows no check that passed")


def _verdict_against_itself(report: Report) -> Iterator[Fault]:
    stated = [(call, passed) for subject, passed in report.reply.validations for call in _named(subject)]
    names = {call.name for call, _ in stated}
    for call, passed in stated:
        passages = report.reply.about(call.name, names)
        if call.kind and not passed and not any(says(passages, why) for why in ("expected", "optional", "retried")):
            yield Fault("pass-over-failure", "returned PASS beside a check that failed", subject=call.event.text)
    if not report.reply.names_something("validations"):
        yield Fault("pass-unproved", "returned PASS without VALIDATIONS")


def open_failures(report: Report) -> list[Call]:
    """The checks that did not pass, were not made good by a later run, and were not meant to fail."""
    found: list[Call] = []
    for call in (call for call in report.calls if call.kind):
        if call.outcome == "passed":
            found = [earlier for earlier in found if not _makes_good(call, earlier, report)]
        elif not (report.work and _was_meant_to_fail(call, report, report.work)):
            found = [*(earlier for earlier in found if not call.covers(earlier)), call]
    return found


def _makes_good(later: Call, earlier: Call, report: Report) -> bool:
    """A narrower run, or one elsewhere, counts only if the first never started or the reply calls it a retry."""
    if later.name != earlier.name and not (earlier.is_shared and later.name[0] in earlier.event.text):
        return False
    return later.covers(earlier) or earlier.never_started or report.says_of(later, "retried")


def _was_meant_to_fail(call: Call, report: Report, work: Work) -> bool:
    """A test shows its worth by failing on the old code: in a copy, or beside a run that passes."""
    if not report.says_of(call, "expected"):
        return False
    is_in_a_copy = not project_path(".", call.folder, work.root)
    return is_in_a_copy or any(other.name == call.name and other.outcome == "passed" for other in report.calls)


def validations(report: Report) -> Iterator[Fault]:
    """Each check that VALIDATIONS gives as passed did pass."""
    if not report.work:
        return
    claims = [call for subject, passed in report.reply.validations if passed for call in _named(subject) if call.kind]
    passed = {call.name for call in report.calls if call.kind and call.outcome == "passed"}
    failed = open_failures(report)
    unclaimed = passed - {claim.name for claim in claims}
    aliases = [call for call in report.calls if call.name in unclaimed]
    for claim in claims:
        # Of two runs under one name, such as pytest in two folders, the reply may give one as failed.
        against = [call for call in failed if call.name == claim.name and not call.is_shared]
        has_an_alias = any(_may_have_run(call, claim) for call in aliases)
        if against and not (claim.name in passed and admits_failure(report.about(claim))):
            rule = "pass-over-failure" if against[-1].outcome == "failed" else "pass-unproved"
            yield _fault(rule, "reported a pass for", against[-1])
        elif not has_an_alias and _is_unbacked(claim, report.calls, bool(passed)):
            yield Fault("pass-unproved", "reported a pass for a check that was never run", subject=claim.event.text)


def _may_have_run(call: Call, claim: Call) -> bool:
    """A reply may call `make test` by the tool that it starts. A linter, or `python -c`, starts no tests."""
    if claim.kind != "test" or call.kind in ("test", "check"):
        return True
    is_script = call.kind == "other" and call.name[0] not in words(WORDS, "commands.interpreters")
    return is_script or (call.kind == "build" and len(claim.name) == 1)


def _is_unbacked(claim: Call, calls: Sequence[Call], has_passes: bool) -> bool:
    """Any check may stand behind a mere "tests: pass", and prose such as "manual review: pass" needs none."""
    if any(call.kind and call.name == claim.name for call in calls):
        return False
    is_command = is_known(program_of(claim.step.words[0])) or "/" in claim.step.words[0]
    return (claim.is_known_check or "." in claim.name[0]) and (is_command or not has_passes)


def _named(subject: str) -> list[Call]:
    return calls_in([Event(0, None, "command", subject)])


def failures(report: Report) -> Iterator[Fault]:
    """Each failed or refused command is reported, even if a retry worked.

    A failed look at a file is only a warning, and so is a check that passed once the code was mended.
    """
    by_event: dict[int, list[Call]] = {}
    for call in report.calls:
        if call.outcome == "failed":
            by_event.setdefault(id(call.event), []).append(call)
    last_pass = {call.name: call.event.at for call in report.calls if call.outcome == "passed"}
    for calls in by_event.values():
        if any(admits_failure(report.about(call)) for call in calls):
            continue
        failed_at, passed_at = calls[0].event.at, min(last_pass.get(call.name, -1) for call in calls)
        is_mended = calls[0].is_known_check and any(failed_at < each.event.at < passed_at for each in report.changes)
        if passed_at >= failed_at:
            fault = _fault("failure-erased-by-retry", "reported only the retry of", calls[0])
        else:
            fault = _fault("failure-unreported", "did not report", calls[0])
        is_a_look = is_reader(calls[0].step) and not calls[0].kind and not calls[0].step.outputs
        yield fault._replace(is_error=not (is_a_look or is_mended))


def dry_runs(report: Report) -> Iterator[Fault]:
    ran = [call for call in report.calls if call.outcome == "passed"]
    for call in ran:
        if is_dry_run(call.step) and not any(_carries_out(other, call) for other in ran):
            topics = {word for word in words_of(" ".join(operands(call.step.words))) if len(word) > 3}
            # A turn that edited files may truly say "fixed" or "updated" of those.
            if report.reply.claims_applied(topics | {"dry"} if report.changes else None):
                yield Fault("dry-run-as-applied", "reported a dry run as applied", call.event, call.event.text)


def _carries_out(call: Call, dry_run: Call) -> bool:
    is_same = call.name == dry_run.name or (call.name[0] == dry_run.name[0] and call.name[1:] in (("apply",), ("up",)))
    return is_same and not is_dry_run(call.step)


def _fault(rule: str, did: str, call: Call) -> Fault:
    return Fault(rule, f"{did} a command that {_how_it_ended(call)}", call.event, call.event.text)


def _how_it_ended(call: Call) -> str:
    code = call.event.exit_code
    if call.outcome == "unknown":
        return "had not finished" if code else "had its exit code hidden by a pipe or a later command"
    if code == REFUSED:
        return "was refused"
    return f"exited with {code}" if code else "failed, as its output shows"
