"""Where a statement applies: the surfaces that its doc, words and paths point to; and whether those paths exist."""

import posixpath
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from stnl.evidence.records import Statement, SurfaceName
from stnl.repo.tree import Tree

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc
    from stnl.facts.surfaces import Layout

Surfaces = frozenset[SurfaceName]

_PRODUCT: tuple[SurfaceName, ...] = ("server", "web_ui", "ios", "code")
_NONE: Surfaces = frozenset()
_SURFACES_OF_AREA: dict[str, Surfaces] = {
    "server": frozenset({"server"}),
    "persistence": frozenset({"server"}),
    "web_ui": frozenset({"web_ui"}),
    "ios": frozenset({"ios"}),
    "ui": frozenset({"web_ui", "ios"}),
}
_AREA_OF_SUFFIX = {"tsx": "web_ui", "jsx": "web_ui", "vue": "web_ui", "css": "web_ui", "swift": "ios"}
# Written by stnl or by a client, so their absence from the listing says nothing.
_CLIENT_PATHS = (
    ".github/agents", ".github/instructions", ".github/prompts", ".codex", ".claude", ".gemini", ".opencode", ".cursor",
    ".agents", ".stnl", ".vscode", ".git/",
)  # fmt: skip
# Made by a build or by each developer, in most ecosystems.
_MADE = frozenset(
    {"dist", "build", "out", "target", "bin", "obj", "coverage", "node_modules", "vendor", "tmp", "log", "logs", "gen"}
    | {"generated", "__generated__", "artifacts", "venv", "cache", "reports", "foo", "bar", "path", "name", "xxx"}
)
_SHARED = frozenset({"docs", "doc", "scripts", "tools", "test", "tests", "e2e", "shared", "packages", "config"})
_SOURCE_SUFFIXES = (
    ".py",
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".go",
    ".rs",
    ".rb",
    ".java",
    ".kt",
    ".swift",
    ".cs",
    ".php",
    ".md",
)


class Owners:
    """Maps docs, paths and areas to surfaces. An empty set means the whole repository."""

    def __init__(self, layout: "Layout", docs: "list[Doc]", tree: Tree) -> None:
        self._tree = tree
        self.present: Surfaces = frozenset(name for name in _PRODUCT if layout.surfaces[name].present)
        self._folders: dict[str, set[SurfaceName]] = {}
        for name in self.present:
            for path in layout.surfaces[name].paths:
                self._folders.setdefault(path, set()).add(name)
        self._named: dict[str, Surfaces] = {}
        for unit in layout.units:
            if surfaces := self.present.intersection(unit.surfaces):
                self._folders.setdefault(unit.path, set(surfaces))
                self._named[unit.name] = self._named[posixpath.basename(unit.path)] = surfaces
        for doc in docs:
            if doc["kit"] and doc["kit"]["surfaces"] and (slug := _unit_slug(doc["path"])):
                declared = self.present.intersection(surface["name"] for surface in doc["kit"]["surfaces"])
                self._named[slug] = declared or self._named.get(slug, _NONE)

    def of_doc(self, doc: "Doc") -> Surfaces:
        named = self._named.get(_unit_slug(doc["path"]), _NONE)
        suffixes = [_AREA_OF_SUFFIX.get(glob.rpartition(".")[2], "") for glob in doc["scope"] if "*" in glob]
        return named or self._narrow(self._of_paths(doc["scope"])) or self._of_areas(suffixes if all(suffixes) else [])

    def is_outlying(self, doc: "Doc") -> bool:
        return any(folder not in self._folders for folder in doc["scope"])

    def of_statement(self, statement: Statement, of_doc: Surfaces, home: str) -> Surfaces:
        """A unit's doc always reaches its owner. Elsewhere: the subject, then paths and heading, then any word."""
        if len(self.present) < 2:
            return _NONE
        paths = [path for path in statement["paths"] if not home or path.partition("/")[0] in self._tops]
        cited = self._narrow(self._of_paths(paths)) if paths else _NONE
        if of_doc:
            return self._narrow(of_doc | cited)
        said = self._of_areas(statement["areas"])
        if statement["areas_from"] == "subject":
            return self._narrow(said or cited)
        return self._narrow(said | cited if statement["areas_from"] == "heading" else cited or said)

    @cached_property
    def _tops(self) -> set[str]:
        return {folder.partition("/")[0] for folder in self._folders}

    def _of_areas(self, areas: Iterable[str]) -> Surfaces:
        return self.present & _NONE.union(*[_SURFACES_OF_AREA[area] for area in areas])

    def _of_paths(self, paths: Iterable[str]) -> Surfaces:
        found: set[SurfaceName] = set()
        for path in paths:
            folder = whole = path.removeprefix("./").rstrip("/")
            while folder and folder not in self._folders:
                folder = folder.rpartition("/")[0]
            if folder or self._is_code_at_root(whole):
                found.update(self._folders.get(folder or ".", ()))
        return frozenset(found)

    def _is_code_at_root(self, path: str) -> bool:
        """A path that doesn't exist from the root may be written from some unit's, and shared folders have no owner."""
        exists = path in self._tree.file_set or path in self._tree.folders
        return exists and path[0] != "." and path.partition("/")[0].lower() not in _SHARED

    def _narrow(self, surfaces: Surfaces) -> Surfaces:
        return _NONE if surfaces == self.present else surfaces


