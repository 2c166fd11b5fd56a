"""Which files are docs, and what a doc's path says about it."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from stnl.evidence.docs.agent_files import agent_home
from stnl.evidence.docs.formats import SUFFIXES
from stnl.evidence.docs.vocabulary import vocabulary, words_of
from stnl.repo.paths import basename, join, parent, relative
from stnl.repo.releases import is_named_as_release, licences
from stnl.result import Finding, warning
from stnl.text.wordlists import words

# agent: written for coding agents. rules: written to be obeyed. guide: for contributors. template: for pull requests.
# readme: for everyone. internal: about the project's insides. page: any other doc, whose readers are unknown.
# record: a plan or report. manual: for the product's users.
Genre = Literal[
    "agent", "rules", "guide", "template", "readme", "internal", "page", "feature", "decision", "record", "manual"
]

FOR_CONTRIBUTORS: tuple[Genre, ...] = ("agent", "rules", "guide", "template")
_RANKS: dict[Genre, int] = {
    "agent": 0, "rules": 0, "guide": 1, "template": 1, "readme": 2, "internal": 3, "page": 3,
    "feature": 4, "decision": 4, "record": 5, "manual": 5,
}  # fmt: skip
_NAMES = "evidence/docs/words/names"
_OPEN_DOT_FOLDERS = frozenset({".github", ".gitlab", ".changeset", ".changesets", ".ai", ".agents", ".gemini"})
_IN_EVERY_BUNDLE = "/classes/execution-package-design.md"
_SITE_CONFIG = (
    r"(?im)^(?:(.*/)?(?:mkdocs\.ya?ml|zensical\.toml|docusaurus\.config\.\w+|\.readthedocs\.ya?ml|book\.toml)"
    r"|((?:.*/)?(?:docs?|documentation)/)(?:source/|src/)?(?:\.v[iu]t?epress/.*|conf\.py|_config\.yml|antora\.yml"
    r"|astro\.config\.\w+|hugo\.\w+|mint\.json|docs\.json|_sidebar\.md|next\.config\.\w+|.*\.mdx))$"
)
_PROMPT = r"\.\w+/(?:(?:agents?|skills|commands|prompts)/|workflows/(?!README|AGENTS|CLAUDE))"
_DATED = r"20\d\d-?[01]\d-?[0-3]\d|\bv\d+\.\d+"
_PUBLISHED_BY = ("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "composer.json", "pubspec.yaml")
_OTHER_FORMAT = (
    r"(?im)^(?:\.github/|docs?/)?(?:contributing|hacking|development|style-?guide|readme)"
    r"\.(?:org|pod|rdoc|textile|texi|mediawiki|pdf|docx?|odt)$"
)
_KIT_DOC = re.compile(
    r"docs/(?:INDEX|TBDS|(?:core|units/[^/]+)/(?:CONTEXT|RULES|STATE|CONTRACTS|TESTING|UI_KIT)"
    r"|features/.+/CONTEXT|reference/DESIGN_SYSTEM)\.MD".upper()
)


class Source(NamedTuple):
    """`home` is the folder that the doc speaks for: its own, or the one that holds its docs folder. "" is the root."""

    genre: Genre
    rank: int
    home: str


def select_docs(files: list[str], include: list[str], exclude: list[str]) -> list[str]:
    """The files whose path says that they are docs to read, in the order given."""
    selector = Selector(files, include, exclude)
    return [path for path in files if may_be_doc(path) and not selector.why_not(path)]


def unread_guides(files: list[str], exclude: list[str]) -> list[Finding]:
    """A warning for each doc for contributors that is in a format that stnl doesn't read."""
    message = "stnl reads Markdown, reStructuredText and AsciiDoc, so this doc's rules reach no agent."
    return [
        warning(
            "doc-unread", path, message, f"Convert `{path}`, or list it in `exclude` under [evidence] in stnl.toml."
        )
        for path in re.findall(_OTHER_FORMAT, "\n".join(files))
        if not matcher(exclude)(path)
    ]


def has_kit_path(path: str) -> bool:
    return bool(_KIT_DOC.fullmatch(path.upper()))


@lru_cache(maxsize=1024)
def source_of(path: str) -> Source:
    if (home := agent_home(path)) is not None:
        return Source("agent", 0, home)
    *folders, name = path.split("/")
    end = next((at for at, folder in enumerate(folders) if _holds_docs(folder) or folder[0] == "."), len(folders))
    placed = frozenset[str]().union(*map(_tags, folders[end:]))
    genre = _genre(path, _tags(_stem(name)), placed, len(folders) - end)
    return Source(genre, _RANKS[genre], "/".join(folders[:end]))


@lru_cache(maxsize=1024)
def name_words(name: str) -> list[str]:
    """The words of a file or folder name, in any naming style."""
    return words_of(re.sub(r"_|(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[a-z]{4})(?=\d)", " ", name))


