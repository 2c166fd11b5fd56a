"""Claude Code's rule files."""

import re
from collections.abc import Collection

from stnl.artifact import Site
from stnl.targets.rule_files import IN_ANY_FOLDER, Loading, quoted


def _loads(path: str, written: Collection[str]) -> bool:
    """AGENTS.md counts only in a project that has no CLAUDE.md."""
    if re.search(r"(?:^|/)(?:\.claude/rules/|\.claude/CLAUDE\.md$)", path):
        return True
    has_own = "CLAUDE.md" in written or ".claude/CLAUDE.md" in written
    return bool(re.fullmatch(rf"{IN_ANY_FOLDER}(?:CLAUDE{'' if has_own else '|AGENTS'})\.md", path))


def _header(globs: list[str]) -> list[str]:
    return ["paths:", *(f"  - {quoted(glob)}" for glob in globs)] if globs else []


LOADING = Loading(Site(".claude/rules/stnl", "file", "claude", "rules", ".md"), _loads, True, _header)
