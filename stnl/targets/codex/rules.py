"""Codex loads the root's instructions, and none by path."""

from collections.abc import Collection

from stnl.targets.rule_files import AGENTS_BLOCK, SHARED_FOLDER, Loading


def _loads(path: str, written: Collection[str]) -> bool:
    return path == ("AGENTS.override.md" if "AGENTS.override.md" in written else "AGENTS.md")


LOADING = Loading(SHARED_FOLDER, _loads, follows_imports=False, block=AGENTS_BLOCK)
