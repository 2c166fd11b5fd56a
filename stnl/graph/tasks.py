"""Turns a build's stages into doit tasks. `doit` and `stnl` run these same tasks."""

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, TypeVar

from doit.task import Task

from stnl.config.options import Options
from stnl.graph.build import Build
from stnl.graph.progress import Progress
from stnl.graph.stage import Stage
from stnl.graph.state import Guarded
from stnl.result import Result, Stop, UsageError, error, io_failure
from stnl.workspace.lock import locked

LOCK = "lock"
# What stands in for the graph when the config or the bundle is too broken to give it a shape.
GOALS = ("briefings", "check", "publish", "cleanup", "gate")
_GROUPS = {"docs": "Extract statements and commands from the docs.", "render": "Render each agent for each target."}

Value = TypeVar("Value")


class Graph:
    """The tasks of one run. `halt` receives a result that ends the run early, and must raise a BaseException."""

    def __init__(self, options: Options, halt: Callable[[Result], NoReturn]) -> None:
        self.build = Build(options)
        self.halt = halt
        self.progress = Progress()
        self._held = contextlib.ExitStack()
        self._process = os.getpid()
        self._failure: Result | None = None

    def tasks(self) -> list[Task]:
        """A fault met while shaping the graph waits for the lock task, so that it stops none of the user's own."""
        try:
            stages = list(self._stages())
        except (Stop, OSError) as problem:
            self._failure = self._explain(problem)
            stages = [Stage(goal, lambda: None) for goal in GOALS]
        self.progress.total = len(stages)
        lock = _task(LOCK, [self._acquire], "Wait for any other build of this repository.", teardown=[self.release])
        # doit would find these dependencies itself, but in an order that changes from run to run.
        writers = {name: stage.name for stage in stages for name in stage.writes}
        tasks = (self._task(stage, [*dict.fromkeys(writers[name] for name in stage.reads)]) for stage in stages)
        return [lock, *tasks, *_groups(stages)]

    def release(self) -> None:
        self._held.close()

    def _stages(self) -> Iterator[Stage]:
        self.build.cache.prepare()
        yield from self.build.evidence_stages()
        yield from self.build.render_stages()
        yield from self.build.final_stages()

    def _acquire(self) -> None:
        if self._failure:
            self.halt(self._failure)
        self._guarded(self._lock)

    def _lock(self) -> None:
        if os.getpid() != self._process:
            message = "stnl's tasks share what they read, so they cannot run in separate processes."
            raise UsageError(error("usage", "", message, "Run doit without `-n`."))
        waited = self._held.enter_context(locked(self.build.cache.path(LOCK)))
        self.build.forget(evidence_too=waited)
        self._held.enter_context(self.progress)

    def _task(self, stage: Stage, writers: list[str]) -> Task:
        cache = self.build.cache

        saved: dict[str, str | None] = {}

        def act() -> dict[str, str | None]:
            # doit has reasons of its own to run a task, such as a longer `file_dep`. Content alone decides.
            if saved:
                return saved
            self.progress.now(stage.name)
            self._guarded(stage.action)
            return {"fingerprint": self._guarded(lambda: stage.fingerprint(self.build.cache))}

        def is_fresh(task: Task, values: Any) -> bool:
            self.progress.done += 1
            # `doit list` and `doit info` ask too, without running the earlier stages.
            with contextlib.suppress(Stop, OSError, ValueError):
                if stage.is_fresh(self.build.cache, values):
                    saved.update(values)
            return bool(saved)

        return _task(
            stage.name,
            [act],
            stage.doc,
            task_dep=[LOCK, *writers, *stage.after],
            file_dep=[*map(Guarded, [*stage.sources, *map(cache.path, stage.reads)])],
            targets=[Guarded(cache.path(name)) for name in stage.writes],
            uptodate=[is_fresh],
            subtask_of=stage.name.partition(":")[0] if ":" in stage.name else None,
        )

    def _guarded(self, work: Callable[[], Value]) -> Value:
        try:
            return work()
        except (Stop, OSError) as problem:
            self.progress.hide()
            self.halt(self._explain(problem))

    def _explain(self, problem: Stop | OSError) -> Result:
        return (problem if isinstance(problem, Stop) else io_failure(problem, self.build.root)).result


def _groups(stages: list[Stage]) -> Iterator[Task]:
    for name, doc in _GROUPS.items():
        members = [stage.name for stage in stages if stage.name.startswith(f"{name}:")]
        yield _task(name, [], doc, task_dep=members or [LOCK], has_subtask=True)


def _task(name: str, actions: list[Callable[[], object]], doc: str, **more: Any) -> Task:
    return Task(name, actions, doc=doc, io={"capture": False}, meta={"stnl": True}, **more)
