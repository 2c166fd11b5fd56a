"""What `stnl init` writes."""

import os
import re
from collections.abc import Sequence

import tomlkit

from stnl import shipped, targets
from stnl.config import installed
from stnl.config.options import CONFIG_FILE, Options
from stnl.config.settings import DEFAULT_TARGETS
from stnl.repo.filenames import from_system
from stnl.repo.paths import basename
from stnl.result import Finding, Result, UsageError, error, result, warning
from stnl.team.bundle import read_bundle
from stnl.team.models import INHERIT
from stnl.text.decoding import decode
from stnl.workspace import block, disk
from stnl.workspace.inventory import Inventory, exact_bytes, exact_text
from stnl.workspace.surroundings import other_agents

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
{more}
# Everything below is optional: it corrects what `stnl explain` shows.

# [evidence]
# include = ["handbook/"]
# exclude = ["docs/archive/"]

# [surfaces]
# ios = false

# [commands]
# test = "make check"

{team}"""
_TEAM = '# [team]\n# exclude = ["designer"]\n# prefix = "stnl-"\n'
_PREFIXED = (
    '[team]\n# exclude = ["designer"]\nprefix = "stnl-"  # One of your own agents has the name of one of stnl\'s.\n'
)


def init(options: Options, dodo: bool, reference: str | None) -> Result:
    """Create what is missing: files, and the line that names the bundle."""
    root = options.root
    files: dict[str, bytes] = {}
    if reference is not None:
        reference = _bundle_folder(root, reference)
        files |= {f"{reference}/{path}": text.encode() for path, text in read_bundle(shipped.REFERENCE).items()}
    found = _clients_in_use(root)
    chosen = options.targets or found or DEFAULT_TARGETS
    built = {} if options.models else installed.models(installed.telling_files(Inventory(root)))
    models = {name: list(options.models) or built.get(name) or [INHERIT] for name in chosen}
    files[CONFIG_FILE] = _config(models, reference, _is_a_name_taken(root, chosen)).encode()
    if dodo:
        files["dodo.py"] = _DODO.encode()
    actions = dict.fromkeys(files, "kept") | dict.fromkeys(disk.create_missing(root, files), "created")
    if reference and _name_bundle(root, reference):
        actions[CONFIG_FILE] = "updated"
    findings = []
    if reference and reference not in _named_bundle(root):
        findings.append(_left_alone(CONFIG_FILE, f"Set `reference = {_toml(reference)}` in it."))
    if dodo and "task_stnl" not in _text(root, "dodo.py"):
        findings.append(_left_alone("dodo.py", f"Add this line to it: {DODO_IMPORT}"))
    return result(
        findings,
        files=[{"path": path, "action": action} for path, action in actions.items()],
        targets=list(chosen) if actions[CONFIG_FILE] == "created" else None,
        targets_are_default=not (options.targets or found),
    )


def _left_alone(path: str, remedy: str) -> Finding:
    return warning("init", path, f"{path} exists, so it was left as it is.", remedy)


def _text(root: str, path: str) -> str:
    data = disk.read(os.path.join(root, path)) or b""
    return decode(data) or exact_text(data)


def _named_bundle(root: str) -> str:
    """The config's `reference` as it is written, or "". The rest of the file need not be valid."""
    return "".join(re.findall(r"""(?m)^[ \t"']*reference["' \t]*=(.*)""", _text(root, CONFIG_FILE)))


def _bundle_folder(root: str, given: str) -> str:
    if os.path.realpath(os.path.join(root, given)) == root:
        message = "The bundle needs a folder of its own."
        raise UsageError(error("usage", "", message, "Run `stnl init --reference agent-bundle`."))
    return from_system(root, disk.locate(root, given))


def _name_bundle(root: str, reference: str) -> bool:
    """Add the key to a config that lacks it, below the opening comments. Every other byte stays."""
    before = disk.read(os.path.join(root, CONFIG_FILE)) or b""
    text = exact_text(before)
    if _named_bundle(root) or "\0" in text:  # A line of UTF-8 would ruin a file in UTF-16.
        return False
    opening = re.match(r"\ufeff?(?:#.*\n)*", text)
    assert opening, "the pattern matches an empty text"
    line = f"reference = {_toml(reference)}{block.newline_of(text)}"
    disk.apply(root, [disk.Edit(CONFIG_FILE, before, exact_bytes(opening[0] + line + text[opening.end() :]))])
    return True


def _clients_in_use(root: str) -> list[str]:
    clients = map(targets.target, targets.NAMES)
    return [c.name for c in clients if any(os.path.exists(os.path.join(root, sign)) for sign in c.signs)]


def _is_a_name_taken(root: str, chosen: Sequence[str]) -> bool:
    inventory, taken = Inventory(root), set[str]()
    for client in map(targets.target, chosen):
        for path, name in other_agents(inventory, client, inventory.managed(client.agent_site)):
            taken |= {f"{name}.md", f"{basename(path).partition('.')[0]}.md"}
    return not taken.isdisjoint(os.listdir(os.path.join(shipped.REFERENCE, "agents")))


def _config(models: dict[str, list[str]], reference: str | None, needs_prefix: bool) -> str:
    """`models` gives each target's. Where they differ, each gets a table."""
    first, *others = models.values()
    shared = first if all(other == first for other in others) else [INHERIT]
    more = f"\n# Your own copy of the agent templates.\nreference = {_toml(reference)}\n" if reference else ""
    more += "".join(f"\n[target.{n}]\nallowed_models = {_toml(own)}\n" for n, own in models.items() if own != shared)
    known, team = ", ".join(targets.NAMES), _PREFIXED if needs_prefix else _TEAM
    return _CONFIG.format(known=known, targets=_toml(list(models)), models=_toml(shared), more=more, team=team)


def _toml(value: str | list[str]) -> str:
    return tomlkit.item(value).as_string()
