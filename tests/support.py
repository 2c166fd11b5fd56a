"""Helpers for tests: repositories built from dicts, and the real commands run on them."""

from pathlib import Path

from stnl.evidence.listing import list_files
from stnl.evidence.tree import Tree

CHECKOUT = Path(__file__).parent.parent


def write(root, files):
    """Create or replace files from {path: text or bytes}; None deletes one."""
    for name, content in files.items():
        path = root / name
        if content is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def tree_of(root, files=None):
    write(root, files or {})
    return Tree(str(root.resolve()), list_files(str(root)))
