"""Runs the stages from files to surfaces and commands on a repository built from a dict."""

import json
from typing import NamedTuple

from stnl.evidence.docs.document import read_doc
from stnl.evidence.docs.sources import select_docs
from stnl.evidence.project.scan import scan_project
from stnl.facts.commands import resolve_commands
from stnl.facts.surfaces import Layout, resolve_layout
from tests.support import tree_of


class Seen(NamedTuple):
    layout: Layout
    commands: list
    findings: list
    stored: str

    @property
    def surfaces(self):
        return {name for name, surface in self.layout.surfaces.items() if surface.present}

    def paths(self, name):
        return self.layout.surfaces[name].paths

    def runs(self, kind, examples=False):
        """Commands of one kind, as `run` or `run @ folder`."""
        found = [each for each in self.commands if each.kind == kind and (each.scope == "one") == examples]
        return [each.run + f" @ {each.cwd}" * (each.cwd != ".") for each in found]


def look(root, files):
    tree = tree_of(root, files)
    stored = json.dumps(scan_project(tree))
    project = json.loads(stored)
    docs = [read_doc(path, tree.read(path)) for path in select_docs(tree.files, [], [])]
    layout = resolve_layout(project, docs, {}, tree)
    commands, findings = resolve_commands(project, docs, layout, tree, {}, {})
    return Seen(layout, commands, [*project["findings"], *layout.findings, *findings], stored)


def package(needs="", dev="", scripts=None, **more):
    """A package.json; dependencies are given as words."""
    versions = {"dependencies": dict.fromkeys(needs.split(), "1"), "devDependencies": dict.fromkeys(dev.split(), "1")}
    return json.dumps({**versions, "scripts": scripts or {}, **more}, indent=2)


def several(pattern, count=5):
    """Files from a path with `#` for a number."""
    return {pattern.replace("#", str(number)): "x\n" for number in range(count)}


def guide(*lines):
    """A contributor's guide with one shell block."""
    return "# Contributing\n\n## Testing\n\n```sh\n" + "\n".join(lines) + "\n```\n"


def workflow(steps, job="test"):
    return f"on: push\njobs:\n  {job}:\n    steps:\n" + "".join(f"      {line}\n" for line in steps)


NODE = {"src/index.js": "x\n", "src/index.test.js": "x\n"}
PYTHON = {
    "pyproject.toml": '[project]\nname = "kiln"\n',
    "kiln/core.py": "x\n",
    "tests/test_core.py": "def test_a(): ...",
}
GO = {"go.mod": "module kiln\n", "kiln.go": "package kiln\n", "kiln_test.go": "package kiln\n"}
