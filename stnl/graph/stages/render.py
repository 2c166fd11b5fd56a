"""The render stages. Each stages a list of artifacts in the cache."""

import marshal
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from stnl import targets
from stnl.artifact import Artifact
from stnl.digest import packed
from stnl.graph.setup import Setup, in_bundle
from stnl.graph.stage import Files, Report, Stage
from stnl.graph.stages.briefings import SPECS, TEAM, briefing_file
from stnl.graph.stages.listing import INSTRUCTIONS
from stnl.graph.stages.rules import files_of
from stnl.graph.stages.settings import MODELS, TARGETS, TEMPLATES, load_targets
from stnl.team.models import ModelChoice, model_for
from stnl.team.records import AgentSpec


def stages(setup: Setup) -> Iterator[Stage]:
    """One for every role of the catalog and every target, since the team is not known until the graph runs."""
    frames = {agent: f"frames.{agent}.marshal" for agent in setup.catalog["roles"]}
    reads = [SPECS, MODELS, TEMPLATES, TARGETS]
    yield Stage("frames", partial(_frames, frames), "Run the templates.", reads, [*frames.values()])
    for target in setup.settings.targets:
        for agent, name in frames.items():
            yield render_stage(target, agent, partial(_agent, target, agent, name), [name, briefing_file(agent)])
        yield render_stage(target, "_session", partial(_session, target), [TEAM, TEMPLATES])


def rule_stages(setup: Setup) -> Iterator[Stage]:
    for target in setup.settings.targets:
        decided = [files_of(target)]
        yield render_stage(target, "_rules", partial(load_artifacts, staged=decided), decided)


def render_stage(target: str, part: str, render: Callable[[Files], Iterable[Artifact]], reads: list[str]) -> Stage:
    staged = f"staged.{target}.{part}.marshal"
    reads = [*reads, INSTRUCTIONS] if targets.target(target).shadowed_by else reads
    return Stage(f"render:{target}.{part}", partial(_stage, target, render, staged), reads=reads, writes=[staged])


def load_artifacts(files: Files, staged: Iterable[str]) -> list[Artifact]:
    return [Artifact._make(fields) for name in staged for fields in marshal.loads(files.read(name))]


def with_models(files: Files, specs: dict[str, AgentSpec]) -> dict[str, AgentSpec]:
    choices = {name: ModelChoice(*choice) for name, choice in files.load(MODELS).items()}
    return {
        agent: {**spec, "models": {name: model_for(spec["role"], choice, name) for name, choice in choices.items()}}
        for agent, spec in specs.items()
    }


def _stage(target: str, render: Callable[[Files], Iterable[Artifact]], staged: str, files: Files) -> Report:
    from stnl.workspace.plan import sealed

    moved = {path: to for path, to in targets.target(target).shadowed_by.items() if to in files.load(INSTRUCTIONS)}
    artifacts = [sealed(each._replace(path=moved.get(each.path, each.path))) for each in render(files)]
    # One stage holds all of a client's rule files, whose names are not known when the graph is made.
    before = any(each.kind == "rules" for each in artifacts) and files.cache.read(staged)
    files.pack(staged, artifacts)
    new = [each for each in artifacts if not before or packed(each.content) not in before]
    return {"rendered": [f"{target}/{artifact.role}" for artifact in new if artifact.role]}


def _frames(frames: dict[str, str], files: Files) -> None:
    """A frame is an agent with a slot for its facts. A doc edit leaves it as it was, and so needs no Jinja."""
    from stnl.render.frame import render_frames

    reference, sources = files.load(TEMPLATES)
    with in_bundle(reference):
        rendered = render_frames(with_models(files, files.load(SPECS)), load_targets(files), sources)
    for agent, name in frames.items():
        files.pack(name, rendered.get(agent, []))


def _agent(target: str, agent: str, frames_file: str, files: Files) -> Iterator[Artifact]:
    from stnl.render.agent import with_facts

    for frame in load_artifacts(files, [frames_file]):
        if frame.owner == target:
            briefing = files.load(briefing_file(agent))
            yield frame._replace(content=with_facts(frame.content, targets.target(target), briefing))


def _session(target: str, files: Files) -> Iterator[Artifact]:
    from stnl.render.shared import render_block

    if not (client := targets.target(target)).routes_via_parent:
        return client.session_artifacts("")
    (reference, sources), team = files.load(TEMPLATES), files.load(TEAM)
    with in_bundle(reference):
        return client.session_artifacts(render_block(client, team, sources))
