"""Whether a Node package is a web client, a server or both, and which of its folders are whose."""

import re
from typing import Any

from stnl.evidence.project.detection import ScannedPart
from stnl.evidence.project.file_index import table
from stnl.repo.paths import basename, depth, join, parent
from stnl.text.wordlists import fits

_MIN_LIBRARY_COMPONENTS = 5
_MAX_FILES_READ = 80
_MAX_FOLDER_FILES = 200
_MIN_SERVER_FILES = 3
_MAX_STATIC_LINES = 200
_SERVES_FILES = r"\.static\(|sendFile\(|[Ss]erve-?[Ss]tatic|@fastify/static|koa-static|[a-z]RequestHandler\("
_HAS_ROUTES = (
    r"""\.(?:post|put|patch|delete|route|listen\w+)\(\s*['"`{]|Router\(|\.get\(\s*['"`]/(?!health|ping|status|index)\w"""
    r"""|['"]\.{1,2}/[\w/.-]*(?:[Rr]oute|api|[Cc]ontroller)"""
)


def detect_surfaces(part: ScannedPart, package: dict[str, Any], is_library: bool) -> None:
    runtime = list(table(package, "dependencies"))
    _detect_client(part, package, is_library)
    _detect_server(part, package, runtime, is_library)
    server, client = part.surfaces.get("server"), part.surfaces.get("web_ui")
    if server and client and _has_only_routes(part):
        del part.surfaces["web_ui"]
    elif server and client and part.folder in client["folders"]:
        server["folders"] = _server_paths(part)
    # A library's development dependencies are what it is tested against.
    needs = runtime if is_library and not server else part.needs
    part.add_surface_for("persistence", part.uses("persistence_driver", needs))
    part.detect_storage(needs)


def _detect_client(part: ScannedPart, package: dict[str, Any], is_library: bool) -> None:
    files = part.files
    if part.uses("mobile") or part.uses("native_shells"):
        shells = ("ios", "android", "macos", "windows", "platforms")
        files.native_shells.update(join(part.folder, name) for name in shells)
    if part.uses("mobile") and not part.uses("web_app") and not (is_library and "react-dom" in part.needs):
        part.stack.append(part.uses("mobile"))
        part.mobile = not is_library
        part.standalone |= part.mobile
        return
    components = len(part.sources_ending("components"))
    page = files.has(part.folder, *part.listed("pages"))
    framework = part.uses("web_app") * (not is_library or bool(components)) or part.uses("web")
    is_app = bool(page or part.uses("web_app")) and not (is_library and components < 2)
    # Components beside a database driver are mails or documents, unless there is a page to show them on.
    is_for_server = part.uses("persistence_driver", table(package, "dependencies")) and not part.uses("server")
    if (part.uses("not_web") and not is_app) or (is_for_server and not page and (is_library or not is_app)):
        return
    if framework and (is_app or components >= (_MIN_LIBRARY_COMPONENTS if is_library else 2)):
        # Beside another ecosystem's manifest, the client is only the folders that hold the scripts.
        is_guest = files.has(part.folder, *part.listed("host_manifests"))
        part.add_surface_for("web_ui", framework, part.source_folders() if is_guest else ())
        if part.uses("design_system"):
            part.design_system = f"{part.manifest} depends on {part.uses('design_system')}"
        elif is_library and "peerDependencies" in package:
            part.design_system = f"{part.manifest} is a library of UI components"
    elif page and not is_library:
        part.add_surface("web_ui", f"{page} is a web page", page)


