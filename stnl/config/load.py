"""Reads stnl.toml, and turns each mistake in it into a finding with a line."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from stnl.config.model import Config
from stnl.config.options import CONFIG_FILE
from stnl.config.settings import refused
from stnl.evidence.records import CommandKind
from stnl.result import UsageError, did_you_mean, error
from stnl.text.checked_toml import Mistakes, parse_toml
from stnl.text.decoding import decode
from stnl.text.toml_keys import Mistake, mistake

_PREFIX = re.compile(r"(?:[a-z][a-z0-9-]{0,23})?")


def parse_config(data: bytes) -> dict[str, Any]:
    """The keys that the file sets, checked."""
    text = decode(data)
    if text is None:
        raise UsageError(error("config", CONFIG_FILE, f"{CONFIG_FILE} is not UTF-8.", "Save it as UTF-8."))
    try:
        values = parse_toml(text, Config, CONFIG_FILE, "`stnl schema`").model_dump(exclude_unset=True)
    except Mistakes as invalid:
        raise refused(invalid.found) from None
    mistakes = [mistake(text, keys, *fault) for keys, value in _strings(values) if (fault := _fault(keys, value))]
    if "guard" in values.get("outputs", ()) and "agents" not in values["outputs"]:
        mistakes.append(mistake(text, ["outputs"], "has a guard with no agents.", 'Add "agents", or remove "guard".'))
    if mistakes := [*mistakes, *_unknown_kinds(text, values.get("commands", {}))]:
        raise refused(mistakes)
    return values


def _unknown_kinds(text: str, commands: dict[str, Any]) -> Iterator[Mistake]:
    kinds = get_args(CommandKind)
    for key, value in commands.items():
        if key not in kinds and not isinstance(value, dict):
            yield mistake(text, ("commands", key), "is not a known key.", did_you_mean(key, kinds))


def _strings(value: object, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(value, str):
        yield keys, value
    elif isinstance(value, list):
        yield from (found for item in value for found in _strings(item, keys))
    elif isinstance(value, dict):
        yield from (found for key, item in value.items() for found in _strings(item, (*keys, key)))


def _fault(keys: tuple[str, ...], value: str) -> tuple[str, str] | None:
    """What is wrong with a value of the right type, and the remedy."""
    if odd := next((char for char in value if not char.isprintable()), None):
        return f"holds U+{ord(odd):04X}, an unusual space or an invisible character.", "Retype it, on one line."
    if keys == ("team", "prefix") and not _PREFIX.fullmatch(value):
        remedy = 'Use up to 24 lowercase letters, digits and hyphens, starting with a letter: `prefix = "stnl-"`.'
        return "is not a name that every client accepts.", remedy
    if keys[0] == "evidence":
        from stnl.repo.patterns import is_valid

        if not is_valid(value):
            return f"holds `{value}`, which is no pattern.", "Write it as in a .gitignore, with `/` between folders."
    return None
