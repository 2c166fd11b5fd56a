"""Runs the graph from Python, with none of the user's doit configuration."""

import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from doit.control import TaskControl
from doit.dependency import Dependency
from doit.reporter import ZeroReporter
from doit.runner import Runner

from stnl import targets
from stnl.config.options import Options
from stnl.graph.build import Build
from stnl.graph.cache import Cache
from stnl.graph.state import Checker, StateFile, state_file
from stnl.graph.tasks import LOCK, Graph
from stnl.result import Result, Stop
from stnl.workspace import publish
from stnl.workspace.lock import locked


class _Halt(BaseException):
    """Passes through doit, which would turn an ordinary exception into a traceback."""


class _Reporter(ZeroReporter):  # type: ignore[misc]
    def add_failure(self, task: Any, failure: Any) -> None:
        raise RuntimeError(f"task {task.name} failed:\n{failure.get_msg()}")


def specialize(options: Options) -> Result:
    return run(new_graph(options), ["cleanup"]).outcome


def gate(options: Options, listing: list[str] | None = None) -> Result:
    return run(new_graph(options, listing), ["gate"]).outcome


def analyse(options: Options, listing: list[str] | None = None) -> Build:
    """The team and its facts, with nothing rendered. It needs no choice of model."""
    return run(new_graph(options, listing), ["briefings"])


def clean(options: Options) -> Result:
    """Works without the config, which may be broken or gone."""
    cache = Cache(options.root)
    cache.prepare()
    with locked(cache.path(LOCK)):
        clients = [targets.target(name) for name in options.targets or targets.NAMES]
        return publish.clean(options.root, clients, options.force, options.dry_run)


def new_graph(options: Options, listing: list[str] | None = None) -> Graph:
    """A caller that has listed the repository's files saves the graph from doing it again."""
    graph = Graph(options, _halt)
    if listing is not None:
        graph.build.listing = listing
    return graph


def run(graph: Graph, goals: Sequence[str]) -> Build:
    """Raises Stop if the build is blocked."""
    control = TaskControl(graph.tasks())
    StateFile.own_tasks.update(control.tasks)
    control.process(list(goals))
    state = Dependency(StateFile, state_file(graph.build.root), Checker)
    try:
        Runner(state, _Reporter(sys.stderr, {})).run_all(control.task_dispatcher())
    except _Halt as halt:
        raise Stop(halt.args[0]) from None
    finally:
        graph.release()
    return graph.build


def _halt(outcome: Result) -> NoReturn:
    raise _Halt(outcome)
