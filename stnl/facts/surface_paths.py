"""Gives every source file to exactly one surface of the product: the one with the nearest path above it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from posixpath import commonpath

from stnl.evidence.project.records import PRODUCT, Part, Project
from stnl.evidence.records import SurfaceName
from stnl.facts.owners import pattern
from stnl.facts.surface_set import Surfaces
from stnl.repo.paths import basename, innermost, parent, upwards, within
from stnl.text.quoting import quotable
from stnl.text.wordlists import entries, fits

Owners = dict[str, SurfaceName]

# Who takes a folder that two surfaces claim, and what suits none.
_FOR_TIES: tuple[SurfaceName, ...] = ("server", "ios", "web_ui", "code")
_FOR_THE_REST: tuple[SurfaceName, ...] = ("server", "code", "ios", "web_ui")
_LAYOUT = "evidence/project/layout"
_MAX_SIBLINGS = 4
_MIN_RECURRING = 3


def divide_paths(surfaces: Surfaces, project: Project) -> None:
    present = [name for name in _FOR_THE_REST if surfaces[name].present]
    if not present:
        return
    owners = _claims(surfaces, project["parts"])
    others: Owners = {}
    for leftover in project["leftovers"]:
        path, suited = leftover["path"], [name for name in leftover["suits"] if name in present]
        holder = innermost(path, owners)
        if not holder or (holder == "." and suited and suited[0] != owners["."]):
            (owners if leftover["is_product"] else others)[path] = [*suited, *present][0]
    for part in project["parts"]:
        # The config or the kit may have taken away the surface that these were found for.
        for path in (
            path for name in PRODUCT if name in part["surfaces"] for path in part["surfaces"][name]["folders"]
        ):
            if not innermost(path, owners):
                others.setdefault(path, present[0])
    packages = {part["folder"] for part in project["parts"]}
    if "." not in owners:  # Else the root's own code lies among them, and is not counted.
        packages |= {each["path"] for each in project["leftovers"]}
    inside = [path for part in project["parts"] for path in part["unsure"]] * (len(present) > 1)
    others |= {path: owners[above] for path in inside if (above := innermost(path, owners)) and above != path}
    doubted = [*inside, *_weakly_claimed(project, owners)] if len(present) > 1 else []
    owners, patterns = _with_patterns(owners)
    unsure = {path: owners[path] for path in doubted if path in owners}
    sure = {path: name for path, name in owners.items() if path not in unsure}
    owners = _widened(_shortened(sure, packages, unsure), unsure) | unsure
    if len(present) == 1:
        is_everywhere = "." in owners or len(owners) > 2 * _MAX_SIBLINGS
        owners, others = ({".": present[0]}, {}) if is_everywhere else (owners, {".": present[0]})
    for name in present:
        surfaces[name].paths = sorted(quotable(path) for path, owner in owners.items() if owner == name)
        surfaces[name].patterns = sorted(quotable(path) for path, owner in patterns.items() if owner == name)
        surfaces[name].open_paths = sorted(quotable(path) for path, owner in unsure.items() if owner == name)
        rest = (path for path, owner in others.items() if owner == name and path not in owners)
        surfaces[name].other_paths = sorted(map(quotable, rest))


def _weakly_claimed(project: Project, owners: Owners) -> Iterator[str]:
    """Unsure leftovers, what ships the product, and pages that have no manifest beside a web UI that has one."""
    yield from (each["path"] for each in project["leftovers"] if not each["is_sure"])
    yield from (path for path in owners if path.partition("/")[0] in entries(_LAYOUT, "server_tools"))
    pages = {part["ecosystem"]: part["surfaces"]["web_ui"] for part in project["parts"] if "web_ui" in part["surfaces"]}
    if "other" in pages and len(pages) > 1:
        yield from (path for path in pages["other"]["folders"] if not innermost(parent(path), owners))


def _claims(surfaces: Surfaces, parts: list[Part]) -> Owners:
    """Of two surfaces in one folder, the second keeps the folders that hold only its own sources."""
    observed = {name for part in parts for name in part["surfaces"]}
    sharing = [part for part in parts if part["source_folders"]]
    owners: Owners = {}
    for name in sorted(_FOR_TIES, key=lambda name: name not in observed):
        for path in surfaces[name].paths:
            if owners.setdefault(path, name) != name:
                here = [part for part in sharing if part["folder"] == path]
                taken = [each for part in here if owners[path] in part["surfaces"] for each in part["source_folders"]]
                for folder in (each for part in here if name in part["surfaces"] for each in part["source_folders"]):
                    if not any(within(each, folder) for each in taken):
                        owners.setdefault(folder, name)
    return owners


def _shortened(owners: Owners, packages: set[str], unsure: Owners) -> Owners:
    """Many packages or whole folders side by side give way to their parent, if two in three are one surface's."""
    while True:
        every = owners | unsure
        owners = {path: name for path, name in owners.items() if not _is_implied(path, owners, every)}
        children = Counter(map(parent, owners | unsure))
        counts = Counter((parent(path), name) for path, name in owners.items() if path in packages)
        crowded = {
            folder: name
            for (folder, name), count in counts.items()
            if count > _MAX_SIBLINGS and 3 * count >= 2 * children[folder] and folder != "." and folder not in owners
        }
        if not crowded:
            return owners
        owners, packages = owners | crowded, packages | crowded.keys()


def _widened(owners: Owners, unsure: Owners) -> Owners:
    """A folder that no one owns, with several paths of just one surface, is that surface's, and so is a new module."""
    below: dict[str, list[SurfaceName]] = defaultdict(list)
    for path, name in owners.items():
        for folder in upwards(parent(path)):
            below[folder].append(name)
    for folder in {folder for path in unsure for folder in upwards(path)}:
        below.pop(folder, None)
    whole = {
        folder: names[0]
        for folder, names in below.items()
        if folder != "." and len(names) >= _MIN_RECURRING and len(set(names)) == 1 and not innermost(folder, owners)
    }
    return {path: name for path, name in (owners | whole).items() if not innermost(parent(path), whole)}


def _with_patterns(owners: Owners) -> tuple[Owners, Owners]:
    """Put a pattern in place of the files or folders that recur in another surface's, so that new ones match too."""
    patterns = {path: name for path, name in owners.items() if "**/" in path}
    alike: dict[tuple[str, str, SurfaceName], list[str]] = defaultdict(list)
    for path, name in owners.items():
        last = next((each for each in entries(_LAYOUT, "recurring") if fits(basename(path), each)), "")
        if last and (holder := innermost(parent(path), owners)):
            alike[holder, last, name].append(path)
    replaced = set(patterns)
    for (holder, last, name), paths in alike.items():
        if len(paths) >= _MIN_RECURRING and owners[holder] != name:
            patterns[pattern(commonpath(paths) or ".", last)] = name
            replaced.update(paths)
    return {path: name for path, name in owners.items() if path not in replaced}, patterns


def _is_implied(path: str, owners: Owners, every: Owners) -> bool:
    """A folder under the root's owner still says where that surface's units are."""
    above = innermost(parent(path), every)
    return above != "." and owners.get(above) == owners[path]
