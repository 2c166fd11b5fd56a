"""Print a completion script for a shell.

examples:
  eval "$(stnl completion bash)"
  stnl completion zsh > ~/.zfunc/_stnl
"""

import argparse

import shtab

from stnl.cli import main, report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)


def raw(args: argparse.Namespace) -> int:
    report.emit([shtab.complete(main.build_parser(list(main.COMMANDS)), args.shell)])
    return 0
