"""Turns the ecosystems' parts into the product's parts, each with the surfaces that own it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from posixpath import splitext

from stnl.evidence.programs.task_names import name_words
from stnl.evidence.project.detection import ScannedPart
from stnl.evidence.project.file_index import LAYOUT, languages
from stnl.evidence.project.records import APPS, Part
from stnl.evidence.records import SurfaceName
from stnl.repo.paths import basename, depth, join, parent, relative, upwards
from stnl.text.wordlists import words

# Beside an app, a few files with a manifest, or more without one, are taken for its tooling.
_MIN_FILES, _MIN_LOOSE_FILES = 5, 20
_MINOR_RATIO, _INTEGRATION_RATIO, _DEMO_RATIO = 3, 10, 10


def set_aside(parts: list[ScannedPart]) -> list[str]:
    """The folders of docs sites, and of the home page of a library or tool."""
    pages = {part for part in parts if basename(part.folder).lower().strip("_") in words(LAYOUT, "home_page")}
    pages = {part for part in pages if "persistence" not in part.surfaces}
    rest = [part for part in parts if part not in pages and not part.docs_site]
    has_server = bool({part for part in rest if "server" in part.surfaces}.difference(_with_own_routes(rest)))
    is_for_tool = not has_server and any(part.code.sources and part.ecosystem != "other" for part in rest)
    sites = [part for part in parts if part.docs_site and part.folder != "."]
    return sorted({part.folder for part in [*sites, *(pages if is_for_tool else ())]})


def assign_owners(parts: list[ScannedPart]) -> list[Part]:
    for part in parts:
        if part.files.zone(part.folder) == "tests" or part.docs_site:
            part.surfaces.clear()
            part.code.sources, part.mobile = [], False
    for part in _with_own_routes(parts):
        del part.surfaces["server"]
        part.unsure = []
    _merge_scattered_components(parts)
    ecosystems = {part.ecosystem for part in parts}
    lesser = {name for name in ecosystems if _has_lesser_apps([part for part in parts if part.ecosystem == name])}
    hosts = [part for part in parts if _apps_of(part) and part.ecosystem not in lesser]
    apps = _Apps(hosts)
    _join_servers_around(parts)
    borrowed = _share_with_dependencies(parts, hosts)
    for part in parts:
        if part.code.sources and not _apps_of(part):
            _adopt(part, apps)
        if part.code.tests:
            folders = sorted({_test_folder(part, path) for path in part.code.tests})
            part.add_surface("tests", f"{part.code.tests[0]} is a test", part.code.tests[0], folders)
        if "server" in part.surfaces and "web_ui" in part.surfaces:
            _open_to_both(part)
    _drop_tooling(parts)
    _merge_minor_code(parts, apps)
    _gather_libraries(parts)
    for part in borrowed:
        # That only a web app uses a library with nothing of the web in it does not make it the web app's.
        if "web_ui" in part.surfaces and not (_is_for_web(part) or part.uses("web")):
            part.unsure = [part.folder]
    _drop_integrations(parts)
    in_folder = Counter(part.folder for part in parts)
    ordered = sorted(parts, key=lambda part: (depth(part.folder), part.folder))
    return [_record(part, shares_folder=in_folder[part.folder] > 1) for part in ordered]


class _Apps:
    """The apps by folder, and the first of each ecosystem and surface."""

    def __init__(self, apps: list[ScannedPart]) -> None:
        self.first = {(app.ecosystem, surface): app for app in reversed(apps) for surface in _apps_of(app)}
        self.with_clients = {app.ecosystem for app in apps if _main_first(app)[0] != "server"}
        self.at: dict[str, list[ScannedPart]] = {}
        for app in apps:
            self.at.setdefault(app.folder, []).append(app)

    def kin(self, part: ScannedPart) -> list[SurfaceName]:
        """The surfaces of the apps in a part's ecosystem."""
        return [surface for surface in APPS if (part.ecosystem, surface) in self.first]


def _apps_of(part: ScannedPart) -> list[SurfaceName]:
    return [surface for surface in APPS if surface in part.surfaces]


