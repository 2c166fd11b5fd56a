"""Run specialize on every save, until Ctrl-C. It never forces, and it outlasts a blocked build.

examples:
  stnl watch
  stnl watch --json     one JSON object per rebuild, each on its own line
"""

import argparse
import contextlib
import gc
import json
import signal
import time

from stnl.cli import changes, report
from stnl.cli.options import options_from
from stnl.config.options import Options
from stnl.graph.watch import Rebuild, Watcher
from stnl.result import Result, errors_in
from stnl.text.terminal import paint, printable

_NAMES_SHOWN = 3


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes the common options only."""


def raw(args: argparse.Namespace) -> int:
    follow(options_from(args), args.json)
    return 0


def follow(options: Options, as_json: bool) -> None:
    gc.disable()
    last: Result | None = None
    watcher = Watcher(options)
    with contextlib.suppress(KeyboardInterrupt):
        signal.signal(signal.SIGINT, watcher.events.interrupt)
        for rebuild in watcher.rebuilds():
            if last is None or _is_news(rebuild, last):
                _show(rebuild, last, as_json)
            last = rebuild.outcome
            gc.collect()  # While nobody waits.


def _show(rebuild: Rebuild, last: Result | None, as_json: bool) -> None:
    if as_json:
        report.emit([json.dumps({**rebuild.outcome, "saved": rebuild.saved})])
    elif last is None:
        report.show(rebuild.outcome, changes.describe, as_json=False)
        report.emit(["Watching for changes. Press Ctrl-C to stop."])
    else:
        report.emit(_lines(rebuild, last))


def _is_news(rebuild: Rebuild, last: Result) -> bool:
    """A new source file causes a build too, but one that seldom changes anything."""
    return bool(rebuild.saved or changes.grouped(rebuild.outcome)) or rebuild.outcome["findings"] != last["findings"]


def _lines(rebuild: Rebuild, last: Result) -> list[str]:
    outcome = rebuild.outcome
    cause = printable(_some(rebuild.saved)) or "files changed"
    opening = f"{paint(time.strftime('%H:%M:%S'), 'dim')} {cause}:"
    if errors := errors_in(outcome["findings"]):
        status, *next_action = report.verdict(outcome)
        return [f"{opening} {status}", *report.findings(errors), *next_action]
    by_action: dict[str, list[str]] = {}
    for action, name, _ in changes.grouped(outcome):
        by_action.setdefault(action, []).append(name)
    effect = "; ".join(f"{action} {', '.join(names)}" for action, names in by_action.items()) or "nothing to rebuild"
    if errors_in(last["findings"]):
        return [f"{opening} passes again; {effect} ({rebuild.seconds * 1000:.0f} ms)"]
    new_warnings = [finding for finding in outcome["findings"] if finding not in last["findings"]]
    rules = changes.rule_lines(outcome, _NAMES_SHOWN, 160)
    return [f"{opening} {effect} ({rebuild.seconds * 1000:.0f} ms)", *rules, *report.findings(new_warnings)]


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