@lru_cache(maxsize=1024)
def name_of(path: str) -> Literal["general", "practice", "part"]:
    """What its path names, from its home on: all the work, a subject that runs through all code, or anything else."""
    *folders, name = path[len(source_of(path).home) :].lstrip("/").split("/")
    parts = [] if _stem(name).lower() in ("contributing", "contribute") else [*folders, _stem(name)]
    said = {word for part in parts for word in name_words(part) if word.isalpha()} - words(_NAMES, "general")
    return "general" if not said else "practice" if said <= words(_NAMES, "practices") else "part"


def shelf_of(path: str) -> str:
    """The outermost docs folder around a doc, or else its own folder."""
    home = source_of(path).home or "."
    return join(home, relative(parent(path), home).partition("/")[0])


def is_a_tools(path: str) -> bool:
    """It lies in a tool's hidden folder, and is read only because something links to it."""
    return path[0] == "." and "/" in path and path.partition("/")[0] not in _OPEN_DOT_FOLDERS


def is_for_insiders(path: str, by_name: bool = True) -> bool:
    *folders, name = path.split("/")
    return any({"insiders", "decision"} & _tags(part) for part in (*folders, _stem(name) * by_name))


class Selector:
    """Judges paths. Without the repository's `files`, a docs site goes unnoticed."""

    def __init__(self, files: list[str], include: list[str], exclude: list[str]) -> None:
        self._files = files
        self._included, self._excluded = matcher(include), matcher(exclude)

    def why_not(self, path: str) -> str:
        """Why `path` is not read unless a link leads to it, or "" if it is."""
        if not may_be_doc(path):
            return "It is not Markdown, reStructuredText or AsciiDoc."
        if (reason := self._why_never(path)) or self._included(path):
            return reason
        if self._is_vendored(path):
            return "It belongs to a copy of another project's library."
        if agent_home(path) is not None:
            return _why_not_folder(path.rpartition("/")[0], "foreign")
        if reason := _why_not_by_name(path):
            return reason
        if self._is_published(path):
            return "It is a page of the published docs site, and nothing says that it is for contributors."
        named = _tags(_stem(basename(path)))
        if in_doc_folder(path) or {"rules", "guide", "readme"} & named or source_of(path).genre == "template":
            return ""
        return "It is outside the docs folders, is no README or guide, and no guide or agent file links to it."

    def may_follow(self, path: str, from_guide: bool) -> bool:
        """A README also links to what users need, so its links into a docs site are not followed."""
        if self._why_never(path) or _why_not_by_name(path, linked=True) or self._is_vendored(path):
            return False
        return source_of(path).genre != "manual" and (from_guide or not self._is_published(path))

    def _why_never(self, path: str) -> str:
        if self._excluded(path):
            return "It matches `exclude` under [evidence] in stnl.toml."
        if path.startswith(self._bundles) or re.match(_PROMPT, path):
            return "It defines an agent, a skill or a command."
        return ""

    def _is_vendored(self, path: str) -> bool:
        """Among libraries, a folder is a copy if it is named after a release or has a licence of its own.

        In `lib`, a package of the project's own has one too, to be published with.
        """
        folders = path.split("/")[:-1]
        for at, (above, name) in enumerate(pairwise(folders), 2):
            if kinds := _tags(above) & {"libraries", "dependencies"}:
                folder = "/".join(folders[:at])
                is_own = "libraries" in kinds and any(f"{folder}/{each}" in self._file_set for each in _PUBLISHED_BY)
                is_licensed = any(f"{folder}/{each}" in self._file_set for each in licences())
                if (is_licensed and not is_own) or is_named_as_release(name):
                    return True
        return False

    def is_on_a_site(self, path: str) -> bool:
        return path.startswith(self._sites) and in_doc_folder(path) and not has_kit_path(path)

    def _is_published(self, path: str) -> bool:
        # On a docs site, "Testing" or "Rules" is about the product. Only the plainest names count.
        return self.is_on_a_site(path) and not is_for_insiders(path)

    @cached_property
    def _file_set(self) -> set[str]:
        return set(self._files)

    @cached_property
    def _sites(self) -> tuple[str, ...]:
        """The folders whose docs are published. Backstage's TechDocs are for the team, so they don't count."""
        clues = ("catalog-info.yaml", "zensical.toml", "book.toml")
        likely = [path for path in self._files if ("doc" in path and path[-3:] != ".md") or path.endswith(clues)]
        if "catalog-info.yaml" in likely:
            return ()
        return tuple({match[1] or match[2] or "" for match in re.finditer(_SITE_CONFIG, "\n".join(likely))})

    @cached_property
    def _bundles(self) -> tuple[str, ...]:
        """The folders that hold a copy of stnl's own templates, whether or not the config names them."""
        return tuple(path[: 1 - len(_IN_EVERY_BUNDLE)] for path in self._files if path.endswith(_IN_EVERY_BUNDLE))