def _with_own_routes(parts: list[ScannedPart]) -> Iterator[ScannedPart]:
    """The web apps whose routes and middleware are no server.

    Beside a real server, those are few or in another language. Beside a far larger product, they are both.
    """
    real = {part.ecosystem for part in parts if _main_first(part)[:1] == ("server",)}
    largest = max((len(part.code.sources) for part in parts if part.ecosystem not in ("node", "other")), default=0)
    for part in parts:
        if _main_first(part)[:2] == ("web_ui", "server") and not part.uses("persistence_driver"):
            own = set(part.surfaces["server"]["folders"])
            are_few = sum(not own.isdisjoint(upwards(path)) for path in part.code.sources) < _MIN_FILES
            is_outweighed = largest > _DEMO_RATIO * len(part.code.sources)
            if (are_few or part.ecosystem not in real) if real else (are_few and is_outweighed):
                yield part


def _merge_scattered_components(parts: list[ScannedPart]) -> None:
    """Where there is no web app, libraries are no web UI if the packages beside them hold more of the components."""
    web = [part for part in parts if "web_ui" in part.surfaces]
    if web and all(part.standalone and "server" not in part.surfaces for part in web):
        components = {part: len(part.sources_ending("components")) for part in parts if not part.mobile}
        if 2 * sum(components[part] for part in web) < sum(components.values()):
            for part in web:
                del part.surfaces["web_ui"]


def _open_to_both(part: ScannedPart) -> None:
    """The client and server of one package share its tests. In one language, the client is sure only of components."""
    client = part.surfaces["web_ui"]["folders"]
    if part.ecosystem == "node" and part.folder in client:
        part.unsure.append(part.folder)
        client += sorted({join(part.folder, f"**/*{splitext(each)[1]}") for each in part.sources_ending("components")})
    part.unsure += sorted({_test_folder(part, path) for path in part.code.tests} - {part.folder})


def _has_lesser_apps(parts: list[ScannedPart]) -> bool:
    """Where published libraries and programs far outweigh the apps, the rest is not there to serve those."""
    apps = [part for part in parts if _apps_of(part)]
    rest = _size(part for part in parts if part.standalone and not _apps_of(part))
    # A Node package often only forgets to call itself private, so there each app must be as small as a demo.
    is_sure = all(app.standalone or app.ecosystem != "node" for app in apps)
    return rest > 2 * _size(apps) if is_sure else all(rest > _DEMO_RATIO * _size([app]) for app in apps)


def _join_servers_around(parts: list[ScannedPart]) -> None:
    """A package inside the folder of a server in its language is part of that server, however large."""
    servers = {(each.ecosystem, each.folder): each for each in parts if _apps_of(each) == ["server"]}
    for part in (part for part in parts if part.code.sources and not part.mobile and not _apps_of(part)):
        above = (servers.get((part.ecosystem, folder)) for folder in upwards(part.folder) if folder != ".")
        if server := next(filter(None, above), None):
            part.add_surface("server", f"{part.manifest} is a module beside {server.manifest}", part.manifest)
            part.is_shared = True


def _share_with_dependencies(parts: list[ScannedPart], apps: list[ScannedPart]) -> list[ScannedPart]:
    """Gives each library that apps depend on to one of them, and returns those libraries."""
    libraries = {(each.ecosystem, each.name): each for each in parts if each.code.sources and not _apps_of(each)}
    users: dict[ScannedPart, dict[tuple[SurfaceName, ...], ScannedPart]] = {}
    pending = [(part, _main_first(part)) for part in apps]
    while pending:
        user, surfaces = pending.pop()
        for library in filter(None, (libraries.get((user.ecosystem, name)) for name in user.needs)):
            if not library.mobile and surfaces not in users.setdefault(library, {}):
                users[library][surfaces] = user
                pending.append((library, surfaces))
    has_server = any("server" in part.surfaces for part in parts)
    stores = {part.name for part in users if "persistence" in part.surfaces}
    for library, found in users.items():
        user_of = {surface: user for surfaces, user in found.items() for surface in surfaces}
        if has_server and library.uses("persistence_driver"):
            user_of.setdefault("server", next(iter(found.values())))
        needs_server = bool(library.uses("server_only")) or not stores.isdisjoint(library.needs)
        # A web app with routes may use it on either side, and a server with pages only on its own.
        sides = {surface for surfaces in found for surface in (surfaces[:1] if surfaces[0] == "server" else surfaces)}
        is_plain = "server" in sides and not library.uses("web")
        serves_server = needs_server or is_plain or any(surfaces[0] == "server" for surfaces in found)
        surface = next(each for each in _preferences(library, serves_server) if each in user_of)
        library.add_surface(surface, f"{user_of[surface].manifest} depends on it", library.manifest)
        library.is_shared = True
        if len(sides) > 1 and not _shows_its_side(library):
            library.unsure = [library.folder]
    return list(users)


