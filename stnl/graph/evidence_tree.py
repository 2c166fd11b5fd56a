"""The repository as evidence: the same whether or not stnl has run in it."""

import copy
import json
from functools import lru_cache

from stnl.repo.tree import Tree
from stnl.workspace import block
from stnl.workspace.inventory import exact_bytes, exact_text

LISTING = "listing.json"


class EvidenceTree(Tree):
    """Of the files in `shared`, in which stnl may own a block, it shows the user's part alone."""

    shared: list[str]

    def read(self, path: str) -> bytes:
        if path in self.shared and path not in self.contents:
            self.contents[path] = user_part(super().read(path))
        return super().read(path)


def user_part(data: bytes) -> bytes:
    return exact_bytes(block.user_part(exact_text(data)))


def tree_of(root: str, listing: bytes) -> EvidenceTree:
    """A tree that has read nothing yet, from the content of the listing stage's file."""
    tree = copy.copy(_indexed(root, listing))
    tree.contents = {}
    return tree


@lru_cache(maxsize=1)
def _indexed(root: str, listing: bytes) -> EvidenceTree:
    """Several stages need the index, which takes 20 ms to build for 100,000 files."""
    files, shared = json.loads(listing)
    tree = EvidenceTree.of(root, files)
    tree.shared, tree.file_set = shared, frozenset(tree.files)
    return tree
