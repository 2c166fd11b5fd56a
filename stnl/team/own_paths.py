"""Holds the `paths` of `[agents]` against the repository's files."""

from collections.abc import Iterator

from stnl.repo.tree import Tree
from stnl.result import Finding, warning
from stnl.team.records import Role


def unmatched_paths(roles: dict[str, Role], tree: Tree) -> Iterator[Finding]:
    """Only a warning, since a role may be given a folder before its first file."""
    for role in roles.values():
        for path in role["paths"]:
            if not _matches(path, role, tree):
                message = f"`agents.{role['id']}.paths` holds `{path}`, which matches no tracked file."
                yield warning("config", "stnl.toml", message, "Correct it; a path starts at the repository's root.")


def _matches(path: str, role: Role, tree: Tree) -> bool:
    if path == "." or path in tree.folders or path in tree.file_set:
        return True
    from stnl.repo.patterns import spec_of

    return role["role_class"] != "executor" and any(map(spec_of([path]).match_file, tree.files))
