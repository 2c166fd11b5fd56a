"""Tells an order from a statement, a question or a prohibition, by the words around it."""

from itertools import takewhile

from stnl.operate.routing.names import PAUSES, SENTENCE_ENDS, Named, Request, listed
from stnl.text.phrases import negated

_MAX_VOCATIVE_WORDS = 6
_MAX_OBJECT_WORDS = 16
_MAX_LEAD_WORDS = 40


class Orders(Request):
    def _lead(self, index: int) -> list[str]:
        """The tokens of the sentence before `index`."""
        before = reversed(self.tokens[max(index - _MAX_LEAD_WORDS, 0) : index])
        return list(takewhile(lambda token: token not in SENTENCE_ENDS, before))[::-1]

    def _rest(self, index: int) -> list[str]:
        """The tokens from `index` to the end of the sentence."""
        return list(takewhile(lambda token: token not in SENTENCE_ENDS, self.tokens[index : index + _MAX_OBJECT_WORDS]))

    def is_hotword(self, index: int) -> bool:
        """Not in "without !agents" or "do not use !agents"."""
        lead = self._lead(index)
        if lead and lead[-1] in listed("using"):
            lead.pop()
        return not negated(lead[-1:])

    def _clause(self, index: int) -> list[str] | None:
        """The words that lead up to `index` since the last pause, less courtesies. None if they rule out an order."""
        lead = self._lead(index)
        pauses = [i for i, token in enumerate(lead) if token in PAUSES]
        clause = lead[listed("openers").skip(lead, pauses[-1] + 1 if pauses else 0) :]
        is_banned = pauses and 0 < pauses[0] == listed("bans").length_at(lead, 0)
        is_described = listed("subjects").length_at(clause, 0) or listed("topics").found_in(clause)
        is_reported = pauses and lead[pauses[-1] - 1] in listed("reporting")
        is_story = listed("people").length_at(lead, 0) and listed("joints").found_in(lead)
        return None if is_banned or is_described or is_reported or is_story else clause

    def _is_order(self, index: int) -> bool:
        """Whether the word at `index` opens an order, as opposed to describing or forbidding something."""
        clause = self._clause(index)
        if not clause:
            return clause is not None
        joint = max(listed("joints").positions(clause), default=None)
        if joint is not None:
            return listed("openers").skip(clause, joint + 1) == len(clause)
        occasion = listed("occasions").length_at(clause, 0)
        is_described = negated(clause) or clause[-1] in listed("subjects") or clause[-1] in listed("targets")
        return occasion == len(clause) > 1 or (occasion > 0 and not is_described)

    def _is_task(self, index: int) -> bool:
        """Whether the words at `index` are something that one asks of an agent."""
        return bool(listed("tasks").length_at(self.tokens, listed("openers").skip(self.tokens, index)))

    def _is_at_hand(self, index: int) -> bool:
        return listed("at_hand").found_in(self._rest(index))

    def _name_before(self, index: int) -> Named | None:
        """The role whose name is all that the sentence holds before `index`, but for courtesies."""
        lead = self._lead(index)
        start = index - len(lead) + listed("openers").skip(lead, 0)
        named = self.role_at(start) if 0 < index - start <= _MAX_VOCATIVE_WORDS else None
        return named if named and named.end == index else None

    def _opens_with_task(self, index: int) -> bool:
        clause = self._clause(index) or []
        return bool(listed("tasks").length_at(clause, 0)) and not negated(clause)
