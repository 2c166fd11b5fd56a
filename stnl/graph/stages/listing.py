"""Asks git which files there are, and sets stnl's own output and setup files apart from the evidence."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from stnl.artifact import Site
from stnl.config.options import CONFIG_FILE
from stnl.evidence.docs.agent_files import CLIENT_FOLDER, agent_home
from stnl.graph.cache import CACHE_FOLDER
from stnl.graph.evidence_tree import LISTING, user_part
from stnl.graph.outputs import outputs_below
from stnl.graph.stage import Files, Stage
from stnl.graph.stages.settings import OWN_FOLDERS, OWN_TEXTS
from stnl.graph.stages.sites import SITES, load_sites
from stnl.repo.filenames import from_system
from stnl.repo.git import git_at
from stnl.repo.listing import Listing, ignoring, list_repository, require_on_disk, without
from stnl.repo.paths import basename
from stnl.repo.tree import Tree
from stnl.result import Blocked, error
from stnl.workspace import record
from stnl.workspace.disk import BACKUP_FOLDER
from stnl.workspace.inventory import Inventory

UNTRACKED = "untracked.json"
# The listing of the places that stnl writes to.
AT_SITES = "at-sites.json"
# The instruction files in which the user has text of their own.
INSTRUCTIONS = "instructions.json"
HEAD = "head.json"


def _list(files: Files) -> None:
    whole, own = list_repository(files.root), files.load(OWN_FOLDERS)
    sites, inventory = load_sites(files, "any"), Inventory(files.root)
    require_on_disk(files.root, whole, tuple(f"{folder}/" for folder in own), [CONFIG_FILE])
    require_outputs_on_disk(files.root, whole, load_sites(files, "built"))
    _refuse_private(files.root, whole, files.load(OWN_TEXTS))
    blocks = [site.path for site in sites if site.owning == "block" and inventory.is_file(site.path)]
    shared = {from_system(files.root, inventory.location(path)): inventory.read(path) or b"" for path in blocks}
    at_sites = (record.FOLDER, *(site.path for site in sites))
    files.store(
        AT_SITES, {**whole, **{key: _under(whole[key], at_sites) for key in ("files", "untracked")}, "stored": {}}
    )
    folders = [
        CACHE_FOLDER,
        record.FOLDER,
        BACKUP_FOLDER,
        "__pycache__",
        *own,
        *(site.path for site in sites if site.kind == "agent"),
    ]
    hidden = {CONFIG_FILE, "dodo.py", *(site.path for site in sites if site.owning == "keys")}
    hidden |= {path for site in sites if site.owning == "file" for path in inventory.managed(site)}
    hidden |= {path for path, data in shared.items() if not user_part(data)}
    nested, with_blocks = outputs_below(Tree.of(files.root, whole), sites)
    hidden |= nested
    evidence = without(whole, (*(f"{folder}/" for folder in folders), ".doit.db"), hidden)
    files.store(INSTRUCTIONS, _under(evidence["files"], tuple(blocks)))
    files.store(HEAD, (git := git_at(files.root)) and git.head_mark())
    files.store(UNTRACKED, evidence["untracked"])
    evidence = _with_linked_agent_files(files.root, evidence)
    files.store(LISTING, ({**evidence, "untracked": []}, sorted((shared.keys() | with_blocks) - hidden)))


def _with_linked_agent_files(root: str, listing: Listing) -> Listing:
    """Where a client's folder is a link, the listed files behind it count under the names that the client sees."""
    tree = Tree.of(root, listing)
    links = (path for path in filter(re.compile(CLIENT_FOLDER).search, tree.files) if "." not in basename(path)[1:])
    aliases = {
        alias: path for link in links for alias, path in tree.behind(link).items() if agent_home(alias) is not None
    }
    return {**listing, "files": sorted([*tree.files, *aliases]), "aliases": aliases} if aliases else listing


def _refuse_private(root: str, listing: Listing, paths: list[str]) -> None:
    """The user's own templates and prompts go into committed files, so every clone must have them."""
    for path, ignore in ignoring(root, listing, paths).items() if paths else ():
        message = f"Git ignores this file (`{ignore.pattern}` in {ignore.source}), but its text would be committed."
        remedy = f"Run `git add --force {path}`, or take it out of {CONFIG_FILE}."
        raise Blocked("BLOCKED_UNREADABLE_EVIDENCE", error("ignored-input", path, message, remedy))


def require_outputs_on_disk(root: str, listing: Listing, sites: Sequence[Site]) -> None:
    folders = tuple(f"{site.path}/" for site in sites if site.suffix)
    require_on_disk(root, listing, folders, [*record.PATHS, *(site.path for site in sites)])


def _under(paths: list[str], prefixes: tuple[str, ...]) -> list[str]:
    """Of sorted paths."""
    runs = (paths[bisect_left(paths, prefix) : bisect_left(paths, f"{prefix}\U0010ffff")] for prefix in prefixes)
    return sorted({path for run in runs for path in run})


STAGE = Stage(
    "listing",
    _list,
    "List the files that git tracks.",
    reads=[OWN_FOLDERS, OWN_TEXTS, SITES],
    writes=[LISTING, UNTRACKED, AT_SITES, INSTRUCTIONS, HEAD],
    always=True,
)