def may_be_doc(path: str) -> bool:
    if path.lower().endswith(SUFFIXES):
        return True
    is_plain_guide = path.removesuffix(".txt") in ("CONTRIBUTING", "HACKING", "README")
    return is_plain_guide or (path.endswith("rules") and agent_home(path) is not None)


def _genre(path: str, named: frozenset[str], placed: frozenset[str], depth: int) -> Genre:
    if "pull_request_template" in path.lower() or "merge_request_template" in path:
        return "template"
    if "feature" in placed:
        return "feature"
    if "decision" in placed or ("decision" in named and not re.search(_DATED, path)):
        return "decision"
    if "manual" in placed and "contribut" not in path.lower():
        return "manual"
    if "record" in named or ("record" in placed and "rules" not in named) or re.search(_DATED, path):
        return "record"
    if "rules" in named:
        return "rules"
    if "guide" in named or (has_kit_path(path) and not path.endswith("index.md")):
        return "guide"
    if "readme" in named and depth <= 1:
        return "readme"
    if "manual" in named and "insiders" not in placed:
        return "manual"
    if "rules" in placed:
        return "rules"
    return "internal" if {"guide", "internal", "insiders"} & (named | placed) else "page"


def _why_not_by_name(path: str, linked: bool = False) -> str:
    folder, _, name = path.rpartition("/")
    if reason := _why_not_folder(folder, "foreign") or _why_not_folder(folder, "linked" if linked else "aside"):
        return reason
    named = _tags(_stem(name))
    if "no-evidence" in named or ("no-evidence-in-capitals" in named and _stem(name).isupper()):
        return "Licences, changelogs, credits and community policies say nothing about how to change the code."
    if path in ("SECURITY.md", ".github/SECURITY.md"):
        return "It is for those who report a vulnerability."
    if folder.startswith(".changeset") and "readme" not in named:
        return "It is an entry for the changelog."
    return "It is a translation." if _is_translation(name) else ""


@lru_cache(maxsize=4096)
def _why_not_folder(folder: str, test: Literal["foreign", "aside", "linked"]) -> str:
    """Deep in the code, `blog` or `archive` is a part of the product. So most names count only among docs."""
    names = folder.split("/") if folder else []
    for at, name in enumerate(names):
        tags, above = _tags(name), names[at - 1] if at else ""
        among_docs = not at or any(map(_holds_docs, names[:at]))
        if test == "foreign":
            if "foreign-folder" in tags or (name == "data" and above in ("test", "tests")):
                return f"`{name}/` holds fixtures or other people's code."
        elif above.lower() in ("features", "units") and name[0] != "_":
            continue
        elif "sample-folder" in tags or (among_docs and "aside-folder" in tags):
            return f"`{name}/` holds examples, news, build output or old docs."
        elif test == "aside" and name[0] == "." and name not in _OPEN_DOT_FOLDERS:
            return f"`{name}/` belongs to a tool."
        elif names[max(at - 2, 0) : at] == ["src", "content"] and _is_language(name, any_language=True):
            return f"`src/content/{name}/` holds the product's own pages."
        elif (_holds_docs(above) or (among_docs and above == "content")) and _is_language(name):
            return "It is a translation."
    return ""


def matcher(patterns: list[str]) -> Callable[[str], bool]:
    if not patterns:
        return lambda path: False
    from stnl.repo.patterns import spec_of

    return spec_of(patterns).match_file


def _stem(name: str) -> str:
    """A file name without its suffix, its ordering number, or the code of a first-class language."""
    stem = name.rpartition(".")[0] or name
    return re.sub(r"(?i)^\d+[-_. ]+|[-_.](?:en|pt)(?:[-_]?(?:us|gb|br|pt))?$", "", stem)


def _is_translation(name: str) -> bool:
    match = re.fullmatch(r"(?i)(?:readme|contributing|agents|claude)[-_.](.+)\.\w+|.+\.(\w\w(?:[-_]\w+)?)\.\w+", name)
    return match is not None and _is_language(match[1] or match[2], match[1] is not None)


def _is_language(code: str, any_language: bool = False) -> bool:
    first, *rest = re.split("[-_]", code)
    wanted = {"language", "first-class-language"} if any_language else {"language"}
    return len(rest) <= 1 and all(len(part) <= 4 for part in rest) and bool(wanted & _tags(first))


def _holds_docs(folder: str) -> bool:
    return "doc-folder" in _tags(folder)


def in_doc_folder(path: str) -> bool:
    return any(map(_holds_docs, path.split("/")[:-1]))


@lru_cache(maxsize=4096)
def _tags(name: str) -> frozenset[str]:
    return frozenset(vocabulary("paths").tags(name_words(name)))