def _shows_its_side(library: ScannedPart) -> bool:
    return bool(_is_for_server(library) or library.uses("server_only")) != _is_for_web(library)


def _main_first(app: ScannedPart) -> tuple[SurfaceName, ...]:
    """A server with page templates is mainly a server, and a web app with API routes mainly a client."""
    return tuple(sorted(_apps_of(app), key=lambda surface: app.folder not in app.surfaces[surface]["folders"]))


def _preferences(library: ScannedPart, serves_server: bool) -> tuple[SurfaceName, ...]:
    """What a library itself holds decides, and else whether something that is mainly a server uses it."""
    server_first = _is_for_server(library) or (serves_server and not _is_for_web(library))
    return APPS if server_first else ("web_ui", "ios", "server")


def _is_for_server(library: ScannedPart) -> bool:
    return "persistence" in library.surfaces or bool(library.uses("server"))


def _is_for_web(library: ScannedPart) -> bool:
    components = len(library.sources_ending("components"))
    has_components = components and (library.uses("web") or 2 * components > len(library.code.sources))
    return bool(has_components or library.uses("browser_only") or (library.folder != "." and _has_styles(library)))


def _has_styles(part: ScannedPart) -> bool:
    return len(part.styles()) >= _MIN_FILES


def _adopt(part: ScannedPart, apps: _Apps) -> None:
    """A module belongs to an app of its ecosystem, and scripts to the app that they lie in. The rest is `code`."""
    is_scripts = part.ecosystem == "node" and not part.standalone
    hosts = [app for folder in upwards(part.folder) if is_scripts for app in apps.at.get(folder, ())]
    if apps.kin(part) and not part.standalone:
        if (
            is_sizable(part)
            or not (part.folder == "." or is_scripts)
            or (part.folder != "." and part.uses("server_only"))
        ):
            _join_kin(part, apps)
    elif hosts:
        if any("web_ui" in host.surfaces for host in hosts) or (is_sizable(part) and _has_styles(part)):
            reason = f"{part.manifest} builds scripts for the server's pages"
            part.add_surface("web_ui", reason, part.manifest, part.source_folders())
            part.is_shared = True
    else:
        kind = "a mobile app" if part.mobile else "code"
        reason = f"{part.code.sources[0]} is {kind} outside any server, web UI or native iOS app"
        part.add_surface("code", reason, part.code.sources[0], _top_folders(part) if apps.at else ())


def _join_kin(part: ScannedPart, apps: _Apps) -> None:
    surface = next(each for each in _preferences(part, serves_server=True) if each in apps.kin(part))
    reason = f"{part.manifest} is a module beside {apps.first[part.ecosystem, surface].manifest}"
    part.add_surface(surface, reason, part.manifest, _top_folders(part))
    part.is_shared = True
    if part.ecosystem in apps.with_clients and not _shows_its_side(part):
        part.unsure = part.surfaces[surface]["folders"]


def _merge_minor_code(parts: list[ScannedPart], apps: _Apps) -> None:
    """A few tools and libraries beside far larger apps of their ecosystem are not worth a coder."""
    minor = [part for part in parts if "code" in part.surfaces and not part.mobile and apps.kin(part)]
    ecosystems = {part.ecosystem for part in minor}
    size = _size(part for part in parts if part.ecosystem in ecosystems and _apps_of(part))
    for part in minor if _MINOR_RATIO * _size(minor) <= size else ():
        del part.surfaces["code"]
        _join_kin(part, apps)


