"""The config and the bundle. They give the graph its shape, so they are read before any task runs."""

import contextlib
import json
import os
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, cast

from stnl import shipped
from stnl.config.options import CONFIG_FILE, Options
from stnl.config.own_agents import with_own_agents
from stnl.config.settings import Settings, check_agent_ids, resolve
from stnl.digest import digest
from stnl.graph.cache import Cache
from stnl.graph.plugins import without_plugins
from stnl.repo.reading import read_bytes
from stnl.result import Stop
from stnl.team.bundle import CATALOG, compiled_catalog, read_bundle
from stnl.team.records import Catalog
from stnl.workspace import disk
from stnl.workspace.inventory import Inventory, exact_text


class Setup(NamedTuple):
    root: str
    settings: Settings
    bundle_folder: str
    bundle: dict[str, str]
    catalog: Catalog


def read_setup(options: Options) -> Setup:
    """What takes pydantic or a header's parser is kept in the cache, so that most runs import neither."""
    root, store = options.root, Cache(options.root)
    text = disk.read(os.path.join(root, CONFIG_FILE)) or b""
    config = store.remember("config", digest(text), lambda: _parse_config(text)) if text else {}
    settings = resolve(config, options, cache(lambda: _installed_models(root, store)))
    folder = os.path.join(root, settings.reference) if settings.reference else shipped.REFERENCE
    with in_bundle(settings.reference):
        bundle = read_bundle(folder)
        catalog = store.remember("catalog", (list(bundle), bundle.get(CATALOG)), lambda: _parse_catalog(bundle))
    catalog = with_own_agents(catalog, config, exact_text(text), root)
    check_agent_ids(config, exact_text(text), catalog)
    return Setup(root, settings, folder, bundle, catalog)


@contextlib.contextmanager
def in_bundle(reference: str | None) -> Iterator[None]:
    """Findings name files by their path inside the bundle. Give those their folder."""
    try:
        yield
    except Stop as stop:
        for finding in stop.result["findings"]:
            if finding["rule"].startswith("bundle-"):
                finding["path"] = f"{(reference or 'reference').rstrip('/')}/{finding['path']}"
        raise


@without_plugins()
def _parse_config(text: bytes) -> dict[str, Any]:
    from stnl.config.load import parse_config

    return parse_config(text)


@without_plugins()
def _parse_catalog(bundle: dict[str, str]) -> Catalog:
    with contextlib.suppress(FileNotFoundError):
        return cast(Catalog, json.loads(read_bytes(compiled_catalog(shipped.COMPILED, bundle))))
    from stnl.team.catalog import parse_catalog

    return parse_catalog(bundle)


def _installed_models(root: str, store: Cache) -> dict[str, list[str]]:
    from stnl.config import installed

    files = installed.telling_files(Inventory(root))
    return store.remember("models", files, lambda: installed.models(files))
