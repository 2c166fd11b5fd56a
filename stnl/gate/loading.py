"""Loading: whether a client will load the artifacts, once each."""

from collections.abc import Collection, Iterator, Sequence

from stnl import targets
from stnl.artifact import Artifact
from stnl.gate import rules
from stnl.result import Finding


def duplicates(artifacts: Sequence[Artifact], neighbours: Collection[str]) -> Iterator[Finding]:
    """`neighbours` are the other files in the agents' folders."""
    agents = [artifact for artifact in artifacts if artifact.kind == "agent"]
    built = {agent.owner: targets.target(agent.owner) for agent in agents}
    for agent in agents:
        client = built[agent.owner]
        if (twin := agent.path.removesuffix(client.suffix) + ".md") in neighbours and client.suffix.endswith(
            ".agent.md"
        ):
            yield rules.DUPLICATE_AGENT.at(
                twin, f"{client.label} will list this agent twice: here and as {agent.path}."
            )
    if "vscode" in built and "claude" in built:
        folder = built["claude"].folder
        yield rules.DUPLICATE_AGENT.at(
            folder,
            f"VS Code reads {folder} as well as {built['vscode'].folder}, so it may list each agent twice.",
            remedy="Hide one set in VS Code's agent picker, or drop one of the two targets.",
        )
