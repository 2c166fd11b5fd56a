"""Tells whether a cited task is gone from every manifest, and guesses its new name."""

import re
from functools import cache
from itertools import islice

from stnl.evidence.docs.citations import Citation
from stnl.evidence.programs.invocation import Invocation, parse_invocation
from stnl.evidence.programs.known import KINDS, is_known, listed, matching
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.project.records import Project
from stnl.facts.stale.context import Context
from stnl.facts.stale.manifests import Manifests
from stnl.facts.stale.names import WORDS, is_made_up, successor
from stnl.repo.paths import join, parent, upwards
from stnl.repo.tree import Tree
from stnl.text.wordlists import words

# A dependency of about that name, or a script that starts with it.
_INSTALLED = r'"@?(?:[\w-]+/)?{name}(?:s|-cli|js)?(?:/cli)?": *"(?:[\^~]?\d|\w+:|\*)|(?:": *"|&& ){name}[ "]'
_NAME = r"[a-z][\w:.-]*(?<![:.-])"


class Tasks:
    def __init__(self, tree: Tree, project: Project, context: Context) -> None:
        self._tree, self._packages, self._context = tree, project["packages"], context
        self._names: dict[str, dict[str, set[str]]] = {}
        self._holders: dict[tuple[str, str], set[str]] = {}
        self._may_be_no_task, self._manifests = cache(self._no_task), Manifests(tree)
        for task in project["tasks"]:
            self._names.setdefault(task["runner"], {}).setdefault(task["folder"], set()).add(task["name"])
            self._holders.setdefault((task["runner"], task["name"]), set()).add(task["folder"])

    def gone(self, citation: Citation, doc_path: str) -> tuple[str, str] | None:
        """None unless the task is gone; else the command up to it, and the same with its likely new name or ""."""
        steps = written_steps(citation["text"])
        program, *args = steps[0].words if steps else [""]
        if not listed(program, "runner") or matching(program, args) or program in words(WORDS, "unjudged"):
            return None
        runner, call = listed(program, "runner")[0][0], parse_invocation(program, args)
        tables, name = self._names.get(runner, {}), "".join(call.names[:1])
        home = self._home(call, citation["folder"], doc_path, tables)
        if home is None or not re.fullmatch(_NAME, name) or is_made_up(name) or name in words(WORDS, "any_task"):
            return None
        holders = self._holders.get((runner, name)) or self._manifests.holders(runner, name)
        # Unless the command names its package, the reader may be meant to stand in any.
        if holders and (not call.package or call.everywhere or not holders.isdisjoint(upwards(home))):
            return None
        if runner == "make" and self._is_generated(doc_path):
            return None
        if not call.has_verb and self._may_be_no_task(program, name):
            return None
        if self._context.defines(name, doc_path, citation["line"], citation["end_line"]):
            return None
        likely = successor(name, tables[home])
        may_be_plugin = program in words(WORDS, "with_plugins") and not call.has_verb and name.isalpha()
        is_firm = citation["firm"] and (name in KINDS or not may_be_plugin)
        start = re.split(rf"(?<=\s){re.escape(name)}(?!\S)", citation["text"])[0]
        verb = "run " * bool(listed(program, "verbless") and not call.has_verb)
        return (start + name, likely and start + verb + likely) if likely or is_firm else None

    def _home(self, call: Invocation, entered: str, doc_path: str, tables: dict[str, set[str]]) -> str | None:
        """The folder whose tasks the command means."""
        if call.package:
            folders = [self._packages.get(call.package, "")]
        elif entered or call.folder != ".":
            places = [join(join(start, entered), call.folder) for start in upwards(parent(doc_path))]
            folders = [*places, *upwards(places[-1])] if call.folder == "." else places
        else:
            folders = [*upwards(parent(doc_path)), *islice(tables, 1)]
        return next((folder for folder in folders if folder in tables), None)

    def _is_generated(self, doc_path: str) -> bool:
        """Whether the reader's Makefile is written by another tool."""
        sources = (join(folder, name) for folder in upwards(parent(doc_path)) for name in words(WORDS, "make_sources"))
        return not self._tree.file_set.isdisjoint(sources)

    def _no_task(self, program: str, name: str) -> bool:
        """A bare name may be the runner's own command, or a program that a dependency installs."""
        if verbless := listed(program, "verbless"):
            return name not in verbless[0] or name == "start"
        if listed(program, "verb") and name in words(WORDS, "built_in.any"):
            return True
        if not listed(program, "runs_programs"):
            return False
        installed = _INSTALLED.format(name=re.escape(name))
        return (
            is_known(name)
            or "." in name
            or any(re.search(installed, text) for text in self._manifests.texts("package").values())
        )
