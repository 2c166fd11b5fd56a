"""The project stage: units, surfaces and commands, from everything but the docs."""

from stnl.graph.evidence_tree import LISTING
from stnl.graph.stage import Files, Stage

PROJECT = "project.json"


def _scan(files: Files) -> None:
    from stnl.evidence.project.scan import scan_project

    files.store(PROJECT, scan_project(files.tree))


STAGE = Stage("project", _scan, "Read manifests, task runners and workflows.", reads=[LISTING], writes=[PROJECT])
