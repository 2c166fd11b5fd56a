"""The index: one line for each doc that a contributor may need and that isn't quoted in full."""

import posixpath
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from stnl.evidence.docs.headings import plain_title
from stnl.evidence.docs.sources import is_for_insiders, name_of
from stnl.evidence.records import MINOR_RANK, NOTED, QUOTED, NearMiss, Statement
from stnl.facts.globs import below
from stnl.facts.model import Pointer
from stnl.facts.rules.room import FOLDER_INDEX_ROOM
from stnl.facts.rules.scoping import EVERYWHERE, Scope, Scoper
from stnl.facts.rules.selection import NO_ROOM, Draft
from stnl.facts.rules.selectors import Selectors
from stnl.facts.rules.standing import Standings
from stnl.repo.paths import relative, upwards
from stnl.text.quoting import quotable

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc

_MAX_ANCHORS = 2
_MAX_TITLE, _MAX_DESCRIPTION = 70, 300
_MAX_ANCHOR = 50
_WORTH_AN_ANCHOR = -80
_LEAST_COUNTED = 10
_MAX_ELSEWHERE = 3
# A doc's worth is that of its best few blocks, by how far each is above NOTED, and of its kind and a general name.
_BEST_BLOCKS = 8
_WORTH_OF_GENRE = {
    "rules": 300,
    "guide": 200,
    "internal": 60,
    "decision": 60,
    "readme": 0,
    "record": -300,
}
_WORTH_OF_NAME = 300
# A doc whose rules are all quoted needs a line only if it has this many blocks that may be rules too.
_LEAST_NEAR_MISSES = 3
_LEAST_WORTH = 60
_ALWAYS = 1_000_000


class Index(NamedTuple):
    pointers: list[Pointer]
    elsewhere: list[str]


def build_index(
    docs: "list[Doc]", drafts: list[Draft], scoper: Scoper, standings: Standings, selectors: Selectors, room: int
) -> dict[Scope, Index]:
    """`room` is that of the whole repository's index."""
    said = {id(draft.statement) for draft in drafts if not (draft.doc["kit"] or draft.is_left_to_the_index)}
    crowded_out = Counter(draft.doc["path"] for draft in drafts if draft.why_not == NO_ROOM)
    with_quotes = {draft.scope for draft in drafts if not draft.why_not} | {EVERYWHERE}
    by_folder = {scope.folders[0]: scope for scope in with_quotes if scope.globs == (below(scope.folders[0]),)}
    entries: dict[Scope, list[tuple[int, Pointer]]] = {}
    for doc in filter(_may_be_listed, docs):
        worth, pointer = _entry(doc, said, selectors, crowded_out[doc["path"]] + doc["surplus"])
        if worth >= _LEAST_WORTH:
            globs = selectors.globs(doc)
            scope = scoper.of_doc(doc["path"]) if globs is None else scoper.given(globs)
            if not (scope in with_quotes or doc["authored"] or globs):  # A line alone is not worth a file.
                folders = upwards(scope.folders[0]) if len(scope.folders) == 1 else ()
                scope = next((by_folder[each] for each in folders if each in by_folder), EVERYWHERE)
                # Whoever works deep in a folder may find its README untold, so it gets only the room that is left.
                if doc["genre"] == "readme" and relative(doc["path"], scope.folders[0]).count("/") > 1:
                    if standings.is_a_packages_readme(doc) or not _has_a_likely_rule(doc):
                        continue
                    worth -= _ALWAYS
            if globs or doc["authored"] or not standings.is_for_users(doc):
                entries.setdefault(scope, []).append((worth, pointer))
    return {scope: _fitted(found, FOLDER_INDEX_ROOM if scope.globs else room) for scope, found in entries.items()}


def _may_be_listed(doc: "Doc") -> bool:
    """Of thousands of minor docs, few have blocks that count. A decision record is known by its title alone."""
    has_blocks = doc["statements"] or doc["near_misses"]
    is_a_stub = not has_blocks and doc["path"].endswith("/_index.md")  # It only heads a section of a Hugo site.
    return bool(has_blocks) or (doc["rank"] < MINOR_RANK and not is_a_stub) or doc["genre"] == "decision"


