"""Turns the ecosystems' drafts into the product's parts, each with the surfaces that own it."""

from stnl.evidence.project.detection import Draft
from stnl.evidence.project.records import Part
from stnl.evidence.records import SurfaceName
from stnl.repo.paths import basename, depth, join, parent, relative, within
from stnl.text.wordlists import words

APPS: tuple[SurfaceName, ...] = ("server", "ios", "web_ui")

# Beside an app, a few files with a manifest, or more without one, are taken for its tooling.
_MIN_FILES, _MIN_LOOSE_FILES = 5, 20


def set_aside(drafts: list[Draft]) -> list[str]:
    """The folders of docs sites, and of the home page of a library or tool."""
    pages = [draft for draft in drafts if basename(draft.folder).lower() in words("layout", "home_page")]
    pages = [draft for draft in pages if "persistence" not in draft.signs]
    rest = [draft for draft in drafts if draft not in pages and not draft.docs_site]
    is_for_tool = any(draft.code.sources and draft.ecosystem != "other" for draft in rest) and not any(
        "server" in draft.signs for draft in rest
    )
    sites = [draft for draft in drafts if draft.docs_site and draft.folder != "."]
    return sorted({draft.folder for draft in [*sites, *(pages if is_for_tool else ())]})


def assign_owners(drafts: list[Draft]) -> list[Part]:
    for draft in drafts:
        if draft.survey.zone(draft.folder) == "tests" or draft.docs_site:
            draft.signs.clear()
            draft.code.sources = []
    apps = [draft for draft in drafts if _apps_of(draft)]
    _share_with_dependencies(drafts)
    for draft in drafts:
        if draft.code.sources and not _apps_of(draft):
            _adopt(draft, apps)
        if draft.code.tests:
            folders = sorted({_test_folder(draft, path) for path in draft.code.tests})
            draft.show("tests", f"{draft.code.tests[0]} is a test", draft.code.tests[0], folders)
    _drop_tooling(drafts)
    return [_part(draft) for draft in sorted(drafts, key=lambda draft: (depth(draft.folder), draft.folder))]


def _apps_of(draft: Draft) -> list[SurfaceName]:
    return [surface for surface in APPS if surface in draft.signs]


def _share_with_dependencies(drafts: list[Draft]) -> None:
    """A library of the repository belongs to each app that depends on it."""
    libraries = {(each.ecosystem, each.name): each for each in drafts if each.code.sources and not _apps_of(each)}
    pending = [(draft, surface) for draft in drafts for surface in _apps_of(draft)]
    while pending:
        user, surface = pending.pop()
        for library in filter(None, (libraries.get((user.ecosystem, name)) for name in user.needs)):
            if surface not in library.signs and not library.mobile and _suits(library, surface, user):
                library.show(surface, f"{user.manifest} depends on it", library.manifest)
                library.is_shared = True
                pending.append((library, surface))


def _suits(library: Draft, surface: SurfaceName, user: Draft) -> bool:
    """Of an app that is both server and web UI, a library serves the UI if it uses a UI framework, else the server."""
    is_for_web = bool(library.uses("web"))
    return not is_for_web if surface == "server" else is_for_web or "server" not in user.signs


def _has_styles(draft: Draft) -> bool:
    styles = draft.survey.ending(*words("layout", "styles"))
    own = [path for path in styles if within(path, draft.folder) and ".min." not in path]
    return sum(draft.survey.source_zone(parent(path), draft.folder) == "product" for path in own) >= _MIN_FILES


def _adopt(draft: Draft, apps: list[Draft]) -> None:
    """A module belongs to an app of its ecosystem, and scripts to the app that they lie in. The rest is `code`."""
    kin = [app for app in apps if app.ecosystem == draft.ecosystem]
    is_scripts = draft.ecosystem == "node" and not draft.standalone
    hosts = [app for app in apps if is_scripts and within(draft.folder, app.folder)]
    if kin and not draft.standalone:
        if draft.folder == "." and not _is_sizable(draft):
            return
        surface = next(surface for surface in APPS if any(surface in app.signs for app in kin))
        draft.show(surface, f"{draft.manifest} is a module beside {kin[0].manifest}", draft.manifest)
        draft.is_shared = True
    elif hosts:
        if any("web_ui" in host.signs for host in hosts) or (_is_sizable(draft) and _has_styles(draft)):
            reason = f"{draft.manifest} builds scripts for the server's pages"
            draft.show("web_ui", reason, draft.manifest, draft.source_folders())
            draft.is_shared = True
    else:
        kind = "a mobile app" if draft.mobile else "code"
        reason = f"{draft.code.sources[0]} is {kind} outside any server, web UI or native iOS app"
        folders = {_top_folder(draft, path) for path in draft.code.sources} if apps else ()
        draft.show("code", reason, draft.code.sources[0], sorted(folders))


def _drop_tooling(drafts: list[Draft]) -> None:
    """Code is tooling when it is small, beside a real product, and no module of that product's build."""
    real = [draft for draft in drafts if _apps_of(draft) or ("code" in draft.signs and _is_sizable(draft))]
    with_code = {draft.ecosystem for draft in real if "code" in draft.signs and draft.ecosystem != "node"}
    for draft in drafts:
        is_outweighed = draft.ecosystem == "other" and any(each.code.sources for each in drafts if each is not draft)
        if (real or is_outweighed) and not _is_sizable(draft) and draft.ecosystem not in with_code:
            draft.signs.pop("code", None)


def _is_sizable(draft: Draft) -> bool:
    if draft.ecosystem != "other":
        return draft.mobile or len(draft.code.sources) >= _MIN_FILES or bool(draft.standalone and draft.code.tests)
    incidental = tuple(draft.listed("incidental"))
    return sum(not path.endswith(incidental) for path in draft.code.sources) >= _MIN_LOOSE_FILES


def _is_slight(draft: Draft) -> bool:
    incidental = tuple(draft.listed("incidental"))
    is_few = len(draft.code.sources) < _MIN_FILES and all(path.endswith(incidental) for path in draft.code.sources)
    return is_few and set(draft.signs) == {"code"}


def _top_folder(draft: Draft, path: str) -> str:
    """Beside an app, code at the root owns only its own top folders."""
    return draft.folder if draft.folder != "." else path.partition("/")[0]


def _test_folder(draft: Draft, path: str) -> str:
    top = join(draft.folder, relative(parent(path), draft.folder).partition("/")[0])
    return top if draft.survey.zone(top) == "tests" else draft.folder


def _part(draft: Draft) -> Part:
    return Part(
        folder=draft.folder,
        ecosystem=draft.ecosystem,
        name=draft.name,
        manifest=draft.manifest,
        stack=list(dict.fromkeys(draft.stack)),
        signs=draft.signs,
        mobile=draft.mobile,
        shared=draft.is_shared,
        size=len(draft.code.sources),
        slight=_is_slight(draft),
        launcher=draft.launcher,
    )
