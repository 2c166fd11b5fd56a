"""Looks up a cited path among the repository's own, and guesses what a missing one has become."""

import posixpath
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property

from stnl.facts.stale.names import WORDS, successor
from stnl.repo.paths import basename, parent, upwards, within
from stnl.repo.tree import Tree
from stnl.text.phrases import words_of
from stnl.text.wordlists import entries, words

MAX_SIBLINGS = 300


class Index:
    def __init__(self, tree: Tree, untracked: Sequence[str] = ()) -> None:
        self._tracked = tree
        self._tree = Tree(tree.root, sorted([*tree.files, *untracked])) if untracked else tree
        self.exists = self._tree.has
        self.ending_in, self.children = cache(self._ending_in), cache(self._children)
        self._by_kind = cache(self._stems_by_ending)

    def _ending_in(self, tail: str) -> list[str]:
        end = f"/{tail}"
        return [path for path in self._by_name.get(basename(tail), ()) if path.endswith(end) or path == tail]

    def _children(self, folder: str) -> list[str]:
        """In a very large folder some name is always near, so it counts as empty."""
        files, start = self._tree.files, "" if folder == "." else f"{folder}/"
        found: list[str] = []
        at = bisect_left(files, start)
        while at < len(files) and files[at].startswith(start) and len(found) <= MAX_SIBLINGS:
            name, is_folder, _ = files[at][len(start) :].partition("/")
            found.append(start + name)
            at = bisect_left(files, f"{start}{name}0") if is_folder else at + 1  # `0` comes after `/`.
        return found if len(found) <= MAX_SIBLINGS else []

    def _stems_by_ending(self, folder: str) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for path in self.children(folder):
            stem = _stem(name := basename(path))
            found[name[len(stem) :]][stem] = path
        return found

    def may_be_there(self, path: str) -> bool:
        """Whether a developer may have the file though git does not list it."""
        if any(f"/{folder}/" in f"/{path}/" for folder in entries(WORDS, "set_aside_folders")):
            return True
        if any(each in self._tracked.submodules or each in self._tree.file_set for each in upwards(path)):
            return True
        if self._has_sample(path):
            return True
        return not path.startswith("../") and (self._tracked.ignores(path) or self._tracked.ignores(f"{path}/_"))

    def _has_sample(self, path: str) -> bool:
        own = set(words_of(basename(path)))
        siblings = (set(words_of(basename(each))) for each in self.children(parent(path)))
        return any(own < named and named - own <= words(WORDS, "samples") for named in siblings)

    def compiled_from(self, tail: str) -> bool:
        """A module is cited without its suffix, or with that of its output. A template is named after its result."""
        bare = tail.removesuffix(suffix(tail)) if suffix(tail) in words(WORDS, "modules") else tail
        return f"/{bare}." in self._listing

    def moved(self, tail: str) -> str:
        """The one path that ends most like this one. Folders far apart often share a name, so that is not enough."""
        parts = tail.split("/")
        found = next(filter(None, (self.ending_in("/".join(parts[start:])) for start in range(len(parts)))), [])
        if len(found) != 1 or "/vendor/" in f"/{found[0]}":
            return ""
        is_near = found[0].endswith("/".join(parts[-2:])) or within(found[0], parent(tail))
        is_telling = suffix(tail) and _stem(parts[-1]).lower() not in words(WORDS, "common_names")
        return found[0] if is_telling or is_near else ""

    def renamed(self, path: str) -> str:
        """The same path with a near name for its first missing part, if that leads to something."""
        missing = min((each for each in upwards(path) if not self.exists(each)), key=len, default=path)
        folder, name, rest = parent(missing), basename(missing), path[len(missing) :]
        stem = name if rest else _stem(name)  # A folder's name has no ending, even if it has dots.
        alike = (
            {basename(each): each for each in self.children(folder)}
            if rest
            else self._by_kind(folder)[name[len(stem) :]]
        )
        stems = {new: each for new, each in alike.items() if self.exists(each + rest)}
        found = successor(stem, stems)
        return found and stems[found] + rest

    def related(self, path: str) -> str:
        """The one file of its kind beside it whose name starts like it. Too weak a sign to make a finding by itself."""
        start = parent(path) + "/" + _stem(basename(path)).removesuffix("s")
        found = [each for each in self.children(parent(path)) if each.startswith(start)]
        return found[0] if len(found) == 1 and suffix(found[0]) == suffix(path) else ""

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in (*self._tree.files, *sorted(self._tree.folders), *self._tracked.submodules):
            found[path[path.rfind("/") + 1 :]].append(path)
        return found

    @cached_property
    def _listing(self) -> str:
        return "\n/".join(("", *self._tree.files))


def tail_of(cited: str) -> str:
    """Without the steps that only say where it starts."""
    return re.sub(r"^/*(?:\.\.?(?:/|$))*", "", posixpath.normpath(cited))


def suffix(path: str) -> str:
    return posixpath.splitext(path)[1]


def _stem(name: str) -> str:
    return name[:1] + name[1:].partition(".")[0]
