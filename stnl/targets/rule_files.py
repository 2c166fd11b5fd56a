"""How a client takes rules: which of the maintainers' files it loads by itself, and where stnl's rule files go."""

import json
from collections.abc import Callable, Collection
from importlib import import_module
from typing import NamedTuple

from stnl.artifact import Artifact, Site
from stnl.text.markers import MARKER_COMMENT

# For the clients that load nothing by glob, and so are told in a table what to read.
SHARED_FOLDER = Site(".stnl/rules", "file", "shared", "rules", ".md")
AGENTS_BLOCK = Site("AGENTS.md", "block", "rules", "rules")
# The pattern of the way to a file in the root, or in any folder that is not hidden.
IN_ANY_FOLDER = r"(?:[^./][^/]*/)*"


class Loading(NamedTuple):
    """`loads` is given a maintainers' file and the paths of all of them. `header` gives the lines that set a scope.

    `block` is where the main session gets the table, if the client has no globs. `also_loads` names a client whose
    rule files this one loads too.
    """

    folder: Site
    loads: Callable[[str, Collection[str]], bool]
    follows_imports: bool
    header: Callable[[list[str]], list[str]] = lambda globs: []
    block: Site | None = None
    also_loads: str = ""

    @property
    def sites(self) -> tuple[Site, ...]:
        return (self.folder, self.block) if self.block else (self.folder,)

    def artifact(self, name: str, globs: list[str], body: str) -> Artifact:
        keys = self.header(globs)
        # Prettier's users differ on quotes and indents. It doesn't know Cursor's files.
        kept = ["# prettier-ignore"] if keys and self.folder.suffix.endswith(".md") else []
        header = "\n".join(["---", MARKER_COMMENT, *kept, *keys, "---"])
        return self.folder.artifact(f"{header}\n\n{body}", name, f"rules/{name}")


def loading(client: str) -> Loading:
    found: Loading = import_module(f"stnl.targets.{client}.rules").LOADING
    return found


def quoted(text: str) -> str:
    """As a YAML string."""
    return json.dumps(text, ensure_ascii=False)
