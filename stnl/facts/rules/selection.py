"""Which statements are quoted: those that pass the threshold, are new, still hold, and have room."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from stnl.evidence.records import MINOR_RANK, NOTED, QUOTED, RULES, SURE, Statement
from stnl.facts.globs import wider
from stnl.facts.model import AgentFile
from stnl.facts.owners import is_doc
from stnl.facts.rules.room import Room
from stnl.facts.rules.scoping import Scope, Scoper
from stnl.facts.rules.selectors import Selectors
from stnl.facts.rules.standing import Standings
from stnl.facts.rules.wording import pieces
from stnl.text.quoting import quotable

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc

_COMPANIONS = ("documented_exception", "project_example")
# Characters of agent files that apply to a scope.
_ENOUGH_INSTRUCTIONS = 1500
# The score that a block needs. READMEs are largely on use, and decisions on their own day.
_BAR_OF_GENRE, _BAR = {"readme": 80, "decision": 80}, 10
# It is higher beside agent files, and lower for each doubling of the sure blocks in the same doc.
_BESIDE_INSTRUCTIONS, _IN_COMPANY, _MOST_COMPANY = 70, 18, 4
# Where room is short, this many characters cost a block one point.
_CHARACTERS_A_POINT = 4
_MAX_COMPANIONS = 12
_MARKUP = 8

_PIN = "`pin` under [rules] would quote it."
DROPPED = "`drop` under [rules] in stnl.toml names it."
NO_ROOM = f"Better rules fill the room at its paths, so the index points to it. {_PIN}"

# Why the lines of a doc no longer hold, or "".
Staleness = Callable[[str, int, int], str]


@dataclass(slots=True, eq=False)
class Draft:
    """A statement on its way to being a claim. `why_not` says why it is withheld. `is_placed` is by the user."""

    doc: "Doc"
    statement: Statement
    scope: Scope
    pinned: bool
    why_not: str = ""
    is_placed: bool = False

    @property
    def is_left_to_the_index(self) -> bool:
        return self.why_not.endswith(_PIN)

    @property
    def is_for_a_role(self) -> bool:
        """An open question concerns the planner, and a list of manual checks those who validate."""
        claim_class, is_listed = self.statement["claim_class"], self.statement["declared"]
        return not self.pinned and (claim_class == "open_tbd" or (claim_class == "manual_check" and is_listed))


def select(
    docs: "list[Doc]",
    written: list[AgentFile],
    scoper: Scoper,
    standings: Standings,
    selectors: Selectors,
    why_dead: Staleness,
) -> tuple[list[Draft], Room]:
    """Each statement that was in the running, best first, and the room that is left. Order in a doc changes nothing."""
    drafts: list[Draft] = []
    companions: list[Draft] = []
    for doc in docs:
        for statement in doc["statements"]:
            verdict = selectors.verdict(doc, statement)
            is_likely = verdict == "pin" or statement["score"] >= QUOTED
            if is_likely or statement["claim_class"] not in RULES:
                globs = selectors.globs(doc, statement)
                scope = scoper.of_statement(doc["path"], statement) if globs is None else scoper.given(globs)
                draft = Draft(doc, statement, scope, verdict == "pin", DROPPED * (verdict == "drop"), globs is not None)
                if not (verdict or globs or doc["kit"]) and scoper.lacks_language(*statement["subjects"]):
                    draft.why_not = "It is for a language in which the repository has no file."
                is_note = draft.is_for_a_role and statement["declared"] and doc["rank"] <= MINOR_RANK
                is_note = is_note and not standings.is_unplaced(doc)
                is_companion = statement["claim_class"] in _COMPANIONS and not (doc["kit"] or draft.pinned)
                (drafts if (is_likely or is_note) and not is_companion else companions).append(draft)
    drafts.sort(key=_order)
    resolved = {name for doc in docs if doc["kit"] for name in doc["kit"]["resolved"]}
    room = Room((draft.scope for draft in drafts), has_copies=any(file.globs for file in written))
    sure = Counter(doc["path"] for doc in docs for each in doc["statements"] if each["score"] >= SURE)
    selection = _Selection(written, standings, why_dead, resolved, room, sure)
    for draft in drafts:
        draft.why_not = draft.why_not or selection.why_not(draft)
    for draft in drafts:
        if not draft.why_not and draft.scope.globs:  # A wider copy may have had a lower score.
            draft.why_not = selection.repeated(pieces(draft.statement["text"]), draft.scope, only_wider=True)
    for draft in _accompanying(drafts, companions):
        draft.why_not = draft.why_not or selection.why_not(draft, needs_room=False)
        drafts.append(draft)
    return drafts, room


def _order(draft: Draft) -> tuple[bool, bool, int, str, str]:
    """No rule of a feature passes one of the core."""
    is_minor = draft.doc["rank"] >= MINOR_RANK and draft.doc["genre"] != "decision"
    text = draft.statement["text"]
    worth = draft.statement["score"] - len(text) // _CHARACTERS_A_POINT
    return not draft.pinned, is_minor, -worth, draft.doc["path"], text


def _accompanying(drafts: list[Draft], companions: list[Draft]) -> Iterator[Draft]:
    """The exceptions and examples that stand with a quoted rule, or in a section beside it."""
    quoted = [draft for draft in drafts if not draft.why_not and draft.statement["claim_class"] in RULES]
    sections = {
        (draft.doc["path"], *draft.statement["headings"][:end])
        for draft in quoted
        for end in range(len(draft.statement["headings"]) + 1)
    }
    taken: Counter[str] = Counter()
    for draft in companions:
        statement, path = draft.statement, draft.doc["path"]
        headings = statement["headings"][: -1 if statement["declared"] and not statement["lead"] else None]
        is_example = statement["claim_class"] == "project_example" and not all(map(is_doc, statement["paths"]))
        is_example &= not statement["lead"]  # It only illustrates the sentence before that lead-in.
        is_example &= statement["declared"] or statement["score"] >= NOTED
        is_exception = statement["claim_class"] == "documented_exception"
        is_wanted = (is_example or is_exception) and (path, *headings) in sections
        is_in_a_guide = draft.doc["genre"] in ("rules", "guide")
        if is_wanted or (is_exception and statement["declared"] and is_in_a_guide and statement["score"] >= QUOTED):
            taken[path] += 1
            draft.why_not = draft.why_not or NO_ROOM * (taken[path] > _MAX_COMPANIONS)
            yield draft


class _Selection:
    def __init__(
        self,
        written: list[AgentFile],
        standings: Standings,
        why_dead: Staleness,
        resolved: set[str],
        room: Room,
        sure: Counter[str],
    ) -> None:
        """`sure` counts the sure blocks of each doc."""
        self._standings, self._sure, self._taken = standings, sure, Counter[str]()
        self._why_dead, self._resolved, self._room = why_dead, resolved, room
        # Who says each wording, for each glob.
        self._said: dict[str, dict[str, str]] = {}
        self._instructions: Counter[str] = Counter()
        for file in written:
            self._note(pieces(file.text), file.globs, file.path)
            self._instructions.update(dict.fromkeys(file.globs or ["**"], len(file.text)))
        self._is_instructed = cache(self._has_enough)
        self._opened: set[tuple[str, ...]] = set()

    def why_not(self, draft: Draft, needs_room: bool = True) -> str:
        """If there is no reason, it now counts as quoted."""
        statement, path, scope = draft.statement, draft.doc["path"], draft.scope
        needs_room &= not (draft.pinned or draft.doc["kit"] or draft.is_for_a_role)
        taken = self._taken[path]
        if needs_room and not draft.is_placed and (reason := self._standings.why_not(draft.doc, statement, taken)):
            return f"{reason} {_PIN}"
        if needs_room and statement["score"] < SURE and statement["score"] < (bar := self._bar(draft)):
            return f"In this doc and at these paths, a block that scores under {bar} goes to the index. {_PIN}"
        parts = {
            (scope.name, path): len(path + draft.doc["title"]) + _MARKUP,
            (scope.name, path, statement["anchor"]): len(" › ".join(statement["headings"][-3:])) + _MARKUP,
            (scope.name, statement["lead"]): len(statement["lead"]) + _MARKUP * bool(statement["lead"]),
        }
        cost = len(statement["text"]) + 3 * statement["text"].count("\n") + 3
        cost += sum(size for part, size in parts.items() if part not in self._opened)
        if needs_room and not self._room.holds(scope, cost):
            return NO_ROOM
        said = pieces(statement["text"])
        if reason := self.repeated(said, scope) or ("" if draft.pinned else self._unsound(statement, path)):
            return reason
        self._note(said, scope.globs, path)
        if needs_room:
            self._room.take(scope, cost)
            self._taken[path] += 1
        self._opened.update(parts)
        return ""

    def _bar(self, draft: Draft) -> int:
        """An unsure block needs company, and too little else to be said."""
        statement = draft.statement
        if statement["listed"] > 1 and (draft.scope.name, statement["lead"]) not in self._opened:
            return SURE  # One unsure item of a list would stand for all of it.
        company = min(self._sure[draft.doc["path"]].bit_length(), _MOST_COMPANY)
        bar = _BAR_OF_GENRE.get(draft.doc["genre"], _BAR) - _IN_COMPANY * company
        return min(bar + _BESIDE_INSTRUCTIONS * self._is_instructed(draft.scope), SURE)

    def _has_enough(self, scope: Scope) -> bool:
        around = set(wider(scope.globs[0] if scope.globs else "**"))
        return sum(self._instructions[glob] for glob in around) >= _ENOUGH_INSTRUCTIONS

    def _unsound(self, statement: Statement, path: str) -> str:
        if statement["too_long"]:
            return f"It is too long to quote, so the index points to it. {_PIN}"
        # Other docs of a kit repeat a question under its id, and are seldom updated when it is answered.
        cited = re.findall(r"TBD-\d+", statement["text"]) if statement["claim_class"] == "open_tbd" else []
        if cited and self._resolved.issuperset(cited):
            return "The kit marks this question as resolved."
        return self._why_dead(path, statement["line"], statement["end_line"])

    def _note(self, said: set[str], globs: Sequence[str], path: str) -> None:
        for glob in globs or ["**"]:
            self._said.setdefault(glob, {}).update(dict.fromkeys(said, path))

    def repeated(self, said: set[str], scope: Scope, only_wider: bool = False) -> str:
        """Only where others say all of it, at all of its paths."""
        holder = ""
        for glob in scope.globs or ["**"]:
            around = [
                self._said[each]
                for each in wider(glob)
                if each in self._said and not (only_wider and each in scope.globs)
            ]
            for piece in sorted(said):
                if not (holder := next((holders[piece] for holders in around if piece in holders), "")):
                    return ""
        return f"`{quotable(holder)}` says the same."
