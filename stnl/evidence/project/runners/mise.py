"""mise's tasks, in its config and in its task folders."""

import posixpath
from collections.abc import Iterator
from typing import Any

from stnl.evidence.project.detection import Recipe, line_of
from stnl.evidence.project.file_index import FileIndex, strings, table
from stnl.repo.paths import join, relative

_CONFIGS = (
    "mise.toml",
    ".mise.toml",
    "mise/config.toml",
    ".mise/config.toml",
    ".config/mise.toml",
    ".config/mise/config.toml",
)
_FOLDERS = ["mise-tasks", ".mise-tasks", ".mise/tasks", ".config/mise/tasks", "mise/tasks"]


def scan(files: FileIndex, folders: list[str]) -> Iterator[Recipe]:
    for folder in folders:
        if not (config := files.has(folder, *_CONFIGS)):
            continue
        yield from _recipes(files, config, folder, table(files.toml(config), "tasks"))
        for name in strings(table(files.toml(config), "task_config").get("includes")) or _FOLDERS:
            place = join(folder, name)
            for path in [place] if place in files.tree.file_set else files.under(place):
                if path.endswith(".toml"):
                    yield from _recipes(files, path, folder, files.toml(path))
                else:
                    yield _of_script(files.source(path), path, folder, relative(path, place))


def _recipes(files: FileIndex, path: str, folder: str, tasks: dict[str, Any]) -> Iterator[Recipe]:
    for name, task in tasks.items():
        settings = task if isinstance(task, dict) else {"run": task}
        steps = settings.get("run")
        called = [*strings(settings.get("depends"))]
        for step in map(table, steps if isinstance(steps, list) else ()):
            called += [*strings(step.get("task")), *strings(step.get("tasks"))]
        body = [f"mise run {each}" for each in called]
        body += [f"set -e\n{text}" for text in [*strings(steps), *strings(settings.get("file"))]]
        cwd = join(folder, "".join(strings(settings.get("dir"))).replace("{{config_root}}", ".") or ".")
        line = line_of(files.text(path), f"tasks.{name}]", f'"{name}"', f"{name} =")
        run, hazard = f"mise run {name}" * (not settings.get("hide")), "interactive" * ("confirm" in settings)
        yield Recipe("mise", folder, name, run, body, path, line, folder if "{" in cwd else cwd, hazard=hazard)
        for alias in strings(settings.get("alias")):
            yield Recipe("mise", folder, alias, "", [f"mise run {name}"], path, line, folder)


def _of_script(text: str, path: str, folder: str, inner: str) -> Recipe:
    name = posixpath.splitext(inner)[0].removesuffix("/_default").replace("/", ":")
    body = text if text.partition("\n")[0].endswith("sh") else "unread"
    return Recipe("mise", folder, name, f"mise run {name}", [body], path, 1, folder)
