"""The render stages. Each stages a list of artifacts in the cache."""

import marshal
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from stnl import targets
from stnl.artifact import Artifact
from stnl.digest import digest
from stnl.graph.setup import Setup, in_bundle
from stnl.graph.stage import Files, Report, Stage
from stnl.graph.stages.briefings import SPECS, TEAM, briefing_file
from stnl.graph.stages.listing import INSTRUCTIONS
from stnl.graph.stages.rules import files_of
from stnl.graph.stages.settings import MODELS, TARGETS, TEMPLATES, load_targets
from stnl.team.models import ModelChoice, model_for
from stnl.team.records import AgentSpec

# Each artifact, after the target that asks for it.
Rendered = Iterator[tuple[str, Artifact]]


def stages(setup: Setup) -> Iterator[Stage]:
    """One for every role of the catalog, since the team is not known until the graph runs."""
    frames = {agent: f"frames.{agent}.marshal" for agent in setup.catalog["roles"]}
    reads = [SPECS, MODELS, TEMPLATES, TARGETS]
    yield Stage("frames", partial(_frames, frames), "Run the templates.", reads, [*frames.values()])
    for agent, name in frames.items():
        yield render_stage(agent, partial(_agent, agent, name), [name, briefing_file(agent)])
    yield render_stage("_session", _session, [TEAM, TEMPLATES, TARGETS])


def rules_stage(setup: Setup) -> Stage:
    return render_stage("_rules", _rules, [*map(files_of, setup.settings.targets), TARGETS])


def render_stage(part: str, render: Callable[[Files], Rendered], reads: list[str]) -> Stage:
    staged = f"staged.{part}.marshal"
    return Stage(f"render:{part}", partial(_stage, render, staged), reads=[*reads, INSTRUCTIONS], writes=[staged])


def load_artifacts(files: Files, staged: Iterable[str]) -> list[Artifact]:
    return [Artifact._make(fields) for name in staged for fields in marshal.loads(files.read(name))]


def with_models(files: Files, specs: dict[str, AgentSpec]) -> dict[str, AgentSpec]:
    choices = {name: ModelChoice(*choice) for name, choice in files.load(MODELS).items()}
    return {
        agent: {**spec, "models": {name: model_for(spec["role"], choice, name) for name, choice in choices.items()}}
        for agent, spec in specs.items()
    }


def _stage(render: Callable[[Files], Rendered], staged: str, files: Files) -> Report:
    from stnl.workspace.plan import sealed

    instructions, artifacts, rendered = files.load(INSTRUCTIONS), [], []
    # One stage holds all rule files, whose names are not known when the graph is made. Only the new ones count.
    before, now = set(files.cache.recall(staged) or ()), []
    for target, artifact in render(files):
        shadow = targets.target(target).shadowed_by.get(artifact.path)
        artifacts.append(sealed(artifact._replace(path=shadow) if shadow and shadow in instructions else artifact))
        if artifact.kind == "rules":
            now.append(digest(artifact.path + artifact.content))
        if artifact.role and (artifact.kind != "rules" or now[-1] not in before):
            rendered.append(f"{target}/{artifact.role}")
    files.pack(staged, artifacts)
    if now or before:
        files.cache.keep(staged, now)
    return {"rendered": rendered}


def _frames(frames: dict[str, str], files: Files) -> None:
    """A frame is an agent with a slot for its facts. A doc edit leaves it as it was, and so needs no Jinja."""
    from stnl.render.frame import render_frames

    reference, sources = files.load(TEMPLATES)
    with in_bundle(reference):
        rendered = render_frames(with_models(files, files.load(SPECS)), load_targets(files), sources)
    for agent, name in frames.items():
        files.pack(name, rendered.get(agent, []))


def _agent(agent: str, frames_file: str, files: Files) -> Rendered:
    from stnl.render.agent import with_facts

    briefing = files.load(briefing_file(agent))
    for frame in load_artifacts(files, [frames_file]):
        yield frame.owner, frame._replace(content=with_facts(frame.content, targets.target(frame.owner), briefing))


def _session(files: Files) -> Rendered:
    from stnl.render.shared import render_block

    (reference, sources), team = files.load(TEMPLATES), files.load(TEAM)
    for client in load_targets(files):
        with in_bundle(reference):
            routing = render_block(client, team, sources) if client.routes_via_parent else ""
        yield from ((client.name, artifact) for artifact in client.session_artifacts(routing))


def _rules(files: Files) -> Rendered:
    for client in load_targets(files):
        yield from ((client.name, artifact) for artifact in load_artifacts(files, [files_of(client.name)]))