def _has_a_likely_rule(doc: "Doc") -> bool:
    blocks: list[Statement | NearMiss] = [*doc["statements"], *doc["near_misses"]]
    return any(each["score"] >= QUOTED - 1 for each in blocks)


def _entry(doc: "Doc", said: set[int], selectors: Selectors, more: int) -> tuple[int, Pointer]:
    path, authored = quotable(doc["path"]), doc["authored"]
    when = plain_title(doc["title"])
    when = when if len(when) <= _MAX_TITLE else when[:_MAX_TITLE].rpartition(" ")[0] + "…"
    dropped = selectors.names("drop", doc["path"])
    if authored:
        when = authored["when"][:_MAX_DESCRIPTION] or when
        return 0 if dropped else _ALWAYS, Pointer(path=path, when=when, anchors=[], more=0)
    rules = [each for each in doc["statements"] if each["score"] >= QUOTED and selectors.verdict(doc, each) != "drop"]
    near = [each for each in doc["near_misses"] if each["anchor"] not in dropped]
    quoted = {each["anchor"] for each in rules if id(each) in said}
    beyond = [each for each in near if each["anchor"] not in quoted]
    sections: Counter[str] = Counter()
    unsaid: list[Statement | NearMiss] = [*beyond, *(each for each in rules if id(each) not in said)]
    for each in unsaid:
        if each["score"] >= _WORTH_AN_ANCHOR:
            sections[each["anchor"]] += each["score"] - NOTED + 1
    is_said = len(unsaid) == len(beyond) < _LEAST_NEAR_MISSES
    if "skipped" in doc or (doc["kit"] and not rules) or "" in dropped or (rules and not more and is_said):
        return 0, Pointer(path=path, when=when, anchors=[], more=0)
    is_general = doc["genre"] in ("rules", "guide", "internal") and name_of(doc["path"]) == "general"
    points = [min(each["score"], QUOTED + 100) for each in rules] + [each["score"] for each in near]
    worth = sum(score - NOTED for score in sorted(points, reverse=True)[:_BEST_BLOCKS])
    anchors = [anchor for anchor, _ in sorted(sections.items(), key=lambda item: (-item[1], item[0])) if anchor]
    anchors = anchors[:1] + [anchor for anchor in anchors[1:_MAX_ANCHORS] if len(anchor) <= _MAX_ANCHOR]
    pointer = Pointer(path=path, when=when, anchors=sorted(anchors), more=more * (more >= _LEAST_COUNTED))
    worth += _LEAST_WORTH * (doc["genre"] == "manual" and is_for_insiders(doc["path"], by_name=False))
    return worth + _WORTH_OF_GENRE.get(doc["genre"], 0) + _WORTH_OF_NAME * is_general, pointer


def _fitted(entries: list[tuple[int, Pointer]], room: int) -> Index:
    """What maintainers left to be read on demand is always listed."""
    kept, left, seen = [], Counter[str](), set()
    for worth, pointer in sorted(entries, key=lambda entry: (-entry[0], len(entry[1].path), entry[1].path)):
        likeness = worth, posixpath.basename(pointer.path), pointer.when, *pointer.anchors
        if pointer.anchors and likeness in seen:  # A copy, or a link to the same file.
            continue
        seen.add(likeness)
        if worth < _ALWAYS:
            room -= len(pointer.path) + len(pointer.when) + sum(len(anchor) + 5 for anchor in pointer.anchors) + 7
        if room >= 0:
            kept.append(pointer)
        elif worth > 0 and (folder := "/".join(posixpath.dirname(pointer.path).split("/")[:2])):
            left[folder] += 1
    return Index(
        sorted(kept, key=lambda each: each.path), sorted(folder for folder, _ in left.most_common(_MAX_ELSEWHERE))
    )
