"""What a repository declares that a doc's command may count on."""

import re

from stnl.evidence.programs.known import WORDS, ecosystem_of
from stnl.evidence.project.detection import ScannedPart
from stnl.text.wordlists import words


def pytest_markers(parts: list[ScannedPart]) -> list[str]:
    """Those that pytest's settings list, each at the start of a line or a string, and that a conftest.py adds."""
    found: set[str] = set()
    for part in (part for part in parts if part.ecosystem == "python"):
        for name in [*part.listed("pytest_settings"), *part.listed("pytest_files")]:
            text = part.files.source(path) if (path := part.files.has(part.folder, name)) else ""
            if "markers" in text:
                found.update(re.findall(r"""(?m)(?:^[ \t]*|["']|markers *= *)(\w+)(?= ?[:("']|\r?$)""", text))
    return sorted(found)


def dependents(parts: list[ScannedPart]) -> dict[str, list[str]]:
    """The folders that install each Node tool, under pnpm, which lends a package's tools to no other."""
    found: dict[str, list[str]] = {}
    for part in (part for part in parts if "pnpm" in part.stack):
        for name in {name for need in part.needs for name in need.removeprefix("@").split("/")}:
            found.setdefault(name, []).append(part.folder)
    on_path = words(WORDS, "on_path")
    return {name: found[name] for name in sorted(found) if ecosystem_of(name) == "node" and name not in on_path}
