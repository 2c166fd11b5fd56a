"""The rules stage, which decides each client's rule files and table."""

from stnl.graph.evidence_tree import LISTING
from stnl.graph.setup import Setup
from stnl.graph.stage import Files, Stage
from stnl.graph.stages.facts import FACTS, load_model
from stnl.graph.stages.settings import CLIENTS

TABLES = "rule-tables.json"


def files_of(target: str) -> str:
    return f"rules.{target}.marshal"


def stage(setup: Setup) -> Stage:
    writes = [TABLES, *map(files_of, setup.settings.clients)]
    return Stage("rules", _decide, "Decide each client's rule files.", [FACTS, CLIENTS, LISTING], writes)


def _decide(files: Files) -> None:
    from stnl.render.rules import deliveries

    clients, with_files = files.load(CLIENTS)
    found = deliveries(load_model(files), clients, with_files, lambda path: files.tree.text(path))
    files.store(TABLES, {client: delivery.table for client, delivery in found.items()})
    for client, delivery in found.items():
        files.pack(files_of(client), delivery.artifacts)
