"""Gemini CLI has no globs. It gives a folder's GEMINI.md only to the first conversation that touches the folder."""

import re

from stnl.artifact import Site
from stnl.targets.rule_files import IN_ANY_FOLDER, SHARED_FOLDER, Loading

LOADING = Loading(
    SHARED_FOLDER,
    loads=lambda path, written: bool(re.fullmatch(rf"{IN_ANY_FOLDER}GEMINI\.md", path)),
    follows_imports=True,
    # GEMINI.md may be a link to AGENTS.md, so this block has a name of its own.
    block=Site("GEMINI.md", "block", "gemini-rules", "rules"),
)
