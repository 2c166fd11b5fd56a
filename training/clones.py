"""Reads a public repository's docs at one commit, straight from a git directory. None of its code is run."""

import subprocess
from pathlib import Path

from stnl.evidence.docs.formats import blocks_of
from stnl.evidence.docs.passages import Passage, passages_of
from stnl.repo.tree import Tree
from stnl.text.decoding import decode


class Clone(Tree):
    """`clones` holds it at OWNER+NAME or OWNER+NAME/repo."""

    def __init__(self, clones: Path, repository: str, commit: str) -> None:
        folder = clones / repository.replace("/", "+")
        self.folder, self.commit = folder / "repo" if (folder / "repo").exists() else folder, commit
        names = self._git("ls-tree", "-rz", "--name-only", commit).decode("utf-8", "replace")
        if not names:
            raise SystemExit(f"No clone of {repository} with the commit {commit} in {clones}.")
        super().__init__(str(self.folder), sorted(names.split("\0")[:-1]))

    def read(self, path: str) -> bytes:
        return self._git("cat-file", "blob", f"{self.commit}:{path}")

    def passages(self, path: str) -> tuple[list[Passage], list[Passage]]:
        """A list's items may have been labelled one by one, so the second list has those."""
        blocks = blocks_of(path, decode(self.read(path)) or "")
        return passages_of(path, blocks), passages_of(path, blocks, singly=True)

    def _git(self, *args: str) -> bytes:
        return subprocess.run(["git", "-C", self.folder, *args], capture_output=True).stdout
