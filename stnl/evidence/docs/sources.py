"""Which files are docs, and what a doc's path says about it."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from stnl.evidence.docs.vocabulary import vocabulary, words_of

# kit: a filled-in form of the docs kit, which only its content can show. template: for pull requests.
# rules: written to be obeyed. guide: for contributors. readme: for everyone. internal: about the project's insides.
# page: any other doc, whose readers are unknown. record: a plan or report. manual: for the product's users.
Genre = Literal[
    "kit", "rules", "guide", "template", "readme", "internal", "page", "feature", "decision", "record", "manual"
]

_RANKS: dict[Genre, int] = {
    "kit": 0, "rules": 0, "guide": 1, "template": 1, "readme": 2, "internal": 3, "page": 3,
    "feature": 4, "decision": 4, "record": 5, "manual": 5,
}  # fmt: skip
_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc", ".cursorrules", ".windsurfrules", ".clinerules")
_DOC_FOLDERS = frozenset({"docs", "doc", "documentation", "documentacao", "documentação"})
_RULE_FOLDERS = (".claude/rules/", ".cursor/rules/", ".github/instructions/", ".windsurf/rules/", ".clinerules/")
_OPEN_DOT_FOLDERS = frozenset({".github", ".gitlab", ".claude", ".cursor", ".windsurf", ".clinerules"})
_IN_EVERY_BUNDLE = "/classes/execution-package-design.md"
_SITE_CONFIG = (
    r"(?im)^(?:(.*/)?(?:mkdocs\.ya?ml|zensical\.toml|docusaurus\.config\.\w+|\.readthedocs\.ya?ml)"
    r"|((?:.*/)?(?:docs?|documentation)/)(?:source/|src/)?(?:\.v[iu]t?epress/.*|conf\.py|book\.toml|_config\.yml"
    r"|astro\.config\.\w+|hugo\.\w+|mint\.json|docs\.json|_sidebar\.md|next\.config\.\w+))$"
)
_KIT_DOC = re.compile(
    r"docs/(?:INDEX|TBDS|(?:core|units/[^/]+)/(?:CONTEXT|RULES|STATE|CONTRACTS|TESTING|UI_KIT)"
    r"|features/.+/CONTEXT|reference/DESIGN_SYSTEM)\.MD".upper()
)


class Source(NamedTuple):
    """`local` is set where the doc speaks for one folder, unit, feature or subject, and not for the whole project."""

    genre: Genre
    rank: int
    local: bool


def select_docs(files: list[str], include: list[str], exclude: list[str]) -> list[str]:
    """The files to read as docs, in the order given."""
    reason = _judge(include, exclude, files)
    return [path for path in files if path.lower().endswith(_SUFFIXES) and not reason(path)]


def why_not_evidence(path: str, include: list[str], exclude: list[str], files: Iterable[str] = ()) -> str:
    """Why `path` is not read, or "" if it is. Without the repository's `files`, a docs site goes unnoticed."""
    return _judge(include, exclude, files)(path) if path.lower().endswith(_SUFFIXES) else "It is not a Markdown file."


def has_kit_path(path: str) -> bool:
    return bool(_KIT_DOC.fullmatch(path.upper()))


def home_of(path: str) -> str:
    """The folder that a doc speaks for: its own, or the one that holds its docs folder. "" is the root."""
    folders = path.split("/")[:-1]
    end = next((i for i, name in enumerate(folders) if name.lower() in _DOC_FOLDERS or name[:1] == "."), len(folders))
    return "/".join(folders[:end])


def source_of(path: str) -> Source:
    home = home_of(path)
    *folders, name = path[len(home) :].lstrip("/").split("/")
    named = _tags(_stem(name))
    placed = frozenset[str]().union(*map(_tags, folders))
    genre = _genre(path, named, placed, len(folders))
    general = {"rules", "guide", "global"} & named and all(map(_is_general, folders))
    # An agent file in a docs folder is about writing those docs.
    is_for_docs = name.lower() in ("agents.md", "claude.md") and _in_doc_folder(path)
    is_global = general or genre == "template" or _in_rule_folder(path)
    local = bool(home) or genre in ("feature", "decision", "record") or is_for_docs or not is_global
    is_buried = genre in ("guide", "readme") and not all(map(_is_general, folders)) and not has_kit_path(path)
    rank = _RANKS["internal" if is_buried else genre]
    is_inside = genre == "readme" and any("workshop" in _tags(folder) for folder in home.split("/"))
    return Source("internal" if is_inside else genre, rank, local)


