"""Node: npm, pnpm, yarn and bun, with workspaces, web frameworks and React Native."""

from collections.abc import Iterator
from typing import Any

from stnl.evidence.project.detection import Draft, Recipe, drafts_for, line_of
from stnl.evidence.project.file_index import Survey, strings, table
from stnl.repo.paths import basename, join, upwards
from stnl.text.wordlists import fits

_MIN_LIBRARY_COMPONENTS = 5


def scan(survey: Survey) -> Iterator[Draft]:
    for draft in drafts_for(survey, "node", survey.named("package.json")):
        package = survey.json(draft.manifest)
        runtime = list(table(package, "dependencies"))
        draft.needs = [*runtime, *table(package, "devDependencies"), *table(package, "peerDependencies")]
        draft.name = "".join(strings(package.get("name")))
        is_library = _is_library(package)
        draft.standalone = "bin" in package or (is_library and not package.get("private"))
        draft.docs_site = not is_library and _is_docs_site(draft)
        manager = _manager(draft)
        draft.stack = ["TypeScript" if "typescript" in draft.needs else "JavaScript", manager]
        draft.recipes = list(_scripts(draft, table(package, "scripts"), manager))
        draft.launcher = dict(entry.split(" ", 1) for entry in draft.listed("exec"))[manager]
        draft.implied = _implied(draft)
        if draft.code.sources:
            _show_client(draft, package, is_library)
            _show_server(draft, package, runtime, is_library)
            _show_storage(draft, runtime, is_library)
        yield draft


def _is_library(package: dict[str, Any]) -> bool:
    """`main` shows nothing, since `npm init` writes one."""
    return any(key in package for key in ("exports", "types", "typings", "module", "files", "peerDependencies"))


def _is_docs_site(draft: Draft) -> bool:
    """A generator among the dependencies of a product's root builds its `docs/`; the root is still the product."""
    is_root_of_more = draft.folder == "." and draft.survey.has(".", "docs", "doc", "packages")
    return bool(draft.uses("docs_site")) and not is_root_of_more and not draft.uses("persistence.driver")


def _show_client(draft: Draft, package: dict[str, Any], is_library: bool) -> None:
    survey = draft.survey
    components = [path for path in draft.code.sources if path.endswith(tuple(draft.listed("components")))]
    if draft.uses("mobile") or draft.uses("native_shells"):
        survey.shells.update(join(draft.folder, name) for name in ("ios", "android", "macos", "windows", "platforms"))
    if draft.uses("mobile") and not draft.uses("web.app") and not (is_library and "react-dom" in draft.needs):
        draft.stack.append(draft.uses("mobile"))
        draft.mobile = not is_library
        draft.standalone |= draft.mobile
        return
    page = survey.has(draft.folder, "index.html", "public/index.html", "src/index.html", "src/app.html", "angular.json")
    framework = draft.uses("web.app") * (not is_library or bool(components)) or draft.uses("web")
    is_app = bool(page or draft.uses("web.app")) and not (is_library and len(components) < 2)
    if draft.uses("not_web") and not is_app:
        return
    if framework and (is_app or len(components) >= (_MIN_LIBRARY_COMPONENTS if is_library else 2)):
        # Beside another ecosystem's manifest, the client is only the folders that hold the scripts.
        is_guest = survey.has(draft.folder, *draft.listed("host_manifests"))
        draft.show_dependency("web_ui", framework, draft.source_folders() if is_guest else ())
        if draft.uses("design_system"):
            draft.design_system = f"{draft.manifest} depends on {draft.uses('design_system')}"
        elif is_library and "peerDependencies" in package:
            draft.design_system = f"{draft.manifest} is a library of UI components"
    elif page and not is_library:
        draft.show("web_ui", f"{page} is a web page", page)


def _show_server(draft: Draft, package: dict[str, Any], runtime: list[str], is_library: bool) -> None:
    scripts = table(package, "scripts")
    is_started = any(name in scripts for name in ("start", "serve", "start:prod", "deploy"))
    is_product = not draft.standalone and not is_library
    if is_product or (is_started and (draft.is_deployed() or draft.uses("persistence.driver", runtime))):
        draft.show_dependency("server", draft.uses("server", runtime) or draft.uses("server.platform"))
        draft.show_pages()
    if draft.uses("web.app") and "web_ui" in draft.signs:
        routes = [path for name in draft.listed("web.server_folders") if (path := draft.survey.has(draft.folder, name))]
        patterns = draft.listed("web.server_files")
        handlers = [path for path in draft.code.sources if any(fits(basename(path), each) for each in patterns)]
        handlers = [path for path in handlers if not basename(path).startswith("route.") or "/app/" in f"/{path}"]
        in_routes = [path for path in draft.code.sources if path.startswith(tuple(f"{route}/" for route in routes))]
        if found := in_routes or handlers:
            draft.show("server", f"{found[0]} runs on the server", found[0], routes)
        draft.show_dependency("server", draft.uses("persistence.driver"))


def _show_storage(draft: Draft, runtime: list[str], is_library: bool) -> None:
    """A library's development dependencies are what it is tested against."""
    needs = draft.needs
    draft.needs = runtime if is_library and "server" not in draft.signs else needs
    draft.show_dependency("persistence", draft.uses("persistence.driver"))
    draft.show_storage()
    draft.needs = needs


def _manager(draft: Draft) -> str:
    """The nearest `packageManager` field or lock file decides."""
    locks = dict(entry.split() for entry in draft.listed("locks"))
    for folder in upwards(draft.folder):
        manifest = draft.survey.has(folder, "package.json")
        named = "".join(strings(draft.survey.json(manifest).get("packageManager"))) if manifest else ""
        if named.partition("@")[0] in locks.values():
            return named.partition("@")[0]
        if lock := draft.survey.has(folder, *locks):
            return locks[basename(lock)]
    return "npm"


def _scripts(draft: Draft, scripts: dict[str, Any], manager: str) -> Iterator[Recipe]:
    text = draft.survey.text(draft.manifest)
    start = max(text.find('"scripts"'), 0)
    first_line, text = text.count("\n", 0, start), text[start:]
    for name, script in scripts.items():
        before, after = (strings(scripts.get(hook + name)) for hook in ("pre", "post"))
        has_verb = manager == "bun" or (manager == "npm" and name != "test") or name in draft.listed("builtins")
        run = f"{manager} run {name}" if has_verb else f"{manager} {name}"
        body, line = [*before, *after, *strings(script)], first_line + line_of(text[:20_000], f'"{name}"')
        yield Recipe("package", draft.folder, name, run, body, draft.manifest, line, draft.folder, forwards=True)


def _implied(draft: Draft) -> list[str]:
    """With project references, or with components that it cannot read, a bare tsc would check nothing."""
    config = draft.survey.has(draft.folder, "tsconfig.json") if "typescript" in draft.needs else ""
    is_plain = config and '"references"' not in draft.survey.text(config) and not draft.uses("own_type_checker")
    return draft.implies(draft.needs) + (["tsc --noEmit"] if is_plain and draft.code.sources else [])
