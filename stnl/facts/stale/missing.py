"""What the docs cite and the listing lacks, judged without history, so that every clone withholds the same rules."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from stnl.evidence.docs.citations import WORDS as CITATION_WORDS
from stnl.evidence.docs.citations import Citation, glob_citations
from stnl.evidence.docs.document import Doc
from stnl.evidence.project.records import Project
from stnl.evidence.records import QUOTED
from stnl.facts.stale.context import Context
from stnl.facts.stale.findings import dead_finding
from stnl.facts.stale.names import GUIDE, WORDS, is_current
from stnl.facts.stale.paths import Paths
from stnl.facts.stale.tasks import Tasks
from stnl.facts.surfaces import Layout
from stnl.repo.filenames import from_system, to_system
from stnl.repo.paths import join, parent
from stnl.repo.releases import licences
from stnl.repo.tree import Tree
from stnl.result import Finding
from stnl.text.quoting import quotable
from stnl.text.wordlists import entries, load, words

_MAX_OF_DOC, _MAX_WITHOUT_NEW_NAME = 10, 3


class Dead(NamedTuple):
    citation: Citation
    name: str
    likely: str


class Stale:
    def __init__(self, docs: list[Doc], project: Project, layout: Layout, tree: Tree) -> None:
        homes = {".", *(part["folder"] for part in project["parts"]), *(task["folder"] for task in project["tasks"])}
        self._tree, self._context = tree, Context(tree)
        self._paths, self._tasks = Paths(tree, homes, project["packages"]), Tasks(tree, project, self._context)
        self._frameworks: dict[str, bool] = {}
        docs = [] if layout.base == "declared" else docs  # The code has yet to be written.
        self._dead = {doc["path"]: [each for each in self._dead_in(doc) if self._is_here(each, doc)] for doc in docs}
        self._cited = {doc["path"]: doc["citations"] for doc in docs if not doc["kit"]}
        shown = self._join_twins(docs)
        self.findings = [finding for path in shown for finding in self._findings(path, self._dead[path])]

    def why_dead(self, doc_path: str, line: int, end_line: int) -> str:
        """Why the order in these lines cannot be followed, or ""."""
        for citation, name, _ in self._dead.get(doc_path, ()):
            if citation["needed"] and citation["line"] <= end_line and line <= citation["end_line"]:
                return f"It cites `{quotable(name)}`, which does not exist."
        for citation in self._cited.get(doc_path, ()):
            if line <= citation["line"] <= end_line and self._paths.is_nowhere(citation):
                return f"It cites `{quotable(citation['text'])}`, which does not exist."
        return ""

    def _dead_in(self, doc: Doc) -> Iterator[Dead]:
        is_foreign = cache(lambda: not (doc["authored"] or doc["kit"]) and self._paths.are_foreign(doc["citations"]))
        for citation in [*glob_citations(doc["authored"]["globs"] if doc["authored"] else []), *doc["citations"]]:
            kind, text, folder = citation["kind"], citation["text"], citation["folder"]
            if not _speaks_of_this_repository(doc, citation) or (folder and not self._paths.has_folder(folder)):
                continue
            if kind == "task":
                gone = self._tasks.gone(citation, doc["path"])
                if gone and (gone[1] or doc["genre"] == "readme" or _is_binding(doc, citation)):
                    yield Dead(citation, *gone)
            elif kind == "framework":
                if citation["firm"] and not self._has_framework(text):
                    yield Dead(citation, text, "")
            elif _is_binding(doc, citation):
                likely = self._paths.gone(citation, doc["path"])
                if likely or (likely == "" and not (kind == "path" and is_foreign())):
                    yield Dead(citation, text, likely)

    def _is_here(self, dead: Dead, doc: Doc) -> bool:
        """A guide comes back to this repository with its next section. Another page may not."""
        folder = parent(doc["path"])
        signs = (join(folder, name) for name in (*licences(), *words(WORDS, "of_another_project")))
        if doc["genre"] == "readme" and folder != "." and not self._tree.file_set.isdisjoint(signs):
            return bool(dead.likely)
        where = doc["path"], dead.citation["line"], dead.citation["end_line"]
        return dead.citation["kind"] == "link" or not self._context.is_abroad(*where, doc["rank"] <= GUIDE)

    def _join_twins(self, docs: list[Doc]) -> list[str]:
        """A linked guide keeps only what is wrong from each of its places. Gives one path for each doc."""
        root, twins = self._tree.root, defaultdict[str, list[Doc]](list)
        for doc in (doc for doc in docs if doc["authored"] or self._dead[doc["path"]]):
            twins[from_system(root, os.path.realpath(to_system(root, doc["path"])))].append(doc)
        for real, same in twins.items():
            paths = [doc["path"] for doc in same]
            dead = set.intersection(*({each.name for each in self._dead[path]} for path in paths))
            if real not in paths and real in self._tree.file_set:
                dead &= {each.name for each in self._dead_in({**same[0], "path": real})}
            self._dead |= {path: [each for each in self._dead[path] if each.name in dead] for path in paths}
        return [real if real in self._dead else same[0]["path"] for real, same in twins.items()]

    def _has_framework(self, name: str) -> bool:
        """Without any manifest there is no telling."""
        if name not in self._frameworks:
            clue, endings = load(CITATION_WORDS)["frameworks"][name], tuple(entries(WORDS, "manifests"))
            paths = [p for p in self._tree.files if p.endswith(endings) or "requirements" in p]
            self._frameworks[name] = not paths or any(clue in self._tree.text(path).lower() for path in paths)
        return self._frameworks[name]

    def _findings(self, path: str, dead: list[Dead]) -> Iterator[Finding]:
        """Many alarms from one doc are more often one misreading than many faults. History may prove the others."""
        first = [*{each.name: each for each in reversed(dead)}.values()][::-1]
        doubtful = [name for citation, name, likely in first if citation["kind"] in ("path", "link") and not likely]
        shown = [each for each in first if each.name not in doubtful[_MAX_WITHOUT_NEW_NAME:]][:_MAX_OF_DOC]
        lines = self._tree.text(path).split("\n") if dead else []
        for citation, name, likely in shown:
            span = range(citation["line"], min(citation["end_line"], len(lines)) + 1)
            line = next((number for number in span if name in unquote(lines[number - 1])), citation["line"])
            yield dead_finding(path, line, citation["kind"], name, likely)


def _speaks_of_this_repository(doc: Doc, citation: Citation) -> bool:
    """A README or page may speak of the files and tasks of its reader's project, except under some headings."""
    if not doc["kit"] and not is_current(doc["path"], doc["rank"]):
        return False
    return citation["for_contributors"] or _is_binding(doc, citation)


def _is_binding(doc: Doc, citation: Citation) -> bool:
    """Other pages make up paths, and link to what a docs site generates or takes from elsewhere."""
    if doc["kit"] or doc["rank"] <= GUIDE or (citation["kind"] == "link" and doc["genre"] == "readme"):
        return True
    quoted = (each for each in doc["statements"] if each["score"] >= QUOTED)
    return any(each["line"] <= citation["line"] <= each["end_line"] for each in quoted)
