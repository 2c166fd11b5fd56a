"""What the docs cite and the repository lacks. A false alarm costs more than a miss, so doubt means silence."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from stnl.evidence.docs.citations import WORDS as CITATION_WORDS
from stnl.evidence.docs.citations import Citation, glob_citations
from stnl.evidence.docs.document import Doc
from stnl.evidence.project.records import Project
from stnl.evidence.records import QUOTED
from stnl.facts.stale.context import Context
from stnl.facts.stale.names import WORDS
from stnl.facts.stale.paths import Paths
from stnl.facts.stale.tasks import Tasks
from stnl.facts.surfaces import Layout
from stnl.repo.tree import Tree
from stnl.result import Finding, warning
from stnl.text.quoting import quotable
from stnl.text.wordlists import entries, load, words

MAX_FINDINGS_OF_DOC = 20
_GUIDE, _LAST_CURRENT = 1, 3  # By Doc.rank. Decisions, plans and reports speak of their own day.
_RULES = {"script": "dead-command", "task": "dead-command", "framework": "dead-framework"}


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
        self._clear_twins(docs)
        self.findings = [finding for path, dead in self._dead.items() for finding in self._findings(path, dead)]

    def why_dead(self, doc_path: str, line: int, end_line: int) -> str:
        """Why the order in these lines cannot be followed, or ""."""
        for citation, name, _ in self._dead.get(doc_path, ()):
            if citation["needed"] and citation["line"] <= end_line and line <= citation["end_line"]:
                return f"It cites `{quotable(name)}`, which does not exist."
        return ""

    def _dead_in(self, doc: Doc) -> Iterator[Dead]:
        for citation in [*glob_citations(doc["authored"]["globs"] if doc["authored"] else []), *doc["citations"]]:
            kind, text, folder = citation["kind"], citation["text"], citation["folder"]
            if not _speaks_of_this_repository(doc, citation) or (folder and not self._paths.has_folder(folder)):
                continue
            if kind == "task":
                if gone := self._tasks.gone(citation, doc["path"]):
                    yield Dead(citation, *gone)
            elif kind == "framework":
                if citation["firm"] and not self._has_framework(text):
                    yield Dead(citation, text, "")
            elif (likely := self._paths.gone(citation, doc["path"], doc["citations"])) is not None:
                yield Dead(citation, text, likely)

    def _is_here(self, dead: Dead, doc: Doc) -> bool:
        """A guide comes back to this repository with its next section. Another page may not."""
        is_link = dead.citation["kind"] == "link"
        return is_link or not self._context.is_abroad(dead.citation, doc["path"], doc["rank"] <= _GUIDE)

    def _clear_twins(self, docs: list[Doc]) -> None:
        """An agent file is often linked into another folder. What it cites need be right from one of them only."""
        twins: dict[str, list[str]] = {}
        for doc in docs:
            if doc["authored"] and not doc["authored"]["globs"]:
                twins.setdefault(doc["authored"]["text"], []).append(doc["path"])
        for paths in twins.values():
            dead = set.intersection(*({each.name for each in self._dead[path]} for path in paths))
            self._dead |= {path: [each for each in self._dead[path] if each.name in dead] for path in paths}

    def _has_framework(self, name: str) -> bool:
        """Without any manifest there is no telling."""
        if name not in self._frameworks:
            clue, endings = load(CITATION_WORDS)["frameworks"][name], tuple(entries(WORDS, "manifests"))
            paths = [p for p in self._tree.files if p.endswith(endings) or "requirements" in p]
            self._frameworks[name] = not paths or any(clue in self._tree.text(path).lower() for path in paths)
        return self._frameworks[name]

    def _findings(self, path: str, dead: list[Dead]) -> Iterator[Finding]:
        first = {each.name: each for each in reversed(dead)}
        lines = self._tree.text(path).split("\n") if dead else []
        for citation, name, likely in list(reversed(first.values()))[:MAX_FINDINGS_OF_DOC]:
            span = range(citation["line"], min(citation["end_line"], len(lines)) + 1)
            line = next((number for number in span if name in unquote(lines[number - 1])), citation["line"])
            rule, shown = _RULES.get(citation["kind"], "dead-path"), quotable(name)
            lack = "no manifest has" if citation["kind"] in ("task", "framework") else "the repository does not have"
            remedy = f"Did you mean `{quotable(likely)}`?" if likely else "Correct the doc, or remove the line."
            yield warning(rule, quotable(path), f"The doc cites `{shown}`, which {lack}.", remedy, line)


def _speaks_of_this_repository(doc: Doc, citation: Citation) -> bool:
    """A README or page may speak of the files and tasks of its reader's project. A link or a quoted rule does not."""
    if doc["kit"]:
        return True
    if doc["rank"] > _LAST_CURRENT or not words(WORDS, "dated").isdisjoint(doc["path"].lower().split("/")):
        return False
    if doc["rank"] <= _GUIDE:
        return True
    if citation["kind"] in ("link", "framework"):
        return citation["kind"] == "link"
    quoted = (each for each in doc["statements"] if each["score"] >= QUOTED)
    return citation["for_contributors"] or any(each["line"] <= citation["line"] <= each["end_line"] for each in quoted)
