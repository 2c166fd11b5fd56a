"""Where a statement applies: the folders that its doc, headings and paths point to, and the kind of file."""

import re
from bisect import bisect_left
from collections.abc import Container, Sequence, Set
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from stnl.evidence.docs.sources import name_words, shelf_of, source_of
from stnl.evidence.docs.vocabulary import tagged
from stnl.evidence.project.records import PRODUCT
from stnl.evidence.records import Statement, SurfaceName
from stnl.facts.globs import below, distinct, file_name, fixed_start
from stnl.facts.owners import is_doc
from stnl.repo.paths import as_glob, basename, parent, relative, within
from stnl.repo.tree import Tree
from stnl.text.quoting import quotable
from stnl.text.wordlists import entries, words

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc
    from stnl.facts.surfaces import Layout

Folders = tuple[str, ...]

_ROOT: Folders = (".",)
_MAX_FOLDERS = 3
_MAIN_SHARE = 0.1
_LEAST_CITED = 2
_SUBJECTS = "facts/rules/subjects"
_NAMES = "facts/rules/names"
_NAME_OF_SURFACE = {"server": "backend", "web_ui": "frontend", "ios": "ios", "code": "code"}


class Scope(NamedTuple):
    """`name` is that of its rule file. With no `globs`, it is the whole repository.

    It holds the files of these `kinds`, or else all files, in these `folders`.
    """

    name: str
    globs: tuple[str, ...]
    folders: Folders = _ROOT
    kinds: tuple[str, ...] = ()


EVERYWHERE = Scope("general", ())


