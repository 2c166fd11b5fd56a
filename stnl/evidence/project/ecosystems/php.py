"""Composer projects: Laravel, Symfony and other apps, and packages."""

from collections.abc import Iterator
from typing import Any

from stnl.evidence.project.detection import Draft, Recipe, drafts_for, line_of
from stnl.evidence.project.file_index import Survey, strings, table


def scan(survey: Survey) -> Iterator[Draft]:
    for draft in drafts_for(survey, "php", survey.named("composer.json")):
        composer = survey.json(draft.manifest)
        draft.name = "".join(strings(composer.get("name")))
        draft.needs = list(table(composer, "require"))
        draft.stack = ["PHP"]
        # PHP has no server process of its own: an entry script is what tells an app from a package.
        entry = survey.has(draft.folder, *draft.listed("server.entries"))
        draft.standalone = not entry
        if entry:
            draft.show_dependency("server", draft.uses("server"))
            if entry.endswith(".php"):
                draft.show("server", f"{entry} answers web requests", entry)
            draft.show_pages()
        draft.show_storage()
        if entry and (migrations := survey.has(draft.folder, "database/migrations", "migrations", "config/Migrations")):
            draft.show("persistence", f"{migrations} holds migrations", survey.under(migrations)[0], [migrations])
        tools = list(table(composer, "require-dev"))
        tests = ["php artisan test"] if entry.endswith("artisan") else draft.implies(tools, "implies.test")[:1]
        draft.implied = [*tests, *draft.implies(tools)]
        draft.recipes = list(_scripts(draft, table(composer, "scripts")))
        yield draft


def _scripts(draft: Draft, scripts: dict[str, Any]) -> Iterator[Recipe]:
    for name, script in scripts.items():
        body = [_as_shell(step) for step in strings(script)]
        line = line_of(draft.survey.text(draft.manifest)[:50_000], f'"{name}"')
        yield Recipe("composer", draft.folder, name, f"composer {name}", body, draft.manifest, line, draft.folder)


def _as_shell(step: str) -> str:
    """`@php` and `@composer` stand for those programs, and any other `@name` for another script."""
    if step.startswith(("@php ", "@composer ")):
        return step[1:]
    return "" if step.startswith("@putenv") else f"composer run {step[1:]}" if step.startswith("@") else step
