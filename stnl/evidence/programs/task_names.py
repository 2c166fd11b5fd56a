"""What the name of a task or script says about it."""

import re
from functools import lru_cache
from typing import cast

from stnl.evidence.programs.known import HAZARDS, WORDS
from stnl.evidence.records import CommandKind
from stnl.repo.paths import basename
from stnl.text.wordlists import load, words

# A name with words of two kinds, such as `test:types` or `build-tests`, takes the earlier one.
_PRECEDENCE = ("typecheck", "format", "lint", "build", "test", "check")


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """`test:e2e-CI` and `testE2eCi` both give test, e2e, ci."""
    return tuple(word.lower() for word in re.findall(r"[A-Z][A-Z\d]*(?![a-z\d])|[^\W_][^\WA-Z_]*", name))


@lru_cache(maxsize=4096)
def task_words(name: str) -> list[str]:
    """The words of a task's name or a script's file name that tell it from others."""
    return [word for word in name_words(basename(name)) if word not in words(WORDS, "name.filler")]


@lru_cache(maxsize=4096)
def name_kind(name: str) -> str | None:
    """A command kind, or `check` for a name such as `ci` or `verify`, which leaves the kind to the task's steps."""
    found = task_words(name)
    return next((kind for kind in _PRECEDENCE if not words(WORDS, f"name.{kind}").isdisjoint(found)), None)


@lru_cache(maxsize=4096)
def name_hazard(name: str) -> str:
    """Some words are harmless except in a test: a production build does no harm, where a production test does."""
    found = task_words(name)
    hazards = (hazard for hazard in HAZARDS if not words(WORDS, f"name.{hazard}").isdisjoint(found))
    is_test = name_kind(name) in ("test", "check") or name_has(name, "suite")
    return next((hazard for hazard in hazards if is_test or hazard not in ("production", "snapshots")), "")


def name_has(name: str, section: str) -> bool:
    return not words(WORDS, f"name.{section}").isdisjoint(task_words(name))


def as_kind(word: str) -> CommandKind:
    return cast(CommandKind, word)


@lru_cache(maxsize=4096)
def name_limit(name: str, table: str) -> str:
    """The one ecosystem or surface that a name such as `test-py` or `test:client` speaks of, or ""."""
    limits: dict[str, str] = load(WORDS)["limits"][table]
    found = {limits[word] for word in name_words(basename(name).partition(".")[0]) if word in limits}
    return found.pop() if len(found) == 1 else ""
