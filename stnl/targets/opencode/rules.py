"""OpenCode loads each folder's AGENTS.md, and has no globs."""

import re

from stnl.targets.rule_files import AGENTS_BLOCK, IN_ANY_FOLDER, SHARED_FOLDER, Loading

LOADING = Loading(
    SHARED_FOLDER,
    loads=lambda path, written: bool(re.fullmatch(rf"{IN_ANY_FOLDER}AGENTS\.md", path)),
    follows_imports=False,
    block=AGENTS_BLOCK,
)
