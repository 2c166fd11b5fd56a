"""What maintainers wrote for agents: each file whole, in its own scope, with the files that it imports."""

import re
from collections.abc import Callable, Iterator

from stnl.evidence.docs.agent_files import agent_home
from stnl.evidence.docs.document import Doc, read_authored
from stnl.evidence.docs.sources import matcher
from stnl.evidence.records import Authored
from stnl.facts.model import AgentFile
from stnl.facts.rules.selectors import Selectors
from stnl.repo.paths import basename, join, parent
from stnl.repo.tree import Tree
from stnl.result import Blocked
from stnl.text.decoding import read_text

# As far as Claude Code follows them.
_MAX_HOPS = 5
# An import of any other file stays a name, since code and data are no rules.
_PROSE = (".md", ".mdc", ".markdown", ".txt")


def agent_files(docs: list[Doc], tree: Tree, selectors: Selectors, exclude: list[str]) -> list[AgentFile]:
    """The widest first and, in one folder, AGENTS.md first: a text that several files hold is taken from the first."""
    found: list[AgentFile] = []
    is_excluded = matcher(exclude)
    for doc in docs:
        authored, path = doc["authored"], doc["path"]
        if not authored or selectors.names("drop", path):
            continue
        globs = selectors.globs(doc)
        if not authored["on_demand"] or globs is not None or selectors.names("pin", path):
            globs = _own_globs(path, authored, tree) if globs is None else globs
            found += _with_imports(path, authored, globs, tree, selectors, is_excluded)
    # That a file is there may decide which others a client loads, even if it is blank, dropped or excluded.
    taken = {file.path for file in found}
    at_root = (path for path in tree.files if path.endswith(".md") and path.count("/") < 2 and agent_home(path) == "")
    found += [AgentFile(path=path, text="", globs=[], imported_by="") for path in at_root if path not in taken]
    return sorted(found, key=_order)


def _own_globs(path: str, authored: Authored, tree: Tree) -> list[str]:
    """`.github/AGENTS.md` is the project's only where the root has none of that name."""
    is_nested = parent(path) == ".github" and basename(path) in tree.file_set
    return [".github/**"] if is_nested else authored["globs"]


def _order(file: AgentFile) -> tuple[int, bool, bool, str]:
    depth = min((glob.count("/") for glob in file.globs), default=-1)
    return depth, bool(file.imported_by), not file.path.endswith("AGENTS.md"), file.path


def _with_imports(
    path: str,
    authored: Authored,
    globs: list[str],
    tree: Tree,
    selectors: Selectors,
    is_excluded: Callable[[str], bool],
) -> Iterator[AgentFile]:
    waiting, seen = [(path, authored, 0)], {path}
    for current, content, hops in waiting:
        text = content["text"]
        for name in content["imports"] if hops < _MAX_HOPS else ():
            target = next((each for each in (join(parent(current), name), name) if each in tree.file_set), "")
            if not target.lower().endswith(_PROSE) or selectors.names("drop", target) or is_excluded(target):
                continue
            text = re.sub(rf"(?m)^@{re.escape(name)} *$\n?", "", text)
            if target not in seen:
                seen.add(target)
                waiting.append((target, _read(target, tree), hops + 1))
        yield AgentFile(path=current, text=text.strip("\n"), globs=globs, imported_by=path * (current != path))


def _read(path: str, tree: Tree) -> Authored:
    text = read_text(path, tree.read(path))
    if not isinstance(text, str):
        raise Blocked("BLOCKED_UNREADABLE_EVIDENCE", text)
    return read_authored(path, text)