def _gather_libraries(parts: list[ScannedPart]) -> None:
    """Where other code has a coder anyway, so have the SDKs, and the published libraries that no app has more need of.

    Those are the ones that this code is built on, and the ones that apps use only for development.
    """
    code = [part for part in parts if "code" in part.surfaces]
    sdks = {part for part in parts if not words(LAYOUT, "sdks").isdisjoint(name_words(part.folder))}
    hosted = {surface for part in parts if part not in sdks and not part.is_shared for surface in _apps_of(part)}
    apps = [part for part in parts if _apps_of(part)]
    needed = {name for app in apps for name in app.dev_needs}
    needed -= {name for app in apps for name in app.needs if name not in app.dev_needs}
    while code:
        needed |= {name for part in code if not part.mobile for name in part.needs}
        code = [
            part
            for part in apps
            if (part in sdks or (part.is_shared and part.standalone and part.name in needed))
            and hosted.intersection(_apps_of(part))
            and "persistence" not in part.surfaces
            and not _is_for_web(part)
        ]
        for part in code:
            for surface in hosted.intersection(_apps_of(part)):
                del part.surfaces[surface]
            part.add_surface("code", f"{part.manifest} is a library for others to use", part.manifest)
            part.is_shared = False


def _drop_tooling(parts: list[ScannedPart]) -> None:
    """Code is tooling when it is small, beside a real product, and no module of that product's build."""
    real = [part for part in parts if _apps_of(part) or ("code" in part.surfaces and is_sizable(part))]
    with_code = {part.ecosystem for part in real if "code" in part.surfaces and part.ecosystem != "node"}
    for part in parts:
        is_outweighed = part.ecosystem == "other" and _size(parts) - len(part.code.sources) >= max(_loose_size(part), 1)
        if (real or is_outweighed) and not is_sizable(part) and part.ecosystem not in with_code:
            part.surfaces.pop("code", None)


def _drop_integrations(parts: list[ScannedPart]) -> None:
    """A set of libraries stores nothing itself if only a small part of it works with databases."""
    stores = [part for part in parts if "persistence" in part.surfaces]
    is_small = _INTEGRATION_RATIO * _size(stores) < _size(parts)
    if is_small and not any(part.mobile or _apps_of(part) or part.uses("terminal") for part in parts):
        for part in stores:
            del part.surfaces["persistence"]


def _size(parts: Iterable[ScannedPart]) -> int:
    return sum(len(part.code.sources) for part in parts)


def is_sizable(part: ScannedPart) -> bool:
    if part.ecosystem != "other":
        return part.mobile or len(part.code.sources) >= _MIN_FILES or bool(part.standalone and part.code.tests)
    return _loose_size(part) >= _MIN_LOOSE_FILES


def _loose_size(part: ScannedPart) -> int:
    incidental = tuple(part.listed("incidental"))
    return sum(not path.endswith(incidental) for path in part.code.sources)


def _is_only_scripts(part: ScannedPart) -> bool:
    return len(part.code.sources) < _MIN_FILES and not _loose_size(part) and set(part.surfaces) == {"code"}


def _top_folders(part: ScannedPart) -> list[str]:
    """Beside an app, code at the root owns the top folders that are mainly its own; scripts, those that are wholly."""
    if part.folder != ".":
        return [part.folder]
    if part.ecosystem == "node":
        return [*part.source_folders(1), *(path for path in part.code.sources if "/" not in path)]
    endings, own = tuple(languages()), {*part.code.sources, *part.code.tests}

    def is_own(top: str) -> bool:
        return sum(1 if path in own else -1 for path in part.files.under(top) if path.endswith(endings)) >= 0

    return sorted(filter(is_own, {path.partition("/")[0] for path in part.code.sources})) or part.source_folders(1)


def _test_folder(part: ScannedPart, path: str) -> str:
    top = join(part.folder, relative(parent(path), part.folder).partition("/")[0])
    return top if part.files.zone(top) == "tests" else part.folder


def _record(part: ScannedPart, shares_folder: bool) -> Part:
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
        source_folders=part.source_folders() if shares_folder else [],
        unsure=part.unsure,
        only_scripts=_is_only_scripts(part),
        launchers=part.launchers,
    )
