"""stnl's tasks for a dodo.py: `from stnl.dodo import DOIT_CONFIG, task_stnl`."""

import atexit
import contextlib
import gc
import os
import sys
from collections.abc import Collection, Iterator
from types import TracebackType
from typing import Any

import doit
from doit.reporter import ConsoleReporter
from doit.task import Task

from stnl.cli import formats, report
from stnl.cli.leaving import leave
from stnl.config.options import Options, find_root, split_names, target_names
from stnl.graph.tasks import Graph, Halt, doit_config, our_task
from stnl.graph.workers import workers
from stnl.repo.listing import list_ahead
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
_WRITING = ("force", "dry_run", "json", "format")
_FLAGS = {"specialize": _WRITING, "cleanup": _WRITING, "gate": ("strict", "json", "format")}
_HELP = {
    "force": "Replace edited managed files, after saving a copy.",
    "dry_run": "Print the plan and the diff, and write nothing.",
    "strict": "Fail on warnings too, such as a stale doc.",
    "format": "Of the report.",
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

    def complete_run(self) -> None:
        super().complete_run()
        has_passed = not (self.failures or self.runtime_errors or sys.exception())
        # Any code of the user's, in dodo.py or around doit, may have work to do at exit.
        if has_passed and _dodo_is_bare() and os.path.basename(sys.argv[0]) == "doit":
            atexit.register(leave, 0)


def _options() -> Options:
    for name in (word.partition("=")[0] for word in sys.argv[1:] if "=" in word and word[0] != "-"):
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


def _finish(outcome: Result) -> None:
    formats.show(outcome, "text")
    if EXIT_CODES[outcome["status"]]:
        raise Halt(outcome)


def _named() -> set[str]:
    """The tasks and commands on the command line, and any short flag."""
    return {word for word in sys.argv[1:] if "=" not in word and not word.startswith("--")}


def _config() -> dict[str, Any]:
    try:
        root = _options().root
    except Stop as stop:
        _finish(stop.result)
    # The user's own tasks may not be fit to run side by side.
    in_parallel = {"num_process": workers(root)} if _named() <= _FLAGS.keys() else {}
    return {**doit_config(root), **in_parallel, "default_tasks": ["specialize"], "reporter": Reporter}


class _Commands:
    """The tasks that people name, around the graph's own."""

    def __init__(self) -> None:
        self.options = _options()
        if _is_only_ours():
            gc.disable()
            list_ahead(self.options.root)  # A task of the user's own might add files first.
        self.graph = Graph(self.options, self._report, self._flags)
        self.tasks = {task.name: task for task in self.graph.tasks(_free, halts=not _reports_json())}
        doc = "Build what changed, gate it, publish it and delete what is stale."
        self._add(our_task(_free("specialize"), None, doc, task_dep=[_free("cleanup")], clean=[self._clean]))
        self._add(our_task(_free("watch"), [self._watch], "Run specialize on every save."))
        if _runs_alone(self.tasks):
            message = "`doit -s` skips the stages that read the docs, so its result would not be true."
            _finish(UsageError(error("usage", "", message, "Run it without `-s`.")).result)
        # With `-n`, doit would run `doit specialize gate` side by side.
        if _free("gate") in sys.argv and {_free("specialize"), _free("cleanup")} & {
            *sys.argv[: sys.argv.index(_free("gate"))]
        }:
            self.tasks[_free("gate")].task_dep.append(_free("cleanup"))
        for goal, flags in _FLAGS.items():
            self.tasks[_free(goal)].params = [*map(_param, flags)]

    def _add(self, task: Task) -> None:
        self.tasks[task.name] = task

    def _given(self, flag: str) -> Any:
        return next(filter(None, ((self.tasks[_free(goal)].options or {}).get(flag) for goal in _FLAGS)), False)

    def _flags(self) -> Options:
        """The graph asks as its first stage starts."""
        sys.excepthook = _quiet_interrupt
        gc.disable()  # Collecting garbage would take a tenth of a build.
        return self.options._replace(
            force=self._given("force"), dry_run=self._given("dry_run"), strict=self._given("strict")
        )

    def _report(self, outcome: Result) -> None:
        name = "json" if self._given("json") else self._given("format") or "text"
        if name == "text" and not doit.get_var("repo"):
            report.say_where(self.options.root)
        formats.show(outcome, name)
        if _is_only_ours():
            gc.freeze()  # Spares the passes at exit, which the user's own tasks may need to close their files.
        gc.enable()

    def _watch(self) -> None:
        # A bare `doit` with no default tasks runs every task, and this one never ends.
        if _free("watch") in sys.argv:
            from stnl.cli.watch import follow

            self.graph.release()
            follow(self.options, as_json=False)

    def _clean(self, dryrun: bool) -> None:
        from stnl.graph.api import clean

        options = self.options._replace(dry_run=dryrun)
        with contextlib.redirect_stdout(sys.__stdout__):
            _finish(report.outcome_of(lambda: clean(options), options.root))


def _is_only_ours() -> bool:
    """Whether just our builds will run: they alone are named, or nothing is and dodo.py has nothing of its own."""
    return _named() <= {*map(_free, _FLAGS)} and (bool(_named()) or _dodo_is_bare())


def _dodo_is_bare() -> bool:
    defined = getattr(sys.modules.get("dodo"), "__dict__", ())
    return {name for name in defined if not name.startswith("__")} == {*__all__}


def _runs_alone(ours: Collection[str]) -> bool:
    """Whether `doit run --single` is to run one of our tasks. Other commands have a `-s` of their own."""
    words = [word for word in sys.argv[1:] if word[:1] != "-" and "=" not in word] or [_free("specialize")]
    is_run = words[0] == "run" or words[0] in ours
    return is_run and any(word in ours for word in words) and not {"-s", "--single"}.isdisjoint(sys.argv)


def _reports_json() -> bool:
    """doit's JSON reporter breaks if a run ends in the middle of a task."""
    return any(f" {flag}json " in f"{' '.join(sys.argv)} " for flag in ("-r ", "-r", "--reporter ", "--reporter="))


def _quiet_interrupt(kind: type[BaseException], problem: BaseException, trace: TracebackType | None) -> None:
    if kind is not KeyboardInterrupt:
        sys.__excepthook__(kind, problem, trace)


def _param(name: str) -> dict[str, Any]:
    param = {"name": name, "long": name.replace("_", "-"), "type": bool, "default": False, "help": _HELP[name]}
    return (
        param | {"type": str, "default": "", "choices": [(each, "") for each in formats.NAMES]}
        if name == "format"
        else param
    )


def _free(name: str) -> str:
    """A task whose name the user's dodo.py has taken gets the prefix `stnl-`."""
    taken = getattr(sys.modules.get("dodo"), "__dict__", ())
    return f"stnl-{name}" if f"task_{name.partition(':')[0]}" in taken else name


def task_stnl() -> Iterator[Task]:
    """stnl's tasks."""
    yield from _Commands().tasks.values()


DOIT_CONFIG = _config()
