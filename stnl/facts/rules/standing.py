"""How much of a doc may be quoted, by the evidence that it binds those who change this repository's code."""

import re
from collections import Counter
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from stnl.evidence.docs.headings import plain_title
from stnl.evidence.docs.links import linked_path
from stnl.evidence.docs.sources import (
    FOR_CONTRIBUTORS,
    Selector,
    in_doc_folder,
    is_a_tools,
    is_for_insiders,
    matcher,
    name_of,
    shelf_of,
    source_of,
)
from stnl.evidence.docs.subjects import ON_PROSE
from stnl.evidence.docs.vocabulary import vocabulary, words_of
from stnl.evidence.records import MINOR_RANK, QUOTED, SURE, Statement
from stnl.facts.owners import is_doc
from stnl.facts.rules.scoping import Scoper
from stnl.repo.paths import basename, parent
from stnl.repo.tree import Tree

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc

_LEAST_CITED = 2
_MOST_COPIES = 3
_FEW, _MANY = 12, 40
_CLOSING_TITLE = (
    r"(?i)\W*(?:please )?(?:do not|don['’]t|never) (?:touch|edit|modify|change)"
    r"(?:\W*$| (?:(?:anything|(?:the )?files) in )?this (?:folder|directory)\W*$)"
)
_CLOSED = "The README of its folder says not to change what is in it."


class Standing(NamedTuple):
    """Up to `most` blocks are quoted, from the `least` score up. `reason` says why another is not."""

    most: int
    least: int
    reason: str

    def admits(self, statement: Statement, taken: int) -> bool:
        return taken < self.most and statement["score"] >= self.least


_GUIDE = Standing(1_000_000, QUOTED, "")
_ON_A_PRACTICE = Standing(12, QUOTED, "Its doc is on one subject, and 12 better blocks of it are quoted.")
_ON_A_PART = Standing(3, QUOTED, "Its doc is on one part or task, and 3 better blocks of it are quoted.")
_FOR_USERS_TOO = Standing(3, SURE, f"Its doc may be for users, so only 3 blocks from {SURE} up are quoted.")
_FOR_ONE_TASK = Standing(3, 150, "Its doc is on one task, so only 3 blocks from 150 up are quoted.")
_READ_WHOLE = Standing(0, SURE, "Its doc is on one part or task, and is to be read whole.")
_UNPLACED = Standing(0, SURE, "Nothing shows that its doc binds changes to this repository's code.")


