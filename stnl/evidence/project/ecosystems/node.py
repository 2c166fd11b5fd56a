"""Node and Deno: npm, pnpm, yarn, bun and deno, with workspaces."""

import re
from collections.abc import Iterator
from typing import Any

from stnl.evidence.project.detection import Recipe, ScannedPart, line_of, parts_for
from stnl.evidence.project.ecosystems.node_apps import detect_surfaces
from stnl.evidence.project.file_index import FileIndex, strings, table
from stnl.evidence.project.runners.ci import ci_files
from stnl.evidence.project.yamlfile import read_leaves
from stnl.repo.paths import parent

_DENO = ("deno.json", "deno.jsonc")
_NO_NEXT_LINT = 16
_MAX_SITE_TESTS = 20


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    managers: dict[str, str] = {}
    for part in parts_for(files, "node"):
        package = files.json(part.manifest)
        part.needs = [name for key in part.listed("dependency_keys") for name in table(package, key)]
        part.dev_needs = set(table(package, "devDependencies")).difference(table(package, "dependencies"))
        part.name = "".join(strings(package.get("name")))
        is_library = _is_library(package)
        is_program = "bin" in package or "vscode" in table(package, "engines")
        part.standalone = is_program or (is_library and not package.get("private"))
        part.docs_site = not is_library and _is_docs_site(part)
        manager = "deno" if part.manifest.endswith(_DENO) else _manager(part, part.folder, managers)
        part.stack = ["TypeScript" if "typescript" in part.needs or manager == "deno" else "JavaScript", manager]
        part.recipes = list(_scripts(part, part.manifest, manager))
        if manager == "deno" and (config := files.has(part.folder, *_DENO)) not in ("", part.manifest):
            part.recipes = [*_scripts(part, config, manager), *part.recipes]
        part.launchers = {"": part.pairs("launchers")[manager]}
        part.implied = _implied(part, manager)
        if part.code.sources:
            detect_surfaces(part, package, is_library)
        if manager == "deno" and not is_library:
            part.add_surface_in_code("server", "deno_server")
        yield part


def _is_library(package: dict[str, Any]) -> bool:
    """`main` shows nothing, since `npm init` writes one."""
    return any(key in package for key in ("exports", "types", "typings", "module", "files", "peerDependencies"))


def _is_docs_site(part: ScannedPart) -> bool:
    """A generator among the dependencies of a product's root builds its `docs/`; the root is still the product.

    So is an app that serves its own docs, which has many more tests than a site would.
    """
    is_root_of_more = part.folder == "." and part.files.has(".", "docs", "doc", "packages")
    is_configured = part.folder != "." and part.files.has(part.folder, *part.listed("docs_site_files"))
    is_product = is_root_of_more or len(part.code.tests) > _MAX_SITE_TESTS or part.uses("persistence_driver")
    return bool(part.uses("docs_site") or is_configured) and not is_product


def _manager(part: ScannedPart, folder: str, known: dict[str, str]) -> str:
    """The nearest `packageManager` field, `devEngines` or lock file decides."""
    if folder not in known:
        locks = part.pairs("locks")
        package = part.files.json(manifest) if (manifest := part.files.has(folder, "package.json")) else {}
        engines = table(package, "devEngines").get("packageManager")
        named = [each.partition("@")[0] for each in strings(package.get("packageManager"))]
        named += [table(each).get("name", "") for each in (engines if isinstance(engines, list) else [engines])]
        named += _used_first(part.files, [locks[lock] for lock in locks if part.files.has(folder, lock)])
        above = "npm" if folder == "." else _manager(part, parent(folder), known)
        known[folder] = next((name for name in named if name in locks.values()), above)
    return known[folder]


def _used_first(files: FileIndex, managers: list[str]) -> list[str]:
    """Of several lock files, one that CI has no use for is likely left over."""
    if len(set(managers)) < 2:
        return managers
    said = {word for path in ci_files(files) for word in files.source(path).split()}
    return sorted(managers, key=lambda manager: manager not in said)


def _scripts(part: ScannedPart, path: str, manager: str) -> Iterator[Recipe]:
    key = "tasks" if path.endswith(_DENO) else "scripts"
    scripts, text = table(part.files.json(path), key), part.files.text(path)
    start = max(text.find(f'"{key}"'), 0)
    first_line, text = text.count("\n", 0, start), text[start : start + 20_000]
    for name, script in scripts.items():
        hooks = [step for hook in ("pre", "post") for step in strings(scripts.get(hook + name))]
        needed = [f"deno task {each}" for each in strings(table(script).get("dependencies"))]
        body = [*hooks, *needed, *strings(table(script).get("command", script))]
        has_verb = manager == "bun" or (manager == "npm" and name != "test") or name in part.listed("builtins")
        run = f"deno task {name}" if manager == "deno" else f"{manager} {'run ' * has_verb}{name}"
        line = first_line + line_of(text, f'"{name}"')
        hazard = (
            "removed" if any("next lint" in each for each in body) and _major(part, "next") >= _NO_NEXT_LINT else ""
        )
        yield Recipe("package", part.folder, name, run, body, path, line, part.folder, forwards=True, hazard=hazard)


def _major(part: ScannedPart, name: str) -> int:
    """The least major version of a dependency, by the manifest or pnpm's catalog; 0 if they don't say."""
    package = part.files.json(part.manifest)
    wanted = "".join(each for key in part.listed("dependency_keys") for each in strings(table(package, key).get(name)))
    if wanted.startswith("catalog:") and (catalog := part.files.above(part.folder, "pnpm-workspace.yaml")):
        keys = {("catalogs", wanted.removeprefix("catalog:") or "default", name), (wanted.rstrip(":"), name)}
        wanted = "".join(leaf.value for leaf in read_leaves(part.files, catalog) if leaf.keys in keys)
    found = re.match(r"[\^~>= ]*(\d{1,4})", wanted)
    return int(found[1]) if found else 0


def _implied(part: ScannedPart, manager: str) -> list[str]:
    """With project references, or with components that it cannot read, a bare tsc would check nothing."""
    if manager == "deno":
        return part.implies(part.needs) + part.listed("deno_implies") * bool(part.files.above(part.folder, *_DENO))
    config = part.files.has(part.folder, "tsconfig.json") if "typescript" in part.needs else ""
    is_plain = config and '"references"' not in part.files.source(config) and not part.uses("own_type_checker")
    return [
        *part.implies(part.needs),
        *_built_in_runner(part),
        *["tsc --noEmit"] * bool(is_plain and part.code.sources),
    ]


def _built_in_runner(part: ScannedPart) -> list[str]:
    if not part.code.tests or any(recipe.name == "test" for recipe in part.recipes):
        return []
    return part.implies(re.findall(r"\w+:test\b", part.files.source(part.code.tests[0])), "built_in_runners")
