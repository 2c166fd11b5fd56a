"""Which owner a path has. The guard asks on every edit, so this imports next to nothing."""

from functools import cache

from stnl.repo.paths import relative, upwards

DOC_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".asciidoc")
# In place of an owner: a path inside a coder's that is open to all of them.
ANY_CODER = "*"


def is_doc(path: str) -> bool:
    return path.lower().endswith(DOC_SUFFIXES)


def is_translation(path: str) -> bool:
    return path.endswith(_endings()["translations"])


def owner_among(path: str, owners: dict[str, str]) -> str | None:
    """The owner of the nearest of `owners`' paths and patterns that is, or holds, this one.

    A doc has none. Nor have, if coders share them, the translations that a server holds for its pages, and the
    settings, specifications and images that only the root, or a hidden folder there, would give to one.
    """
    subject = path.replace(".test.", ".").replace(".spec.", ".")  # A test goes with the module beside it.
    nearest = next((each for each in _holders(path if path in owners else subject) if each in owners), None)
    is_data = path.endswith(_endings()["data"]) or (path.startswith(".") and "/" not in path)
    is_shared = (is_data and (nearest or "").startswith(".")) or is_translation(path) or "config/locales/" in path
    if (
        nearest is None
        or owners[nearest] == ANY_CODER
        or is_doc(path)
        or (is_shared and len({*owners.values()} - {ANY_CODER}) > 1)
    ):
        return None
    return owners[nearest]


def pattern(folder: str, name: str) -> str:
    """What stands for each file or folder of this name below a folder."""
    return f"{folder}/**/{name}".removeprefix("./")


def _holders(path: str) -> list[str]:
    found = []
    long_ending, ending = (".".join(["*", *path.split(".")[-count:]]) for count in (2, 1))
    for folder in upwards(path):
        names = [long_ending, *relative(path, folder).split("/"), ending]
        found += [*(pattern(folder, name) for name in names), folder]
    return found


@cache
def _endings() -> dict[str, tuple[str, ...]]:
    import tomllib  # The guard has it already, while the other lists' reader is slow to import.

    with open(f"{__file__.removesuffix('.py')}.toml", "rb") as file:
        return {name: tuple(endings) for name, endings in tomllib.load(file).items()}
