"""What an ecosystem or a task runner reports, and the steps that ecosystems share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from posixpath import splitext
from typing import TYPE_CHECKING, NamedTuple

from stnl.evidence.programs.task_names import name_words
from stnl.evidence.project.file_index import ECOSYSTEMS, LAYOUT, Code, FileIndex, languages
from stnl.evidence.project.records import SurfaceEvidence
from stnl.evidence.records import SurfaceName
from stnl.repo.paths import basename, depth, join, parent, relative, upwards
from stnl.text.wordlists import entries, fits, words

if TYPE_CHECKING:
    from stnl.evidence.project.ecosystems.python_commands import Environment

_MAX_ENTRY_FILES = 40
_MIN_PAGES, _MIN_ENGINE_PAGES = 3, 30
_LONG_PAGE = 4000
_MAX_PAGE_FOLDERS = 50
_IN_CODE = {"server": "answers requests", "persistence": "uses a database"}


class Recipe(NamedTuple):
    """A task as its file defines it. Each text of `body` starts in `cwd`; `run` is the command that calls the task.

    `forwards` says that arguments given to the task are added to the end of its last text.
    `hazard` is one that the runner's own settings give it.
    """

    runner: str
    folder: str
    name: str
    run: str
    body: list[str]
    path: str
    line: int
    cwd: str
    forwards: bool = False
    hazard: str = ""


@dataclass(eq=False, repr=False)
class ScannedPart:
    """One manifest's findings. `needs` are its dependencies' names; `implied` the commands that need no task.

    `implied_by` is the file that implies them, where that is not the manifest. `dev_needs` are only for development.

    A `standalone` part is a product in itself, such as a CLI or a published library, and no part of an app beside it.
    """

    files: FileIndex
    ecosystem: str
    folder: str
    manifest: str
    code: Code
    name: str = ""
    needs: list[str] = field(default_factory=list)
    dev_needs: set[str] = field(default_factory=set)
    stack: list[str] = field(default_factory=list)
    surfaces: dict[SurfaceName, SurfaceEvidence] = field(default_factory=dict)
    implied: list[str] = field(default_factory=list)
    recipes: list[Recipe] = field(default_factory=list)
    standalone: bool = False
    mobile: bool = False
    docs_site: bool = False
    is_shared: bool = False
    unsure: list[str] = field(default_factory=list)
    design_system: str = ""
    launchers: dict[str, str] = field(default_factory=dict)
    implied_by: str = ""
    environment: "Environment | None" = None

    def listed(self, section: str) -> list[str]:
        return entries(f"{ECOSYSTEMS}/{self.ecosystem}", section)

    def uses(self, section: str, among: Iterable[str] | None = None) -> str:
        """The first entry of the ecosystem's word list that is a dependency, or ""."""
        names = self.needs if among is None else list(among)
        ranks, patterns = _ranked(self.ecosystem, section)
        found = [(ranks[name], name) for name in names if name in ranks]
        found += [(ranks[pattern], name) for pattern in patterns for name in names if fits(name, pattern)]
        return min(found, key=lambda each: each[0])[1] if found else ""

    def pairs(self, section: str) -> dict[str, str]:
        """A list whose entries are each a word and what it stands for."""
        return _pairs(self.ecosystem, section)

    def sources_ending(self, section: str) -> list[str]:
        suffixes = tuple(self.listed(section))
        return [path for path in self.code.sources if path.endswith(suffixes)]

    def styles(self) -> list[str]:
        """The product's own style sheets in its folder."""
        suffixes = tuple(words(LAYOUT, "styles"))
        own = (path for path in self.files.under(self.folder) if path.endswith(suffixes) and ".min." not in path)
        return [path for path in own if self.files.source_zone(parent(path), self.folder) == "product"]

    def implies(self, among: Iterable[str], section: str = "implies") -> list[str]:
        """The commands that the word list pairs with these dependencies."""
        names = set(among)
        pairs = (entry.partition(": ") for entry in self.listed(section))
        return list(dict.fromkeys(command for name, _, command in pairs if name in names))

    def add_surface(
        self, surface: SurfaceName, reason: str, path: str, folders: Iterable[str] = (), line: int = 1
    ) -> None:
        """Record a surface. The first evidence for it stands."""
        self.surfaces.setdefault(
            surface, SurfaceEvidence(reason=reason, path=path, line=line, folders=[*folders] or [self.folder])
        )

    def add_surface_for(self, surface: SurfaceName, name: str, folders: Iterable[str] = ()) -> None:
        if name:
            line = line_of(self.files.text(self.manifest), f'"{name}"', name)
            self.add_surface(surface, f"{self.manifest} depends on {name}", self.manifest, folders, line)
            self.stack.append(name)

    def add_surface_in_code(self, surface: SurfaceName, section: str = "") -> None:
        """Record a surface that no dependency has shown, if `find_in_code` does."""
        if surface not in self.surfaces and (found := self.find_in_code(section or surface)):
            self.add_surface(surface, f"{found[0]} {_IN_CODE[surface]}", found[0], line=found[1])

    def find_in_code(self, section: str, clues: str = "code") -> tuple[str, int] | None:
        """Where one of `section`_`clues` stands in the shallowest of the source files named in `section`_entries."""
        if not (names := self.listed(f"{section}_entries")):
            return None
        exact, patterns = set(names), [entry for entry in names if "*" in entry]
        paths = [
            path
            for path in self.code.sources
            if ((name := basename(path)) in exact or any(fits(name, pattern) for pattern in patterns))
            and not parent(path).endswith("test")  # Such as Go's `httptest`.
        ]
        paths.sort(key=lambda path: (basename(path) not in exact, path.endswith("__.py"), path.count("/")))
        for path in paths[:_MAX_ENTRY_FILES]:
            text = self.files.source(path)
            if clue := next((clue for clue in self.listed(f"{section}_{clues}") if clue in text), ""):
                return path, line_of(text, clue)
        return None

    def source_folders(self, levels: int = 2) -> list[str]:
        """The folders that hold the sources, `levels` down, or deeper where other ecosystems' code lies."""
        own = {parent(path) for path in self.code.sources} - {self.folder}
        suffixes = tuple(suffix for suffix, name in languages().items() if name not in (self.ecosystem, "other"))
        others = {parent(path) for path in self.files.under(self.folder) if path.endswith(suffixes)}
        shared = {each for folder in others for each in upwards(folder)}
        level = depth(self.folder) + levels
        free = (
            [up for up in upwards(folder) if up not in shared and (up == folder or depth(up) >= level)]
            for folder in own
        )
        return sorted({folders[-1] for folders in free if folders})

    def is_deployed(self) -> bool:
        """Whether a container or a platform file runs it as a service."""
        inner = [self.files.has(self.folder, f"{name}/Dockerfile") for name in entries(LAYOUT, "deployed_folders")]
        images = [self.files.above(self.folder, "Dockerfile", "docker/Dockerfile", "Containerfile"), *inner]
        exposes = any("EXPOSE" in self.files.source(path) for path in images)
        return exposes or bool(self.files.has(self.folder, *sorted(words(LAYOUT, "deployed"))))

    def detect_storage(self, needs: list[str] | None = None, is_library: bool = False) -> None:
        """A store's driver, or migrations. A cache counts on a server only, and a library must declare its driver."""
        is_server = "server" in self.surfaces
        driver = self.uses("persistence", needs) or self.uses("persistence_server", needs) * is_server
        self.add_surface_for("persistence", driver)
        if hosted := self.files.above(self.folder, *entries(LAYOUT, "hosted_database")):
            self.add_surface(
                "persistence", f"{hosted} defines a hosted database", [*self.files.under(hosted), hosted][0]
            )
        if is_server or not is_library:
            self.add_surface_in_code("persistence")
        for path in self.files.under(self.folder) if is_server and "persistence" not in self.surfaces else ():
            folder = parent(path)
            is_schema = any(fits(basename(path), each) for each in entries(LAYOUT, "migrations_schemas"))
            is_migration = basename(folder).lower() in words(LAYOUT, "migrations") and path.endswith(".sql")
            if (is_schema or is_migration) and self.files.source_zone(folder, self.folder) == "product":
                self.add_surface("persistence", f"{folder} holds a database or its schema", path, [folder])
                return

    def detect_pages(self, is_engine: bool = False) -> None:
        """A server with several page templates, or one long one, has a web UI. So has an engine with very many."""
        is_server = "server" in self.surfaces
        if not (is_server or is_engine):
            return
        pages = [path for path in self.files.under(self.folder) if self._is_page(path)]
        is_enough = len(pages) >= _MIN_PAGES or any(len(self.files.source(page)) > _LONG_PAGE for page in pages)
        if is_enough and (is_server or len(pages) >= _MIN_ENGINE_PAGES) and not self._are_notices(pages):
            code = {each for path in self.code.sources if self.ecosystem != "node" for each in upwards(parent(path))}
            homes = ([*self._page_folders(page)] for page in pages)
            counts = Counter(next((each for each in named if each not in code), named[-1]) for named in homes)
            folders = [folder for folder, _ in counts.most_common(_MAX_PAGE_FOLDERS)]
            first = next(page for page in pages if page.startswith(folders[0]))
            reason = f"{folders[0]} holds page templates"
            self.add_surface("web_ui", reason, first, [*dict.fromkeys([*folders, *self._assets_beside(folders)])])
            self.unsure += self._modules_among(pages, folders) if self.ecosystem != "node" else []

    def _modules_among(self, pages: list[str], folders: list[str]) -> list[str]:
        """Patterns for the server's own sources in the pages' folders."""
        own, markup = set(self.code.sources), {splitext(page)[1] for page in pages}
        found = {(folder, splitext(path)[1]) for folder in folders for path in self.files.under(folder) if path in own}
        return sorted(f"{folder}/**/*{suffix}" for folder, suffix in found if suffix not in markup)

    def _are_notices(self, pages: list[str]) -> bool:
        """Beside an error page or a mail, whole documents with nothing to use or follow are more of the same."""
        beside = (path for path in self.files.under(parent(pages[0])) if path.endswith(".html"))
        clues = entries(LAYOUT, "templates_interaction")
        texts = map(self.files.source, pages)
        is_inert = all("<html" in text and not any(clue in text for clue in clues) for text in texts)
        return is_inert and not all(map(self._is_page, beside))

    def _assets_beside(self, page_folders: list[str]) -> list[str]:
        """The neighbouring folders that hold the pages' scripts and styles."""
        endings = (*words(LAYOUT, "styles"), ".js", ".ts")
        names = entries(LAYOUT, "templates_assets")
        folders = (join(parent(folder), name) for folder in page_folders for name in names)
        return [folder for folder in folders if any(path.endswith(endings) for path in self.files.under(folder))]

    def _is_page(self, path: str) -> bool:
        if path[path.rfind(".") :] not in words(LAYOUT, "templates") and not self._is_php_page(path):
            return False
        inner = relative(path, self.folder)
        zone = self.files.source_zone(parent(path), self.folder)
        is_html = (
            not path.endswith(tuple(entries(LAYOUT, "templates_of_any_text")))
            or ".html" in path
            or "/views/" in f"/{path}"
        )
        return (
            is_html
            and (zone == "product" or (zone == "aside" and inner.startswith(("templates/", "template/"))))
            and any(self._page_folders(path))
            and words(LAYOUT, "templates_not_pages").union(self.listed("not_pages")).isdisjoint(name_words(inner))
        )

    def _is_php_page(self, path: str) -> bool:
        is_candidate = path.endswith(".php") and any(self._page_folders(path))
        return is_candidate and (path.endswith(".blade.php") or "<div" in self.files.source(path))

    def _page_folders(self, path: str) -> Iterator[str]:
        """The folders above a template, inside this part, that are named for pages, the outermost first."""
        above = reversed([*upwards(parent(path))][: depth(parent(path)) - depth(self.folder)])
        return (folder for folder in above if basename(folder).lower() in words(LAYOUT, "templates_folders"))


