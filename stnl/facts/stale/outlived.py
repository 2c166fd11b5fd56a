"""Finds the lines of a doc that are older than the removal of what they cite. How they are worded hardly matters."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from stnl.evidence.docs.sources import source_of
from stnl.facts.stale.context import Context
from stnl.facts.stale.findings import MAX_FINDINGS_OF_DOC, dead_finding
from stnl.facts.stale.index import Index, suffix, tail_of
from stnl.facts.stale.manifests import Manifests, tasks_in
from stnl.facts.stale.names import GUIDE, WORDS, is_current, is_local, successor
from stnl.repo.history import History
from stnl.repo.paths import depth, join, parent, upwards
from stnl.repo.tree import Tree
from stnl.result import Finding
from stnl.text.phrases import clause_words, negated
from stnl.text.wordlists import load, words

_MAX_DOCS, _MAX_TEXT, _MAX_LINE = 200, 200_000, 2000
_MAX_VERSIONS, _BAN_REACH = 40, 6
_COMMENT = r"(?sm)^ *<!--.*?(?:-->|\Z)"
_URL = r"\w://\S+"
# Whole, so neither the end of `<name>/index.ts` nor the start of `test_*.py`. Routers have folders such as `[id]`.
_PATH = r"(?<![\w.@+/<>}~$\\-])(?<![^*]\*)((?:[\w.@+/-]|(?<=/)[(\[]+[\w.-]+[)\]]+(?=[/.]))++)(?:(?<=/)|(?![<{$]|\*\.))"
_TASK = r"(?<![\w/.-])({programs})( run(?:-script)?| task)? +([a-z][\w:.-]*\w)(?![\w*<{{/-]|:[\w*<{{])"


def docs_to_check(paths: Iterable[str]) -> list[str]:
    ranked = sorted((source_of(path).rank, depth(path), path) for path in paths)
    return [path for rank, _, path in ranked if is_current(path, rank)][:_MAX_DOCS]


def _is_a_ban(before: str) -> bool:
    """A ban reaches through the list of names after it."""
    return negated(clause_words(re.sub(r"`[^`]*`[\w ]{0,12}, |: ", " ", before[-_MAX_LINE:]))[-_BAN_REACH:])


class Outlived:
    def __init__(self, tree: Tree, untracked: list[str], history: History) -> None:
        """A file that is yet to be added may be the new name of one that is gone."""
        self._tree, self._history = tree, history
        self._index, self._manifests, self._context = Index(tree, untracked), Manifests(tree), Context(tree)

    def findings(self, doc_path: str) -> list[Finding]:
        found: dict[str, Finding] = {}
        is_guide = source_of(doc_path).rank <= GUIDE
        text = re.sub(_COMMENT, lambda comment: "\n" * comment[0].count("\n"), self._tree.text(doc_path)[:_MAX_TEXT])
        for number, line in enumerate(text.split("\n"), 1):
            for kind, name, likely, age in self._gone_from(line, number, doc_path, is_guide):
                is_banned = not likely and _is_a_ban(line.partition(name)[0])
                if name not in found and not is_banned and line.strip() in self._history.text(doc_path, age):
                    found[name] = dead_finding(doc_path, number, kind, name, likely)
            if len(found) >= MAX_FINDINGS_OF_DOC:
                break
        return list(found.values())

    def _gone_from(self, line: str, number: int, doc_path: str, is_guide: bool) -> Iterator[tuple[str, str, str, int]]:
        """The kind, name, likely new name and age of each removed thing that the line names."""
        text = re.sub(_URL, "", line[:_MAX_LINE]) if "://" in line else line[:_MAX_LINE]
        for word in re.findall(_PATH, text) if "/" in text or "`" in text or "." in text[:-1] else ():
            cited = word.rstrip(".").removeprefix("@")
            is_file = "." in cited and not cited.rpartition(".")[2].isdigit()
            is_linked = f"]({cited})" in text or f"]({cited}#" in text
            if is_guide:
                is_path = "/" in cited or is_file or is_linked or f"`{cited}`" in text
            else:
                is_path = (is_file and is_linked) or ("/" in cited and "/" in tail_of(cited))
            if is_path and (gone := self._path(cited, doc_path, is_guide)):
                yield "path", cited, *gone
        for call in self._calls.finditer(text):
            if gone := self._task(call, number, doc_path):
                yield "task", call[0], *gone

    def _path(self, cited: str, doc_path: str, is_guide: bool) -> tuple[str, int] | None:
        """A path that starts at the doc or a folder above is plain. A shorter name may mean other things too."""
        tail, index, history = tail_of(cited), self._index, self._history
        places = [join(folder, cited.lstrip("/")) for folder in upwards(parent(doc_path))]
        if not tail or any(map(index.exists, places)) or is_local(tail):
            return None
        removed = history.ending_in(tail, only_folders=cited.endswith("/"))
        plain = [place for place in places if place in removed]
        if not plain and (not removed or not is_guide or cited[0] == "/" or index.ending_in(tail)):
            return None
        gone = (plain or removed)[0]
        if history.may_return(gone) or index.may_be_there(gone):
            return None
        age, namesakes = history.age_of(gone), index.ending_in(tail)
        new = history.new_name(gone, index.exists)
        is_word = "/" not in cited and "." not in cited
        is_vague = namesakes or is_word or not (plain or ("/" in tail and suffix(tail)))
        if (is_word and not plain) or (is_vague and (new in namesakes or (age and not new))):
            return None
        return new or index.renamed(gone) or ("" if namesakes else index.moved(tail)), age

    def _task(self, call: re.Match[str], number: int, doc_path: str) -> tuple[str, int] | None:
        program, verb, name = call.groups()
        runner = load(WORDS)["runner_of"][program]
        if not verb and runner in ("package", "composer") and name in words(WORDS, "built_in.any"):
            return None
        reach = [path for folder in upwards(parent(doc_path)) for path in self._manifests.in_folder(runner, folder)]
        if any(name in tasks_in(path, self._tree.text(path)) for path in reach):
            return None
        versions = ((path, age) for path in reach for age in self._history.edits_of(path)[:_MAX_VERSIONS])
        for path, age in versions:
            if name in (before := tasks_in(path, self._history.text(path, age))):
                holders = self._manifests.holders(runner, name)
                if not holders.isdisjoint(upwards(parent(doc_path))):
                    return None
                if holders and self._context.may_enter(holders, doc_path, number):
                    return None
                added = {new: job for new, job in tasks_in(path, self._tree.text(path)).items() if new not in before}
                likely = next((new for new, job in added.items() if job == before[name]), successor(name, added))
                return likely and call[0].removesuffix(name) + likely, age
        return None

    @cached_property
    def _calls(self) -> re.Pattern[str]:
        return re.compile(_TASK.format(programs="|".join(load(WORDS)["runner_of"])))
