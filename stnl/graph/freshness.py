"""What doit is given to tell whether a task is up to date. Content decides, never a timestamp."""

from collections.abc import Iterable, Mapping
from typing import Any

from doit.dependency import FileChangedChecker

from stnl.digest import digest
from stnl.graph.cache import Cache
from stnl.graph.evidence_tree import LISTING, tree_of
from stnl.repo.reading import read_bytes
from stnl.workspace.inventory import Inventory, Seen

# The targets of our tasks. Each is hashed when its task is checked and when it has run: before any task needs it.
_hashed: dict[str, str | None] = {}


class ContentChecker(FileChangedChecker):  # type: ignore[misc]
    """doit's own checker trusts an unchanged mtime."""

    def exists(self, file_path: str) -> bool:
        return bool(_hashed.get(file_path) or super().exists(file_path))

    def info(self, file_path: str) -> str:
        return _hashed.get(file_path) or _hash(file_path)

    def check_modified(self, file_path: str, file_stat: str, state: Any) -> bool:
        return bool(file_stat != state)

    def get_state(self, dep: str, current_state: Any) -> str:
        return self.info(dep)


def hash_targets(paths: Iterable[str]) -> list[str | None]:
    """doit only asks whether a target exists. Saved with the task, these show one that was damaged since."""
    for path in paths:
        try:
            _hashed[path] = _hash(path)
        except OSError:
            _hashed[path] = None
    return [_hashed[path] for path in paths]


def workspace_is_unchanged(root: str, seen: Seen | None) -> bool:
    return seen is not None and Inventory(root).still_shows(seen)


def evidence_is_unchanged(root: str, read: Mapping[str, str]) -> bool:
    """Which manifests and linked docs a stage needs is known only once it has run, as with a compiler's includes."""
    if not read:
        return True
    tree = tree_of(root, Cache(root).read(LISTING) or b"")
    return all(digest(tree.read(path)) == known for path, known in read.items())


def _hash(path: str) -> str:
    return digest(read_bytes(path))