@cache
def _ranked(ecosystem: str, section: str) -> tuple[dict[str, int], list[str]]:
    """The position of each entry of a list, and those that are patterns."""
    listed = entries(f"{ECOSYSTEMS}/{ecosystem}", section)
    return {entry: index for index, entry in enumerate(listed)}, [entry for entry in listed if "*" in entry]


@cache
def _pairs(ecosystem: str, section: str) -> dict[str, str]:
    return dict(entry.split(" ", 1) for entry in entries(f"{ECOSYSTEMS}/{ecosystem}", section))


def line_of(text: str, *clues: str) -> int:
    """The line of the first clue that is there, or 1."""
    offset = next((found for clue in clues if (found := text.find(clue)) >= 0), 0)
    return text.count("\n", 0, offset) + 1


def parts_for(files: FileIndex, ecosystem: str, manifests: Iterable[str] | None = None) -> list[ScannedPart]:
    """A part for each folder of the product or its tests with a manifest, of which the first wins."""
    homes: dict[str, str] = {}
    for path in files.manifests(ecosystem) if manifests is None else manifests:
        homes.setdefault(parent(path), path)
    shares = files.share_out(ecosystem, homes)
    return [ScannedPart(files, ecosystem, home, homes[home], code) for home, code in shares.items()]


def find_inline_tests(parts: list[ScannedPart]) -> None:
    """Where no file is named as a test, look for `tests_code` in a sample of the sources."""
    if any(part.code.tests for part in parts):
        return
    sources = [(part, path) for part in parts if part.listed("tests_code") for path in part.code.sources]
    for part, path in sources[:: len(sources) // _MAX_ENTRY_FILES + 1]:
        if any(clue in part.files.source(path) for clue in part.listed("tests_code")):
            part.code.tests.append(path)
            return