def _detect_server(part: ScannedPart, package: dict[str, Any], runtime: list[str], is_library: bool) -> None:
    is_started = any(name in table(package, "scripts") for name in ("start", "serve", "start:prod", "deploy"))
    is_product = not part.standalone and not is_library
    if is_product or (is_started and (part.is_deployed() or part.uses("persistence_driver", runtime))):
        framework = part.uses("server", runtime)
        if framework and _only_serves_files(part, framework):
            framework = ""
        part.add_surface_for("server", framework or part.uses("server_platform"))
        part.detect_pages()
    is_plugin = part.uses("web_app", table(package, "peerDependencies"))
    if part.uses("web_app") and "web_ui" in part.surfaces and not is_plugin:
        routes = tuple(f"{path}/" for path in _folders(part, "web_server_folders"))
        if found := [path for path in part.code.sources if path.startswith(routes)] or _handlers(part):
            part.add_surface("server", f"{found[0]} runs on the server", found[0])
        part.add_surface_for("server", part.uses("persistence_driver"))
        if "server" not in part.surfaces and (action := part.find_in_code("actions")):
            part.add_surface("server", f"{action[0]} runs on the server", action[0], line=action[1])


def _only_serves_files(part: ScannedPart, framework: str) -> bool:
    """A few lines that hand out a web app's build are part of that app."""
    is_possible = "web_ui" in part.surfaces or len(part.code.sources) <= 2
    if not is_possible or part.uses("persistence_driver"):
        return False
    text = "\n".join(map(part.files.source, _importing(part, [framework], part.code.sources)))
    return (
        text.count("\n") < _MAX_STATIC_LINES
        and bool(re.search(_SERVES_FILES, text))
        and not re.search(_HAS_ROUTES, text)
    )


def _has_only_routes(part: ScannedPart) -> bool:
    return bool(part.uses("web_app") and _handlers(part)) and not part.sources_ending("components")


def _server_paths(part: ScannedPart) -> list[str]:
    """In a package that is both, the server has the folders named for it, its handlers and what uses its libraries."""
    folders = _folders(part, "web_server_folders") + _folders(part, "server_folders")
    folders += [folder for folder in _folders(part, "either_folders") if _is_mainly_for_server(part, folder)]
    inside = tuple(f"{folder}/" for folder in folders)
    libraries = [name for name in (part.uses("server"), part.uses("persistence_driver")) if name]
    users = _importing(part, libraries, part.code.sources)
    found = [path for path in [*_handlers(part), *users] if not path.startswith(inside)]
    return [*folders, *found] or [part.surfaces["server"]["path"]] * bool(part.uses("web_app"))


def _is_mainly_for_server(part: ScannedPart, folder: str) -> bool:
    """Helpers that suit both sides lie among a server's modules, so a third of the files is enough."""
    sources = [path for path in part.code.sources if path.startswith(f"{folder}/")]
    libraries = [
        name for name in part.needs if part.uses("server_only", [name]) or part.uses("persistence_driver", [name])
    ]
    found = len(_importing(part, ["server-only", *libraries], sources, _MAX_FOLDER_FILES))
    return found >= _MIN_SERVER_FILES and 3 * found >= min(len(sources), _MAX_FOLDER_FILES)


def _folders(part: ScannedPart, section: str) -> list[str]:
    return [path for name in part.listed(section) if (path := join(part.folder, name)) in part.files.tree.folders]


def _handlers(part: ScannedPart) -> list[str]:
    patterns = part.listed("web_server_files")
    named = (path for path in part.code.sources if any(fits(basename(path), each) for each in patterns))
    return [path for path in named if not basename(path).startswith("route.") or "/app/" in f"/{path}"]


def _importing(part: ScannedPart, libraries: list[str], among: list[str], most: int = _MAX_FILES_READ) -> list[str]:
    """The shallowest sources, components aside, that import more than types from one of these."""
    if not libraries:
        return []
    names = "|".join(map(re.escape, libraries))
    imports = re.compile(
        rf"""(?m)^(?!import[^\n]{{0,200}}\btype )[^\n'"]{{0,200}}(?:from |import |require\()['"](?:{names})['"/]"""
    )
    plain = set(among).difference(part.sources_ending("components"))
    nearest = sorted(plain, key=lambda path: (depth(parent(path)), path))[:most]
    return [path for path in nearest if imports.search(part.files.source(path))]
