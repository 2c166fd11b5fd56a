"""The commands that CI runs: GitHub Actions, GitLab, CircleCI, Travis, Azure, Bitbucket and Woodpecker."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from itertools import groupby

from stnl.evidence.programs.task_names import name_hazard, name_kind, name_words
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.project.commands.vetting import Origin
from stnl.evidence.project.file_index import FileIndex
from stnl.evidence.project.yamlfile import Leaf, read_leaves
from stnl.repo.paths import basename, join
from stnl.shell.steps import Step
from stnl.text.wordlists import entries, fits, words

Keys = tuple[str, ...]

_LIST = "evidence/project/runners/ci"
_MAX_FILES = 100
_ELSEWHERE = "/elsewhere"


def ci_files(files: FileIndex) -> list[str]:
    """The workflows that check the code and don't ship it."""
    paths = [path for folder in entries(_LIST, "folders") for path in files.under(folder)]
    paths += [path for path in entries(_LIST, "files") if path in files.tree.file_set]
    checking = (path for path in paths if path.endswith((".yml", ".yaml")) and not _is_skipped(basename(path)))
    return list(checking)[:_MAX_FILES]


def ci_steps(files: FileIndex) -> Iterator[tuple[Step, str, Origin]]:
    """Each command of their checking jobs, with its folder and variables."""
    for path in ci_files(files):
        yield from _Workflow(files, path).steps()


class _Workflow:
    """Settings are filed under their scope: the keys of the step, job or workflow that they hold for."""

    def __init__(self, files: FileIndex, path: str) -> None:
        self.files, self.path = files, path
        leaves = read_leaves(files, path)
        self.values = {leaf.keys: leaf.value for leaf in leaves}
        self.folders: dict[Keys, str] = {}
        self.checkouts: dict[Keys, str] = {}
        self.variables: dict[Keys, dict[str, str]] = {}
        self.commands: list[Leaf] = []
        for leaf in leaves:
            self._file(leaf)
        self.scripts = {keys: list(group) for keys, group in groupby(self.commands, _script_keys)}

    def _file(self, leaf: Leaf) -> None:
        keys, value = leaf.keys, leaf.value
        named = ["", *(key for key in keys if not key.isdigit())]
        if keys[1:] and keys[-2] in words(_LIST, "variables"):
            self.variables.setdefault(keys[:-2], {})[keys[-1]] = value
        elif named[-1] in words(_LIST, "folder"):
            self.folders[keys[:-3] if keys[-3:-1] == ("defaults", "run") else keys[:-1]] = value
        elif keys[-2:] == ("checkout", "path") or (keys[-2:] == ("with", "path") and self._is_checkout(keys[:-2])):
            self.checkouts[keys[:-4]] = value
        elif keys[-2:] == ("with", "repository") and self._replaces_checkout(keys[:-2], value):
            self.checkouts.setdefault(keys[:-4], _ELSEWHERE)
        elif named[-1] in words(_LIST, "command") and not any(map(_is_skipped, named[1:3])):
            self.commands.append(leaf)

    def _is_checkout(self, step: Keys) -> bool:
        uses = self.values.get((*step, "uses"), "")
        return uses.startswith("actions/checkout") and (*step, "with", "repository") not in self.values

    def _replaces_checkout(self, step: Keys, repository: str) -> bool:
        """Whether the job works in another project, as one does that tries a change on its users."""
        is_checkout = self.values.get((*step, "uses"), "").startswith("actions/checkout")
        return is_checkout and "github." not in repository and (*step, "with", "path") not in self.values

    def steps(self) -> Iterator[tuple[Step, str, Origin]]:
        first: dict[tuple[str, str], list[str]] = {}
        for keys, script in self.scripts.items():
            scopes = self._scopes(keys)
            folder, variables = self._folder(scopes), self._variables(scopes)
            if "$" in folder or folder.startswith(".."):
                continue
            earlier = (self.scripts.get((*scope, "before_script")) for scope in reversed(scopes))
            before = next(filter(None, earlier), []) if keys[-1] == "script" else []
            # The items of a list run in one shell, so a `cd` or an `export` holds for the rest.
            lines = [
                (text, leaf.line + index, leaves is script)
                for leaves in (before, script)
                for leaf in leaves
                for index, text in enumerate(leaf.value.split("\n"))
            ]
            for step in written_steps("\n".join(text for text, _, _ in lines)):
                _, line, is_own = lines[step.line]
                if is_own:
                    cwd = join(folder, step.folder)
                    if variables is None:
                        yield step, cwd, Origin("ci", self.path, line, needs_ci=True)
                        continue
                    # Later jobs often run the same script on other machines, set up in ways that can't be read.
                    if (key := (cwd, step.text)) not in first:
                        first[key] = list(self._read_by_script(step, cwd, scopes))
                    yield _with_variables(step, [*first[key], *variables]), cwd, Origin("ci", self.path, line)

    def _scopes(self, keys: Keys) -> list[Keys]:
        """From the workflow's to the step's, with GitLab's `default` and what a job `extends`."""
        extended = (self.values.get((keys[0], "extends", *index)) for index in ((), ("0",), ("1",), ("2",)))
        inherited = [(name,) for name in ("default", *filter(None, extended))]
        return [(), *inherited, *(keys[:end] for end in range(1, len(keys) + 1))]

    def _folder(self, scopes: list[Keys]) -> str:
        """As seen from where the job checks the repository out."""
        given = [self.folders[scope] for scope in scopes if scope in self.folders] or ["."]
        # CircleCI gives the job a folder on its machine, which the step's own and the checkout's start from.
        base = given[0].replace("~", "/home", 1) if given[0].startswith(("~", "/")) else "/work"
        checkout = next((self.checkouts[scope] for scope in scopes if scope in self.checkouts), ".")
        folder, root = (posixpath.join(base, each.replace("~", "/home", 1)) for each in (given[-1], checkout))
        return posixpath.relpath(folder, root)

    def _variables(self, scopes: list[Keys]) -> list[str] | None:
        """A step's own variables, and those of its job that tools read. None if the step needs what only CI has."""
        found: dict[str, str] = {}
        for scope in scopes:
            is_step = any(key.isdigit() for key in scope) or "steps" not in scopes[-1]
            for name, value in self.variables.get(scope, {}).items():
                if is_step and scope and _is_of_ci(value) and not _is_listed(name, "incidental"):
                    return None
                if (is_step and scope) or _is_listed(name, "read_by_tools"):
                    found[name] = value
        return [f"{name}={value}" for name, value in found.items()]

    def _read_by_script(self, step: Step, cwd: str, scopes: list[Keys]) -> Iterator[str]:
        """The variables that the step's shell script reads with no default. A matrix gives its first value."""
        script = join(cwd, next((word for word in step.words[:2] if word.endswith(".sh")), ""))
        text = self.files.source(script) if script in self.files.tree.file_set else ""
        for scope in scopes if text else ():
            for name, value in self.variables.get(scope, {}).items():
                if re.search(rf"\$\{{?{re.escape(name)}(?![\w:=+-])", text):
                    axis = value.removeprefix("${{").strip(" }").split(".")
                    yield f"{name}={self.values.get((*scopes[-1][:2], 'strategy', *axis, '0'), value)}"


