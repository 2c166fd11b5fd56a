"""What routing and auditing read from a repository without running the graph."""

from functools import cached_property

from stnl.config.options import Options
from stnl.config.settings import Settings
from stnl.graph.cache import Cache
from stnl.graph.setup import Setup, read_setup
from stnl.repo.listing import list_repository
from stnl.workspace.inventory import Inventory


class Inputs:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.cache, self.inventory = Cache(options.root), Inventory(options.root)

    @cached_property
    def setup(self) -> Setup:
        return read_setup(self.options)

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    @cached_property
    def listing(self) -> list[str]:
        """Untracked files too: a request may name one, and a client reads them."""
        listing = list_repository(self.options.root)
        return sorted(listing["files"] + listing["untracked"])
