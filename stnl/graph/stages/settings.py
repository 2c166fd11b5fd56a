"""The config, the flags, the bundle and stnl's own version as files, so that each rebuilds only what depends on it."""

from collections.abc import Callable
from functools import partial

from stnl import targets
from stnl.config.options import Options
from stnl.graph.cache import code_version
from stnl.graph.setup import Setup
from stnl.graph.stage import Files, Stage
from stnl.repo.filenames import from_system
from stnl.targets.base import Target

VERSION = "version.json"
FLAGS = "flags.json"
OWN_FOLDERS = "own-folders.json"
OWN_TEXTS = "own-texts.json"
PATTERNS = "patterns.json"
CORRECTIONS = "corrections.json"
CATALOG = "catalog.json"
PREFIX = "prefix.json"
TEMPLATES = "templates.json"
MODELS = "models.json"
TARGETS = "targets.json"
CLIENTS = "clients.json"
GUARD = "guard.json"


def stage(setup: Setup, flags: Callable[[], Options]) -> Stage:
    settings = setup.settings
    own = [from_system(setup.root, setup.bundle_folder)] if settings.reference else []
    values: dict[str, object] = {
        VERSION: code_version(),
        OWN_FOLDERS: own,
        OWN_TEXTS: [*settings.prompts, *(f"{folder}/{path}" for folder in own for path in setup.bundle)],
        PATTERNS: (settings.include, settings.exclude),
        CORRECTIONS: settings.corrections,
        CATALOG: setup.catalog,
        PREFIX: settings.prefix,
        TEMPLATES: (settings.reference, setup.bundle),
        MODELS: settings.models,
        CLIENTS: (settings.clients, "rules" in settings.outputs),
        GUARD: settings.guard,
        TARGETS: (settings.targets, settings.retired),
    }
    doc = "Split the config and the bundle by the stages that use them."
    return Stage("settings", partial(_write, values, flags), doc, writes=[*values, FLAGS], always=True)


def _write(values: dict[str, object], flags: Callable[[], Options], files: Files) -> None:
    for name, value in {**values, FLAGS: flags()}.items():
        files.store(name, value)


def load_targets(files: Files) -> list[Target]:
    return [*map(targets.target, files.load(TARGETS)[0])]


def load_flags(files: Files) -> Options:
    return Options(*files.load(FLAGS))
