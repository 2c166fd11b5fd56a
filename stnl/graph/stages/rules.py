"""The rules stage, which decides each client's rule files and table."""

import os

from stnl.graph.evidence_tree import LISTING
from stnl.graph.setup import Setup
from stnl.graph.stage import Files, Stage
from stnl.graph.stages.facts import FACTS, load_model
from stnl.graph.stages.settings import CLIENTS
from stnl.guard.globs import matches
from stnl.repo.paths import join, parent, relative, upwards
from stnl.repo.tree import Tree

TABLES = "rule-tables.json"


def files_of(target: str) -> str:
    return f"rules.{target}.marshal"


def stage(setup: Setup) -> Stage:
    writes = [TABLES, *map(files_of, setup.settings.clients)]
    return Stage("rules", _decide, "Decide each client's rule files.", [FACTS, CLIENTS, LISTING], writes)


def _decide(files: Files) -> None:
    from stnl.render.rules import deliveries

    clients, with_files = files.load(CLIENTS)
    found = deliveries(load_model(files), clients, with_files, lambda path: _is_ignored(files.tree, path))
    files.store(TABLES, {client: delivery.table for client, delivery in found.items()})
    for client, delivery in found.items():
        files.pack(files_of(client), delivery.artifacts)


def _is_ignored(tree: Tree, path: str) -> bool:
    """The tree takes 10 ms to answer, so at the top of a work tree it is asked only if some line fits the path."""
    may_be = not os.path.lexists(os.path.join(tree.root, ".git")) or any(
        matches(line.strip(), relative(path, folder))
        for folder in upwards(parent(path))
        for line in tree.text(join(folder, ".gitignore")).splitlines()
    )
    return may_be and tree.ignores(path)
