"""The globs of `scope` under [rules]: refused if they cannot work, and otherwise written as every client reads them."""

import re

from stnl.evidence.docs.agent_files import from_home
from stnl.facts.globs import below, without_braces
from stnl.repo.paths import as_glob
from stnl.repo.tree import Tree
from stnl.result import Finding, UsageError, error, warning
from stnl.text.quoting import quotable

_CONFIG = "stnl.toml"


def given_globs(selector: str, values: list[str], tree: Tree) -> list[str]:
    if all(value.startswith("!") for value in values):
        raise refusal(
            "scope", selector, "is given no path to apply at", "Give it a folder or glob, or move it to `drop`."
        )
    return list(dict.fromkeys("!" * value.startswith("!") + _glob(value.removeprefix("!"), tree) for value in values))


def unmatched(globs: list[str], tree: Tree) -> list[Finding]:
    from stnl.repo.patterns import spec_of

    remedy = "Correct it: paths start at the repository's root. Until a file matches, it brings its rules to none."
    return [
        warning("config", _CONFIG, _about("scope", glob, "matches no tracked file"), remedy)
        for glob in globs
        if not glob.startswith("!") and not any(spec_of(without_braces([glob])).match_files(tree.files))
    ]


def _glob(value: str, tree: Tree) -> str:
    """The name of a file or folder that is there is taken literally, even with brackets in it."""
    path = value.removeprefix("./").lstrip("/")
    if (folder := path.removesuffix("/**").rstrip("/") or ".") in tree.folders or folder == ".":
        return below(folder)
    if path in tree.file_set:
        return as_glob(path)
    if ".." in path.split("/"):
        raise refusal("scope", value, "leads out of the repository", "Give a path from the repository's root.")
    if "\\" in path or re.search(r"\[[^\]]*$", path) or path.count("{") != path.count("}"):
        raise refusal("scope", value, "is no glob", "Close each `[` and `{`, and write `/` between folders.")
    glob = path + "**" * path.endswith("/")
    return from_home(glob) if path == value else glob


def refusal(key: str, written: str, problem: str, remedy: str) -> UsageError:
    return UsageError(error("config", _CONFIG, _about(key, written, problem), remedy))


def _about(key: str, written: str, problem: str) -> str:
    return f"`{quotable(written)}` in `{key}` under [rules] {problem}."
