"""The guard's stages: the prohibitions, the policy, and each client's hooks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stnl import targets
from stnl.config.options import CONFIG_FILE
from stnl.graph.cache import CACHE_FOLDER
from stnl.graph.evidence_tree import LISTING
from stnl.graph.stage import Files, Stage
from stnl.graph.stages import docs
from stnl.graph.stages.briefings import SPECS
from stnl.graph.stages.facts import FACTS
from stnl.graph.stages.render import Rendered, render_stage
from stnl.graph.stages.settings import GUARD, OWN_FOLDERS, TARGETS, load_targets
from stnl.graph.stages.sources import SHARDS
from stnl.targets.guarding import POLICY_SITE

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc
    from stnl.evidence.docs.prohibitions import Prohibition
    from stnl.guard.derive import Stated
    from stnl.guard.policy import Policy

PROHIBITIONS = "prohibitions.json"
POLICY = "policy.json"
# A README's "don't run" is mostly meant for the product's users.
_GENRES = {"command": ("agent", "rules", "guide"), "file": ("agent", "rules", "guide", "readme", "internal")}


def stages() -> Iterator[Stage]:
    """A doc edit that changes no prohibition stops at the first."""
    yield Stage(
        "prohibitions",
        _collect,
        "Collect what the docs forbid.",
        reads=[*map(docs.meaning_file, range(SHARDS)), FACTS],
        details=[*map(docs.shard_file, range(SHARDS))],
        writes=[PROHIBITIONS],
    )
    yield Stage(
        "policy", _compile, "Compile the guard's policy.", [PROHIBITIONS, SPECS, GUARD, OWN_FOLDERS, LISTING], [POLICY]
    )
    yield render_stage("_guard", _render, [POLICY, TARGETS])


def _collect(files: Files) -> None:
    forbidding = [doc for doc in docs.load_docs(files, 0) if doc["prohibitions"]]
    stated = [each for doc in sorted(forbidding, key=lambda doc: doc["rank"]) for each in _stated(doc)]
    has_commands = any(found["kind"] == "command" for found, _, _ in stated)
    recommended = [command["run"] for command in files.load(FACTS)["commands"]] if has_commands else []
    files.store(PROHIBITIONS, (stated, sorted(set(recommended))))


def _stated(doc: Doc) -> Iterator[tuple[Prohibition, str, str]]:
    """A command's prohibition in a rule file for some paths, or one that is read on demand, may not hold elsewhere."""
    from stnl.evidence.docs.passages import anchor_of
    from stnl.evidence.docs.sources import source_of
    from stnl.text.quoting import quotable

    (genre, _, home), authored = source_of(doc["path"]), doc["authored"]
    is_narrow = authored and (authored["on_demand"] or authored["globs"] not in ([], [f"{home}/**"]))
    for found in doc["prohibitions"]:
        if (doc["kit"] or genre in _GENRES[found["kind"]]) and not (is_narrow and found["kind"] == "command"):
            source = f"{quotable(doc['path'])}#{anchor_of(found['heading'])}"
            yield found, source.removesuffix("#"), home or "."


def _compile(files: Files) -> None:
    from stnl.guard import derive, policy
    from stnl.team.assignment import owners_by_path

    config, specs, tree = files.load(GUARD), files.load(SPECS), files.tree
    stored, recommended = files.load(PROHIBITIONS)
    stated: dict[str, list[Stated]] = {"command": [], "file": []}
    for fields in stored:
        stated[fields[0]["kind"]].append(derive.Stated(*fields))
    team = next(iter(specs.values()))["team"]
    names = {agent: member["name"] for agent, member in team.items()}
    owners = {path: names.get(agent, agent) for path, agent in sorted(owners_by_path(team).items())}
    compiled: Policy = {
        "version": policy.VERSION,
        "main_session": config.get("main_session", False),
        "own": [CONFIG_FILE, ".stnl", CACHE_FOLDER, *files.load(OWN_FOLDERS)],
        "settings": sorted(site.path for site in targets.sites() if site.owning == "keys"),
        "editable": config.get("allow_edits", []),
        "agents": {
            spec["name"]: {"role_class": spec["role"]["role_class"], "tools": spec["role"]["tools"]}
            for spec in specs.values()
        },
        "owners": owners,
        "commands": derive.command_rules(stated["command"], recommended, config),
        "files": derive.file_rules(stated["file"], tree.files, tree.text, config),
    }
    files.store(POLICY, (compiled, _repeated(tree.files, owners)))


def _repeated(paths: list[str], owners: dict[str, str]) -> list[str]:
    """The owned paths that also end a deeper one, as `src` ends `web/src`."""
    listing = "/\n".join([*paths, ""])
    return [path for path in owners if f"/{path}/" in listing]


def _render(files: Files) -> Rendered:
    from stnl.guard.policy_text import dumps

    compiled, repeated = files.load(POLICY)
    comment = f"What `stnl guard` enforces. To change it, edit the docs, or [guard] in {CONFIG_FILE}."
    policy = POLICY_SITE.artifact(dumps(compiled, comment))
    for client in load_targets(files):  # Each asks for the one policy.
        yield from ((client.name, each) for each in (policy, *targets.guard(client.name).artifacts(compiled, repeated)))