class Standings:
    """`units` are the folders of the packages, whose READMEs are for their users too."""

    def __init__(self, docs: "list[Doc]", units: set[str], scoper: Scoper, tree: Tree, include: list[str]) -> None:
        self._docs, self._units, self._tree = {doc["path"]: doc for doc in docs}, units | {"."}, tree
        self._scoper, self._is_on_a_site = scoper, Selector(tree.files, [], []).is_on_a_site
        self._is_included = matcher(include)
        self._of_doc = cache(self._judged)

    def why_not(self, doc: "Doc", statement: Statement, taken: int) -> str:
        """`taken` blocks of the doc are quoted so far."""
        if ON_PROSE in statement["subjects"]:
            return "Its doc seems to be on writing, and doesn't say which files it is for."
        if doc["genre"] == "readme" and self._copies[statement["text"]] > _MOST_COPIES:
            return "Many READMEs hold the same words."
        standing = self._of_doc(doc["path"])
        if standing is _FOR_USERS_TOO and _readers(statement) == {"users"}:
            return "Its section is for users."
        if not standing.admits(statement, taken) and self._is_vouched_for(doc, statement, standing):
            standing = _ON_A_PRACTICE
        return "" if standing.admits(statement, taken) else standing.reason

    def is_unplaced(self, doc: "Doc") -> bool:
        return self._of_doc(doc["path"]) is _UNPLACED

    def is_a_packages_readme(self, doc: "Doc") -> bool:
        return self._of_doc(doc["path"]) is _FOR_USERS_TOO

    def is_for_users(self, doc: "Doc") -> bool:
        """It is one of a great many pages on single parts, or content, and nothing ties it to contributors."""
        path = doc["path"]
        is_one_of_many = doc["genre"] in ("page", "manual", "rules") and self._pages[shelf_of(path)] > _MANY
        is_on_a_part = is_one_of_many and name_of(path) == "part" and "rules" not in _tags("paths", doc["title"])
        return (is_on_a_part or self._is_content(path)) and not self._is_ours(doc)

    def _is_vouched_for(self, doc: "Doc", statement: Statement, standing: Standing) -> bool:
        """Its own section may say more than its doc does: "Rules" anywhere, or "Development" in a README."""
        if standing is _ON_A_PRACTICE or (standing is _UNPLACED and self._is_elsewhere(doc)):
            return False
        # Deeper down, they are the rules of one endpoint or step.
        if statement["declared"] or (len(statement["headings"]) <= 1 and _is_declared(statement)):
            return True
        return doc["genre"] == "readme" and "contributors" in _readers(statement)

    def _judged(self, path: str) -> Standing:
        doc, name = self._docs[path], name_of(path)
        genre, is_general = doc["genre"], name == "general"
        if doc["kit"] or genre == "template" or (is_general and "contribut" in path.lower()):
            return _GUIDE
        if genre == "readme":
            is_for_users = parent(path) in self._units or self._readmes[parent(parent(path))] > _FEW
            return _FOR_USERS_TOO if is_for_users else _ON_A_PRACTICE
        is_doubtful = self._is_elsewhere(doc) or (name == "part" and self._pages[shelf_of(path)] > _FEW)
        if genre in ("manual", "record") or is_a_tools(path) or (is_doubtful and not self._is_ours(doc)):
            return _UNPLACED
        if "rules" in path.split("/") and self._is_on_a_site(path) and not is_for_insiders(path, by_name=False):
            return _UNPLACED  # A linter's own.
        if genre in FOR_CONTRIBUTORS and is_general:
            return _GUIDE
        has_rules = genre == "rules" or "rules" in _tags("paths", doc["title"])
        if (has_rules or name != "part") and genre != "decision":
            return _ON_A_PRACTICE
        # A few steps from a how-to mislead, and a large set of docs has many. A small one holds the team's notes.
        is_a_note = genre == "page" and not is_doubtful and parent(path) == shelf_of(path)
        if genre == "decision" or is_a_note:
            return _ON_A_PART
        # A numbered doc, or one of very many, is the record of one piece of work.
        is_lasting = self._siblings[parent(path)] <= _MANY and not re.search(r"\d", basename(path))
        return _FOR_ONE_TASK if is_lasting and self._is_ours(doc) else _READ_WHOLE

    def _is_ours(self, doc: "Doc") -> bool:
        """Its path says that it is for contributors, a guide or the config names it, or it cites the code."""
        path = doc["path"]
        # A manual has its "Architecture" and its "Plugin development" too.
        by_name = name_of(basename(path)) == "general" and not re.search("(?i)ar(?:ch|qu)itec?t", basename(path))
        is_named = is_for_insiders(path, by_name) and not self._is_content(path)
        if is_named or path in self._linked or self._is_included(path):
            return True
        cited = {each["text"] for each in doc["citations"] if "/" in each["text"] and not is_doc(each["text"])}
        return len(cited & self._tree.file_set) >= _LEAST_CITED

    def _is_elsewhere(self, doc: "Doc") -> bool:
        """It stands where contributors' docs seldom do: deep and by no code, in a manual, or outside docs folders."""
        path, genre = doc["path"], doc["genre"]
        if self._is_by_no_code(path) or genre in ("manual", "record") or is_a_tools(path):
            return True
        if in_doc_folder(path):
            return shelf_of(path) in self._manuals or self._is_on_a_site(path)
        return genre not in FOR_CONTRIBUTORS and name_of(path) == "part"

    def _is_by_no_code(self, path: str) -> bool:
        return "/" in source_of(path).home and not self._scoper.of_doc(path).globs

    def _is_content(self, path: str) -> bool:
        """As with lessons or articles, whose paths name what they teach and not who reads them."""
        return not in_doc_folder(path) and name_of(path) == "part" and self._is_by_no_code(path)

    @cached_property
    def _linked(self) -> set[str]:
        """What agent files and general guides send their readers to."""
        return {
            linked
            for path, doc in self._docs.items()
            if doc["genre"] == "agent" or (doc["genre"] in FOR_CONTRIBUTORS and name_of(path) == "general")
            for each in doc["citations"]
            if is_doc(each["text"])
            for linked in (each["text"], linked_path(each["text"], path))
        }

    @cached_property
    def _copies(self) -> Counter[str]:
        readmes = (doc for doc in self._docs.values() if doc["genre"] == "readme")
        return Counter(each["text"] for doc in readmes for each in doc["statements"])

    @cached_property
    def _manuals(self) -> set[str]:
        counts = Counter(shelf_of(path) for path, doc in self._docs.items() if doc["genre"] == "manual")
        return {shelf for shelf, count in counts.items() if count * _FEW > self._pages[shelf]}

    @cached_property
    def _pages(self) -> Counter[str]:
        return Counter(shelf_of(path) for path, doc in self._docs.items() if doc["rank"] < MINOR_RANK)

    @cached_property
    def _siblings(self) -> Counter[str]:
        return Counter(map(parent, self._docs))

    @cached_property
    def _readmes(self) -> Counter[str]:
        """Many side by side are a catalogue of plugins."""
        return Counter(parent(parent(path)) for path, doc in self._docs.items() if doc["genre"] == "readme")


def without_closed_folders(docs: "list[Doc]") -> "list[Doc]":
    """A folder whose README says not to touch it is kept up elsewhere. Only its agent files and bans count."""
    readmes = (doc for doc in docs if doc["genre"] == "readme" and "/" in doc["path"])
    warnings = (doc for doc in readmes if "do" in (title := doc["title"].lower()) or "never" in title)
    closed = tuple(f"{parent(doc['path'])}/" for doc in warnings if re.match(_CLOSING_TITLE, doc["title"]))
    return [
        {**doc, "statements": [], "near_misses": [], "mentions": [], "citations": [], "skipped": _CLOSED}
        if doc["path"].startswith(closed) and not doc["authored"]
        else doc
        for doc in docs
    ]


def _readers(statement: Statement) -> set[str]:
    return {tag for heading in statement["headings"] for tag in _tags("readers", heading)}


def _is_declared(statement: Statement) -> bool:
    """Its heading or lead-in is just "Rules" or the like."""
    return any("sure" in _tags("headings", label) for label in [*statement["headings"][-1:], statement["lead"][:40]])


@lru_cache(maxsize=1024)
def _tags(name: str, label: str) -> set[str]:
    return vocabulary(name).tags(words_of(plain_title(label)))
