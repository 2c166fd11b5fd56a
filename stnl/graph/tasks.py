"""Turns stages into doit tasks. `doit` and `stnl` run these same tasks, and doit decides which of them run."""

import contextlib
import inspect
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NoReturn, TypeVar

from doit import Globals
from doit.exceptions import TaskFailed
from doit.task import Task

from stnl.config.options import Options
from stnl.graph import freshness, stages
from stnl.graph.cache import Cache
from stnl.graph.progress import Progress
from stnl.graph.setup import Setup, read_setup
from stnl.graph.stage import Files, Stage
from stnl.graph.stages.settings import VERSION
from stnl.graph.state import state_file
from stnl.result import EXIT_CODES, Result, Stop, io_failure
from stnl.workspace import lock

Function = TypeVar("Function", bound=Callable[..., object])

LOCK = "lock"
# These stand in for the graph when the config or the bundle is too broken to give it a shape.
_STAND_INS = ("project", "facts", "rules", "briefings", "frames", "history", "check", "publish", "cleanup", "gate")
_GROUPS = {
    "docs": "Extract rules and commands from the docs.",
    "render": "Render each agent, and the other artifacts, for every target.",
}


class Halt(SystemExit):
    """Ends a run with our exit code. doit's own codes mean other things."""

    def __init__(self, outcome: Result) -> None:
        super().__init__(EXIT_CODES[outcome["status"]])


def doit_config(root: str) -> dict[str, Any]:
    return {"backend": "stnl", "dep_file": state_file(root), "check_file_uptodate": freshness.ContentChecker}


class Graph:
    """The main process's side of one run. Actions may run in doit's workers, and share nothing with it but files.

    `on_outcome` gets the result of each goal, and any result that ends the run. `flags` gives the options once doit
    has parsed its command line.
    """

    def __init__(self, options: Options, on_outcome: Callable[[Result], None], flags: Callable[[], Options]) -> None:
        self.root, self.on_outcome = options.root, on_outcome
        self.setup: Setup | None = None
        self.evidence_read: dict[str, list[str]] = {}
        self._rendered: list[str] = []
        self._failure: Result | None = None
        try:
            Cache(self.root).prepare()
            self.setup = read_setup(options)
            self.stages = list(stages.all_of(self.setup, flags))
        except (Stop, OSError) as problem:
            # It waits for the lock task, so that it stops none of the user's own.
            self._failure = _explain(problem, self.root)
            self.stages = []
        self._progress = Progress(len(self.stages))

    def tasks(self, free: Callable[[str], str] = str, halts: bool = True) -> Iterator[Task]:
        """`free` gives the name that a task goes by. Unless a bad result `halts` the run, it fails its task."""
        first = [free(LOCK)]
        failing = [(_failed, [self._failure])] if self._failure and not halts else None
        yield our_task(first[0], failing, "Wait for any other build of this repository.", uptodate=[self._lock])
        if self._failure:
            yield from (our_task(free(goal), None, task_dep=first) for goal in _STAND_INS)
        writers = {name: free(stage.name) for stage in self.stages for name in stage.writes}
        path = Cache(self.root).path
        for stage in self.stages:
            reads = [*stage.reads, *([] if stage.always else [VERSION])]
            group, is_member, _ = stage.name.partition(":")
            yield our_task(
                free(stage.name),
                [(_run if halts else _run_or_fail, [self.root, stage])],
                stage.doc,
                file_dep=[*map(path, reads)],
                targets=[*map(path, stage.writes)],
                # doit would find most of these itself, but in an order that changes from run to run.
                task_dep=[*dict.fromkeys(writers[name] for name in (*reads, *stage.details))] or first,
                uptodate=[(_check, [self, stage])],
                subtask_of=free(group) if is_member else None,
            )
        for group, doc in _GROUPS.items():
            members = [free(stage.name) for stage in self.stages if stage.name.startswith(f"{group}:")]
            yield our_task(free(group), None, doc, task_dep=members or first, has_subtask=True)

    def release(self) -> None:
        lock.release(Cache(self.root).path(LOCK))

    def _lock(self, task: Task) -> bool:
        """As a check and not an action, so that the main process holds the lock."""
        try:
            if not self._failure:
                lock.acquire(Cache(self.root).path(LOCK))
        except OSError as problem:
            self._failure = _explain(problem, self.root)
        if failure := self._failure:
            task.value_savers.append(partial(self._halt, failure))
        return False

    def is_intact(self, task: Task, values: dict[str, Any], stage: Stage) -> bool:
        """What `file_dep` cannot see: damaged targets, and the repository's files that the stage found it needed."""
        self._progress.step(stage.name)
        task.value_savers.append(partial(self._has_run, task, stage))
        if stage.always or not values or freshness.hash_targets(task.targets) != values["targets"]:
            return False
        self.evidence_read[stage.name] = list(values["evidence"])
        with contextlib.suppress(Stop, OSError, ValueError):  # The stage meets the same fault, and reports it.
            if "seen" in values:
                return freshness.workspace_is_unchanged(self.root, values["seen"])
            return freshness.evidence_is_unchanged(self.root, values["evidence"])
        return False

    def _has_run(self, task: Task, stage: Stage) -> dict[str, Any]:
        """Takes in what the action returned, and gives doit the values to save."""
        values, task.result = task.values, None
        self.evidence_read[stage.name] = list(values["evidence"])
        self._rendered += values.pop("rendered", ())
        if "stopped" in values:
            self._halt(values["stopped"])
        if outcome := values.pop("outcome", None):
            outcome["rendered"], self._rendered = sorted(self._rendered), []
            self._progress.hide()
            self.on_outcome(outcome)
            if EXIT_CODES[outcome["status"]]:
                raise Halt(outcome)
        return {"targets": freshness.hash_targets(task.targets)}

    def _halt(self, outcome: Result) -> NoReturn:
        self._progress.hide()
        self.on_outcome(outcome)
        raise Halt(outcome)


def _signed(function: Function) -> Function:
    """doit asks for the signature each time that it calls one of these, which would take a tenth of a no-op's run."""
    vars(function)["__signature__"] = inspect.signature(function)
    return function


@_signed
def _check(task: Task, values: dict[str, Any], graph: Graph, stage: Stage) -> bool:
    return graph.is_intact(task, values, stage)


@_signed
def _run(root: str, stage: Stage) -> dict[str, Any]:
    """A task's action. A fault that the user must mend goes back as a value, which can leave a worker process."""
    files = Files(root, stage)
    try:
        report: Mapping[str, Any] = stage.action(files) or {}
    except (Stop, OSError) as problem:
        report = {"stopped": _explain(problem, root)}
    return {**report, "evidence": files.evidence_read()}


def _run_or_fail(root: str, stage: Stage) -> dict[str, Any] | TaskFailed:
    report = _run(root, stage)
    outcome = report.get("stopped") or report.get("outcome")
    return _failed(outcome) if outcome and EXIT_CODES[outcome["status"]] else report


def _failed(outcome: Result) -> TaskFailed:
    return TaskFailed(json.dumps(outcome))


def our_task(name: str, actions: Sequence[Any] | None, doc: str = "", **more: Any) -> Task:
    """`doit ignore` is undone for it, since a skipped stage would let stale agents pass the gate."""
    task = Task(name, actions, doc=doc, io={"capture": False}, meta={"stnl": True}, **more)
    if Globals.dep_manager.status_is_ignore(task):
        Globals.dep_manager.remove_success(task)
    return task


def _explain(problem: Stop | OSError, root: str) -> Result:
    return (problem if isinstance(problem, Stop) else io_failure(problem, root)).result
