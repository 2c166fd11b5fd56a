"""The places in which stnl may have written. As a file, they spare a build with nothing to do the clients' modules."""

from typing import Literal

from stnl import targets
from stnl.artifact import Site
from stnl.graph.stage import Files, Stage
from stnl.graph.stages.settings import TARGETS

SITES = "sites.json"


def load_sites(files: Files, whose: Literal["any", "built", "built or retired"]) -> list[Site]:
    return [*map(Site._make, files.load(SITES)[whose])]


def _write(files: Files) -> None:
    built, retired = files.load(TARGETS)
    names = {"any": targets.NAMES, "built": built, "built or retired": built + retired}
    files.store(SITES, {whose: targets.sites(each) for whose, each in names.items()})


STAGE = Stage("sites", _write, "Find where each client's files may stand.", [TARGETS], [SITES])
