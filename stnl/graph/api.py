"""Runs the graph from Python, with none of the user's doit configuration."""

import contextlib
from collections.abc import Iterator
from typing import Any

from doit.cmd_base import TaskLoader2
from doit.doit_cmd import DoitMain
from doit.task import Task

from stnl import targets
from stnl.config.options import Options
from stnl.graph.analysis import Analysis
from stnl.graph.cache import Cache
from stnl.graph.stages.listing import require_outputs_on_disk
from stnl.graph.tasks import LOCK, Graph, Halt, doit_config
from stnl.graph.workers import workers
from stnl.repo.listing import list_repository
from stnl.result import Result, Stop
from stnl.workspace import lock, publish
from stnl.workspace.inventory import Inventory

_BACKEND = {"BACKEND": {"stnl": "stnl.graph.state:StateFile"}}


class Run(TaskLoader2):  # type: ignore[misc]
    """One run of the graph, as a source of tasks for doit."""

    def __init__(self, options: Options) -> None:
        super().__init__()
        self.outcomes: list[Result] = []
        self.graph = Graph(options, self.outcomes.append, options._replace)

    def load_doit_config(self) -> dict[str, Any]:
        return {**doit_config(self.graph.root), "reporter": "error-only", "num_process": workers(self.graph.root)}

    def load_tasks(self, cmd: object, pos_args: object) -> list[Task]:
        return list(self.graph.tasks())

    @contextlib.contextmanager
    def until(self, *goals: str) -> Iterator[None]:
        """Run the goals, and keep the lock for the block."""
        try:
            with contextlib.suppress(Halt):
                if DoitMain(self, config_filenames=(), extra_config=_BACKEND).run(["run", *goals]):
                    raise RuntimeError(f"a task before `{goals[-1]}` failed")
            yield
        finally:
            self.graph.release()

    def outcome_of(self, goal: str) -> Result:
        with self.until(goal):
            return self.outcomes[-1]


def specialize(options: Options) -> Result:
    return Run(options).outcome_of("cleanup")


def gate(options: Options) -> Result:
    return Run(options).outcome_of("gate")


def analyse(options: Options, in_full: bool = False) -> Analysis:
    """The team and its facts, with nothing rendered. It needs no choice of model. Raises Stop if it is blocked.

    `in_full` adds what git's history shows, and the guard's policy.
    """
    run = Run(options)
    more = [stage for stage in run.graph.stages if in_full and stage.name in ("history", "policy")]
    with run.until("briefings", *(stage.name for stage in more)):
        if run.outcomes or not run.graph.setup:
            raise Stop(run.outcomes[-1])
        return Analysis(run.graph.setup, run.graph.evidence_read, [name for stage in more for name in stage.writes])


def clean(options: Options) -> Result:
    """Works without the config, which may be broken or gone. What a remaining client shares with these stays."""
    cache, chosen, inventory = Cache(options.root), options.targets or targets.NAMES, Inventory(options.root)
    staying = [
        name for name in targets.NAMES if name not in chosen and inventory.managed(targets.target(name).agent_site)
    ]
    sites = [site for site in targets.sites(chosen) if site not in targets.sites(staying)]
    cache.prepare()
    with lock.locked(cache.path(LOCK)):
        require_outputs_on_disk(options.root, list_repository(options.root), sites)
        return publish.clean(options.root, sites, options.force, options.dry_run)
