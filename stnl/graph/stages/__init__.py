"""The stages, in the order in which data flows. Each imports its libraries only when it runs."""

from collections.abc import Callable, Iterator

from stnl.config.options import Options
from stnl.graph.setup import Setup
from stnl.graph.stage import Stage
from stnl.graph.stages import (
    briefings,
    docs,
    facts,
    guard,
    history,
    judge,
    listing,
    plan,
    project,
    publish,
    render,
    rules,
    settings,
    sites,
    sources,
)


def all_of(setup: Setup, flags: Callable[[], Options]) -> Iterator[Stage]:
    rendering = list(render.stages(setup)) if "agents" in setup.settings.outputs else []
    rendering += [render.rules_stage(setup)] if "rules" in setup.settings.outputs else []
    rendering += guard.stages() if {"agents", "guard"} <= {*setup.settings.outputs} else ()
    staged = [name for stage in rendering if stage.name.startswith("render:") for name in stage.writes]
    yield settings.stage(setup, flags)
    yield sites.STAGE
    yield listing.STAGE
    yield from sources.STAGES
    yield from docs.stages()
    yield project.STAGE
    yield facts.STAGE
    yield history.STAGE
    yield rules.stage(setup)
    yield briefings.stage(setup.catalog)
    yield from rendering
    yield plan.stage(staged)
    yield from judge.stages(setup.catalog, staged)
    yield from publish.stages(staged)
