"""Everything that one run reads from outside the cache: config, bundle, listing and docs."""

import os
import zlib
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, TypeVar

from stnl import shipped, targets
from stnl.config.options import CONFIG_FILE, Options
from stnl.config.settings import Settings, check_agent_ids, resolve
from stnl.digest import digest
from stnl.graph.cache import CACHE_FOLDER, Cache
from stnl.repo.filenames import from_system
from stnl.repo.listing import list_files
from stnl.repo.tree import Tree
from stnl.result import Blocked, Stop, error
from stnl.team.bundle import CATALOG, read_bundle
from stnl.team.records import Catalog
from stnl.workspace import block, disk, installed
from stnl.workspace.inventory import Inventory, exact_bytes, exact_text

SHARDS = 16
MAX_DOCS = 100_000

Value = TypeVar("Value")


class Inputs:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.root = options.root
        self.cache = Cache(self.root)
        self.inventory = Inventory(self.root)

    def forget(self, evidence_too: bool = True) -> None:
        """Read the cache and the managed files again, which a build may have changed since.

        The settings and the bundle stay, because they gave the graph its shape.
        """
        kept = {"options", "root", "_config_bytes", "_config", "settings", "bundle", "catalog"}
        kept |= set() if evidence_too else {"listing", "tree", "listing_digest", "doc_paths", "docs"}
        self.__dict__ = {name: value for name, value in vars(self).items() if name in kept}
        self.cache = Cache(self.root)
        self.inventory = Inventory(self.root)

    @cached_property
    def _config_bytes(self) -> bytes:
        return disk.read(os.path.join(self.root, CONFIG_FILE)) or b""

    @cached_property
    def _config(self) -> dict[str, Any]:
        def parse() -> dict[str, Any]:
            from stnl.config.load import parse_config

            return parse_config(self._config_bytes)

        return self.cache.remember("config", digest(self._config_bytes), parse) if self._config_bytes else {}

    @cached_property
    def settings(self) -> Settings:
        return resolve(self._config, self.options, cache(self._installed_models))

    def _installed_models(self) -> dict[str, list[str]]:
        files = installed.telling_files(self.inventory)
        return self.cache.remember("models", files, lambda: installed.models(files))

    @cached_property
    def bundle_folder(self) -> str:
        return os.path.join(self.root, self.settings.reference) if self.settings.reference else shipped.REFERENCE

    @cached_property
    def bundle(self) -> dict[str, str]:
        return self.in_bundle(lambda: read_bundle(self.bundle_folder))

    @cached_property
    def catalog(self) -> Catalog:
        def parse() -> Catalog:
            from stnl.team.catalog import parse_catalog

            return self.in_bundle(lambda: parse_catalog(self.bundle))

        catalog = self.cache.remember("catalog", (list(self.bundle), self.bundle.get(CATALOG)), parse)
        check_agent_ids(self._config, exact_text(self._config_bytes), catalog)
        return catalog

    def in_bundle(self, work: Callable[[], Value]) -> Value:
        """Do `work`, whose findings name files by their path inside the bundle, and give those their folder."""
        folder = self.settings.reference or "reference"
        try:
            return work()
        except Stop as stop:
            for finding in stop.result["findings"]:
                if finding["rule"].startswith("bundle-"):
                    finding["path"] = f"{folder.rstrip('/')}/{finding['path']}"
            raise

    @cached_property
    def listing(self) -> list[str]:
        return list_files(self.root)

    @cached_property
    def tree(self) -> Tree:
        """Whether or not stnl has run before, the tree is the same: its output and its setup files are left out."""
        clients = [targets.target(name) for name in targets.NAMES]
        folders = [CACHE_FOLDER, disk.BACKUP_FOLDER, "__pycache__", *(client.folder for client in clients)]
        if self.settings.reference:
            folders.append(from_system(self.root, self.bundle_folder))
        prefixes = (*(f"{folder}/" for folder in folders), ".doit.db")
        user_parts = dict(self._user_part(client.block_file) for client in clients if client.block_file)
        hidden = {CONFIG_FILE, "dodo.py", *(client.config_file for client in clients)}
        hidden |= {path for path, text in user_parts.items() if not text}
        tree = Tree(self.root, [p for p in self.listing if not p.startswith(prefixes) and p not in hidden])
        tree.contents |= {path: text for path, text in user_parts.items() if path in tree.file_set}
        return tree

    def _user_part(self, path: str) -> tuple[str, bytes]:
        """The real path of a file in which stnl may own a block, and the rest of its content."""
        if not self.inventory.is_file(path):
            return path, b""
        real = from_system(self.root, self.inventory.location(path))
        return real, exact_bytes(block.user_part(exact_text(self.inventory.read(path) or b"")))

    @cached_property
    def listing_digest(self) -> str:
        return digest("\0".join(self.tree.files))

    @cached_property
    def doc_paths(self) -> list[list[str]]:
        """The paths that are docs, in shards that depend on the path alone."""

        def select() -> list[list[str]]:
            from stnl.evidence.docs.sources import select_docs

            paths = select_docs(self.tree.files, self.settings.include, self.settings.exclude)
            if len(paths) > MAX_DOCS:
                message = f"There are {len(paths):,} docs, and the limit is {MAX_DOCS:,}."
                remedy = f"List the folders that agents don't need in `exclude` under [evidence] in {CONFIG_FILE}."
                raise Blocked("BLOCKED_UNREADABLE_EVIDENCE", error("too-many-docs", ".", message, remedy))
            shards: list[list[str]] = [[] for _ in range(SHARDS)]
            for path in paths:
                shards[zlib.crc32(exact_bytes(path)) % SHARDS].append(path)
            return shards

        return self.cache.remember(
            "sources", (self.listing_digest, self.settings.include, self.settings.exclude), select
        )

    @cached_property
    def docs(self) -> list[dict[str, str]]:
        """Each shard's docs with their digests. A blank file is no doc."""
        read = self.tree.read
        return [
            {path: digest(data) for path in shard if (data := read(path)) and not data.isspace()}
            for shard in self.doc_paths
        ]
