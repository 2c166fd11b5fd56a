"""Task's Taskfile.yml, with the files that it includes."""

from collections.abc import Iterator

from stnl.evidence.project.detection import Recipe
from stnl.evidence.project.file_index import FileIndex
from stnl.evidence.project.yamlfile import Leaf, read_leaves
from stnl.repo.paths import join

_NAMES = ("Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml")


def scan(files: FileIndex, folders: list[str]) -> Iterator[Recipe]:
    for folder in folders:
        if not (path := files.has(folder, *_NAMES)):
            continue
        leaves = read_leaves(files, path)
        yield from _recipes(leaves, path, folder, "", folder)
        values = {leaf.keys: leaf.value for leaf in leaves}
        for keys, value in values.items():
            if keys[:1] == ("includes",) and keys[1:] and keys[2:] in ((), ("taskfile",)):
                included = files.has(join(folder, value), *_NAMES) or join(folder, value)
                cwd = join(folder, values.get((*keys[:2], "dir"), "."))
                prefix = "" if values.get((*keys[:2], "flatten")) == "true" else f"{keys[1]}:"
                yield from _recipes(read_leaves(files, included), included, folder, prefix, cwd)


def _recipes(leaves: list[Leaf], path: str, folder: str, prefix: str, cwd: str) -> Iterator[Recipe]:
    tasks: dict[str, list[Leaf]] = {}
    for leaf in leaves:
        if leaf.keys[:1] == ("tasks",) and leaf.keys[1:]:
            tasks.setdefault(leaf.keys[1], []).append(leaf._replace(keys=leaf.keys[2:]))
    for name, own in tasks.items():
        settings = {leaf.keys[0]: leaf.value for leaf in own if leaf.keys}
        body = [f"set -e\n{step}" for leaf in own if (step := _step(leaf, prefix))]
        run = f"task {prefix}{name}" * (settings.get("internal") != "true" and "requires" not in settings)
        where = join(cwd, "." if "{" in settings.get("dir", ".") else settings.get("dir", "."))
        yield Recipe("task", folder, prefix + name, run, body, path, own[0].line, where, hazard=_hazard(own))
        for alias in (leaf for leaf in own if leaf.keys[:1] == ("aliases",)):
            yield Recipe("task", folder, prefix + alias.value, "", [f"task {prefix}{name}"], path, alias.line, folder)


def _hazard(task: list[Leaf]) -> str:
    given = {(leaf.keys[0], leaf.value) for leaf in task if leaf.keys}
    if {value.partition("/")[0] for key, value in given if key == "platforms"} == {"windows"}:
        return "windows"
    if any(key == "prompt" for key, _ in given):
        return "interactive"
    return "watches" if ("watch", "true") in given else "hides" * (("ignore_error", "true") in given)


def _step(leaf: Leaf, prefix: str) -> str:
    named = [key for key in leaf.keys if not key.isdigit()]
    if named in (["deps"], ["deps", "task"], ["cmds", "task"], ["task"]):
        return f"task {leaf.value[1:] if leaf.value.startswith(':') else prefix + leaf.value}"
    return leaf.value if named in ([], ["cmd"], ["cmds"], ["cmds", "cmd"]) else ""
