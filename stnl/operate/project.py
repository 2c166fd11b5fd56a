"""What routing and auditing know about a repository. Each part is loaded only when something asks for it."""

from functools import cached_property
from typing import Literal, NamedTuple

from stnl import targets
from stnl.config.options import Options
from stnl.config.settings import Settings
from stnl.digest import digest
from stnl.graph.cache import Cache
from stnl.graph.setup import Setup, read_setup
from stnl.operate.routing.names import name_key, role_names
from stnl.repo.listing import list_repository
from stnl.targets.base import ParseError
from stnl.team.records import Catalog, Member, Role, installed_name
from stnl.workspace.inventory import Inventory, plain_text
from stnl.workspace.record import Record

Availability = Literal["configured", "unknown", "unavailable", "unsupported"]


class Team(NamedTuple):
    members: dict[str, Member]
    left_out: dict[str, str]  # why each other catalog role is not in it
    units: dict[str, str]  # the name of the package at each path


class Project:
    def __init__(self, options: Options) -> None:
        self.options, self.root = options, options.root
        self.cache, self.inventory = Cache(options.root), Inventory(options.root)

    @cached_property
    def setup(self) -> Setup:
        return read_setup(self.options)

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    @property
    def builds_agents(self) -> bool:
        return "agents" in self.settings.outputs

    @cached_property
    def listing(self) -> list[str]:
        """Untracked files too: a request may name one, and a client reads them."""
        listing = list_repository(self.root)
        return sorted(listing["files"] + listing["untracked"])

    @property
    def catalog(self) -> Catalog:
        return self.setup.catalog

    @cached_property
    def names(self) -> dict[str, str]:
        return role_names(self.catalog, self.settings.prefix)

    @cached_property
    def roles_by_installed_name(self) -> dict[str, Role]:
        return {self.installed_name(role_id): role for role_id, role in self.catalog["roles"].items()}

    @cached_property
    def team(self) -> Team:
        from stnl.graph.api import analyse

        analysis = analyse(self.options)
        left_out = {decision["id"]: decision["reason"] for decision in analysis.decisions if not decision["included"]}
        units = {unit["path"]: unit["name"] for unit in analysis.files.load("facts.json")["units"]}
        return Team(analysis.team, left_out, units)

    def reuse_team(self, runtime: str) -> None:
        """Keep to the team last found while these agents were installed, so that a prompt never waits for a build."""
        installed = [digest(self.inventory.read(self.profile(runtime, role)) or b"") for role in self.catalog["roles"]]
        self.team = Team(*self.cache.remember(f"team-{runtime}", installed, lambda: self.team))

    def role_called(self, name: str) -> str | None:
        """The id behind any of a role's names."""
        return self.names.get(name_key(name))

    def installed_name(self, role_id: str) -> str:
        return installed_name(self.catalog["roles"][role_id], self.settings.prefix)

    def profile(self, runtime: str, role_id: str) -> str:
        return targets.target(runtime).path(self.installed_name(role_id))

    def availability(self, runtime: str | None, role_id: str) -> Availability:
        """On this runtime alone: a profile in another client's folder counts for nothing."""
        if runtime is None:
            return "unknown"
        if runtime not in targets.NAMES:
            return "unsupported"
        client, inventory, path = targets.target(runtime), self.inventory, self.profile(runtime, role_id)
        if not inventory.is_inside(path):
            return "unknown"
        is_external = self.catalog["roles"][role_id]["external"]
        if not (content := inventory.read(path)):
            return "unknown" if is_external else "unavailable"  # a client also finds agents in the user's home
        managed = inventory.owned(client.agent_site, path)
        if managed and Record(inventory).wrote(managed.text) and not managed.notes.strip():
            return "configured"  # as stnl wrote it, so there is no need to load a parser
        try:
            header = client.parse(plain_text(content)).header
        except ParseError:
            return "unavailable"
        name = self.installed_name(role_id)
        if header.get("name", name) != name:
            return "unavailable"
        # The client would start a hand-written agent of this name, but it is the role only if the config says so.
        return "configured" if managed or is_external else "unknown"

    def pins_model(self, runtime: str | None, role_id: str) -> bool:
        if runtime not in targets.NAMES:
            return False
        managed = self.inventory.owned(targets.target(runtime).agent_site, self.profile(runtime, role_id))
        return bool(managed and any(key in managed.text.header for key in ("\nmodel: ", "\nmodel = ")))
