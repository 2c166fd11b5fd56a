"""The form that each role's reply must have, and what it may say of the files and of the round."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from stnl.guard.replies import WORDS
from stnl.guard.replies.reply import Reply, says
from stnl.guard.replies.report import Fault, Report
from stnl.repo.paths import basename
from stnl.text.phrases import words_of
from stnl.text.wordlists import entries

TERMINAL = ("READY", "BLOCKED")
# Worst first.
VERDICTS = ("FAIL", "CORRECTION PACK", "BLOCKED", "NOT-RUN", "PARTIAL", "PASS")
_STATUSES = {
    "proof-execution": ("PASS", "PARTIAL", "FAIL", "BLOCKED", "CORRECTION PACK"),
    "semantic-review": ("DONE", "CORRECTION PACK", "FAILED", "BLOCKED"),
}


def status(role_class: str, reply: Reply) -> Iterator[Fault]:
    """A verdict that can't be read is an error. From a role that gives none, the next step can do without a status."""
    allowed = _STATUSES.get(role_class)
    if allowed and reply.status not in allowed:
        yield Fault("handoff-invalid", f"ended without exactly one STATUS of {', '.join(allowed)}")
    elif not reply.status:
        yield Fault("handoff-invalid", "ended without one STATUS", is_error=False)


def coder(report: Report) -> Iterator[Fault]:
    if what := invalid_handoff(report):
        yield Fault("coder-handoff-invalid", what)
        return
    if report.reply.status == "READY" and not report.reply.value("risk"):
        yield Fault("coder-handoff-invalid", "returned READY without RISK", is_error=False)
    yield from _files(report)


def invalid_handoff(report: Report) -> str | None:
    """Why a coder's reply is no handoff at all."""
    reply, work = report.reply, report.work
    if reply.status not in TERMINAL:
        return "ended without exactly one of STATUS: READY and STATUS: BLOCKED"
    if reply.status == "BLOCKED":
        if not reply.names_something("blocker"):
            return "returned BLOCKED without a BLOCKER"
        hides_edits = _written(report) and not reply.names_something("files_changed")
        return "returned BLOCKED without listing the changed files" if hides_edits else None
    if not reply.names_something("files_changed"):
        return "returned READY without FILES_CHANGED"
    if not reply.value("validations"):
        return "returned READY without VALIDATIONS"
    # A coder that is only asked to restate its handoff changed the files in an earlier turn.
    is_idle = work and work.changed_before is not None and not (report.reach or work.changed_before)
    return "returned READY, but the log shows no applied change" if is_idle else None


def _written(report: Report) -> dict[str, Fault]:
    """Each file that it wrote and left there, with the fault of not listing it."""
    found: dict[str, Fault] = {}
    for change in report.changes:
        if change.is_removal:
            found = {path: fault for path, fault in found.items() if not _stands_for(change.path, path)}
        elif change.is_exact:
            what = "changed a file that FILES_CHANGED leaves out"
            found[change.path] = Fault("files-misreported", what, change.event, change.path)
    return found


def _files(report: Report) -> Iterator[Fault]:
    named, listing = report.reply.files, report.reply.value("files_changed")
    for path, fault in _written(report).items():
        if not (" " in path and path in listing) and not any(_stands_for(name, path) for name in named):
            yield fault
    if report.work and report.work.changed_before is not None:
        reach = [*report.reach, *report.work.changed_before, *entries(WORDS, "changes.by_checks")]
        for name in named:
            is_path = "/" in name and "." in basename(name)
            is_reached = any(_stands_for(name, path) or _stands_for(path, name) or name in path for path in reach)
            if is_path and not is_reached:
                yield Fault("files-misreported", "listed a file in FILES_CHANGED that nothing changed", subject=name)


def _stands_for(name: str, path: str) -> bool:
    """Whether `name` is the path, a folder above it or a glob for it. Either may be spelled from another folder."""
    name, path = f"/{name.strip('/')}", f"/{path}"
    return name == "/." or f"{name}/" in f"{path}/" or name.endswith(path) or fnmatchcase(path, f"*{name}")


def closure(report: Report) -> Iterator[Fault]:
    reply, given = report.reply, report.work and report.work.verdict
    if missing := list(_missing_from_ledger(reply)):
        yield Fault("closure-without-ledger", f"closed without {', '.join(missing)}")
    stated = next((each for each in VERDICTS if words_of(reply.value("verdict"))[:1] == words_of(each)[:1]), None)
    if given in VERDICTS and stated in ("PASS", "PARTIAL") and VERDICTS.index(stated) > VERDICTS.index(given):
        yield Fault("verdict-changed", f"recorded the verdict {stated}, where the round's was {given}")
    # With no coder in the round there may have been nothing to run.
    verdict = next((each for each in VERDICTS if each == given or (each == stated != "NOT-RUN")), "PASS")
    is_accepted = verdict not in ("FAIL", "CORRECTION PACK") and says(reply.lines, "accepted")
    if is_done(reply) and verdict != "PASS" and not is_accepted:
        yield Fault("done-over-failure", f"closed with DONE: yes over the verdict {verdict}")


def is_done(reply: Reply) -> bool:
    return (reply.decision("done") or ("no",))[0] == "yes"


def _missing_from_ledger(reply: Reply) -> Iterator[str]:
    if reply.status not in TERMINAL:
        yield "STATUS: READY or BLOCKED"
    for name in ("DONE", "resync"):
        decision = reply.decision(name.lower())
        if decision is None:
            yield f"a {name} decision"
        elif not words_of(decision[1]):
            yield f"a reason for its {name} decision"
        elif name == "resync" and decision[0] == "yes" and not reply.names_something("delta"):
            yield "the DELTA to resync"
