"""Tells a path that is gone from one that is there, or that need not be, and guesses its new name."""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property

from stnl.evidence.docs.citations import Citation
from stnl.evidence.docs.formats import SUFFIXES
from stnl.evidence.programs.task_names import name_words
from stnl.facts.stale.names import WORDS, is_made_up, successor
from stnl.repo.paths import basename, depth, join, parent, upwards, within
from stnl.repo.tree import Tree
from stnl.text.wordlists import entries, words

_MAX_PLACES, _MAX_SIBLINGS, _MAX_NAMESAKES = 5, 300, 5
_LINES_AROUND, _MAX_STEPS, _MAX_TYPOS = 6, 2, 3
_OF_A_SITE = (".rst", ".adoc", ".txt")  # Their links start at a folder that only the site's config names.


class Paths:
    def __init__(self, tree: Tree, homes: set[str], packages: Iterable[str]) -> None:
        """`homes` are the folders of the packages, and `packages` their names."""
        self._tree, self._homes, self._imported = tree, homes, set(packages) - tree.folders
        self._workspaces = {parent(home) for home in homes} - {"."}

    def has_folder(self, cited: str) -> bool:
        tail = _tail(cited)
        return not tail or any(path in self._tree.folders for path in self._ending_in(tail))

    def gone(self, citation: Citation, doc_path: str, others: list[Citation]) -> str | None:
        """None unless the path is gone; else its likely new name, or "". One in doubt must have such a name.

        A link starts at its doc or a folder above. Any other path may start at any folder.
        `others` are all that the doc cites.
        """
        cited, tail = citation["text"].lstrip("/"), _tail(citation["text"])
        if cited != citation["text"] and not self._starts_at_root(citation, tail):
            return None
        places = [join(folder, cited) for folder in upwards(parent(doc_path))]
        places += [join(citation["folder"], cited)] if citation["folder"] else []
        if not tail or any(map(self._exists, places)) or places[0].startswith("../"):
            return None
        is_link = citation["kind"] == "link" and not doc_path.endswith(_OF_A_SITE)
        is_in_layout = "/" not in tail and self._is_in_layout(citation, others)
        if "/" not in tail and not (citation["firm"] or is_link or is_in_layout):
            return None
        namesakes = [] if is_link or (is_in_layout and cited.endswith("/")) else self._ending_in(tail)
        is_import = not is_link and not _suffix(tail) and cited.partition("/")[0] in self._imported
        if is_import or self._is_one_of(namesakes, tail) or self._need_not_exist(tail):
            return None
        rooted = [place for place in places if self._exists(place[: len(place) - len(tail)] + tail.partition("/")[0])]
        if not is_link and self._is_seen_from_outside(cited if rooted else tail, bool(rooted)):
            return None
        source, places = places[0] if is_link else tail, rooted or places
        may_mean_another = namesakes or not words(WORDS, "made").isdisjoint(tail.split("/"))
        is_firm = citation["firm"] and (not may_mean_another or any(self._exists(parent(each)) for each in rooted))
        if is_firm and not is_link:
            places += [join(folder, basename(tail)) for folder in self._ending_in(parent(tail))[:_MAX_PLACES]]
        renamed = next(filter(None, map(self._renamed, places)), "")
        is_ours = self._is_linked_path(cited, doc_path) if is_link else self._looks_ours(citation, rooted)
        is_sure = is_firm and (is_ours or is_in_layout)
        is_route = is_link and not is_ours and "/" in cited
        is_other_file = "/" not in cited and not is_link and len(basename(renamed)) > len(tail) + _MAX_TYPOS
        if not is_sure and (not renamed or is_route or is_other_file):
            return None
        # These are slow, so they come last.
        if (not cited.endswith("/") and self._compiled_from(source)) or any(map(self._is_unlisted, places)):
            return None
        if any(map(self._has_sample, places)):
            return None
        return (self._moved(tail) or renamed or self._related(places[0])) if is_sure else renamed

    def _is_one_of(self, namesakes: list[str], tail: str) -> bool:
        """Whether the doc may mean one of these paths, which end in the cited one."""
        is_common = len(namesakes) > (0 if _suffix(tail) and "/" not in tail else _MAX_NAMESAKES)
        return is_common or any(self._starts_home(path, tail) for path in namesakes)

    def _is_in_layout(self, citation: Citation, others: list[Citation]) -> bool:
        """A lone name may be anything, unless it is listed among names that are at the top of the repository."""
        near = {each["text"] for each in others if abs(each["line"] - citation["line"]) <= _LINES_AROUND}
        name = citation["text"]
        alike = [each for each in near if "/" not in each[:-1] and each.endswith("/") == name.endswith("/")]
        there = sum(self._exists(each.rstrip("/")) for each in alike)
        if there < 2 or 3 * there < 2 * len(alike) or not (name.endswith("/") or _suffix(name) in self._suffixes):
            return False
        is_nested = any(self._exists(join(folder, name)) for each in near for folder in upwards(each.strip("/")))
        return not is_nested and sum(self._exists(join(home, name)) for home in self._homes) < 2

    def _is_linked_path(self, cited: str, doc_path: str) -> bool:
        """A docs site also links to routes, and to names such as `shop.Order`."""
        tail = _tail(cited)
        if _suffix(tail):
            return "/" in tail or _suffix(tail) in {*SUFFIXES, *self._suffixes}
        is_in_folder = "/" in tail and self._exists(parent(join(parent(doc_path), cited)))
        return parent(doc_path) in (".", ".github") and (is_in_folder or cited.endswith("/"))

    def _starts_at_root(self, citation: Citation, tail: str) -> bool:
        """After a leading slash stands, more often, a route or a path of some machine."""
        first = tail.partition("/")[0]
        is_linked_file = citation["kind"] == "link" and tail.endswith(".md") and first in self._tree.folders
        return is_linked_file or first in self._workspaces

    def _is_seen_from_outside(self, path: str, is_rooted: bool) -> bool:
        """As in `my-clone/src/main.py` or `owner/repository`. Either may also be the name of a folder here."""
        first, _, rest = path.partition("/")
        if is_rooted:
            return first in self._owners and (self._exists(rest) or bool(re.fullmatch(r"[\w-]+", rest)))
        return any(self._exists(path[slash.end() :]) for slash in re.finditer("/(?=.*/)", path))

    def _starts_home(self, path: str, tail: str) -> bool:
        start = path[: -len(tail)].rstrip("/") or "."
        return start in self._homes or (basename(start) in words(WORDS, "roots") and parent(start) in self._homes)

    def _looks_ours(self, citation: Citation, rooted: list[str]) -> bool:
        """`api/v1` may be a route, `net/http` a module, `fix/login` a branch, and a bare name anything."""
        tail = _tail(citation["text"])
        if "/" not in tail:
            return citation["kind"] == "script" and _suffix(tail) == ".sh"
        if _suffix(tail) in self._suffixes or citation["kind"] == "script":
            return (bool(rooted) or self._has_start(tail)) and not self._is_shortened(tail)
        is_deep = tail.count("/") > 1 or citation["text"].endswith("/")
        if not is_deep and (parent(tail) in self._homes or re.fullmatch("[a-z]+[A-Z].*", basename(tail))):
            return False  # A package's feature, or a function.
        is_folder = not _suffix(tail) or any(_suffix(each) for place in rooted for each in self._folders_beside(place))
        return is_folder and any(is_deep or self._starts_home(place, tail) for place in rooted)

    def _has_start(self, tail: str) -> bool:
        """Whether its folder can be told, or all but its first folder is found under another name."""
        folders = self._ending_in(parent(tail))
        if len(folders) == 1 or any(self._starts_home(folder, parent(tail)) for folder in folders):
            return True
        rest = tail.partition("/")[2]
        return [depth(path) for path in self._ending_in(rest)] == [depth(tail)]

    def _is_shortened(self, tail: str) -> bool:
        """As `core/colors.xml` is for `core/src/main/res/values/colors.xml`."""
        namesakes = self._ending_in(basename(tail))[:_MAX_SIBLINGS]
        return any(within(path, parent(tail)) and depth(path) - depth(tail) > _MAX_STEPS for path in namesakes)

    def _folders_beside(self, path: str) -> frozenset[str]:
        """Only where these have dots in their names, as in .NET, is `src/Shop.Core` no member of a module."""
        return self._tree.folders.intersection(self._children.get(parent(path), ()))

    def _moved(self, tail: str) -> str:
        """The one path that ends most like this one."""
        parts = tail.split("/")
        found = next(filter(None, (self._ending_in("/".join(parts[start:])) for start in range(len(parts)))), [])
        return found[0] if len(found) == 1 and not found[0].startswith("vendor/") else ""

    def _renamed(self, path: str) -> str:
        """The same path with a near name for its first missing part, if that leads to something."""
        missing = min((each for each in upwards(path) if not self._exists(each)), key=len, default=path)
        folder, name, rest = parent(missing), basename(missing), path[len(missing) :]
        ending = name[len(_stem(name)) :]
        siblings = [each for each in self._children.get(folder, ()) if self._exists(each + rest)]
        stems = {_stem(new): each for each in siblings if (new := basename(each))[len(_stem(new)) :] == ending}
        found = successor(_stem(name), stems)
        return found and stems[found] + rest

    def _related(self, path: str) -> str:
        """The one file of its kind beside it whose name starts like it. Too weak a sign to make a finding by itself."""
        start = parent(path) + "/" + _stem(basename(path)).removesuffix("s")
        found = [each for each in self._children.get(parent(path), ()) if each.startswith(start)]
        return found[0] if len(found) == 1 and _suffix(found[0]) == _suffix(path) else ""

    def _need_not_exist(self, tail: str) -> bool:
        """A folder named like a build's output is judged only if git tracks it."""
        parts = tail.split("/")
        made = ("/".join(parts[:end]) for end, part in enumerate(parts, 1) if part in words(WORDS, "made"))
        is_local = parts[-1] in words(WORDS, "set_aside") or parts[-1].startswith(".env") or ".local." in parts[-1]
        is_blank = "[" in tail and not any("[" in folder for folder in self._tree.folders)  # Some routers name them so.
        return is_local or is_blank or is_made_up(tail) or not all(map(self.has_folder, made))

    def _is_unlisted(self, path: str) -> bool:
        """Whether the file may be there though git does not list it."""
        if any(f"/{folder}/" in f"/{path}/" for folder in entries(WORDS, "set_aside_folders")):
            return True
        if any(within(path, folder) for folder in self._tree.submodules) or not self._tree.file_set.isdisjoint(
            upwards(path)
        ):
            return True
        return not path.startswith("../") and (self._tree.ignores(path) or self._tree.ignores(f"{path}/_"))

    def _has_sample(self, path: str) -> bool:
        own = set(name_words(basename(path)))
        siblings = (set(name_words(basename(each))) for each in self._children.get(parent(path), ()))
        return any(own < named and named - own <= words(WORDS, "samples") for named in siblings)

    def _exists(self, path: str) -> bool:
        return path == "." or path in self._tree.file_set or path in self._tree.folders

    def _ending_in(self, tail: str) -> list[str]:
        alike = self._by_ending.get(_ending(tail), [])
        return alike if tail == _ending(tail) else [path for path in alike if f"/{path}".endswith(f"/{tail}")]

    def _compiled_from(self, tail: str) -> bool:
        """A module is cited without its suffix, or with that of its output. A template is named after its result."""
        bare = tail.removesuffix(_suffix(tail)) if _suffix(tail) in words(WORDS, "modules") else tail
        return f"/{bare}." in self._listing

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        """Each path under its name, and under its name with its folder's."""
        found: dict[str, list[str]] = {}
        for path in (*self._tree.files, *sorted(self._tree.folders), *self._tree.submodules):
            for ending in {basename(path), _ending(path)}:
                found.setdefault(ending, []).append(path)
        return found

    @cached_property
    def _listing(self) -> str:
        return "".join(f"/{path}\n" for path in (*self._tree.files, *self._tree.folders))

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        """In a very large folder some name is always near, so it is left out."""
        found: dict[str, list[str]] = {}
        for path in (*self._tree.files, *sorted(self._tree.folders)):
            found.setdefault(parent(path), []).append(path)
        return {folder: paths for folder, paths in found.items() if len(paths) <= _MAX_SIBLINGS}

    @cached_property
    def _owners(self) -> set[str]:
        readmes = (path for path in self._tree.files if path.lower().startswith("readme"))
        return {owner for path in readmes for owner in re.findall(r"github\.com/([\w-]+)/", self._tree.text(path))}

    @cached_property
    def _suffixes(self) -> set[str]:
        return {_suffix(name) for name in set(map(basename, self._tree.files))} - {""}


def _tail(cited: str) -> str:
    """Without the steps that only say where it starts."""
    return re.sub(r"^/*(?:\.\.?(?:/|$))*", "", posixpath.normpath(cited))


def _ending(path: str) -> str:
    return path[path.rfind("/", 0, max(path.rfind("/"), 0)) + 1 :]


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1]


def _stem(name: str) -> str:
    return name[:1] + name[1:].partition(".")[0]
