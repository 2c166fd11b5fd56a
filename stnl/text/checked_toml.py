"""Reads a TOML file into a pydantic model, and gives each mistake in it a line and a remedy."""

import re
import tomllib
from collections.abc import Collection, Sequence
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints, ValidationError
from pydantic_core import ErrorDetails, PydanticCustomError

from stnl.result import did_you_mean
from stnl.text.toml_keys import Mistake, mistake

Model = TypeVar("Model", bound=BaseModel)
Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]

_PLAINER = {
    "Input should be": "must be",
    "valid ": "",
    "dictionary": "table",
    "integer": "whole number",
    "greater than or equal to": "at least",
}


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True, protected_namespaces=())


class Mistakes(Exception):
    def __init__(self, *found: Mistake) -> None:
        self.found = found


def refusal(problem: str, remedy: str) -> PydanticCustomError:
    """For a validator to raise. `problem` completes a sentence that opens with the key."""
    return PydanticCustomError("refusal", "{problem}", {"problem": problem, "remedy": remedy})


def one_of(choices: Collection[str]) -> AfterValidator:
    """What a `Literal` does, for choices that are computed."""

    def check(value: str) -> str:
        if value not in choices:
            raise refusal(f"has the unknown value `{value}`.", did_you_mean(value, choices))
        return value

    return AfterValidator(check)


def parse_toml(text: str, model: type[Model], filename: str, manual: str) -> Model:
    """`manual` says where the form of each key is described."""
    try:
        return model.model_validate(tomllib.loads(text))
    except ValidationError as invalid:
        first_on_line: dict[int | None, Mistake] = {}
        for detail in invalid.errors():
            found = _mistake(text, model, detail, filename, manual)
            first_on_line.setdefault(found.line, found)
        raise Mistakes(*first_on_line.values()) from None
    except (ValueError, RecursionError) as invalid:
        raise Mistakes(_syntax_error(text, str(invalid), filename)) from None


def _syntax_error(text: str, reason: str, filename: str) -> Mistake:
    place = re.search(r"at line (\d+)", reason)
    line = int(place[1]) if place else text.count("\n") or 1
    odd = next((char for char in text.split("\n")[line - 1] if char in "\xa0\u202f\u200b“”‘’"), None)
    remedy = f"Retype line {line}: it holds U+{ord(odd):04X} where TOML needs a plain space or quote." if odd else None
    if re.search("\r(?!\n)", text):
        remedy = "Save it with LF or CRLF line ends: TOML doesn't allow a carriage return alone."
    return Mistake(f"{filename} is not valid TOML: {reason}.", remedy or f"Correct line {line} of {filename}.", line)


def _mistake(text: str, model: type[BaseModel], detail: ErrorDetails, filename: str, manual: str) -> Mistake:
    # Pydantic adds list indexes, "[key]" and the names of a union's members to the location.
    keys = [part for part in detail["loc"] if isinstance(part, str) and "[" not in part and "constrained" not in part]
    match detail["type"]:
        case "refusal":
            return mistake(text, keys, detail["ctx"]["problem"], detail["ctx"]["remedy"])
        case "missing":
            return mistake(text, keys, "is missing.", f"Set `{keys[-1]}` in {filename}; see {manual} for its form.")
        case "extra_forbidden":
            return mistake(text, keys, "is not a known key.", _remedy_for_key(model, keys, filename))
        case "literal_error":
            choices = re.findall(r"'([^']+)'", detail["ctx"]["expected"])
            is_key = detail["loc"][-1] == "[key]"
            problem = "is not a known key." if is_key else f"has the unknown value `{detail['input']}`."
            return mistake(text, keys, problem, did_you_mean(str(detail["input"]), choices))
    problem = detail["msg"]
    for jargon, plain in _PLAINER.items():
        problem = problem.replace(jargon, plain)
    problem = problem.partition(" or instance of")[0] if problem.startswith("must") else "must not be empty"
    return mistake(text, keys, problem + ".", f"Correct `{keys[-1]}` in {filename}; see {manual} for its form.")


def _remedy_for_key(model: type[BaseModel], keys: Sequence[str], filename: str) -> str:
    schema = model.model_json_schema()
    if len(keys) > 1 and keys[-1] in schema["properties"]:
        return f"Move `{keys[-1]}` above the first `[table]` line of {filename}."
    table = schema
    for key in keys[:-1]:
        entry = table["properties"][key] if "properties" in table else table["additionalProperties"]
        entry = entry.get("anyOf", [entry])[0]
        table = schema["$defs"][entry["$ref"].rpartition("/")[2]] if "$ref" in entry else entry
    return did_you_mean(keys[-1], table["properties"])
