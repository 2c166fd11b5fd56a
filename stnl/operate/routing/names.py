"""Cuts a request into tokens, and finds the names of roles among them."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from stnl.operate.words import phrases
from stnl.team.records import Catalog
from stnl.text.phrases import Phrases, fold, words_of

HOTWORD = "!agents"
SENTENCE_ENDS = frozenset(".!?;\n")
PAUSES = frozenset([*":,()–—-", HOTWORD])
BREAKS = SENTENCE_ENDS | PAUSES
MAX_NAME_WORDS = 8

# Fenced code and quoted lines: pasted material, which gives no orders.
_PASTED = re.compile(r"^[ \t]*(```|~~~)(?s:.*?)(?:^[ \t]*\1|\Z)|^[ \t]*>.*", re.MULTILINE)
# Claude Code's two ways to write @name.
_PICKED = re.compile(r'@agent-([\w-]+)|@"([\w-]+) \(agent\)"')
_QUOTED = re.compile(r"`([^`\n]*)`|\"([^\"\n]*)\"|“([^“”\n]*)”|«([^«»\n]*)»|(?<!\w)'([^'\n]*)'(?!\w)")
# A word keeps what makes it code (planner.py, src/planner, planner(), planner::Plan); punctuation stands alone.
_TOKEN = re.compile(
    rf"(?<!\S){HOTWORD}\b(?![-/]|\.\w)|(?<!\w)@(?=\w)|/?\w++(?:(?:[-./\\@]|::)\w++)*+[(/]?|[.!?;:,\n()–—]|-(?!\w)"
)


class Named(NamedTuple):
    role: str
    end: int  # the index after the name, and after any "agent" that follows it
    is_agent: bool  # the words can only mean an agent: "coder-backend", "@planner", "the planner agent"


def listed(name: str) -> Phrases:
    return phrases("delegation", name)


def name_key(name: str) -> str:
    return "".join(words_of(name))


def role_names(catalog: Catalog, prefix: str) -> dict[str, str]:
    """Each role's id under every name that it has, written without separators. An id wins over an alias."""
    roles = catalog["roles"]
    aliases = {name_key(alias): role_id for role_id, role in roles.items() for alias in role["aliases"]}
    return aliases | {name_key(start + role_id): role_id for start in (prefix, "") for role_id in roles}


def without_hotword(request: str) -> str:
    return re.sub(rf"{HOTWORD}\b", "", request, flags=re.IGNORECASE).strip()


class Request:
    def __init__(self, text: str, names: Callable[[], dict[str, str]]) -> None:
        self._names = names
        text = _PICKED.sub(r"@\1\2", _PASTED.sub("\n", fold(text)))
        self.tokens: list[str] = [*_TOKEN.findall(_QUOTED.sub(self._unquote, text)), "\n"]

    @cached_property
    def names(self) -> dict[str, str]:
        return self._names()

    def _unquote(self, match: re.Match[str]) -> str:
        """Quotation marks around a name are emphasis. Around anything else they make a quotation."""
        inner = match[match.lastindex or 0]
        follower = match.string[match.end() : match.end() + 20]
        is_name = re.fullmatch(r"@?[\w' -]{1,80}", inner) and self._is_name(inner, follower)
        return f" {inner} " if is_name else " quoted.text "

    def _is_name(self, quoted: str, follower: str) -> bool:
        return name_key(quoted) in self.names

    def role_at(self, index: int) -> Named | None:
        """The role named at `index`, after any article, unless the next word makes it the name of something else."""
        tokens, agent_words = self.tokens, listed("agent_words")
        is_feminine = tokens[index] in listed("feminine_articles")
        bare = listed("articles").skip(tokens, index + is_feminine)
        for start in range(bare, agent_words.skip(tokens, bare) + 1):
            if named := self._name_at(start):
                role, name_end = named
                end = agent_words.skip(tokens, name_end)
                is_marked = agent_words.found_in(tokens[bare:end])
                agrees = not is_feminine or is_marked or tokens[name_end - 1].endswith("a")
                is_agent = is_marked or any("-" in word or "_" in word for word in tokens[bare:end])
                return Named(role, end, is_agent) if agrees and tokens[end] not in listed("things") else None
        return None

    def _name_at(self, start: int) -> tuple[str, int] | None:
        """The role with the longest name that begins at `start`, and the index after that name."""
        parts: list[str] = []
        for token in self.tokens[start : start + MAX_NAME_WORDS]:
            part = token.replace("-", "").replace("_", "")
            if not part.isalnum():
                break
            parts.append(part)
        for count in range(len(parts), 0, -1):
            if role := self.names.get("".join(parts[:count])):
                return role, start + count
        return None
