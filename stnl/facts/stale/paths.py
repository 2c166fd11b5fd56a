"""Tells a path that is gone from one that is there, or that need not be, and guesses its new name."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

from stnl.evidence.docs.citations import Citation
from stnl.evidence.docs.formats import SUFFIXES
from stnl.facts.stale.index import MAX_SIBLINGS, Index, suffix, tail_of
from stnl.facts.stale.names import WORDS, is_local, is_made_up
from stnl.repo.paths import basename, depth, join, parent, upwards, within
from stnl.repo.tree import Tree
from stnl.text.wordlists import words

_MAX_PLACES, _MAX_STEPS, _MAX_TYPOS, _FOREIGN_SHARE = 5, 2, 3, 4
_OF_A_SITE = (".rst", ".adoc", ".txt")  # Their links start at a folder that only the site's config names.


class Paths:
    def __init__(self, tree: Tree, homes: set[str], packages: Iterable[str]) -> None:
        """`homes` are the folders of the packages, and `packages` their names."""
        self._tree, self._homes, self._imported = tree, homes, set(packages) - tree.folders
        self._index = Index(tree)
        self._workspaces = {parent(home) for home in homes} - {"."}

    def has_folder(self, cited: str) -> bool:
        tail = tail_of(cited)
        return not tail or any(path in self._tree.folders for path in self._index.ending_in(tail))

    def are_foreign(self, citations: list[Citation]) -> bool:
        """Whether hardly any of a doc's paths is here, as when it describes a plugin or a user's project."""
        tails = {tail_of(each["text"]) for each in citations if each["kind"] == "path" and each["firm"]}
        found = [bool(self._index.ending_in(tail)) for tail in tails if "/" in tail]
        return len(found) >= _FOREIGN_SHARE and sum(found) * _FOREIGN_SHARE <= len(found)

    def gone(self, citation: Citation, doc_path: str) -> str | None:
        """None unless the path is gone; else its likely new name, or "". One in doubt must have such a name."""
        index, cited, tail = self._index, citation["text"].lstrip("/"), tail_of(citation["text"])
        places = [join(folder, cited) for folder in upwards(parent(doc_path))]
        places += [join(citation["folder"], cited)] if citation["folder"] else []
        if not tail or any(map(index.exists, places)) or places[0].startswith("../"):
            return None
        if cited != citation["text"] and not self._starts_at_root(citation, tail):
            return None
        rooted = [place for place in places if index.exists(place[: len(place) - len(tail)] + tail.partition("/")[0])]
        is_link = citation["kind"] == "link" and not doc_path.endswith(_OF_A_SITE)
        if (not is_link and self._may_mean_another(citation, rooted)) or self._need_not_exist(tail):
            return None
        source, places = places[0] if is_link else tail, rooted or places
        may_be_made = not words(WORDS, "made").isdisjoint(tail.split("/"))
        is_firm = citation["firm"] and (not may_be_made or any(index.exists(parent(each)) for each in rooted))
        if is_firm and not is_link and not cited.startswith("./"):
            places += [join(folder, basename(tail)) for folder in index.ending_in(parent(tail))[:_MAX_PLACES]]
        renamed = next(filter(None, map(index.renamed, places)), "")
        is_ours = self._is_linked_path(cited, doc_path) if is_link else self._looks_ours(citation, rooted)
        is_sure = is_firm and is_ours
        is_route = is_link and not is_ours and "/" in cited
        is_other_file = "/" not in tail and not is_link and len(basename(renamed)) > len(tail) + _MAX_TYPOS
        if not is_sure and (not renamed or is_route or is_other_file):
            return None
        # These are slow, so they come last.
        if (not cited.endswith("/") and index.compiled_from(source)) or any(map(index.may_be_there, places)):
            return None
        return (index.moved(tail) or renamed or index.related(places[0])) if is_sure else renamed

    def is_nowhere(self, citation: Citation) -> bool:
        """A doc, a folder or a path from a top folder that is not found. That is too little to warn of, or to quote."""
        cited, index, tail = citation["text"], self._index, tail_of(citation["text"])
        if citation["kind"] != "path" or "/" not in cited:
            return False
        if "/" in (start := "/".join(takewhile(lambda part: not is_made_up(part), tail.split("/")))) and start != tail:
            cited, tail = f"{start}/", start  # The rest is for the reader to name.
        if suffix(tail) in SUFFIXES:
            is_lost = "/" in tail and not (index.ending_in(basename(tail)) or self.has_folder(parent(tail)))
        else:
            first = cited.partition("/")[0]
            is_a_path = cited.endswith("/") or first in self._tree.folders or first in words(WORDS, "roots")
            is_lost = citation["needed"] and is_a_path and not (self.has_folder(tail) or index.ending_in(tail))
            is_lost = is_lost and (cited.endswith("/") or not index.compiled_from(tail))
        return is_lost and not (self._need_not_exist(tail) or index.may_be_there(tail))

    def _may_mean_another(self, citation: Citation, rooted: list[str]) -> bool:
        """Unlike a link, a path in text may start at any folder, or be an import. A lone name may be anything."""
        cited, tail = citation["text"].lstrip("/"), tail_of(citation["text"])
        if ("/" not in tail and not citation["firm"]) or self._index.ending_in(tail):
            return True
        is_import = not suffix(tail) and cited.partition("/")[0] in self._imported
        return is_import or self._is_seen_from_outside(cited if rooted else tail, bool(rooted))

    def _is_linked_path(self, cited: str, doc_path: str) -> bool:
        """A docs site also links to routes, and to names such as `shop.Order`."""
        tail = tail_of(cited)
        if suffix(tail) and not cited.endswith("/"):
            return suffix(tail) in SUFFIXES or suffix(tail) in self._suffixes
        is_in_folder = "/" in tail and self._index.exists(parent(join(parent(doc_path), cited)))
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
            return first in self._owners and (self._index.exists(rest) or bool(re.fullmatch(r"[\w-]+", rest)))
        return any(self._index.exists(path[slash.end() :]) for slash in re.finditer("/(?=.*/)", path))

    def _starts_home(self, path: str, tail: str) -> bool:
        start = path[: -len(tail)].rstrip("/") or "."
        return start in self._homes or (basename(start) in words(WORDS, "roots") and parent(start) in self._homes)

    def _looks_ours(self, citation: Citation, rooted: list[str]) -> bool:
        """Without a suffix or a closing slash it may be a route, module, method or branch, as `tools/call` is."""
        tail = tail_of(citation["text"])
        if "/" not in tail:
            return citation["kind"] == "script" and suffix(tail) == ".sh"
        if self._is_shortened(tail):
            return False
        if suffix(tail) in self._suffixes or citation["kind"] == "script":
            return bool(rooted) or self._has_start(tail)
        is_folder = citation["text"].endswith("/") or citation["text"].startswith(("./", "/"))
        return bool(rooted and (is_folder or (not suffix(tail) and self._index.moved(tail))))

    def _has_start(self, tail: str) -> bool:
        """Whether its folder can be told, or all but its first folder is found under another name."""
        folders = self._index.ending_in(parent(tail))
        if len(folders) == 1 or any(self._starts_home(folder, parent(tail)) for folder in folders):
            return True
        rest = tail.partition("/")[2]
        return [depth(path) for path in self._index.ending_in(rest)] == [depth(tail)]

    def _is_shortened(self, tail: str) -> bool:
        """As `core/colors.xml` is for `core/src/main/res/values/colors.xml`."""
        namesakes = self._index.ending_in(basename(tail))[:MAX_SIBLINGS]
        return any(within(path, parent(tail)) and depth(path) - depth(tail) > _MAX_STEPS for path in namesakes)

    def _need_not_exist(self, tail: str) -> bool:
        """A folder named like a build's output is judged only if git tracks it."""
        parts = tail.split("/")
        made = ("/".join(parts[:end]) for end, part in enumerate(parts, 1) if part in words(WORDS, "made"))
        # Some routers have folders such as `[id]`. Any other such part, and one such as `TYPE_NAME.js`, is a blank.
        is_blank = any("[" in part and not self._index.ending_in(part) for part in parts)
        is_blank |= bool(re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+\.[a-z]+", parts[-1])) and suffix(tail) not in SUFFIXES
        return is_local(tail) or is_blank or is_made_up(tail) or not all(map(self.has_folder, made))

    @cached_property
    def _owners(self) -> set[str]:
        readmes = (path for path in self._tree.files if path.lower().startswith("readme"))
        return {owner for path in readmes for owner in re.findall(r"github\.com/([\w-]+)/", self._tree.text(path))}

    @cached_property
    def _suffixes(self) -> set[str]:
        return {suffix(name) for name in set(map(basename, self._tree.files))} - {""}
