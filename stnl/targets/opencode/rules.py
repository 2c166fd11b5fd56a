"""OpenCode loads each folder's AGENTS.md, and has no globs."""

import re

from stnl.artifact import Site
from stnl.targets.rule_files import SHARED_FOLDER, Loading

LOADING = Loading(
    SHARED_FOLDER,
    loads=lambda path, written: bool(re.fullmatch(r"(?:[^./][^/]*/)*AGENTS\.md", path)),
    follows_imports=False,
    block=Site("AGENTS.md", "block", "rules", "rules"),
)
