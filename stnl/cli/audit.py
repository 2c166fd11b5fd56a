"""Check the repository's agent setup or, with --run, a finished run. It changes no file.

examples:
  stnl audit
  stnl audit --run LOG
  stnl audit --run ~/.codex         a folder: this repository's latest session in it
  stnl audit --run LOG --expect reviewer
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from stnl import targets
from stnl.cli.options import options_from
from stnl.config.options import split_names
from stnl.operate.audit.surroundings import surroundings
from stnl.operate.project import Project
from stnl.result import Result, UsageError, did_you_mean, error
from stnl.text.terminal import count, printable

_KINDS = {
    "spawn": "Spawns outside the team",
    "untyped-spawn": "Untyped spawns",
    "fork": "Context forks",
    "model": "Model pins",
}


def configure(parser: argparse.ArgumentParser) -> None:
    logs = (f"  {name:<10}{log}" for name in targets.NAMES if (log := surroundings(name).log))
    parser.epilog = "\n".join([parser.epilog or "", "where each client keeps a session's log:", *logs])
    parser.add_argument("--run", metavar="LOG", help="audit the session in this log or folder")
    parser.add_argument("--session", metavar="ID", help="one of several (default: this repository's latest)")
    parser.add_argument(
        "--expect", metavar="A,B", action="append", default=[], help="the planned agents (default: from the prompts)"
    )


def execute(args: argparse.Namespace) -> Result:
    project = Project(options_from(args))
    if args.run is not None:
        from stnl.operate.audit.run import audit_run

        expected = [_role(project, name) for name in split_names(args.expect)]
        return audit_run(project, Path(args.run).expanduser(), args.session, expected)
    if args.session or args.expect:
        raise UsageError(error("usage", "", "--session and --expect are about a run.", "Add `--run LOG`."))
    from stnl.operate.audit.setup import audit_setup

    return audit_setup(project)


def _role(project: Project, name: str) -> str:
    if role := project.role_called(name):
        return role
    remedy = did_you_mean(name, project.catalog["roles"])
    raise UsageError(error("usage", "", f"There is no role `{name}` in the catalog.", remedy))


def describe(outcome: Result) -> Iterator[str]:
    if "parity" in outcome:
        yield from _setup(outcome)
    elif "delegations" in outcome:
        yield printable(f"Ran on {outcome['runtime']}: {', '.join(outcome['observed']) or 'no agent'}")
        yield printable(f"Session: {outcome['session']}")
        for entry in outcome["delegations"]:
            yield f"Planned {entry['planned'] or 'no agent'}: {', '.join(entry['reason_codes'])}"


def _setup(outcome: Result) -> Iterator[str]:
    built = [row for row in outcome["parity"] if row["generated"]]
    ready = Counter(row["runtime"] for row in built if row["availability"] == "configured")
    for runtime, total in Counter(row["runtime"] for row in built).items():
        yield f"{runtime}: {ready[runtime]} of {count(total, 'agent')} installed"
    for kind, label in _KINDS.items():
        classes = Counter("allowed" if r["allowed"] else r["class"] for r in outcome["references"] if r["kind"] == kind)
        yield f"{label}: {', '.join(f'{number} {name}' for name, number in sorted(classes.items())) or 'none'}"
