"""The render stages: each stages one file in the cache."""

import os
from collections.abc import Iterator
from functools import cached_property, partial

from stnl.digest import digest, digest_of
from stnl.graph import outputs
from stnl.graph.outputs import Outputs, briefing_file, staged_file
from stnl.graph.stage import Stage
from stnl.targets.base import Target
from stnl.team.bundle import CATALOG, MANIFEST
from stnl.workspace import agent_file, block
from stnl.workspace.inventory import is_toml


class Renderer(Outputs):
    @cached_property
    def rendered(self) -> list[str]:
        return []

    def render_stages(self) -> Iterator[Stage]:
        """One for every role of the catalog and every target, since the team is not known until the graph runs."""
        shared = [os.path.join(self.bundle_folder, path) for path in self._shared_sources]
        for client in self.clients:
            for agent, role in self.catalog["roles"].items():
                yield Stage(
                    f"render:{client.name}.{agent}",
                    partial(self._render_agent, client, agent),
                    key=partial(self._render_key, client, agent),
                    reads=[briefing_file(agent)],
                    writes=[staged_file(client.name, agent)],
                    sources=[os.path.join(self.bundle_folder, role["template"]), *shared],
                )
            if client.block_file:
                yield Stage(
                    f"render:{client.name}.{client.block_file}",
                    partial(self._render_block, client),
                    key=lambda: self._shared_digest,
                    reads=[outputs.TEAM],
                    writes=[staged_file(client.name, outputs.BLOCK)],
                    sources=shared,
                )

    @cached_property
    def _shared_sources(self) -> dict[str, str]:
        """The bundle's files that any agent's render may use."""
        own = {CATALOG, MANIFEST, *(role["template"] for role in self.catalog["roles"].values())}
        return {path: text for path, text in self.bundle.items() if path not in own and not path.startswith("agents/")}

    @cached_property
    def _shared_digest(self) -> str:
        return digest_of(self._shared_sources)

    @cached_property
    def _spec_digests(self) -> dict[str, str]:
        return {agent: digest_of({**spec, "briefing": None}) for agent, spec in self.specs.items()}

    def _render_key(self, client: Target, agent: str) -> object:
        if agent not in self.members:
            return None
        template = self.bundle[self.catalog["roles"][agent]["template"]]
        return digest(template), self._shared_digest, self.model(agent, client.name)

    def _render_agent(self, client: Target, agent: str) -> None:
        sealed = ""
        if agent in self.members:
            from stnl.render.agent import with_facts

            # A doc edit leaves the frame as it was, and so needs neither Jinja nor a header's writer.
            key = self._render_key(client, agent), self._spec_digests[agent]
            frame = self.cache.remember(f"frame.{client.name}.{agent}", key, partial(self._frame, client, agent))
            sealed = agent_file.seal(
                with_facts(frame, client, self.specs[agent]["briefing"]), client.name, is_toml(client)
            )
            self.rendered.append(f"{client.name}/{agent}")
        self.cache.write(staged_file(client.name, agent), sealed.encode())

    def _frame(self, client: Target, agent: str) -> str:
        from stnl.render.frame import render_frame

        template = self.catalog["roles"][agent]["template"]
        sources = {**self._shared_sources, template: self.bundle[template]}
        return self.in_bundle(lambda: render_frame(self.full_spec(agent), client, sources))

    def _render_block(self, client: Target) -> None:
        from stnl.render.shared import render_block

        inner = self.in_bundle(lambda: render_block(client, self.cache.load(outputs.TEAM), self._shared_sources))
        self.cache.write(staged_file(client.name, outputs.BLOCK), block.wrap(inner, client.name).encode())