def _is_of_ci(value: str) -> bool:
    """A credential, or the address of a server that an earlier step starts."""
    return "secrets." in value or value.startswith(("http://localhost", "http://127.0.0.1"))


def _script_keys(leaf: Leaf) -> Keys:
    return leaf.keys[:-1] if leaf.keys[-1].isdigit() else leaf.keys


def _with_variables(step: Step, variables: list[str]) -> Step:
    """Only what is known without running CI, and matters outside it."""
    given = dict(each.split("=", 1) for each in [*variables, *step.exported])
    own = {each.partition("=")[0] for each in step.settings}
    known = {name: _without_workspace(name, value) for name, value in given.items() if name not in own}
    kept = {
        name: value
        for name, value in known.items()
        if name.isidentifier() and value.isprintable() and set("$`").isdisjoint(value)
        if not _is_listed(name, "incidental") and not _is_listed(f"{name}={value}", "incidental")
        if "clippy" in step.words or not _is_listed(f"{name}={value}", "for_clippy")
    }
    text = " ".join([*(f"{name}={shlex.quote(value)}" for name, value in kept.items()), step.text])
    return step._replace(settings=[*(f"{name}={value}" for name, value in kept.items()), *step.settings], text=text)


def _without_workspace(name: str, value: str) -> str:
    """`$PWD/src:$PYTHONPATH` is `./src`."""
    for spelling in entries(_LIST, "here"):
        value = value.replace(spelling, ".")
    return ":".join(each for each in value.split(":") if each not in (f"${name}", f"${{{name}}}"))


def _is_listed(name: str, key: str) -> bool:
    return any(fits(name, pattern) for pattern in entries(_LIST, key))


def _is_skipped(name: str) -> bool:
    if "windows" in name_words(name):
        return True
    is_shipping = name_hazard(name) or not words(_LIST, "shipping").isdisjoint(name_words(name))
    return bool(is_shipping) and not (name_kind(name) in ("test", "check") and name_hazard(name) in ("", "deploys"))
