"""Composer projects: Laravel, Symfony and other apps, and packages."""

from collections.abc import Iterator
from typing import Any

from stnl.evidence.project.detection import Recipe, ScannedPart, line_of, parts_for
from stnl.evidence.project.file_index import FileIndex, strings, table


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    for part in parts_for(files, "php"):
        composer = files.json(part.manifest)
        part.name = "".join(strings(composer.get("name")))
        part.needs = list(table(composer, "require"))
        part.stack = ["PHP"]
        # PHP has no server process of its own: an entry script is what tells an app from a package.
        entry = files.has(part.folder, *part.listed("server_entries"))
        part.standalone = not files.above(part.folder, *part.listed("server_entries"))
        if entry:
            part.add_surface_for("server", part.uses("server"))
            if entry.endswith(".php"):
                part.add_surface("server", f"{entry} answers web requests", entry)
        elif not part.name:
            part.add_surface_in_code("server", "script")
        part.detect_pages()
        part.detect_storage(is_library=part.standalone)
        migrations = files.has(part.folder, *part.listed("migrations"))
        if entry and migrations in files.tree.folders:
            part.add_surface("persistence", f"{migrations} holds migrations", files.under(migrations)[0], [migrations])
        tools = list(table(composer, "require-dev"))
        tests = ["php artisan test"] if entry.endswith("artisan") else part.implies(tools, "implies_test")[:1]
        part.implied = [*tests, *part.implies(tools)]
        part.recipes = list(_scripts(part, table(composer, "scripts")))
        yield part


def _scripts(part: ScannedPart, scripts: dict[str, Any]) -> Iterator[Recipe]:
    for name, script in scripts.items():
        body = [_as_shell(step) for step in strings(script)]
        line = line_of(part.files.text(part.manifest)[:50_000], f'"{name}"')
        yield Recipe("composer", part.folder, name, f"composer {name}", body, part.manifest, line, part.folder)


def _as_shell(step: str) -> str:
    """`@php` and `@composer` stand for those programs, and any other `@name` for another script."""
    if step.startswith(("@php ", "@composer ")):
        return step[1:]
    return "" if step.startswith("@putenv") else f"composer run {step[1:]}" if step.startswith("@") else step
