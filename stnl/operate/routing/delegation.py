"""Finds out whether a request asks for delegation, and to which roles."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from stnl.operate.routing.names import BREAKS, HOTWORD, PAUSES, Named, listed
from stnl.operate.routing.strangers import Strangers
from stnl.operate.words import vocabulary
from stnl.text.phrases import negated

Mode = Literal["off", "requested", "required"]


class Delegation(NamedTuple):
    mode: Mode
    roles: list[str]  # catalog ids, in the order asked for
    unknown: list[str]  # what it asks for as agents, and the catalog doesn't have

    @property
    def is_routed(self) -> bool:
        """Whether it leaves the choice of agents to stnl."""
        return self.mode == "required" and not self.roles and not self.unknown


def find_delegation(request: str, names: Callable[[], dict[str, str]]) -> Delegation:
    """`names` gives `role_names`. It is called only for a request that may name a role, which few do."""
    reader = _Reader(request, names)
    hotwords = [i for i, token in enumerate(reader.tokens) if token == HOTWORD and reader.is_hotword(i)]
    found = [*((i, reader.used(i + 1)) for i in hotwords), *reader.handovers()]
    asked = list(dict.fromkeys(name for _, named in sorted(found) for name in named))
    unknown = list(filter(reader.is_stranger, asked))
    unmarked: Mode = "requested" if asked else "off"
    return Delegation("required" if hotwords else unmarked, [name for name in asked if name not in unknown], unknown)


class _Reader(Strangers):
    """Each class that it builds on adds one skill: `Request` finds roles, `Orders` orders, `Strangers` other names."""

    def handovers(self) -> Iterator[tuple[int, list[str]]]:
        """Each place that may hand work over, with the roles that it goes to."""
        for verbs, read_object in (
            ("using", self.used),
            ("asking", self._roles_at),
            ("asking_of", self._asked_of),
            ("causing", self._caused),
            ("passing", self._passed),
            ("sending", self._sent),
            ("routing", self._routed),
            ("modals", self._invited),
        ):
            for index in listed(verbs).positions(self.tokens):
                if self._is_order(index):
                    yield index, read_object(index + listed(verbs).length_at(self.tokens, index))
        yield from ((index, self._by_means_of(index)) for index in listed("means").positions(self.tokens))
        yield from ((index, self._charged(index)) for index in listed("duties").positions(self.tokens))
        for index, token in enumerate(self.tokens):
            if token == "@":
                yield index, self._tagged(index)
            elif token == HOTWORD and self.is_hotword(index):
                yield index, self._caused(index + 1)
            elif token in (",", ":"):
                yield index, self._addressed(index)

    def used(self, index: int) -> list[str]:
        return self._roles_at(index, strict=True)

    def _asked_of(self, index: int) -> list[str]:
        return self._roles_at(index + (self.tokens[index] in listed("targets")))

    def _caused(self, index: int) -> list[str]:
        """As in "have the reviewer look" and "I want the planner to split this"."""
        if not (named := self.role_at(index)):
            return []
        action = named.end + (self.tokens[named.end] == "to")
        verb, *what = self._rest(action) or [""]
        is_action = verb.isalpha() and verb not in listed("continuations") and verb not in listed("states")
        is_meant = named.is_agent or self.tokens[index - 1] in listed("making") or listed("at_hand").found_in(what[:3])
        return [named.role] if self._is_task(action) or (is_action and is_meant) else []

    def _routed(self, index: int) -> list[str]:
        """As in "run it by the reviewer" and "get this checked by the reviewer"."""
        end = listed("work").skip(self.tokens, index)
        way = next(listed("past").positions(self._rest(end)[:2]), None)
        return self._roles_at(end + way + 1, strict=True) if end > index and way is not None else []

    def _invited(self, index: int) -> list[str]:
        """As in "could the reviewer check this?" and "can @reviewer look?", but not "can the reviewer run tests?"."""
        named = self.role_at(index)
        if named and self._is_task(named.end) and (self.tokens[index] == "@" or self._is_at_hand(named.end)):
            return [named.role]
        return []

    def _charged(self, duty: int) -> list[str]:
        """As in "the reviewer agent should check this"."""
        is_work = self._is_task(duty + 1) and self._is_at_hand(duty)
        named = self._name_before(duty) if is_work else None
        return [named.role] if named and named.is_agent else []

    def _tagged(self, index: int) -> list[str]:
        """As in "@reviewer please check" and "check this @reviewer"."""
        if not (named := self.role_at(index)):
            return []
        lead, follower = self._lead(index), self.tokens[named.end]
        is_question = self.tokens[named.end + len(self._rest(named.end))] == "?"
        if listed("thanks").found_in(lead[-3:]) or (follower in listed("states") and not is_question):
            return []
        is_given = follower in BREAKS and listed("at_hand").found_in(lead[-1:]) and self._opens_with_task(index)
        return self._roles_at(index) if self._is_order(index) or is_given else []

    def _addressed(self, pause: int) -> list[str]:
        """As in "Planner, split this". A colon counts only in the first line, since pasted logs are full of them."""
        is_placed = self._is_task(pause + 1) and (self.tokens[pause] == "," or len(self._lead(pause)) == pause)
        named = self._name_before(pause) if is_placed else None
        return [named.role] if named else []

    def _by_means_of(self, index: int) -> list[str]:
        clause = self._clause(index)
        if clause is None or negated(clause) or listed("against").found_in(clause[-1:]):
            return []
        # "Fix the crash with coder-backend" may be about a crash that it has.
        is_loose = self.tokens[index] in listed("loose_means")
        if is_loose and clause and not (self._opens_with_task(index) and clause[-1] in listed("at_hand")):
            return []
        named = self.role_at(index + 1)
        return [named.role] if named and named.is_agent else []

    def _passed(self, index: int) -> list[str]:
        for position, token in enumerate(self._rest(index), index):
            if negated([token]):
                break
            if self._is_target(position, index) and (roles := self._roles_at(position + 1)):
                return roles
        return self._roles_at(index, strict=True)

    def _sent(self, index: int) -> list[str]:
        target = listed("work").skip(self.tokens, index)
        return self._roles_at(target + 1) if self._is_target(target, index) else []

    def _is_target(self, position: int, after_verb: int) -> bool:
        """The word "a" means "to" in "delega a planner", and not in "pass a planner"."""
        is_article = self.tokens[position] == "a" and self.tokens[after_verb - 1] in listed("english")
        return self.tokens[position] in listed("targets") and not is_article

    def _roles_at(self, index: int, strict: bool = False) -> list[str]:
        """The role named at `index`, and any that are listed after it."""
        roles: list[str] = []
        while (named := self.role_at(index)) and (not (strict or roles) or self._is_meant(named)):
            roles.append(named.role)
            index = listed("joints").skip(self.tokens, named.end + (self.tokens[named.end] == ","))
            if index == named.end:
                break
        return roles

    def _is_meant(self, named: Named) -> bool:
        """Whether what follows a name that could be an everyday word leaves it meaning the agent."""
        rest = self._rest(named.end)
        if named.is_agent or not rest or rest[0] in PAUSES:
            return True
        if not listed("continuations").length_at(rest, 0) or listed("in_a_program").length_at(rest, 0):
            return False
        names_a_doer = self.tokens[named.end - 1].endswith(tuple(vocabulary("delegation")["doer_endings"]))
        is_given_work = self._is_task(named.end + 1) or self._is_at_hand(named.end)
        if self.tokens[named.end - 1] in listed("loose_titles") and self.is_stranger(named.role):
            return is_given_work
        return names_a_doer or is_given_work or not listed("systems").found_in(rest)
