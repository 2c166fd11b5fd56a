"""Cursor's rule files."""

import re

from stnl.artifact import Site
from stnl.facts.globs import without_braces
from stnl.targets.rule_files import Loading

_LOADED = r"(?:[^./][^/]*/)*(?:AGENTS\.md|\.cursor/rules/.+\.mdc)|\.cursorrules"


def _header(globs: list[str]) -> list[str]:
    """Cursor writes its globs bare, with commas between them, even where that is not YAML."""
    return [f"globs: {','.join(without_braces(globs))}", "alwaysApply: false"] if globs else ["alwaysApply: true"]


LOADING = Loading(
    Site(".cursor/rules/stnl", "file", "cursor", "rules", ".mdc"),
    loads=lambda path, written: bool(re.fullmatch(_LOADED, path)),
    follows_imports=False,
    header=_header,
)
