"""How much may be quoted. The limit is on what loads together for one file, not on each rule file."""

from collections.abc import Iterable
from itertools import product

from stnl.facts.rules.scoping import Scope
from stnl.repo.paths import upwards

# Characters for one path, and the part of them that only the rules for the whole repository may take.
ROOM = 9500
_KEPT_FOR_GENERAL = 2000
# The index of the whole repository has room of its own, and more where quotes leave it. A folder's takes from theirs.
_KEPT_FOR_INDEX, GENERAL_INDEX_ROOM, FOLDER_INDEX_ROOM = 1200, 1900, 400
# The headers of the copies of agent files, and their rows in an agent's table.
_KEPT_FOR_COPIES = 1000
_HEADER = 230
_NO_LANGUAGES = frozenset({"tests", "migrations", "styles"})


class Room:
    """A lane is a set of scopes that one file can lie in: those of its folders, of one kind and of one language."""

    def __init__(self, scopes: Iterable[Scope], has_copies: bool) -> None:
        self._size = ROOM - _KEPT_FOR_COPIES * has_copies
        by_folder: dict[str, list[Scope]] = {}
        for scope in set(scopes):
            for folder in scope.folders:
                by_folder.setdefault(folder, []).append(scope)
        lanes: set[frozenset[Scope]] = set()
        for folder in by_folder:
            around = [scope for each in upwards(folder) for scope in by_folder.get(each, ())]
            kinds = {kind for scope in around for kind in scope.kinds}
            for pair in product(kinds & _NO_LANGUAGES or [""], [*kinds - _NO_LANGUAGES, ""]):
                if pair[0] == "styles" and pair[1] not in ("javascript", ""):  # Only a component is of both.
                    pair = ("", pair[1])
                lanes.add(frozenset(s for s in around if s.globs and (not s.kinds or set(s.kinds) & {*pair})))
        self._lanes: dict[Scope, list[frozenset[Scope]]] = {}
        for lane in lanes:
            for scope in lane:
                self._lanes.setdefault(scope, []).append(lane)
        self._spent = dict.fromkeys(lanes, 0)
        self._opened: set[Scope] = set()
        self._general = self._fullest = 0

    def holds(self, scope: Scope, cost: int) -> bool:
        if not scope.globs:
            return self._general + self._fullest + cost <= self._size
        fullest = max(self._spent[lane] for lane in self._lanes[scope]) + self._opening(scope)
        return max(self._general, _KEPT_FOR_GENERAL) + fullest + cost <= self._size

    @property
    def for_the_index(self) -> int:
        return min(GENERAL_INDEX_ROOM, _KEPT_FOR_INDEX + self._size - self._general - self._fullest)

    def take(self, scope: Scope, cost: int) -> None:
        if not scope.globs:
            self._general += cost
        for lane in self._lanes.get(scope, ()):
            self._spent[lane] += cost + self._opening(scope)
            self._fullest = max(self._fullest, self._spent[lane])
        self._opened.add(scope)

    def _opening(self, scope: Scope) -> int:
        """What a file costs before its first rule. It gives its globs twice."""
        cost = _HEADER + sum(2 * len(glob) + 12 for glob in scope.globs) + FOLDER_INDEX_ROOM * (not scope.kinds)
        return cost * (scope not in self._opened)
