"""Cursor's rule files."""

import re

from stnl.artifact import Site
from stnl.facts.globs import without_braces
from stnl.targets.rule_files import IN_ANY_FOLDER, Loading

_LOADED = rf"{IN_ANY_FOLDER}(?:AGENTS\.md|\.cursor/rules/.+\.mdc)|\.cursorrules"


def _header(globs: list[str]) -> list[str]:
    """Cursor reads its globs bare, with commas between them."""
    listed = without_braces(globs)
    if not listed:
        return ["alwaysApply: true"]
    # To YAML a bare `*` opens an alias. So the list starts with a glob that adds no file and has none in front.
    first = re.sub(r"^(?:\*\*/)*(\**)", lambda stars: "?" + stars[1] if stars[1] else "", listed[0])
    return [f"globs: {','.join(dict.fromkeys([first, *listed]))}", "alwaysApply: false"]


LOADING = Loading(
    Site(".cursor/rules/stnl", "file", "cursor", "rules", ".mdc"),
    loads=lambda path, written: bool(re.fullmatch(_LOADED, path)),
    follows_imports=False,
    header=_header,
)
