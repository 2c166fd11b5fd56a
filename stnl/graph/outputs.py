"""Finds stnl's output away from the root's own places: that of a nested project, or behind a linked folder."""

import re
from collections.abc import Sequence

from stnl.artifact import Site
from stnl.graph.evidence_tree import user_part
from stnl.repo.paths import basename
from stnl.repo.tree import Tree
from stnl.workspace import managed_file, record
from stnl.workspace.inventory import plain_text


def outputs_below(tree: Tree, sites: Sequence[Site]) -> tuple[set[str], set[str]]:
    """The files that are stnl's alone, and those in which it may own a block beside the user's text."""
    names = tuple({f"/{site.path}" for site in sites if site.owning == "block"})
    places = re.compile("|".join({_place(site) for site in sites if site.owning in ("file", "noted-file")}))
    own, shared = set[str](), set[str]()
    for path in (path for path in tree.files if "stnl" in path or "/agents/" in path or path.endswith(names)):
        if path.endswith(names):
            if data := tree.read(path):
                (shared if user_part(data) else own).add(path)
        elif f"/{record.FOLDER}/" in path or (places.search(path) and _is_marked(tree, path)):
            own.add(path)
    return own, shared


def _place(site: Site) -> str:
    """A folder of rules has stnl's name, which it keeps wherever a link leads."""
    path = "stnl" if basename(site.path) == "stnl" else site.path
    return re.escape(f"/{path}") + (f"/[^/]+{re.escape(site.suffix)}$" if site.suffix else "$")


def _is_marked(tree: Tree, path: str) -> bool:
    return managed_file.parse(plain_text(tree.read(path)), path, has_notes=False) is not None
