"""Finds where a text starts an agent, forks its context or chooses a model."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from stnl.operate.audit import WORDS
from stnl.operate.audit.live_files import Use
from stnl.operate.audit.surroundings import everywhere
from stnl.text.phrases import clause_words, negated
from stnl.text.wordlists import load

Kind = Literal["spawn", "untyped-spawn", "fork", "model"]

_NEAR = 300  # characters
_PARAGRAPH = re.compile(r"(?m)(?:^[ \t]*+\S.*+\n?){1,40}")
_HEADER = re.compile(r"(?s)---[ \t]*\n.*?\n---")
_TOML_HEADER = re.compile(r"(?s).*?(?='''|\"\"\"|\Z)")


class Mention(NamedTuple):
    """It `takes_effect` if a client acts on it as it stands: a setting, or an argument of the call that spawns."""

    offset: int
    kind: Kind
    name: str
    takes_effect: bool


def mentions(path: str, text: str, use: Use, agents: Collection[str]) -> list[Mention]:
    """In the order of the text, which has LF line ends. `agents` are the repository's own, in lower case."""
    header = (_TOML_HEADER if path.endswith(".toml") else _HEADER).match(text) if use in ("agent", "prompt") else None
    found = list(_in_header(header[0], use)) if header else []
    if _may_hold("spawns", text) or _may_hold("models", text):
        for paragraph in _PARAGRAPH.finditer(text, header.end() if header else 0):
            inner = _in_paragraph(paragraph[0], use, agents)
            found += [mention._replace(offset=paragraph.start() + mention.offset) for mention in inner]
    return sorted(found)


def _may_hold(table: str, text: str) -> bool:
    return any(map(text.lower().__contains__, load(WORDS)[table]["clues"]))


def _in_header(header: str, use: Use) -> Iterator[Mention]:
    models = load(WORDS)["models"]
    unpinned = {*models["unpinned"], *everywhere("model_aliases")}
    for match in re.finditer(models["header"], header):
        for value in re.finditer(models["header_value"], match[1]):
            if value[0].strip().lower() not in unpinned:
                yield Mention(match.start(1) + value.start(), "model", value[0].strip(), True)
    if use == "prompt":
        yield from _spawns(load(WORDS)["spawns"]["header"], header, True)


def _in_paragraph(text: str, use: Use, agents: Collection[str]) -> Iterator[Mention]:
    known, models = load(WORDS)["spawns"], load(WORDS)["models"]
    spawns: list[Mention] = []
    if _may_hold("spawns", text):
        spawns += _spawns(known["keys"], text, True) if re.search(known["tool"], text) else ()
        spawns += (spawn for pattern in known["sentences"] for spawn in _spawns(pattern, text, False))
        if not re.search(known["typed"], text):
            calls = [(match, True) for match in _affirmed(known["calls"], text)]
            is_named = any(name in agents for name in re.findall(r"[\w-]+", text.lower()))
            calls += [(match, False) for match in _affirmed(known["orders"], text) if not (spawns or is_named)]
            spawns += (Mention(match.start(), "untyped-spawn", "", is_call) for match, is_call in calls[:1])
        yield from (Mention(match.start(), "fork", match[1], True) for match in _affirmed(known["forks"], text))
    yield from (spawn._replace(kind="fork") if spawn.name == "fork" else spawn for spawn in spawns)
    for match in _affirmed(models["id"], text) if _may_hold("models", text) else ():
        if use == "bundle" or re.search(models["chosen"], text[max(match.start() - 80, 0) : match.start()]):
            is_for_a_spawn = any(abs(spawn.offset - match.start()) < _NEAR for spawn in spawns)
            yield Mention(match.start(), "model", match[0], is_for_a_spawn or use in ("settings", "bundle"))


def _spawns(pattern: str, text: str, is_argument: bool) -> Iterator[Mention]:
    for match in _affirmed(pattern, text):
        if (name := match[1].rstrip(":")).lower() not in load(WORDS)["spawns"]["placeholders"]:
            yield Mention(match.start(), "spawn", name, is_argument)


def _affirmed(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """A prohibition may name what it forbids."""
    for match in re.finditer(pattern, text):
        if not negated(clause_words(text[max(match.start() - 60, 0) : match.start()])):
            yield match
