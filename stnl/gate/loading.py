"""Loading: whether what stnl reports as installed is what a client loads, here and in every clone."""

from collections.abc import Iterator, Sequence

from stnl import targets
from stnl.artifact import Artifact
from stnl.gate import rules
from stnl.repo.paths import basename, parent
from stnl.result import Blocked, Finding, errors_in
from stnl.workspace.surroundings import Surroundings


def check(artifacts: Sequence[Artifact], around: Surroundings) -> list[Finding]:
    """The warnings. Raises Blocked if another agent would take the place of one of stnl's."""
    found = list(_findings(artifacts, around))
    if errors := errors_in(found):
        raise Blocked("BLOCKED_UNMANAGED_CONFLICT", *errors)
    return found


def _findings(artifacts: Sequence[Artifact], around: Surroundings) -> Iterator[Finding]:
    agents = [artifact for artifact in artifacts if artifact.kind == "agent"]
    yield from _same_names(agents, around)
    for path, hidden in around["shadows"].items():
        yield rules.SHADOWED.at(
            path, f"Git does not track this file, and it hides stnl's text in {hidden} from a client."
        )
    by_pattern: dict[tuple[str, str, int], list[str]] = {}
    for path, (pattern, source, line) in around["ignored"].items():
        by_pattern.setdefault((pattern, source, line), []).append(path)
    for (pattern, source, line), paths in by_pattern.items():
        others = f" and {len(paths) - 1} more of stnl's files" if len(paths) > 1 else ""
        message = f"`{pattern}` makes git ignore {paths[0]}{others}, so no clone will have that."
        remedy = (
            f"Narrow `{pattern}` in {source}, or run `git add --force {_places(paths)}` if nothing there is private."
        )
        yield rules.IGNORED_OUTPUT.at(source, message, line, remedy)


def _places(paths: list[str]) -> str:
    folders = {site.path for site in targets.sites() if site.suffix}
    return " ".join(dict.fromkeys(parent(path) if parent(path) in folders else path for path in paths))


def _same_names(agents: Sequence[Artifact], around: Surroundings) -> Iterator[Finding]:
    for agent in agents:
        client = targets.target(agent.owner)
        name = basename(agent.path).removesuffix(client.suffix)
        for path in (path for path, other in around["agents"][agent.owner].items() if other == name):
            if path == f"{client.folder}/{name}.md":
                yield rules.DUPLICATE_AGENT.at(
                    path, f"{client.label} will list this agent twice: here and as {agent.path}."
                )
            else:
                yield rules.SAME_NAME.at(
                    path, f"This agent is called `{name}` too, so {client.label} may load it in place of {agent.path}."
                )
