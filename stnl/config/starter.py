"""What `stnl init` writes."""

import os
import posixpath
from collections.abc import Sequence

import tomlkit

from stnl import shipped, targets
from stnl.config.options import CONFIG_FILE, Options
from stnl.config.settings import DEFAULT_TARGETS
from stnl.evidence.filenames import from_system
from stnl.result import Finding, Result, result, warning
from stnl.team.bundle import read_bundle
from stnl.team.models import INHERIT
from stnl.workspace import disk, installed
from stnl.workspace.inventory import Inventory

DODO_IMPORT = "from stnl.dodo import DOIT_CONFIG, task_stnl"

_DODO = f'''"""`doit specialize`, `doit gate` and `doit watch`. Your own tasks can go here too."""

{DODO_IMPORT}

__all__ = ["DOIT_CONFIG", "task_stnl"]
'''

_CONFIG = """\
# stnl builds this repository's coding agents from its docs. Run `stnl specialize` after a change here.

# The clients to write agents for: {known}.
targets = {targets}

# Strongest first. "inherit" uses whichever model the session runs.
allowed_models = {models}
{reference}
# Everything below is optional: it corrects what `stnl explain` shows.

# [evidence]
# include = ["handbook/"]
# exclude = ["docs/archive/"]

# [surfaces]
# ios = false

# [commands]
# test = "make check"

# [team]
# exclude = ["designer"]
# prefix = "stnl-"
"""


def init(options: Options, dodo: bool, reference: str | None) -> Result:
    """Create what is missing, and say what an existing file still needs."""
    root = options.root
    files: dict[str, bytes] = {}
    if reference:
        reference = from_system(root, disk.locate(root, reference))
        files |= {posixpath.join(reference, p): text.encode() for p, text in read_bundle(shipped.REFERENCE).items()}
    built = installed.models(installed.telling_files(Inventory(root)))
    chosen = options.targets or _clients_in_use(root) or DEFAULT_TARGETS
    models = list(options.models) or next(filter(None, built.values()), [INHERIT])
    files[CONFIG_FILE] = _config(chosen, models, reference).encode()
    if dodo:
        files["dodo.py"] = _DODO.encode()
    created = disk.create_missing(root, files)
    needs = [(CONFIG_FILE, reference and f"reference = {_toml(reference)}"), ("dodo.py", dodo and DODO_IMPORT)]
    findings = [_lacks(root, path, line) for path, line in needs if isinstance(line, str) and path not in created]
    return result(
        filter(None, findings),
        files=[{"path": path, "action": "created" if path in created else "kept"} for path in files],
        targets=list(chosen) if CONFIG_FILE in created else None,
    )


def _clients_in_use(root: str) -> list[str]:
    clients = map(targets.target, targets.NAMES)
    return [c.name for c in clients if any(os.path.exists(os.path.join(root, sign)) for sign in c.signs)]


def _config(chosen: Sequence[str], models: Sequence[str], reference: str | None) -> str:
    own_bundle = f"\n# Your own copy of the agent templates.\nreference = {_toml(reference)}\n" if reference else ""
    known = ", ".join(targets.NAMES)
    return _CONFIG.format(known=known, targets=_toml(list(chosen)), models=_toml(list(models)), reference=own_bundle)


def _toml(value: str | list[str]) -> str:
    return tomlkit.item(value).as_string()


def _lacks(root: str, path: str, line: str) -> Finding | None:
    if line.encode() in (disk.read(os.path.join(root, path)) or b""):
        return None
    return warning("init", path, f"{path} exists, so it was left as it is.", f"Add this line at its top: {line}")
