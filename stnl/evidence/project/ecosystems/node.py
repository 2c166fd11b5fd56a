"""Node: npm, pnpm, yarn and bun, with workspaces, web frameworks and React Native."""

from collections.abc import Iterator
from typing import Any

from stnl.evidence.project.detection import Recipe, ScannedPart, line_of, parts_for
from stnl.evidence.project.file_index import FileIndex, strings, table
from stnl.repo.paths import basename, join, upwards
from stnl.text.wordlists import fits

_MIN_LIBRARY_COMPONENTS = 5


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    for part in parts_for(files, "node", files.named("package.json")):
        package = files.json(part.manifest)
        runtime = list(table(package, "dependencies"))
        part.needs = [*runtime, *table(package, "devDependencies"), *table(package, "peerDependencies")]
        part.name = "".join(strings(package.get("name")))
        is_library = _is_library(package)
        part.standalone = "bin" in package or (is_library and not package.get("private"))
        part.docs_site = not is_library and _is_docs_site(part)
        manager = _manager(part)
        part.stack = ["TypeScript" if "typescript" in part.needs else "JavaScript", manager]
        part.recipes = list(_scripts(part, table(package, "scripts"), manager))
        part.launcher = dict(entry.split(" ", 1) for entry in part.listed("exec"))[manager]
        part.implied = _implied(part)
        if part.code.sources:
            _detect_client(part, package, is_library)
            _detect_server(part, package, runtime, is_library)
            _detect_storage(part, runtime, is_library)
        yield part


def _is_library(package: dict[str, Any]) -> bool:
    """`main` shows nothing, since `npm init` writes one."""
    return any(key in package for key in ("exports", "types", "typings", "module", "files", "peerDependencies"))


def _is_docs_site(part: ScannedPart) -> bool:
    """A generator among the dependencies of a product's root builds its `docs/`; the root is still the product."""
    is_root_of_more = part.folder == "." and part.files.has(".", "docs", "doc", "packages")
    return bool(part.uses("docs_site")) and not is_root_of_more and not part.uses("persistence_driver")


def _detect_client(part: ScannedPart, package: dict[str, Any], is_library: bool) -> None:
    files = part.files
    components = [path for path in part.code.sources if path.endswith(tuple(part.listed("components")))]
    if part.uses("mobile") or part.uses("native_shells"):
        files.native_shells.update(
            join(part.folder, name) for name in ("ios", "android", "macos", "windows", "platforms")
        )
    if part.uses("mobile") and not part.uses("web_app") and not (is_library and "react-dom" in part.needs):
        part.stack.append(part.uses("mobile"))
        part.mobile = not is_library
        part.standalone |= part.mobile
        return
    page = files.has(part.folder, "index.html", "public/index.html", "src/index.html", "src/app.html", "angular.json")
    framework = part.uses("web_app") * (not is_library or bool(components)) or part.uses("web")
    is_app = bool(page or part.uses("web_app")) and not (is_library and len(components) < 2)
    if part.uses("not_web") and not is_app:
        return
    if framework and (is_app or len(components) >= (_MIN_LIBRARY_COMPONENTS if is_library else 2)):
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
    scripts = table(package, "scripts")
    is_started = any(name in scripts for name in ("start", "serve", "start:prod", "deploy"))
    is_product = not part.standalone and not is_library
    if is_product or (is_started and (part.is_deployed() or part.uses("persistence_driver", runtime))):
        part.add_surface_for("server", part.uses("server", runtime) or part.uses("server_platform"))
        part.detect_pages()
    if part.uses("web_app") and "web_ui" in part.surfaces:
        routes = [path for name in part.listed("web_server_folders") if (path := part.files.has(part.folder, name))]
        patterns = part.listed("web_server_files")
        handlers = [path for path in part.code.sources if any(fits(basename(path), each) for each in patterns)]
        handlers = [path for path in handlers if not basename(path).startswith("route.") or "/app/" in f"/{path}"]
        in_routes = [path for path in part.code.sources if path.startswith(tuple(f"{route}/" for route in routes))]
        if found := in_routes or handlers:
            part.add_surface("server", f"{found[0]} runs on the server", found[0], routes)
        part.add_surface_for("server", part.uses("persistence_driver"))


def _detect_storage(part: ScannedPart, runtime: list[str], is_library: bool) -> None:
    """A library's development dependencies are what it is tested against."""
    needs = part.needs
    part.needs = runtime if is_library and "server" not in part.surfaces else needs
    part.add_surface_for("persistence", part.uses("persistence_driver"))
    part.detect_storage()
    part.needs = needs


def _manager(part: ScannedPart) -> str:
    """The nearest `packageManager` field or lock file decides."""
    locks = dict(entry.split() for entry in part.listed("locks"))
    for folder in upwards(part.folder):
        manifest = part.files.has(folder, "package.json")
        named = "".join(strings(part.files.json(manifest).get("packageManager"))) if manifest else ""
        if named.partition("@")[0] in locks.values():
            return named.partition("@")[0]
        if lock := part.files.has(folder, *locks):
            return locks[basename(lock)]
    return "npm"


def _scripts(part: ScannedPart, scripts: dict[str, Any], manager: str) -> Iterator[Recipe]:
    text = part.files.text(part.manifest)
    start = max(text.find('"scripts"'), 0)
    first_line, text = text.count("\n", 0, start), text[start:]
    for name, script in scripts.items():
        before, after = (strings(scripts.get(hook + name)) for hook in ("pre", "post"))
        has_verb = manager == "bun" or (manager == "npm" and name != "test") or name in part.listed("builtins")
        run = f"{manager} run {name}" if has_verb else f"{manager} {name}"
        body, line = [*before, *after, *strings(script)], first_line + line_of(text[:20_000], f'"{name}"')
        yield Recipe("package", part.folder, name, run, body, part.manifest, line, part.folder, forwards=True)


def _implied(part: ScannedPart) -> list[str]:
    """With project references, or with components that it cannot read, a bare tsc would check nothing."""
    config = part.files.has(part.folder, "tsconfig.json") if "typescript" in part.needs else ""
    is_plain = config and '"references"' not in part.files.text(config) and not part.uses("own_type_checker")
    return part.implies(part.needs) + (["tsc --noEmit"] if is_plain and part.code.sources else [])
