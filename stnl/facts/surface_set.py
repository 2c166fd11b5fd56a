"""The six surfaces, and the steps that each source of evidence uses to change them."""

from stnl.evidence.records import SurfaceName
from stnl.facts.model import EvidenceRef, Surface
from stnl.repo.paths import upwards, within
from stnl.text.quoting import quotable

Surfaces = dict[SurfaceName, Surface]

LABELS: dict[SurfaceName, str] = {
    "server": "server",
    "web_ui": "web UI",
    "ios": "native iOS app",
    "code": "product code outside a server, web UI or iOS app",
    "persistence": "database",
    "tests": "tests",
}


def present(reason: str, paths: list[str], refs: list[EvidenceRef]) -> Surface:
    return Surface(present=True, reason=quotable(reason), paths=sorted(set(map(quotable, paths))), evidence_refs=refs)


def absent(reason: str) -> Surface:
    return Surface(present=False, reason=reason, paths=[], evidence_refs=[])


def ref_to(path: str, line: int = 1) -> EvidenceRef:
    return EvidenceRef(path=quotable(path), line=line, end_line=line)


def outermost(folders: list[str]) -> list[str]:
    """A folder under another adds nothing, unless that other is the root, where other surfaces may lie between."""
    given = set(folders) - {"."}
    kept = [folder for folder in given if given.isdisjoint(list(upwards(folder))[1:])]
    return sorted(map(quotable, [*kept, *({"."} & set(folders))]))


def take_from_code(surfaces: Surfaces, paths: list[str]) -> None:
    """Code under these paths now has another owner."""
    code = surfaces["code"]
    code.paths = [each for each in code.paths if not any(within(each, path) for path in paths)]
    if code.present and not code.paths:
        surfaces["code"] = absent("all product code belongs to a server, web UI or iOS app")
