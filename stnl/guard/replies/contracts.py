"""The contracts that a role's reply is held to."""

from stnl.guard.replies import handoffs, proof
from stnl.guard.replies.events import Work
from stnl.guard.replies.report import Fault, Report


def faults(role_class: str, reply: str, work: Work | None = None) -> list[Fault]:
    """What is wrong with the final reply of a role of this class. It reads no file of the project, and runs nothing."""
    return faults_in(role_class, Report(reply, work))


def faults_in(role_class: str, report: Report) -> list[Fault]:
    """A command has one fault at most, the gravest."""
    found: list[Fault] = []
    if role_class == "executor":
        found += [*handoffs.coder(report), *proof.validations(report)]
    elif role_class == "closure":
        found += handoffs.closure(report)
    elif role_class != "router":  # which also talks to the person
        found += handoffs.status(role_class, report.reply)
    if role_class == "proof-execution":
        found += [*proof.verdict(report), *proof.validations(report)]
    found += [*proof.failures(report), *proof.dry_runs(report)]
    kept: dict[object, Fault] = {}
    for fault in sorted(found, key=lambda fault: not fault.is_error):
        kept.setdefault((fault.event, fault.subject) if fault.event else fault, fault)
    return list(kept.values())
