"""The user's `[rules]`: which blocks are pinned, dropped or given a scope. A selector is `path#heading:first words`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stnl.evidence.docs.document import Doc, read_doc
from stnl.evidence.docs.passages import anchor_of
from stnl.evidence.docs.sources import may_be_doc
from stnl.evidence.records import Statement
from stnl.facts.owners import is_doc
from stnl.facts.rules.given_globs import given_globs, refusal, unmatched
from stnl.repo.tree import Tree
from stnl.text.quoting import quotable


class Controls(NamedTuple):
    pin: list[str]
    drop: list[str]
    scope: dict[str, list[str]]


class _Selector(NamedTuple):
    key: str
    written: str
    path: str
    heading: str | None
    opening: str

    @property
    def exactness(self) -> int:
        return (self.heading is not None) + bool(self.opening)

    def matches(self, doc: Doc, statement: Statement) -> bool:
        """A heading takes in the sections under it."""
        anchors = ["", statement["anchor"], anchor_of(doc["title"]), *map(anchor_of, statement["headings"])]
        return (self.heading or "") in anchors and _plain(statement["text"]).startswith(self.opening)


class Selectors:
    """`docs` holds each doc that a selector names, with all of its blocks."""

    def __init__(self, controls: Controls, tree: Tree) -> None:
        self._globs = {written: given_globs(written, values, tree) for written, values in controls.scope.items()}
        self.findings = [finding for globs in self._globs.values() for finding in unmatched(globs, tree)]
        self._by_path: dict[str, list[_Selector]] = {}
        self.docs: dict[str, Doc] = {}
        for selector in sorted(_parsed(controls, tree), key=lambda each: (-each.exactness, each.key)):
            if selector.path not in self.docs:
                self.docs[selector.path] = read_doc(selector.path, tree.read(selector.path), everything=True)
            _check(selector, self.docs[selector.path])
            self._by_path.setdefault(selector.path, []).append(selector)

    def verdict(self, doc: Doc, statement: Statement) -> str:
        """`pin`, `drop` or "". The more exact selector wins, and then `drop`."""
        found = (each for each in self._by_path.get(doc["path"], ()) if each.key != "scope")
        return next((each.key for each in found if each.matches(doc, statement)), "")

    def globs(self, doc: Doc, statement: Statement | None = None) -> list[str] | None:
        """Those given for a statement or, without one, for the doc as a whole."""
        for each in self._by_path.get(doc["path"], ()):
            if each.key == "scope" and (each.matches(doc, statement) if statement else not each.exactness):
                return self._globs[each.written]
        return None

    def names(self, key: str, path: str) -> list[str]:
        """The headings that `key` names in a doc, where "" is all of it."""
        return [each.heading or "" for each in self._by_path.get(path, ()) if each.key == key and not each.opening]


def _parsed(controls: Controls, tree: Tree) -> Iterator[_Selector]:
    for key, selectors in controls._asdict().items():
        for written in selectors:
            path, mark, rest = written.replace("\\", "/").removeprefix("./").partition("#")
            heading, _, opening = rest.partition(":")
            if path not in tree.file_set:
                docs = [each for each in tree.files if is_doc(each)][:2000]
                raise refusal(key, written, "names no tracked file", _suggestion(path, docs))
            if not may_be_doc(path):
                remedy = "Name a doc in Markdown, reStructuredText or AsciiDoc."
                raise refusal(key, written, "names a file that is no doc", remedy)
            yield _Selector(key, written, path, anchor_of(heading.strip()) if mark else None, _plain(opening))


def _check(selector: _Selector, doc: Doc) -> None:
    key, written, statements = selector.key, selector.written, doc["statements"]
    if doc["authored"] and selector.exactness and key != "pin":
        remedy = f"Name all of `{quotable(selector.path)}`, or move that part to a file of its own."
        raise refusal(key, written, "names a part of an agent file, which is delivered whole", remedy)
    if any(selector.matches(doc, statement) for statement in statements) or (key == "drop" and not selector.exactness):
        return
    inside = [each for each in statements if selector._replace(opening="").matches(doc, each)]
    if inside:
        start = written.partition(":")[0]
        choices = [f"{start}:{' '.join(each['text'].split()[: selector.opening.count(' ') + 1])}" for each in inside]
    else:
        anchors = (anchor for each in statements for anchor in (*map(anchor_of, each["headings"]), each["anchor"]))
        choices = [f"{selector.path}#{anchor}" for anchor in dict.fromkeys(anchors)]
    remedy = _suggestion(written, choices) if choices else doc.get("skipped", "The doc has no text to quote.")
    raise refusal(key, written, "matches no block", remedy)


def _suggestion(written: str, choices: list[str]) -> str:
    import difflib

    close = difflib.get_close_matches(written, choices, n=1)
    return f"Did you mean `{quotable(close[0])}`?" if close else "`stnl explain PATH` shows a doc's blocks."


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text[:300].lower()))
