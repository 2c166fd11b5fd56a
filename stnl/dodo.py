"""stnl's tasks for a dodo.py: `from stnl.dodo import DOIT_CONFIG, task_stnl`."""

import contextlib
import gc
import os
import sys
from collections.abc import Iterator
from types import TracebackType
from typing import Any, NoReturn

import doit
from doit import doit_cmd
from doit.action import create_action
from doit.reporter import ConsoleReporter
from doit.task import Task

from stnl.cli import changes, report
from stnl.config.options import Options, find_root, split_names, target_names
from stnl.graph.state import Checker, StateFile, state_file
from stnl.graph.tasks import Graph
from stnl.result import EXIT_CODES, Result, Stop, UsageError, error

__all__ = ["DOIT_CONFIG", "task_stnl"]

_VARIABLES = ("repo", "target", "models")
_NEAR_MISSES = {
    "repository": "repo",
    "root": "repo",
    "targets": "target",
    "model": "models",
    "allowed_models": "models",
}
_HELP = {
    "force": "Replace edited managed files, after saving a copy.",
    "dry_run": "Print the plan and the diff, and write nothing.",
    "json": "Print the result as one JSON object.",
}


class Reporter(ConsoleReporter):  # type: ignore[misc]
    """Reports the user's own tasks as usual. Ours print one summary instead."""

    def execute_task(self, task: Task) -> None:
        if not (task.meta or {}).get("stnl"):
            super().execute_task(task)

    def skip_uptodate(self, task: Task) -> None:
        if not (task.meta or {}).get("stnl"):
            super().skip_uptodate(task)


def _options() -> Options:
    for name in doit_cmd._CMDLINE_VARS or ():
        if name not in _VARIABLES and (meant := _meant(name)):
            raise UsageError(error("usage", "", f"stnl has no variable `{name}`.", f"Did you mean `{meant}=`?"))
    repo = doit.get_var("repo")
    return Options(
        find_root(repo, doit.get_initial_workdir() if repo else os.getcwd()),
        target_names([doit.get_var("target") or ""]),
        split_names([doit.get_var("models") or ""]),
    )


def _meant(name: str) -> str | None:
    """Any other variable may belong to the user's own tasks."""
    import difflib

    return _NEAR_MISSES.get(name) or next(iter(difflib.get_close_matches(name, _VARIABLES, 1, 0.82)), None)


def _finish(outcome: Result, as_json: bool = False) -> None:
    """Print the result. doit's own exit codes mean other things, so anything but a pass leaves with ours."""
    report.show(outcome, changes.describe, as_json)
    if code := EXIT_CODES[outcome["status"]]:
        raise SystemExit(code)


def _config() -> dict[str, Any]:
    try:
        root = _options().root
    except Stop as stop:
        _finish(stop.result)
    return {
        "default_tasks": ["specialize"],
        "backend": "stnl",
        "dep_file": state_file(root),
        "check_file_uptodate": Checker,
        "reporter": Reporter,
    }


class _Commands:
    """The tasks that people name, around the graph's own."""

    def __init__(self) -> None:
        self.options = _options()
        self.graph = Graph(self.options, self._halt)
        self.tasks = {task.name: task for task in self.graph.tasks()}
        self._add("specialize", "Build what changed, gate it, publish it and delete what is stale.", [], ["cleanup"])
        self._add("watch", "Run specialize on every save.", [self._watch], [])
        self.tasks["specialize"].params = self.tasks["cleanup"].params = _flags("force", "dry_run", "json")
        self.tasks["gate"].params = _flags("json")
        self._extend("lock", self._take_flags)
        # Collecting garbage would take a tenth of a build. It is back on, with less to walk, once the tasks are done.
        self._extend("lock", lambda: gc.disable())
        self.tasks["lock"].teardown.append(create_action(_resume_collecting, self.tasks["lock"], "teardown"))
        self._extend("cleanup", self._report)
        self._extend("gate", self._report)

    def _add(self, name: str, doc: str, actions: list[Any], after: list[str]) -> None:
        clean = [self._clean] if name == "specialize" else []
        self.tasks[name] = Task(
            name, actions, doc=doc, task_dep=after, clean=clean, io={"capture": False}, meta={"stnl": True}
        )

    def _extend(self, name: str, action: Any) -> None:
        self.tasks[name].actions.append(create_action(action, self.tasks[name], "actions"))

    def _flag(self, name: str) -> bool:
        return any((self.tasks[goal].options or {}).get(name) for goal in ("specialize", "cleanup", "gate"))

    def _take_flags(self) -> None:
        sys.excepthook = _quiet_interrupt
        self.graph.build.options = self.options._replace(force=self._flag("force"), dry_run=self._flag("dry_run"))

    def _report(self) -> None:
        self.graph.progress.hide()
        if not (doit.get_var("repo") or self._flag("json")):
            report.say_where(self.options.root)
        _finish(self.graph.build.outcome, self._flag("json"))
        # In `doit specialize gate`, the gate must see what was just written.
        self.graph.build.forget(evidence_too=False)

    def _halt(self, outcome: Result) -> NoReturn:
        _finish(outcome, self._flag("json"))
        raise AssertionError("only a failure halts a build")

    def _watch(self) -> None:
        # A bare `doit` with no default tasks runs every task, and this one never ends.
        if self.tasks["watch"].name in sys.argv:
            from stnl.cli.watch import follow

            self.graph.release()
            follow(self.options, as_json=False)

    def _clean(self, dryrun: bool) -> None:
        from stnl.graph.api import clean

        options = self.options._replace(dry_run=dryrun)
        with contextlib.redirect_stdout(sys.__stdout__):
            _finish(report.outcome_of(lambda: clean(options), options.root))


def _quiet_interrupt(kind: type[BaseException], problem: BaseException, trace: TracebackType | None) -> None:
    if kind is not KeyboardInterrupt:
        sys.__excepthook__(kind, problem, trace)


def _resume_collecting() -> None:
    gc.freeze()
    gc.enable()


def _flags(*names: str) -> list[dict[str, Any]]:
    return [
        {"name": name, "long": name.replace("_", "-"), "type": bool, "default": False, "help": _HELP[name]}
        for name in names
    ]


def task_stnl() -> Iterator[Task]:
    """stnl's tasks. One whose name the user's dodo.py has taken gets the prefix `stnl-`."""
    tasks = _Commands().tasks
    taken = {name.removeprefix("task_") for name in vars(sys.modules.get("dodo", doit)) if name.startswith("task_")}

    def free(name: str) -> str:
        return f"stnl-{name}" if name.partition(":")[0] in taken else name

    for task in tasks.values():
        task.name, task.task_dep = free(task.name), [*map(free, task.task_dep)]
        task.subtask_of = task.subtask_of and free(task.subtask_of)
        StateFile.own_tasks.add(task.name)
        yield task


DOIT_CONFIG = _config()
