"""Searches the files that define tasks as plain text, which serves for old versions and what the scan skips."""

import re
from fnmatch import fnmatchcase
from functools import cache, lru_cache

from stnl.facts.stale.names import WORDS
from stnl.repo.paths import parent
from stnl.repo.tree import Tree
from stnl.text.wordlists import entries, load

_STRING = r'"(?:[^"\\]|\\.)*+"'
_SCRIPTS = rf'"(?:scripts|tasks)"\s*:\s*\{{((?:{_STRING}|[^"}}])*+)'
_RULE = r"""(?m)^[ @"']*([\w.-]+(?::[\w.-]+)*)["']?(?: [^:\n]*)?:(?!=)(?=(.*(?:\n\s+.*)?))"""
_MODULE = r"(?m)^mod\?? +([\w-]+)"


class Manifests:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.paths, self.holders = cache(self._paths), cache(self._holders)

    def in_folder(self, runner: str, folder: str) -> list[str]:
        return self.paths(runner).get(folder, [])

    def texts(self, runner: str) -> dict[str, str]:
        return {path: self._tree.text(path) for paths in self.paths(runner).values() for path in paths}

    def _paths(self, runner: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        endings = tuple(entries(WORDS, f"task_files.{runner}"))
        for path in self._tree.files:
            if path.endswith(endings):
                found.setdefault(parent(path), []).append(path)
        return found

    def _holders(self, runner: str, name: str) -> set[str]:
        """The folders in which the task may run, also as one that is derived or imported."""
        files = self.texts(runner)
        if runner == "make":
            found = [path for path, text in files.items() if _make_derives(text, name)]
        elif runner == "just" and any(name.split("::")[0] in re.findall(_MODULE, text) for text in files.values()):
            return {"."}
        elif runner == "task" and any("aliases:" in text or "flatten:" in text for text in files.values()):
            last = re.escape(name.rpartition(":")[2])
            found = [path for path, text in files.items() if re.search(rf"(?<![\w-]){last}(?![\w-])", text)]
        else:
            found = [path for path, text in files.items() if name in text and name in tasks_in(path, text)]
        # Any other file may be included from anywhere.
        return {parent(path) if path.endswith((".json", "akefile", "ustfile")) else "." for path in found}


def manifest_endings() -> tuple[str, ...]:
    return tuple(ending for endings in load(WORDS)["task_files"].values() for ending in endings)


@lru_cache(maxsize=256)
def tasks_in(path: str, text: str) -> dict[str, str]:
    """Each name, with the start of what it does."""
    if path.endswith((".json", ".jsonc")):
        return dict(re.findall(rf'"([\w:.-]+)"\s*:\s*({_STRING})?', "".join(re.findall(_SCRIPTS, text))))
    return dict(re.findall(_RULE, text))


def _make_derives(makefile: str, name: str) -> bool:
    for targets in re.findall(r"(?m)^([^\s:=#][^:=#\n]*):(?!=)", makefile):
        for target in targets.split():
            pattern = re.sub(r"%|\$[({].*[)}]", "*", target)
            if target in (name, "%") or ("*" in pattern and pattern.strip("*") and fnmatchcase(name, pattern)):
                return True
    return False
