"""Which owner a path has. The guard asks on every edit, so this imports next to nothing."""

from stnl.repo.paths import upwards

_DOC_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".asciidoc")


def is_doc(path: str) -> bool:
    return path.lower().endswith(_DOC_SUFFIXES)


def owner_among(path: str, owners: dict[str, str]) -> str | None:
    """The owner of the nearest of `owners`' paths that is, or holds, this one. A doc has none."""
    return None if is_doc(path) else next((owners[each] for each in upwards(path) if each in owners), None)
