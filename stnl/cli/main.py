"""The `stnl` command. Each subcommand is a module, imported only when it runs.

A module has `configure(parser)`, `execute(args)` and `describe(result)`. It may add `show(result, args)` to print in
other formats, or `raw(args)`, tried first, which prints for itself and returns an exit code (None to go on).
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from stnl import __version__
from stnl.cli import options, report
from stnl.cli.leaving import leave
from stnl.repo.listing import forget_ahead, list_ahead
from stnl.result import EXIT_CODES, Stop, UsageError, did_you_mean, error

COMMANDS = {
    "init": "write a stnl.toml for the clients in use",
    "specialize": "build, gate and publish the team",
    "gate": "judge the agent files in the repository, for CI",
    "watch": "specialize on every save",
    "explain": "say why each agent is there, and what feeds it",
    "clean": "remove what stnl manages",
    "route": "plan who handles a request",
    "next": "pick the next task from a board",
    "audit": "check the agent setup, or a finished run",
    "guard": "answer a client's hook: refuse what the policy forbids",
    "schema": "print the JSON Schema of stnl.toml",
    "completion": "print a completion script for a shell",
}
_EPILOG = """examples:
  stnl init && stnl specialize     set a repository up and build its team
  stnl explain coder-backend       see which doc lines one agent gets
  stnl gate                        fail if the agents are out of date

exit codes: 0 pass, 1 `specialize` would mend it, 2 wrong usage or config, 3 a person must act"""
_WRITERS = ("init", "specialize", "clean")
# These load the graph only in `execute`, while git lists the files.
_LISTERS = ("specialize", "gate", "explain", "clean", "audit", "route")
_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(error("usage", "", f"{message[0].upper()}{message[1:]}.", f"Run `{self.prog} --help`."))


def build_parser(names: Sequence[str]) -> argparse.ArgumentParser:
    """The parser, with the options of the commands in `names`."""
    layout = argparse.RawDescriptionHelpFormatter
    summary = "Compile a repository's docs into a small team of least-privilege coding agents."
    parser = _Parser(prog="stnl", description=summary, epilog=_EPILOG, formatter_class=layout)
    parser.add_argument("--version", action="version", version=f"stnl {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name in names or COMMANDS:
        command = commands.add_parser(name, help=COMMANDS[name], formatter_class=layout)
        if name in names:
            module = import_module(f"stnl.cli.{name}")
            command.description, _, command.epilog = (module.__doc__ or "").partition("\n\n")
            module.configure(command)
            options.add_common(command)
    return parser


def main(argv: Sequence[str]) -> int:
    try:
        args = _parse(argv)
    except Stop as stop:
        if any(arg.partition("=")[0] == "--hook" for arg in argv):
            print(stop, file=sys.stderr)
            return 0  # A client drops the user's prompt if its hook exits with 2.
        report.show(stop.result, lambda _: (), "--json" in argv)
        return EXIT_CODES[stop.result["status"]]
    module = import_module(f"stnl.cli.{args.command}")
    try:
        if hasattr(module, "raw") and (code := module.raw(args)) is not None:
            return int(code)
        root = options.options_from(args).root
        is_for_a_person = not args.json and getattr(args, "format", "text") == "text"
        if args.repo is None and args.command in _WRITERS and is_for_a_person:
            report.say_where(root)
        if args.command in _LISTERS:
            list_ahead(root)
        outcome = report.outcome_of(lambda: module.execute(args), root)
    except Stop as stop:
        outcome = stop.result
    forget_ahead()
    if hasattr(module, "show"):
        module.show(outcome, args)
    else:
        report.show(outcome, module.describe, args.json)
    return EXIT_CODES[outcome["status"]]


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    name = argv[0] if argv else "--help"
    if name in COMMANDS:
        return build_parser([name]).parse_args(argv)
    if name in ("-h", "--help", "--version"):
        build_parser([]).parse_args([name])
    remedy = (
        "Put the command first: `stnl COMMAND [options]`." if name.startswith("-") else did_you_mean(name, COMMANDS)
    )
    raise UsageError(error("usage", "", f"There is no command `{name}`.", remedy))


def run() -> NoReturn:
    try:
        code = main(sys.argv[1:])
    except KeyboardInterrupt:
        code = _INTERRUPTED
    leave(code)
