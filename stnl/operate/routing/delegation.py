"""Finds out whether a request asks for delegation, and to which roles."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

from stnl.operate.words import Phrases, fold, negated, phrases, vocabulary, words_of
from stnl.team.records import Catalog

Mode = Literal["off", "requested", "required"]

# Fenced code and quoted lines: pasted material, which gives no orders.
_PASTED = re.compile(r"^[ \t]*(```|~~~)(?s:.*?)(?:^[ \t]*\1|\Z)|^[ \t]*>.*", re.MULTILINE)
_QUOTED = re.compile(r"`([^`\n]*)`|\"([^\"\n]*)\"|“([^“”\n]*)”|«([^«»\n]*)»|(?<!\w)'([^'\n]*)'(?!\w)")
# A word keeps what makes it code (planner.py, src/planner, planner(), planner::Plan); punctuation stands alone.
_TOKEN = re.compile(r"(?<!\S)!agents\b(?![-/]|\.\w)|/?\w++(?:(?:[-./\\]|::)\w++)*+[(/]?|[.!?;:,\n()–—]|-(?!\w)")
_SENTENCE_ENDS = frozenset(".!?;\n")
_PAUSES = frozenset(":,()–—-")
_MAX_NAME_WORDS = 8
_MAX_OBJECT_WORDS = 16
_MAX_LEAD_WORDS = 40


class Delegation(NamedTuple):
    mode: Mode
    roles: list[str]  # catalog ids, in the order asked for


def _listed(name: str) -> Phrases:
    return phrases("delegation", name)


def name_key(name: str) -> str:
    return "".join(words_of(name))


def role_names(catalog: Catalog, prefix: str) -> dict[str, str]:
    """Each role's id under every name that it has, written without separators. An id wins over an alias."""
    roles = catalog["roles"]
    aliases = {name_key(alias): role_id for role_id, role in roles.items() for alias in role["aliases"]}
    return aliases | {name_key(start + role_id): role_id for start in (prefix, "") for role_id in roles}


def without_hotword(request: str) -> str:
    return re.sub(vocabulary("delegation")["hotword"] + r"\b", "", request, flags=re.IGNORECASE).strip()


def find_delegation(request: str, names: Callable[[], dict[str, str]]) -> Delegation:
    """`names` gives `role_names`. It is called only for a request that may name a role, which few do."""
    return _Reader(request, names).read()


