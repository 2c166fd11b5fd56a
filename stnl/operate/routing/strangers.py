"""Finds names that read like an agent's and are no role's: a slip, such as `reviewr`, or `security-reviewer`."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

from stnl.operate.routing.names import BREAKS, HOTWORD, listed, name_key
from stnl.operate.routing.orders import Orders
from stnl.operate.words import vocabulary
from stnl.text.phrases import Phrases

_MAX_WORDS = 3
_NOT_IN_A_NAME = ("no_names", "articles", "continuations", "subjects", "at_hand", "of", "agent_words")


class Strangers(Orders):
    def _name_at(self, start: int) -> tuple[str, int] | None:
        """A stranger's name stands where a role's id would. It wins if it is longer: "revisor de segurança"."""
        known = super()._name_at(start)
        end = max(self._stranger_ends(start, known[0] if known else None), default=start)
        return ("-".join(self.tokens[start:end]), end) if end > (known[1] if known else start) else known

    def is_stranger(self, name: str) -> bool:
        return name_key(name) not in self.names

    def _stranger_ends(self, start: int, role: str | None) -> Iterable[int]:
        tokens, before = self.tokens, self.tokens[start - 1]
        words = list(takewhile(_may_be_in_a_name, tokens[start : start + _MAX_WORDS]))
        # "Fix planner tests" opens with a verb, not with a name of two words.
        for end, word in enumerate(words[:1] if before in BREAKS else words, start + 1):
            name = "-".join(tokens[start:end])
            is_introduced = before in listed("before_a_name") and name == word
            is_called_agent = is_introduced or tokens[end] in listed("agent_nouns")
            is_slip = len(word) > 2 and self.is_stranger(name) and self.names.get(_slip(name, self.names), role) != role
            if is_called_agent or is_slip or self._has_title(word, self._titles) or self._is_given_a_job(start, end):
                yield end
        is_titled = tokens[start] in listed("before_a_name") or (words and self._has_title(words[0], self._titles))
        if is_titled and tokens[start + 1] in listed("of") and _may_be_in_a_name(tokens[start + 2]):
            yield start + 3

    @cached_property
    def _has_hotword(self) -> bool:
        return HOTWORD in self.tokens

    @cached_property
    def _titles(self) -> list[Phrases]:
        is_delegating = self._has_hotword or listed("passing").found_in(self.tokens)
        return [listed("titles"), listed("loose_titles")] if is_delegating else [listed("titles")]

    def _has_title(self, word: str, titles: list[Phrases]) -> bool:
        parts = (word, *re.split("[-_ ]", word))
        return any(part in self.names or any(part in each for each in titles) for part in parts)

    def _is_name(self, quoted: str, follower: str) -> bool:
        is_called_agent = listed("agent_nouns").length_at(follower.split(), 0)
        is_titled = quoted.count(" ") < 2 and self._has_title(quoted.rpartition(" ")[2], [listed("titles")])
        is_order = any(word in listed("using") or word in listed("asking") for word in quoted.split())
        return super()._is_name(quoted, follower) or bool(
            (is_called_agent or is_titled or _slip(quoted, self.names)) and not is_order
        )

    def _is_given_a_job(self, start: int, end: int) -> bool:
        """With the hotword, any name will do in "delegate to NAME" and in "use NAME to review"."""
        lead = [token for token in self._lead(start)[-3:] if token not in listed("articles")]
        is_passed = end == start + 1 and listed("passing").found_in(lead[-2:-1]) and lead[-1] in listed("targets")
        return (is_passed or bool(listed("judging").length_at(self.tokens, end))) and self._has_hotword


def _may_be_in_a_name(token: str) -> bool:
    return bool(re.fullmatch(r"\w[\w-]{0,59}", token)) and not any(token in listed(name) for name in _NOT_IN_A_NAME)


def _slip(name: str, names: Iterable[str]) -> str:
    """The one of `names` that this is a mistyping of, if any."""
    key = name_key(name)
    alike = [known for known in names if known[:1] == key[:1] and abs(len(known) - len(key)) <= 1]
    if not alike or key.endswith(tuple(vocabulary("delegation")["word_endings"])):
        return ""
    import difflib

    shuffled = (known for known in alike if sorted(known) == sorted(key))
    return next(shuffled, "") or next(iter(difflib.get_close_matches(key, alike, n=1, cutoff=0.82)), "")


def nearest_role(name: str, names: dict[str, str]) -> str | None:
    """The role that a stranger's name was probably meant for."""
    meant = (_slip(part, names) or part for part in (name, *reversed(re.split("[-_]", name))))
    return next((names[key] for key in meant if key in names), None)
