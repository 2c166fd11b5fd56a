"""Copilot's instruction files."""

import re

from stnl.artifact import Site
from stnl.facts.globs import without_braces
from stnl.targets.rule_files import IN_ANY_FOLDER, Loading, quoted

_LOADED = (
    rf"{IN_ANY_FOLDER}(?:AGENTS|CLAUDE|GEMINI)\.md|\.claude/rules/.+"
    r"|\.github/(?:copilot-instructions|instructions/.+\.instructions)\.md"
)

LOADING = Loading(
    Site(".github/instructions/stnl", "file", "vscode", "rules", ".instructions.md"),
    loads=lambda path, written: bool(re.fullmatch(_LOADED, path)),
    follows_imports=True,
    header=lambda globs: [f"applyTo: {quoted(','.join(without_braces(globs)) or '**')}"],
    also_loads="claude",
)
