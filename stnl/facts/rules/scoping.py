"""Where a statement applies: the folders that its doc, headings and paths point to, and the kind of file."""

import re
from collections.abc import Container, Sequence, Set
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from stnl.evidence.docs.sources import in_doc_folder, name_words, shelf_of, source_of
from stnl.evidence.docs.subjects import DOCSTRINGS
from stnl.evidence.docs.vocabulary import tagged
from stnl.evidence.project.records import PRODUCT
from stnl.evidence.records import Statement, SurfaceName
from stnl.facts.globs import below, distinct, file_name, fixed_start
from stnl.facts.owners import is_doc
from stnl.facts.rules.file_kinds import FileKinds
from stnl.repo.paths import as_glob, basename, innermost, parent, relative, within
from stnl.repo.tree import Tree
from stnl.text.quoting import quotable
from stnl.text.wordlists import entries, words

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc
    from stnl.facts.surfaces import Layout

Folders = tuple[str, ...]

_ROOT: Folders = (".",)
_MAX_FOLDERS = 3
_LEAST_CITED = 2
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
        self._tree, self._kinds = tree, FileKinds(tree)
        self._surfaces = {name: tuple(layout.surfaces[name].paths) for name in PRODUCT if layout.surfaces[name].present}
        self._scattered = {
            name
            for name, paths in self._surfaces.items()
            if not all(innermost(each, paths) for each in layout.surfaces[name].patterns)
        }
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
        self._of_subjects = cache(self._by_subjects)
        self.lacks_language = cache(self._lacks_language)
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
        """A rule on dependencies or on how work is done, or an exception, reaches further than what it cites."""
        folders, kinds, is_on_a_kind = self._of_subjects(path, *statement["subjects"])
        for heading in statement["headings"]:
            if named := self._of_title(heading):
                folders = _inside(named, folders) or folders
        is_on_a_manifest = "stack" in statement["topics"] and not is_on_a_kind
        kinds = () if is_on_a_manifest else kinds
        is_free = "workflow" in statement["topics"] or statement["claim_class"] == "documented_exception"
        is_bound = not (is_free or is_on_a_manifest)
        if is_bound and statement["paths"]:
            place = self._place(statement["place"], folders)
            folders = place or self._of_cited(statement["paths"], statement["areas"], folders)
        if is_bound and not kinds and self._cites_module(statement["text"]):
            kinds = ("python",)
        # A folder mostly has one language, so naming both would only make two files of one.
        return self._scope(folders, kinds if is_on_a_kind or folders == _ROOT else ())

    def _lacks_language(self, *subjects: str) -> bool:
        """As with the conventions of an SDK that is kept elsewhere. A repository without code may yet use any."""
        languages = tuple(tagged("language:", {*subjects}) + tagged("sample:", {*subjects}))
        return bool(languages and self._surfaces and not self._scope(_ROOT, languages).globs)

    def _find_home(self, path: str) -> Folders:
        """A README speaks for its folder. Any other doc speaks for the code beside it or beside its docs folder."""
        if slug := _unit_slug(path):
            return self._kit_units.get(slug) or self._named.get(" ".join(name_words(slug)), _ROOT)
        source, folder, name = source_of(path), parent(path), basename(path)
        home = source.home or "."
        is_for_all = "contribut" in relative(path, home).lower()
        if source.genre in ("readme", "page", "decision") and name.lower().startswith("readme."):
            is_for_all |= basename(folder).lower() in words(_NAMES, "for_any_change")
            # One among docs is about those docs, unless it keeps citing the code.
            is_for_all |= (
                folder != home and len(self._code_cited_by(path)) > _LEAST_CITED and not self._has_code(folder)
            )
            return (home if is_for_all else folder,)
        # What stands beside a site's manifest is about the site. In `docs`, only if the root has its twin.
        is_no_page = basename(folder) != "docs" or (name.partition(".")[0].isupper() and name in self._tree.file_set)
        if is_no_page and f"{folder}/package.json" in self._tree.file_set:
            return (folder,)
        if home == ".":
            return self._cited_by(path) if source.genre in ("internal", "page", "decision") else _ROOT
        shelf = shelf_of(path)
        is_on_a_site = not words(_NAMES, "sites").isdisjoint(home.split("/")[:2])
        is_for_all |= home in words(_NAMES, "no_part")
        if is_on_a_site or (is_for_all and shelf != home and "/" not in home):
            return _ROOT
        beside = (each for each in self._tree.under(home) if shelf == home or not within(each, shelf))
        return (home,) if any(map(_is_code, beside)) else _ROOT

    def _cited_by(self, path: str) -> Folders:
        """A doc on one subject that cites the code of one surface alone speaks for that surface."""
        cited = self._code_cited_by(path)
        return self._of_cited(cited, [], _ROOT) if len(cited) >= _LEAST_CITED else _ROOT

    def _code_cited_by(self, path: str) -> list[str]:
        return [each for each in self._cited[path] if "/" in each[:-1] and self.exists(each) and not is_doc(each)]

    def _has_code(self, folder: str) -> bool:
        return any(map(_is_code, self._tree.under(folder)))

    def _by_subjects(self, path: str, *subjects: str) -> tuple[Folders, tuple[str, ...], bool]:
        """The folders and the kinds or languages, and whether they are kinds."""
        folders, tags = self._home(path), {*subjects}
        for named in (self._of_surfaces({*tagged("area:", tags)}), self._of_title(basename(path).rpartition(".")[0])):
            folders = _inside(named, folders) or folders
        if f"kind:{DOCSTRINGS}" in tags:
            return _ROOT if in_doc_folder(path) else folders, tuple(sorted(self._kinds.main_languages)), False
        if kinds := [kind for kind in tagged("kind:", tags) if kind != "migrations" or self._has_database]:
            return folders, tuple(kinds), True
        sampled = [each for each in tagged("sample:", tags) if self._is_telling(each, path)]
        return folders, tuple(sorted({*tagged("language:", tags), *sampled})), False

    def _is_telling(self, language: str, path: str) -> bool:
        """Where nearly all code is in one language, a guide's sample in it says nothing of a rule's scope."""
        return source_of(path).genre not in ("guide", "readme") or bool(self._kinds.main_languages - {language})

    def _named_by(self, title: str) -> Folders:
        """The unit or folder that a heading names."""
        if cited := [each.rstrip("/") for each in title.split("`")[1::2] if each.rstrip("/") in self._tree.folders]:
            return (cited[0],)
        if not self._named:
            return ()
        said = name_words(title.replace("`", ""))
        fillers = words(_NAMES, "around_a_name") | words(_NAMES, "units")
        name = [word for word in said if word not in fillers]
        # "Components" or "CLI" is as often not about the package of that name.
        is_plain = len(name) > 1 or "`" in title or not words(_NAMES, "units").isdisjoint(said)
        return self._named.get(" ".join(name), ()) if is_plain else ()

    def _folders_of(self, names: Container[str]) -> Folders:
        return tuple(sorted({path for name, paths in self._surfaces.items() if name in names for path in paths}))

    def _of_surfaces(self, names: Set[str]) -> Folders:
        """Only where they stand apart from the others. One that is scattered has code in more places than it lists."""
        if not names:
            return ()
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
        return "`" in text and any(
            f"{root}{package}/{module}{ending}" in self._tree.file_set
            for package, module in re.findall(r"`(\w+)\.(\w+)", text)
            for root in ("", "src/")
            for ending in (".py", "/__init__.py")
        )

    def exists(self, path: str) -> bool:
        """As a doc cites it, so a folder may end in a slash."""
        return path in self._tree.file_set or path.rstrip("/") in self._tree.folders

    def _surface_of(self, path: str) -> SurfaceName | None:
        if not self.exists(path):
            return None
        return next((n for n, paths in self._surfaces.items() for p in paths if p != "." and within(path, p)), None)

    def _build(self, folders: Folders, kinds: tuple[str, ...]) -> Scope:
        if kinds == ("tests",) and all(re.search(r"(?i)test|spec|e2e", folder) for folder in folders):
            return self._scope(folders, ())
        globs = [glob for folder in folders for glob in self._kinds.globs(folder, kinds)]
        if not globs:
            kinds, globs = (), [as_glob(each) if each in self._tree.file_set else below(each) for each in folders]
        if "**" in globs:
            return EVERYWHERE
        surfaces = [_NAME_OF_SURFACE[name] for name, paths in self._surfaces.items() if paths == folders]
        name = file_name("for", *(surfaces if surfaces and len(folders) > 1 else folders), *kinds)
        shown = tuple(dict.fromkeys(map(quotable, globs)))
        name = name if self._taken.setdefault(name, shown) == shown else distinct(name, *shown)
        return Scope(name, shown, folders, kinds)


def _is_code(path: str) -> bool:
    return not is_doc(path) and not path.endswith(tuple(entries(_NAMES, "illustrations")))


def _inside(named: Folders, folders: Folders) -> Folders:
    return tuple(path for path in named if any(within(path, folder) for folder in folders))


def _unit_slug(path: str) -> str:
    return path.split("/")[2] if path.lower().startswith("docs/units/") and path.count("/") > 2 else ""