class Scoper:
    def __init__(self, layout: "Layout", docs: "list[Doc]", tree: Tree) -> None:
        self._tree = tree
        self._surfaces = {name: tuple(layout.surfaces[name].paths) for name in PRODUCT if layout.surfaces[name].present}
        self._scattered = {name for name in PRODUCT if layout.surfaces[name].patterns}
        self._has_database = layout.surfaces["persistence"].present
        self._named: dict[str, Folders] = {
            " ".join(name_words(name)): (unit.path,)
            for unit in layout.units
            for name in (basename(unit.name), basename(unit.path))
            if unit.path != "." and len(layout.units) > 1
        }
        self._kit_units = {
            slug: folders
            for doc in docs
            if doc["kit"] and (slug := _unit_slug(doc["path"]))
            if (folders := self._folders_of({each["name"] for each in doc["kit"]["surfaces"]}))
            if folders != self._folders_of(self._surfaces)
        }
        self._taken: dict[str, tuple[str, ...]] = {}
        self._cited = {doc["path"]: [each["text"] for each in doc["citations"]] for doc in docs}
        self._home = cache(self._find_home)
        self._scope = cache(self._build)
        self._of_section = cache(self._section)
        self._of_title = cache(self._named_by)

    def of_doc(self, path: str) -> Scope:
        """The scope of a doc as a whole, whatever it is about."""
        return self._scope(self._home(path), ())

    def given(self, globs: Sequence[str]) -> Scope:
        """A scope that the user gave. Whole folders share the rule file that their own docs have."""
        if "**" in globs:
            return EVERYWHERE
        folders = tuple(map(fixed_start, globs))
        if self._tree.folders.issuperset(folders) and [*map(below, folders)] == [*globs]:
            return self._scope(tuple(sorted(folders)), ())
        return Scope(distinct(file_name("for", *globs), *globs), tuple(map(quotable, globs)), folders)

    def of_statement(self, path: str, statement: Statement) -> Scope:
        """A rule on how work is done, or an exception, reaches further than the paths that it cites."""
        folders, kinds = self._of_section(path, tuple(statement["headings"]), tuple(statement["subjects"]))
        if "workflow" not in statement["topics"] and statement["claim_class"] != "documented_exception":
            folders = self._place(statement["place"], folders) or self._of_cited(
                statement["paths"], statement["areas"], folders
            )
            kinds = kinds or ("python",) * self._cites_module(statement["text"])
        # A folder mostly has one language, so naming both would only make two files of one.
        is_implied = folders != _ROOT and not any(each.startswith("kind:") for each in statement["subjects"])
        return self._scope(folders, () if is_implied else kinds)

    def lacks_language(self, statement: Statement) -> bool:
        """As with the conventions of an SDK that is kept elsewhere. A repository without code may yet use any."""
        tags = set(statement["subjects"])
        languages = tuple(tagged("language:", tags) + tagged("sample:", tags))
        return bool(languages and self._surfaces and not self._scope(_ROOT, languages).globs)

    def _find_home(self, path: str) -> Folders:
        """A README speaks for its folder. Any other doc speaks for the code beside it or beside its docs folder."""
        if slug := _unit_slug(path):
            return self._kit_units.get(slug) or self._named.get(" ".join(name_words(slug)), _ROOT)
        source, folder, name = source_of(path), parent(path), basename(path)
        home = source.home or "."
        is_for_all = "contribut" in relative(path, home).lower()
        if source.genre in ("readme", "page") and name.lower().startswith("readme"):
            return (home if is_for_all or basename(folder).lower() in words(_NAMES, "for_any_change") else folder,)
        if name.partition(".")[0].isupper() and self._tree.file_set.issuperset([name, f"{folder}/package.json"]):
            return (folder,)  # The docs site's own CONTRIBUTING.md, beside the project's.
        if home == ".":
            return self._cited_by(path) if source.genre in ("internal", "page", "decision") else _ROOT
        shelf = shelf_of(path)
        if shelf != home and ((is_for_all and "/" not in home) or basename(home) in words(_NAMES, "sites")):
            return _ROOT
        beside = (each for each in self._files_in(home) if shelf == home or not within(each, shelf))
        return (home,) if any(map(_is_code, beside)) else _ROOT

    def _cited_by(self, path: str) -> Folders:
        """A doc on one subject that cites the code of one surface alone speaks for that surface."""
        cited = [each for each in self._cited[path] if "/" in each[:-1] and self._exists(each) and not is_doc(each)]
        return self._of_cited(cited, [], _ROOT) if len(cited) >= _LEAST_CITED else _ROOT

    def _files_in(self, folder: str) -> list[str]:
        files, start = self._tree.files, "" if folder == "." else f"{folder}/"
        return files[bisect_left(files, start) : bisect_left(files, f"{start}\U0010ffff")]

    def _section(
        self, path: str, headings: tuple[str, ...], subjects: tuple[str, ...]
    ) -> tuple[Folders, tuple[str, ...]]:
        folders, tags = self._home(path), set(subjects)
        titles = [basename(path).rpartition(".")[0], *headings]
        for named in (self._of_surfaces({*tagged("area:", tags)}), *map(self._of_title, titles)):
            folders = _inside(named, folders) or folders
        kinds = [kind for kind in tagged("kind:", tags) if kind != "migrations" or self._has_database]
        sampled = [each for each in tagged("sample:", tags) if self._is_telling(each, path)]
        kinds = kinds or sorted({*tagged("language:", tags), *sampled})
        is_all_tests = kinds == ["tests"] and all(re.search(r"(?i)test|spec|e2e", folder) for folder in folders)
        return folders, () if is_all_tests else tuple(kinds)

    def _is_telling(self, language: str, path: str) -> bool:
        """Where nearly all code is in one language, a guide's sample in it says nothing of a rule's scope."""
        return source_of(path).genre not in ("guide", "readme") or bool(self._main_languages - {language})

    @cached_property
    def _main_languages(self) -> set[str]:
        names = "\n".join([*self._tree.files, ""])
        counts = {
            language: sum(names.count(glob[4:] + "\n") for glob in entries(_SUBJECTS, language))
            for language in entries(_SUBJECTS, "languages")
        }
        return {language for language, count in counts.items() if count > _MAIN_SHARE * sum(counts.values())}

    def _named_by(self, title: str) -> Folders:
        """The unit or folder that a heading names."""
        if (cited := re.search(r"`([\w./@-]+?)/?`", title)) and cited[1] in self._tree.folders:
            return (cited[1],)
        said = name_words(title.replace("`", ""))
        name = [word for word in said if word not in words(_NAMES, "around_a_name") | words(_NAMES, "units")]
        # "Components" or "CLI" is as often not about the package of that name.
        is_plain = len(name) > 1 or "`" in title or not words(_NAMES, "units").isdisjoint(said)
        return self._named.get(" ".join(name), ()) if is_plain else ()

    def _folders_of(self, names: Container[str]) -> Folders:
        return tuple(sorted({path for name, paths in self._surfaces.items() if name in names for path in paths}))

    def _of_surfaces(self, names: Set[str]) -> Folders:
        """Only where they stand apart from the others. One that is scattered has code in more places than it lists."""
        folders, others = self._folders_of(names), self._folders_of(self._surfaces.keys() - names)
        is_apart = not any(within(path, other) for path in folders for other in others if other != ".")
        is_whole = "." not in folders and len(folders) <= _MAX_FOLDERS and self._scattered.isdisjoint(names)
        return folders if others and is_apart and is_whole else ()

    def _place(self, cited: str, folders: Folders) -> Folders:
        cited = cited.rstrip("/*")
        places = (cited if folder == "." else f"{folder}/{cited}" for folder in (*folders, "."))
        found = [place for place in places if place in self._tree.folders][:1]
        found = found or ([each for each in self._tree.folders if each.endswith(f"/{cited}")] if cited else [])
        return tuple(found) if len(found) == 1 and "docs" not in cited and cited[0] != "." else ()

    def _of_cited(self, paths: list[str], areas: list[str], folders: Folders) -> Folders:
        """A rule that cites the code of one surface, and speaks of no other, is for that surface."""
        owners = {self._surface_of(path) for path in paths if not is_doc(path)}
        is_one = len(owners) == 1 and owners.issuperset(areas) and folders == _ROOT
        named = self._of_surfaces({name for name in owners if name}) if is_one else ()
        return named or folders

    def _cites_module(self, text: str) -> bool:
        """As `shop.orders.total` cites `shop/orders.py`."""
        return any(
            f"{root}{package}/{module}{ending}" in self._tree.file_set
            for package, module in re.findall(r"`(\w+)\.(\w+)", text)
            for root in ("", "src/")
            for ending in (".py", "/__init__.py")
        )

    def _exists(self, path: str) -> bool:
        return path in self._tree.file_set or path.rstrip("/") in self._tree.folders

    def _surface_of(self, path: str) -> SurfaceName | None:
        if not self._exists(path):
            return None
        return next((n for n, paths in self._surfaces.items() for p in paths if p != "." and within(path, p)), None)

    def _build(self, folders: Folders, kinds: tuple[str, ...]) -> Scope:
        patterns = [pattern for kind in kinds for pattern in entries(_SUBJECTS, kind)]
        if "tests" in kinds and "rust" in self._main_languages:  # It keeps its tests in the file that they test.
            patterns += entries(_SUBJECTS, "rust")
        globs = [glob for folder in folders for glob in self._matching(folder, patterns)] if patterns else []
        if not globs:
            kinds, globs = (), [as_glob(each) if each in self._tree.file_set else below(each) for each in folders]
        if "**" in globs:
            return EVERYWHERE
        surfaces = [_NAME_OF_SURFACE[name] for name, paths in self._surfaces.items() if paths == folders]
        name = file_name("for", *(surfaces if surfaces and len(folders) > 1 else folders), *kinds)
        shown = tuple(dict.fromkeys(map(quotable, globs)))
        name = name if self._taken.setdefault(name, shown) == shown else distinct(name, *shown)
        return Scope(name, shown, folders, kinds)

    def _matching(self, folder: str, patterns: list[str]) -> list[str]:
        """Each pattern that matches a file below the folder which the patterns before it don't."""
        left, found = ["/" + relative(path, folder) for path in self._files_in(folder)], []
        every = "\n".join(left) + "\n"
        for pattern in patterns:
            clue = max(pattern[2:].split("*"), key=len)
            if clue + "\n" * pattern.endswith(clue) not in every:  # Most are for languages that it doesn't have.
                continue
            search = re.compile(re.escape(pattern[2:]).replace(r"\*\*", ".*").replace(r"\*", "[^/]*") + "$").search
            if matched := {path for path in left if clue in path and search(path)}:
                left = [path for path in left if path not in matched]
                found.append(below(folder).removesuffix("**") + pattern)
        return found


def _is_code(path: str) -> bool:
    return not is_doc(path) and not path.endswith(tuple(entries(_NAMES, "illustrations")))


def _inside(named: Folders, folders: Folders) -> Folders:
    return tuple(path for path in named if any(within(path, folder) for folder in folders))


def _unit_slug(path: str) -> str:
    return path.split("/")[2] if path.lower().startswith("docs/units/") and path.count("/") > 2 else ""
