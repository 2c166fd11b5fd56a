"""tox environments, from tox.ini, tox.toml or pyproject.toml."""

import re
from collections.abc import Iterator
from typing import Any

from stnl.evidence.project.detection import Recipe, line_of
from stnl.evidence.project.file_index import FileIndex, strings, table


def scan(files: FileIndex, folders: list[str]) -> Iterator[Recipe]:
    for folder in folders:
        path = files.has(folder, "tox.ini", "tox.toml", "pyproject.toml")
        environments = _environments(files, path) if path else {}
        for name, commands in environments.items():
            line = line_of(files.text(path)[:50_000], f"{name}]")
            yield Recipe("tox", folder, name, f"tox -e {name}" * bool(name), commands, path, line, folder)
        if "" in environments:
            # Interpreters and factors make up further names, which all run the base commands.
            yield Recipe("tox", folder, "*", "", environments[""], path, 1, folder)


def _environments(files: FileIndex, path: str) -> dict[str, list[str]]:
    """Each environment's commands; the base environment's name is empty."""
    if path.endswith(".ini"):
        sections = {name: own for name, own in read_ini(files, path).items() if name.partition(":")[0] == "testenv"}
        return {name[8:]: [f"set -e\n{_commands(section)}"] for name, section in sections.items()}
    config = files.toml(path) if path.endswith("tox.toml") else table(files.toml(path), "tool", "tox")
    tables = {"": table(config, "env_run_base"), **table(config, "env")}
    lists = {name: table(settings).get("commands") for name, settings in tables.items()}
    return {
        name: [" ".join(strings(each)) for each in found] for name, found in lists.items() if isinstance(found, list)
    }


def read_ini(files: FileIndex, path: str) -> dict[str, dict[str, str]]:
    return files.parsed(path, "INI", _parse_ini)


def _parse_ini(text: str) -> dict[str, Any]:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    try:
        parser.read_string(text)
    except (configparser.Error, AttributeError) as problem:
        raise ValueError from problem
    return {name: {key: value or "" for key, value in parser[name].items()} for name in parser.sections()}


def _commands(section: dict[str, str]) -> str:
    """As a shell text. tox ignores the failure of a command that starts with a dash."""
    text = re.sub(r"(?m)^- *([a-z].*[^\\\n])$", r"\1 || true", section.get("commands") or "inherited")
    return f"{{\n{text}\n}} || true" if section.get("ignore_outcome", "").lower() == "true" else text
