"""Turns the ecosystems' parts into the product's parts, each with the surfaces that own it."""

from stnl.evidence.project.detection import ScannedPart
from stnl.evidence.project.file_index import LAYOUT
from stnl.evidence.project.records import Part
from stnl.evidence.records import SurfaceName
from stnl.repo.paths import basename, depth, join, parent, relative, within
from stnl.text.wordlists import words

APPS: tuple[SurfaceName, ...] = ("server", "ios", "web_ui")

# Beside an app, a few files with a manifest, or more without one, are taken for its tooling.
_MIN_FILES, _MIN_LOOSE_FILES = 5, 20


def set_aside(parts: list[ScannedPart]) -> list[str]:
    """The folders of docs sites, and of the home page of a library or tool."""
    pages = [part for part in parts if basename(part.folder).lower() in words(LAYOUT, "home_page")]
    pages = [part for part in pages if "persistence" not in part.surfaces]
    rest = [part for part in parts if part not in pages and not part.docs_site]
    is_for_tool = any(part.code.sources and part.ecosystem != "other" for part in rest) and not any(
        "server" in part.surfaces for part in rest
    )
    sites = [part for part in parts if part.docs_site and part.folder != "."]
    return sorted({part.folder for part in [*sites, *(pages if is_for_tool else ())]})


def assign_owners(parts: list[ScannedPart]) -> list[Part]:
    for part in parts:
        if part.files.zone(part.folder) == "tests" or part.docs_site:
            part.surfaces.clear()
            part.code.sources = []
    apps = [part for part in parts if _apps_of(part)]
    _share_with_dependencies(parts)
    for part in parts:
        if part.code.sources and not _apps_of(part):
            _adopt(part, apps)
        if part.code.tests:
            folders = sorted({_test_folder(part, path) for path in part.code.tests})
            part.add_surface("tests", f"{part.code.tests[0]} is a test", part.code.tests[0], folders)
    _drop_tooling(parts)
    return [_part(part) for part in sorted(parts, key=lambda part: (depth(part.folder), part.folder))]


def _apps_of(part: ScannedPart) -> list[SurfaceName]:
    return [surface for surface in APPS if surface in part.surfaces]


def _share_with_dependencies(parts: list[ScannedPart]) -> None:
    """A library of the repository belongs to each app that depends on it."""
    libraries = {(each.ecosystem, each.name): each for each in parts if each.code.sources and not _apps_of(each)}
    pending = [(part, surface) for part in parts for surface in _apps_of(part)]
    while pending:
        user, surface = pending.pop()
        for library in filter(None, (libraries.get((user.ecosystem, name)) for name in user.needs)):
            if surface not in library.surfaces and not library.mobile and _suits(library, surface, user):
                library.add_surface(surface, f"{user.manifest} depends on it", library.manifest)
                library.is_shared = True
                pending.append((library, surface))


def _suits(library: ScannedPart, surface: SurfaceName, user: ScannedPart) -> bool:
    """Of an app that is both server and web UI, a library serves the UI if it uses a UI framework, else the server."""
    is_for_web = bool(library.uses("web"))
    return not is_for_web if surface == "server" else is_for_web or "server" not in user.surfaces


def _has_styles(part: ScannedPart) -> bool:
    styles = part.files.ending(*words(LAYOUT, "styles"))
    own = [path for path in styles if within(path, part.folder) and ".min." not in path]
    return sum(part.files.source_zone(parent(path), part.folder) == "product" for path in own) >= _MIN_FILES


def _adopt(part: ScannedPart, apps: list[ScannedPart]) -> None:
    """A module belongs to an app of its ecosystem, and scripts to the app that they lie in. The rest is `code`."""
    kin = [app for app in apps if app.ecosystem == part.ecosystem]
    is_scripts = part.ecosystem == "node" and not part.standalone
    hosts = [app for app in apps if is_scripts and within(part.folder, app.folder)]
    if kin and not part.standalone:
        if part.folder == "." and not _is_sizable(part):
            return
        surface = next(surface for surface in APPS if any(surface in app.surfaces for app in kin))
        part.add_surface(surface, f"{part.manifest} is a module beside {kin[0].manifest}", part.manifest)
        part.is_shared = True
    elif hosts:
        if any("web_ui" in host.surfaces for host in hosts) or (_is_sizable(part) and _has_styles(part)):
            reason = f"{part.manifest} builds scripts for the server's pages"
            part.add_surface("web_ui", reason, part.manifest, part.source_folders())
            part.is_shared = True
    else:
        kind = "a mobile app" if part.mobile else "code"
        reason = f"{part.code.sources[0]} is {kind} outside any server, web UI or native iOS app"
        folders = {_top_folder(part, path) for path in part.code.sources} if apps else ()
        part.add_surface("code", reason, part.code.sources[0], sorted(folders))


def _drop_tooling(parts: list[ScannedPart]) -> None:
    """Code is tooling when it is small, beside a real product, and no module of that product's build."""
    real = [part for part in parts if _apps_of(part) or ("code" in part.surfaces and _is_sizable(part))]
    with_code = {part.ecosystem for part in real if "code" in part.surfaces and part.ecosystem != "node"}
    for part in parts:
        is_outweighed = part.ecosystem == "other" and any(each.code.sources for each in parts if each is not part)
        if (real or is_outweighed) and not _is_sizable(part) and part.ecosystem not in with_code:
            part.surfaces.pop("code", None)


def _is_sizable(part: ScannedPart) -> bool:
    if part.ecosystem != "other":
        return part.mobile or len(part.code.sources) >= _MIN_FILES or bool(part.standalone and part.code.tests)
    incidental = tuple(part.listed("incidental"))
    return sum(not path.endswith(incidental) for path in part.code.sources) >= _MIN_LOOSE_FILES


def _is_only_scripts(part: ScannedPart) -> bool:
    incidental = tuple(part.listed("incidental"))
    is_few = len(part.code.sources) < _MIN_FILES and all(path.endswith(incidental) for path in part.code.sources)
    return is_few and set(part.surfaces) == {"code"}


def _top_folder(part: ScannedPart, path: str) -> str:
    """Beside an app, code at the root owns only its own top folders."""
    return part.folder if part.folder != "." else path.partition("/")[0]


def _test_folder(part: ScannedPart, path: str) -> str:
    top = join(part.folder, relative(parent(path), part.folder).partition("/")[0])
    return top if part.files.zone(top) == "tests" else part.folder


def _part(part: ScannedPart) -> Part:
    return Part(
        folder=part.folder,
        ecosystem=part.ecosystem,
        name=part.name,
        manifest=part.manifest,
        stack=list(dict.fromkeys(part.stack)),
        surfaces=part.surfaces,
        mobile=part.mobile,
        shared=part.is_shared,
        size=len(part.code.sources),
        only_scripts=_is_only_scripts(part),
        launcher=part.launcher,
    )
