"""The commands that CI runs: GitHub Actions, GitLab, CircleCI, Travis, Azure, Bitbucket and Woodpecker."""

from collections.abc import Iterator

from stnl.evidence.programs.task_names import name_hazard, name_kind, name_words
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.project.commands.vetting import Origin
from stnl.evidence.project.file_index import FileIndex
from stnl.evidence.project.yamlfile import Leaf, read_leaves
from stnl.repo.paths import basename, join
from stnl.shell.steps import Step
from stnl.text.wordlists import entries, words

_LIST = "evidence/project/runners/ci"
_MAX_FILES = 100


def ci_steps(files: FileIndex) -> Iterator[tuple[Step, str, Origin]]:
    """Each command with its folder, from the workflows and jobs that check the code rather than ship it."""
    paths = [path for folder in entries(_LIST, "folders") for path in files.under(folder)]
    paths += [path for path in entries(_LIST, "files") if path in files.tree.file_set]
    checking = (path for path in paths if path.endswith((".yml", ".yaml")) and not _ships(basename(path)))
    for path in list(checking)[:_MAX_FILES]:
        leaves = read_leaves(files, path)
        folders = {_scope(leaf): leaf.value for leaf in leaves if leaf.keys and leaf.keys[-1] in words(_LIST, "folder")}
        for leaf in leaves:
            named = [key for key in leaf.keys if not key.isdigit()]
            if not named or named[-1] not in words(_LIST, "command") or any(map(_ships, named[:2])):
                continue
            scopes = (leaf.keys[:end] for end in range(len(leaf.keys), -1, -1))
            folder = next((folders[scope] for scope in scopes if scope in folders), ".")
            for step in written_steps(leaf.value) if "$" not in folder else ():
                cwd = join("." if folder.startswith(("~", "/")) else folder, step.folder)
                yield step, cwd, Origin("ci", path, leaf.line + step.line)


def _scope(leaf: Leaf) -> tuple[str, ...]:
    """The keys of the step, job or workflow that a folder setting holds for."""
    keys = leaf.keys[:-1]
    return keys[:-2] if keys[-2:] == ("defaults", "run") else keys


def _ships(name: str) -> bool:
    is_shipping = name_hazard(name) or not words(_LIST, "shipping").isdisjoint(name_words(name))
    return bool(is_shipping) and not (name_kind(name) in ("test", "check") and name_hazard(name) in ("", "deploys"))
