"""Whether a Node package is a web client, a server or both."""

import re
from typing import Any

from stnl.evidence.project.detection import ScannedPart
from stnl.evidence.project.ecosystems.node_server import (
    actions,
    folders_of,
    handlers,
    heads_of,
    import_of,
    server_paths,
)
from stnl.evidence.project.file_index import table
from stnl.repo.paths import join, parent

_MIN_LIBRARY_COMPONENTS = 5
_MAX_ROOT_FILES = 2
_MAX_STATIC_LINES = 200
_SERVES_FILES = r"\.static\(|sendFile\(|[Ss]erve-?[Ss]tatic|@fastify/static|koa-static|[a-z]RequestHandler\("
# A folder called `api` may also hold a client's calls.
_IS_FUNCTION = r"\breq\b|: Request\b|onRequest|handler|serve\("
_HAS_API = r"""['"`]/api/|['"]POST['"]"""
_HAS_ROUTES = (
    r"""\.(?:post|put|patch|delete|route|listen\w+)\(\s*['"`{]|Router\(|\.get\(\s*['"`]/(?!health|ping|status|index)\w"""
    r"""|['"]\.{1,2}/[\w/.-]*(?:[Rr]oute|api|[Cc]ontroller)"""
)


def detect_surfaces(part: ScannedPart, package: dict[str, Any], is_library: bool) -> None:
    runtime = list(table(package, "dependencies"))
    # A workspace's root may list the frameworks of all its members.
    if len(part.code.sources) > _MAX_ROOT_FILES or not _has_members(part, package):
        _detect_client(part, package, is_library)
        _detect_server(part, package, runtime, is_library)
    server, client = part.surfaces.get("server"), part.surfaces.get("web_ui")
    if server and client and _has_only_routes(part):
        del part.surfaces["web_ui"]
    elif server and client and (pages := _static_pages(part)):
        client["folders"] = [pages]
    elif server and client and part.folder in client["folders"]:
        named, part.unsure = server_paths(part)
        server["folders"] = [*named, *part.unsure] or [server["path"]] * bool(part.uses("web_app"))
    # A library's development dependencies are what it is tested against.
    needs = runtime if is_library and not server else part.needs
    part.add_surface_for("persistence", part.uses("persistence_driver", needs))
    part.detect_storage(needs, is_library)


def _static_pages(part: ScannedPart) -> str:
    """Pages that no framework or bundler builds are all of the client."""
    is_built = part.uses("web") or part.uses("web_app") or part.uses("bundlers")
    return "" if is_built or not (page := part.files.has(part.folder, "public/index.html")) else parent(page)


def _has_members(part: ScannedPart, package: dict[str, Any]) -> bool:
    is_workspace = "workspaces" in package or part.files.has(part.folder, "pnpm-workspace.yaml", "nx.json")
    return bool(is_workspace and part.files.named("package.json")[1:])


def _detect_client(part: ScannedPart, package: dict[str, Any], is_library: bool) -> None:
    files = part.files
    if part.uses("mobile") or part.uses("native_shells"):
        files.native_shells.update(join(part.folder, name) for name in part.listed("shell_folders"))
    if part.uses("mobile") and not part.uses("web_app") and not (is_library and "react-dom" in part.needs):
        part.stack.append(part.uses("mobile"))
        part.mobile = not is_library
        part.standalone |= part.mobile
        return
    components = len(part.sources_ending("components"))
    page = files.has(part.folder, *part.listed("pages")) or _bundled_page(part)
    framework = part.uses("web_app") * (not is_library or bool(components)) or part.uses("web")
    is_app = bool(page or part.uses("web_app")) and not (is_library and components < 2)
    # Components beside a database driver are mails or documents, unless there is a page to show them on.
    is_for_server = part.uses("persistence_driver", table(package, "dependencies")) and not part.uses("server")
    if (part.uses("not_web") and not is_app) or (is_for_server and not page and (is_library or not is_app)):
        return
    least = 2 if not is_library else 1 if components and part.styles() else _MIN_LIBRARY_COMPONENTS
    if framework and (is_app or components >= least):
        # Beside another ecosystem's manifest, the client is only the folders that hold the scripts.
        is_guest = files.has(part.folder, *part.listed("host_manifests"))
        part.add_surface_for("web_ui", framework, part.source_folders() if is_guest else ())
        if part.uses("design_system"):
            part.design_system = f"{part.manifest} depends on {part.uses('design_system')}"
        elif is_library and "peerDependencies" in package:
            part.design_system = f"{part.manifest} is a library of UI components"
    elif page and not is_library:
        part.add_surface("web_ui", f"{page} is a web page", page)


def _bundled_page(part: ScannedPart) -> str:
    """A bundler may be pointed at a page in any folder of sources."""
    folders = sorted({parent(path) for path in part.code.sources}) if part.uses("bundlers") else []
    return next(filter(None, (part.files.has(folder, "index.html") for folder in folders)), "")


def _detect_server(part: ScannedPart, package: dict[str, Any], runtime: list[str], is_library: bool) -> None:
    is_started = any(name in table(package, "scripts") for name in ("start", "serve", "start:prod", "deploy"))
    is_product = not part.standalone and not is_library
    is_run = package.get("private") and "dev" in table(package, "scripts") and part.find_in_code("listening")
    if is_product or is_run or (is_started and (part.is_deployed() or part.uses("persistence_driver", runtime))):
        framework = part.uses("server", runtime)
        is_for_members = framework and _has_members(part, package) and not _using(part, framework)
        if is_for_members or (framework and _only_serves_files(part, framework)):
            framework = ""
        part.add_surface_for("server", framework or part.uses("server_platform"))
        entry = part.find_in_code("bare_server") if is_product else None
        if entry and re.search(_HAS_API, part.files.source(entry[0])):
            part.add_surface_in_code("server", "bare_server")
        part.detect_pages()
    if "web_ui" not in part.surfaces or part.uses("web_app", table(package, "peerDependencies")):
        return
    routes = tuple(
        f"{path}/" for path in folders_of(part, "web_server_folders" if part.uses("web_app") else "functions")
    )
    found = [path for path in part.code.sources if path.startswith(routes)]
    if part.uses("web_app"):
        found = found or handlers(part) or actions(part)
    else:
        found = [path for path, head in heads_of(part, found).items() if re.search(_IS_FUNCTION, head)]
    if found:
        part.add_surface("server", f"{found[0]} runs on the server", found[0])
    if part.uses("web_app"):
        part.add_surface_for("server", part.uses("persistence_driver"))


def _only_serves_files(part: ScannedPart, framework: str) -> bool:
    """A few lines that hand out a web app's build are part of that app."""
    is_possible = "web_ui" in part.surfaces or len(part.code.sources) <= 2
    if not is_possible or part.uses("persistence_driver"):
        return False
    text = "\n".join(map(part.files.source, _using(part, framework)))
    return (
        text.count("\n") < _MAX_STATIC_LINES
        and bool(re.search(_SERVES_FILES, text))
        and not re.search(_HAS_ROUTES, text)
    )


def _using(part: ScannedPart, library: str) -> list[str]:
    imports = import_of([library])
    return [path for path, head in heads_of(part, part.code.sources).items() if imports.search(head)]


def _has_only_routes(part: ScannedPart) -> bool:
    return bool(part.uses("web_app") and handlers(part)) and not part.sources_ending("components")