class _Reader:
    def __init__(self, request: str, names: Callable[[], dict[str, str]]) -> None:
        self._names = names
        self.hotword = vocabulary("delegation")["hotword"]
        text = _QUOTED.sub(self._unquote, _PASTED.sub("\n", fold(request)))
        self.tokens: list[str] = [*_TOKEN.findall(text), "\n"]

    @cached_property
    def names(self) -> dict[str, str]:
        return self._names()

    def _unquote(self, match: re.Match[str]) -> str:
        """Quotation marks around a name are emphasis. Around anything else they make a quotation."""
        inner = match[match.lastindex or 0]
        is_name = re.fullmatch(r"[\w' -]{1,80}", inner) and name_key(inner) in self.names
        return f" {inner} " if is_name else " quoted.text "

    def read(self) -> Delegation:
        hotwords = [i for i, token in enumerate(self.tokens) if token == self.hotword and self._is_hotword(i)]
        found = [(i, self._roles_at(i + 1, strict=True)) for i in hotwords if self.tokens[i + 1] != "\n"]
        for verbs, read_object in (
            ("using", self._used),
            ("asking", self._asked),
            ("asking_of", self._asked_of),
            ("causing", self._caused),
            ("passing", self._passed),
            ("sending", self._sent),
        ):
            for index in _listed(verbs).positions(self.tokens):
                if self._is_order(index):
                    found.append((index, read_object(index + _listed(verbs).length_at(self.tokens, index))))
        found += [(index, self._by_means_of(index)) for index in _listed("means").positions(self.tokens)]
        roles = list(dict.fromkeys(role for _, named in sorted(found) for role in named))
        return Delegation("required" if hotwords else "requested" if roles else "off", roles)

    def _lead(self, index: int) -> list[str]:
        """The tokens of the sentence before `index`."""
        start = index
        while start > max(index - _MAX_LEAD_WORDS, 0) and self.tokens[start - 1] not in _SENTENCE_ENDS:
            start -= 1
        return self.tokens[start:index]

    def _is_hotword(self, index: int) -> bool:
        """Not in "without !agents" or "do not use !agents"."""
        lead = self._lead(index)
        if lead and lead[-1] in _listed("using"):
            lead.pop()
        return not negated(lead[-1:])

    def _clause(self, index: int) -> list[str] | None:
        """The words that lead up to `index` since the last pause, less courtesies. None if they rule out an order."""
        lead = self._lead(index)
        pauses = [i for i, token in enumerate(lead) if token in _PAUSES or token == self.hotword]
        clause = lead[_listed("openers").skip(lead, pauses[-1] + 1 if pauses else 0) :]
        is_banned = pauses and 0 < pauses[0] == _listed("bans").length_at(lead, 0)
        is_described = _listed("subjects").length_at(clause, 0) or _listed("topics").found_in(clause)
        return None if is_banned or is_described else clause

    def _is_order(self, index: int) -> bool:
        """Whether the verb at `index` tells the reader to do something, as opposed to describing or forbidding it."""
        clause = self._clause(index)
        if not clause:
            return clause is not None
        joint = max(_listed("joints").positions(clause), default=None)
        if joint is not None:
            return _listed("openers").skip(clause, joint + 1) == len(clause)
        occasion = _listed("occasions").length_at(clause, 0)
        is_described = negated(clause) or clause[-1] in _listed("subjects") or clause[-1] in _listed("targets")
        return occasion == len(clause) > 1 or (occasion > 0 and not is_described)

    def _used(self, index: int) -> list[str]:
        return self._roles_at(index, strict=True)

    def _asked(self, index: int) -> list[str]:
        return self._roles_at(index)

    def _asked_of(self, index: int) -> list[str]:
        return self._roles_at(index + (self.tokens[index] in _listed("targets")))

    def _caused(self, index: int) -> list[str]:
        named = self._role_at(index, strict=False)
        follower = self.tokens[named[1]] if named else ""
        is_action = follower == "to" or (follower.isalpha() and follower not in _listed("continuations"))
        return [named[0]] if named and is_action else []

    def _by_means_of(self, index: int) -> list[str]:
        clause, named = self._clause(index), self._role_at(index + 1, strict=True)
        is_order = clause is not None and not negated(clause)
        return [named[0]] if is_order and named and self._is_unmistakable(index + 1, named[1]) else []

    def _is_unmistakable(self, start: int, end: int) -> bool:
        """Whether these tokens can only mean an agent: "coder-backend", or "the planner agent"."""
        words = self.tokens[start:end]
        return _listed("agent_words").found_in(words) or any("-" in word or "_" in word for word in words)

    def _passed(self, index: int) -> list[str]:
        for position, token in enumerate(self.tokens[index : index + _MAX_OBJECT_WORDS], index):
            if token in _SENTENCE_ENDS or negated([token]):
                break
            if self._is_target(position, index) and (roles := self._roles_at(position + 1)):
                return roles
        return self._roles_at(index, strict=True)

    def _sent(self, index: int) -> list[str]:
        target = _listed("work").skip(self.tokens, index)
        return self._roles_at(target + 1) if self._is_target(target, index) else []

    def _is_target(self, position: int, after_verb: int) -> bool:
        """The word "a" means "to" in "delega a planner", and not in "pass a planner"."""
        is_article = self.tokens[position] == "a" and self.tokens[after_verb - 1] in _listed("english")
        return self.tokens[position] in _listed("targets") and not is_article

    def _roles_at(self, index: int, strict: bool = False) -> list[str]:
        """The role named at `index`, and any that are listed after it."""
        roles: list[str] = []
        while named := self._role_at(index, strict or bool(roles)):
            roles.append(named[0])
            index = named[1] + (self.tokens[named[1]] == ",")
            index = _listed("joints").skip(self.tokens, index)
            if index == named[1]:
                break
        return roles

    def _role_at(self, index: int, strict: bool) -> tuple[str, int] | None:
        """The role named at `index`, after any article, and the index that follows its name."""
        tokens, agent_words = self.tokens, _listed("agent_words")
        is_feminine = tokens[index] in _listed("feminine_articles")
        bare = _listed("articles").skip(tokens, index + is_feminine)
        for start in dict.fromkeys((bare, agent_words.skip(tokens, bare))):
            if named := self._name_at(start):
                role, name_end = named
                end = agent_words.skip(tokens, name_end)
                is_agent = self._is_unmistakable(bare, end)
                follower = tokens[end]
                ends_phrase = follower in _SENTENCE_ENDS | _PAUSES | {self.hotword}
                fits = ends_phrase or follower in _listed("continuations") or is_agent or not strict
                agrees = not is_feminine or end > name_end or start > bare or tokens[name_end - 1].endswith("a")
                return (role, end) if fits and agrees and follower not in _listed("things") else None
        return None

    def _name_at(self, start: int) -> tuple[str, int] | None:
        """The role with the longest name that begins at `start`, and the index after that name."""
        parts: list[str] = []
        for token in self.tokens[start : start + _MAX_NAME_WORDS]:
            part = token.replace("-", "").replace("_", "")
            if not part.isalnum():
                break
            parts.append(part)
        for count in range(len(parts), 0, -1):
            if role := self.names.get("".join(parts[:count])):
                return role, start + count
        return None