def _genre(path: str, named: frozenset[str], placed: frozenset[str], depth: int) -> Genre:
    if _in_rule_folder(path):
        return "rules"
    if "pull_request_template" in path.lower():
        return "template"
    if "feature" in placed:
        return "feature"
    if "decision" in named | placed:
        return "decision"
    if "manual" in placed and "guide" not in placed and "contribut" not in path.lower():
        return "manual"
    if "record" in named | placed:
        return "record"
    if "rules" in named:
        return "rules"
    if "guide" in named or has_kit_path(path):
        return "guide"
    if _stem(path.rpartition("/")[2]).lower() == "readme" and depth <= 1:
        return "readme"
    if "manual" in named and "guide" not in placed:
        return "manual"
    # A doc outside the usual places is read only because the config includes it.
    return "internal" if {"rules", "guide", "internal"} & (named | placed) or not _in_doc_folder(path) else "page"


def _judge(include: list[str], exclude: list[str], files: Iterable[str]) -> Callable[[str], str]:
    included, excluded = _matcher(include), _matcher(exclude)
    sites, bundles = _sites(files), _bundles(files)

    def reason(path: str) -> str:
        if excluded(path):
            return "It matches `exclude` under [evidence] in stnl.toml."
        if path.startswith(
            (".github/agents/", ".claude/agents/", ".gemini/", ".opencode/", ".cursor/agents/", *bundles)
        ):
            return "It is in a folder of agent definitions."
        if included(path):
            return ""
        if path.startswith(sites) and _in_doc_folder(path) and not _is_for_contributors(path):
            return "It is a page of the published docs site, and its path doesn't say that it is for contributors."
        return _why_not_by_default(path)

    return reason


def _why_not_by_default(path: str) -> str:
    folder, _, name = path.rpartition("/")
    if _in_rule_folder(path):
        return ""
    if reason := _why_not_folder(folder):
        return reason
    named = _tags(_stem(name))
    if "no-evidence" in named or ("no-evidence-in-capitals" in named and _stem(name).isupper()):
        return "Licences, changelogs, credits and community policies say nothing about how to change the code."
    if _is_translation(name):
        return "It is a translation."
    if _in_doc_folder(path) or {"rules", "guide"} & named or _stem(name).lower() == "readme":
        return ""
    if folder.lower().endswith("/pull_request_template") or "decision" in _tags(folder.rpartition("/")[2]):
        return ""
    return "It is outside docs/, and is not a README, contributor guide, architecture note or rule file."


@lru_cache(maxsize=4096)
def _why_not_folder(folder: str) -> str:
    names = folder.split("/") if folder else []
    for above, name in zip(["", *names], names, strict=False):
        tags = _tags(name)
        if above.lower() in ("features", "units") and name[:1] != "_":
            continue
        if "excluded-folder" in tags or (name[:1] == "." and name not in _OPEN_DOT_FOLDERS):
            return f"`{name}/` holds examples, fixtures, news, tooling or other people's code."
        if "archive-folder" in tags:
            return f"`{name}/` holds archived docs."
        if above.lower() in _DOC_FOLDERS and _is_language(name):
            return "It is a translation."
    return ""


def _is_for_contributors(path: str) -> bool:
    """On a docs site, "Testing" or "Rules" is about the product. Only the plainest names count."""
    words = "contribut", "develop", "architecture", "internals", "hacking", "maintain", "agents.md", "claude.md"
    return any(word in path.lower() for word in words) or has_kit_path(path) or source_of(path).genre == "decision"


def _sites(files: Iterable[str]) -> tuple[str, ...]:
    """The folders whose docs are published. Backstage's TechDocs are for the team, so they don't count."""
    clues = "mkdocs", "zensical", "docusaurus", "readthedocs", "doc/", "docs/", "documentation/", "catalog-info"
    likely = [path for path in files if "doc" in path or path in ("catalog-info.yaml", "zensical.toml")]
    likely = [path for path in likely if any(clue in path for clue in clues) and path[-3:] != ".md"]
    if not likely or "catalog-info.yaml" in likely:
        return ()
    return tuple({match[1] or match[2] or "" for match in re.finditer(_SITE_CONFIG, "\n".join(likely))})


def _bundles(files: Iterable[str]) -> list[str]:
    """The folders that hold a copy of stnl's own templates, whether or not the config names them."""
    return [path.removesuffix(_IN_EVERY_BUNDLE) + "/" for path in files if path.endswith(_IN_EVERY_BUNDLE)]


def _matcher(patterns: list[str]) -> Callable[[str], bool]:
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


def _is_general(folder: str) -> bool:
    general = {"rules", "guide", "global"} & _tags(folder)
    return bool(general) or folder[:1] == "." or folder.lower() in {*_DOC_FOLDERS, "internal", "ai", "engineering"}


def _in_doc_folder(path: str) -> bool:
    return not _DOC_FOLDERS.isdisjoint(path.lower().split("/")[:-1])


def _in_rule_folder(path: str) -> bool:
    return any(folder in path for folder in _RULE_FOLDERS)


def name_words(name: str) -> list[str]:
    """The words of a file or folder name, in any naming style."""
    return words_of(re.sub(r"_|(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name))


@lru_cache(maxsize=4096)
def _tags(name: str) -> frozenset[str]:
    return frozenset(vocabulary("paths").tags(name_words(name)))
