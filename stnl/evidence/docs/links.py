"""Follows links from the docs that every contributor opens, to those that they are sent on to."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from stnl.evidence.docs.agent_files import agent_home
from stnl.evidence.docs.formats import SUFFIXES
from stnl.evidence.docs.sources import Selector, source_of
from stnl.repo.tree import Tree

_HOPS = 3
_MAX_OPENED = 300
_MAX_IN_FOLDER = 30
_MAX_READ = 300_000
# Whatever looks like a path or an address, in any markup; and the bare names of a Sphinx `toctree` or `:doc:`.
_PATH = r"(?<![\w./%:-])[\w./%:-]*[./][\w./%-]*"
_SPHINX = r"(?m)^ {2,4}([\w/-]+)$|:doc:`(?:[^`<]*<)?([\w./-]+)>?`"
_IN_REPOSITORY = r"https?://[^/]+/.+?/(?:blob|tree)/[^/]+/(.+)"


def entry_docs(selected: list[str]) -> list[str]:
    """The docs whose links are followed: agent files, contributor guides and the root's README."""
    return sorted(filter(_is_entry, selected), key=lambda path: path.count("/"))[:_MAX_OPENED]


def linked_docs(tree: Tree, entries: list[str], selected: set[str], exclude: list[str]) -> list[str]:
    """The docs beyond `selected` that the entries lead to, sorted. A guide among them leads on in turn."""
    finder, selector = _Finder(tree), Selector(tree.files, [], exclude)
    reached: set[str] = set()
    for _ in range(_HOPS):
        found = {
            path
            for entry in entries
            for path in finder.docs_in(entry)
            if path not in selected and selector.may_follow(path, from_guide=source_of(entry).genre != "readme")
        }
        entries = sorted(filter(_sends_on, found - reached))[:_MAX_OPENED]
        reached |= found
    return sorted(reached)


def linked_path(target: str, doc_path: str) -> str:
    """The file or folder that a link leads to, from the repository's root; or "" if it leads elsewhere."""
    written = unquote(re.split("[#?]", re.sub("^mdc:", "/", target))[0])  # Cursor's links start at the root.
    # In a client's folder, people write a path as their agent would, from the project's root.
    home = None if re.match(r"\.\.?/|[^/]*\.mdc?$", written) else agent_home(doc_path)
    path = posixpath.normpath(posixpath.join(posixpath.dirname(doc_path) if home is None else home, written))
    path = path.lstrip("/")
    is_path = ("." in written or "/" in written) and re.fullmatch(r"(?!\.\.?(?:/|$))[\w ./@+&()\[\]-]+", path)
    return path + "/" * written.endswith("/") if is_path else ""


def _is_entry(path: str) -> bool:
    is_at_top = "/" not in path or path.startswith(".github/")
    return agent_home(path) is not None or _sends_on(path) or (is_at_top and source_of(path).genre == "readme")


def _sends_on(path: str) -> bool:
    return source_of(path).genre in ("guide", "template")


class _Finder:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def docs_in(self, path: str) -> Iterator[str]:
        text = self.tree.read(path)[:_MAX_READ].decode("utf-8", "ignore")
        names = {name.rstrip(".") for name in re.findall(_PATH, text)}
        if path.endswith(".rst"):
            names.update(f"{listed or cited}.rst" for listed, cited in re.findall(_SPHINX, text))
        for name in names:
            if "://" in name:
                yield from self._at_address(unquote(name))
            elif "/" in name or name.lower().endswith(SUFFIXES):
                yield from self._at(linked_path(name, path)) or self._at(unquote(name).lstrip("/"))

    def _at(self, path: str) -> list[str]:
        """The doc at a path, or the few docs in a folder of docs."""
        if path.lower().endswith(SUFFIXES):
            return [path] if path in self.tree.file_set else []
        inside = self._by_folder.get(path.rstrip("/"), []) if path else []
        return inside if 1 < len(inside) <= _MAX_IN_FOLDER else []

    def _at_address(self, address: str) -> list[str]:
        """A link to the repository's own forge, or to a page of its published docs."""
        if own := re.match(_IN_REPOSITORY, address):
            return self._at(own[1])
        ending = "/".join(address.removesuffix(".html").rstrip("/").split("/")[-2:])
        return self._by_ending.get(ending, [])

    @cached_property
    def _docs(self) -> list[str]:
        return [path for path in self.tree.files if path.lower().endswith(SUFFIXES)]

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._docs:
            found.setdefault(path.rpartition("/")[0], []).append(path)
        return found

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        """By the last folder and the name without its suffix."""
        found: dict[str, list[str]] = {}
        for path in self._docs:
            found.setdefault("/".join(path.rpartition(".")[0].split("/")[-2:]), []).append(path)
        return found