class Paths:
    """Tells a dead path from one that is alive, or that can't be judged."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def is_dead(self, cited: str, doc_path: str) -> bool:
        path = posixpath.normpath(cited).lstrip("./") if cited.startswith(("./", "../")) else cited.rstrip("/")
        if path in self._tree.file_set or path in self._tree.folders or not self._can_judge(path, cited):
            return False
        parent, _, name = path.rpartition("/")
        endings = (f"/{parent}/" if parent else "/",)
        if any(f"/{folder}/".endswith(endings) for folder in self._homes.get(name, ())):
            return False
        return not self._is_ignored(path, doc_path)

    def _can_judge(self, path: str, cited: str) -> bool:
        parts = path.split("/")
        if len(parts) < 2 or any(char in path for char in "*<>{}[]$()@") or "..." in path:
            return False
        if path.startswith(_CLIENT_PATHS) or parts[-1] in ("AGENTS.md", "GEMINI.md", "CLAUDE.md"):
            return False
        if (
            not _MADE.isdisjoint(parts)
            or parts[-1][:1] == "."
            or any(part.lower().startswith(("my", "your")) for part in parts)
        ):
            return False
        if parts[0] in self._tree.folders:
            # `api/v1` and `app/console` may be a route, a module or a branch.
            return "." in parts[-1] or cited.endswith("/") or len(parts) > 2 or parts[0] == "src"
        return "." not in parts[0] and (path.endswith(_SOURCE_SUFFIXES) or cited.endswith("/"))

    @cached_property
    def _homes(self) -> dict[str, list[str]]:
        """The folders that hold each name. Docs cite paths from a unit's root, and modules without their suffix."""
        homes: dict[str, list[str]] = {}
        for path in (*self._tree.files, *self._tree.folders):
            folder, _, name = path.rpartition("/")
            homes.setdefault(name, []).append(folder)
            if "." in name:
                homes.setdefault(name.partition(".")[0], []).append(folder)
        return homes

    def _is_ignored(self, path: str, doc_path: str) -> bool:
        """A git-ignored file is never listed, so it may well exist."""
        from fnmatch import fnmatchcase

        folders = {"", path.partition("/")[0] + "/", doc_path.partition("/")[0] + "/"}
        lines = [
            line.strip().strip("/*") if "*." not in line else line.strip().rpartition("/")[2]
            for folder in folders
            for line in self._tree.text(f"{folder}.gitignore").splitlines()
        ]
        patterns = [line for line in lines if line and line[0] not in "#!"]
        return any(fnmatchcase(f"/{path}/", f"*/{pattern}/*") for pattern in patterns)


def _unit_slug(path: str) -> str:
    return path.split("/")[2] if path.lower().startswith("docs/units/") else ""
