"""The flags that every command takes."""

import argparse
import os

from stnl import targets
from stnl.config.options import Options, find_root, split_names, target_names


def add_common(parser: argparse.ArgumentParser) -> None:
    common = parser.add_argument_group("common options")
    common.add_argument("--repo", metavar="PATH", help="the repository (default: the project root at or above here)")
    common.add_argument(
        "--target",
        metavar="A,B",
        action="append",
        default=[],
        help=f"clients: {', '.join(targets.NAMES)}; copilot is another name for vscode",
    )
    common.add_argument(
        "--model",
        metavar="NAME",
        action="append",
        default=[],
        help="an allowed model, strongest first; repeatable; `inherit` uses the session's",
    )
    common.add_argument("--json", action="store_true", help="print the result as one JSON object")


def add_force_and_dry_run(parser: argparse.ArgumentParser, force: str) -> None:
    parser.add_argument("--force", action="store_true", help=f"{force}, after saving a copy in .stnl-backup/")
    parser.add_argument("--dry-run", action="store_true", help="print what would change, and change nothing")


def options_from(args: argparse.Namespace) -> Options:
    return Options(
        root=find_root(args.repo, os.getcwd()),
        targets=target_names(args.target),
        models=split_names(args.model),
        force=getattr(args, "force", False),
        dry_run=getattr(args, "dry_run", False),
        strict=getattr(args, "strict", False),
    )
