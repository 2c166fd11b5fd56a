"""The six surfaces, and the steps that each source of evidence uses to change them."""

from collections import Counter

from stnl.evidence.records import SurfaceName
from stnl.facts.model import EvidenceRef, Surface
from stnl.repo.paths import parent, upwards, within
from stnl.text.sanitize import quotable

Surfaces = dict[SurfaceName, Surface]

LABELS: dict[SurfaceName, str] = {
    "server": "server",
    "web_ui": "web UI",
    "ios": "native iOS app",
    "code": "product code outside a server, web UI or iOS app",
    "persistence": "database",
    "tests": "tests",
}
APPS: tuple[SurfaceName, ...] = ("server", "web_ui", "ios")
PRODUCT: tuple[SurfaceName, ...] = (*APPS, "code")

_MAX_SIBLINGS = 4


def present(reason: str, paths: list[str], refs: list[EvidenceRef]) -> Surface:
    return Surface(present=True, reason=quotable(reason), paths=outermost(paths), evidence_refs=refs)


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


def shorten(surfaces: Surfaces) -> None:
    """A coder who owns the root alone needs no other path, and many folders side by side give way to their parent."""
    for name, surface in surfaces.items():
        others = {path for other in PRODUCT if other != name and name in PRODUCT for path in surfaces[other].paths}
        mixed = {".", *(folder for path in others for folder in upwards(path))}
        if "." in surface.paths and not others:
            surface.paths = ["."]
        while crowded := _crowded(surface.paths) - mixed:
            surface.paths = outermost([*surface.paths, *crowded])


def _crowded(paths: list[str]) -> set[str]:
    return {folder for folder, count in Counter(map(parent, paths)).items() if count > _MAX_SIBLINGS}
