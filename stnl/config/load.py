"""Reads stnl.toml, and turns each mistake in it into a finding with a line."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from stnl.config.key_lines import mistake
from stnl.config.model import Config
from stnl.config.options import CONFIG_FILE
from stnl.result import Finding, UsageError, did_you_mean, error

_PREFIX = re.compile(r"(?:[a-z][a-z0-9-]{0,23})?")


def parse_config(data: bytes) -> dict[str, Any]:
    """The keys that the file sets, checked."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(error("config", CONFIG_FILE, f"{CONFIG_FILE} is not UTF-8.", "Save it as UTF-8.")) from None
    try:
        config = Config.model_validate(tomllib.loads(text))
    except ValidationError as invalid:
        found = {(f := _finding(text, detail))["line"]: f for detail in reversed(invalid.errors())}
        raise UsageError(*reversed(found.values())) from None
    except (ValueError, RecursionError) as invalid:
        raise UsageError(_syntax_error(text, str(invalid))) from None
    values = config.model_dump(exclude_unset=True)
    if mistakes := [mistake(text, keys, *fault) for keys, value in _strings(values) if (fault := _fault(keys, value))]:
        raise UsageError(*mistakes)
    return values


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


def _syntax_error(text: str, reason: str) -> Finding:
    place = re.search(r"at line (\d+)", reason)
    line = int(place[1]) if place else text.count("\n") or 1
    odd = next((char for char in text.split("\n")[line - 1] if char in "\xa0\u202f\u200b“”‘’"), None)
    remedy = f"Retype line {line}: it holds U+{ord(odd):04X} where TOML needs a plain space or quote." if odd else None
    if re.search("\r(?!\n)", text):
        remedy = "Save it with LF or CRLF line ends: TOML doesn't allow a carriage return alone."
    message = f"{CONFIG_FILE} is not valid TOML: {reason}."
    return error("config", CONFIG_FILE, message, remedy or f"Correct line {line} of {CONFIG_FILE}.", line)


def _finding(text: str, detail: ErrorDetails) -> Finding:
    # Pydantic adds list indexes, "[key]" and the names of a union's members to the location.
    keys = [part for part in detail["loc"] if isinstance(part, str) and "[" not in part and "constrained" not in part]
    if detail["type"] == "extra_forbidden":
        return mistake(text, keys, "is not a known key.", _remedy_for_key(keys))
    if detail["type"] == "literal_error":
        choices = re.findall(r"'([^']+)'", detail["ctx"]["expected"])
        is_key = detail["loc"][-1] == "[key]"
        problem = "is not a known key." if is_key else f"has the unknown value `{detail['input']}`."
        return mistake(text, keys, problem, did_you_mean(str(detail["input"]), choices))
    problem = detail["msg"].replace("Input should be", "must be").replace("valid ", "").replace("dictionary", "table")
    problem = problem.partition(" or instance of")[0] if problem.startswith("must") else "must not be empty"
    return mistake(text, keys, problem + ".", f"Correct `{keys[-1]}` in {CONFIG_FILE}; see `stnl schema` for its form.")


def _remedy_for_key(keys: Sequence[str]) -> str:
    schema = Config.model_json_schema()
    if len(keys) > 1 and keys[-1] in schema["properties"]:
        return f"Move `{keys[-1]}` above the first `[table]` line of {CONFIG_FILE}."
    table = schema
    for key in keys[:-1]:
        entry = table["properties"][key] if "properties" in table else table["additionalProperties"]
        entry = entry.get("anyOf", [entry])[0]
        table = schema["$defs"][entry["$ref"].rpartition("/")[2]] if "$ref" in entry else entry
    return did_you_mean(keys[-1], table["properties"])
