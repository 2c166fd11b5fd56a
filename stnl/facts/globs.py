"""The globs that say where a rule applies. They start at the repository's root, and none at all means everywhere."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache

from stnl.repo.paths import as_glob, upwards, within

_MAX_EXPANDED = 64
_MAX_NAME = 60


def below(folder: str) -> str:
    """The glob for all that is in a folder."""
    return "**" if folder == "." else as_glob(folder) + "/**"


def without_braces(globs: Iterable[str]) -> list[str]:
    """`*.{ts,tsx}` as two globs, for the clients that split a list at its commas."""
    waiting, done = list(globs), list[str]()
    while waiting:
        glob = waiting.pop(0)
        braces = re.search(r"\{([^{}]*)\}", glob)
        if not braces:
            done.append(glob)
            continue
        choices = braces[1].split(",") if len(waiting) + len(done) < _MAX_EXPANDED else ["*"]
        waiting[:0] = [glob[: braces.start()] + choice.strip() + glob[braces.end() :] for choice in choices]
    return list(dict.fromkeys(done))


def applies(globs: Sequence[str], path: str) -> bool:
    from stnl.repo.patterns import spec_of

    return not globs or spec_of(without_braces(globs)).match_file(path)


def may_meet(globs: Sequence[str], paths: Sequence[str]) -> bool:
    """Whether the globs could match something in these folders or files."""
    starts = [fixed_start(glob) for glob in globs]
    return not globs or any(within(start, path) or within(path, start) for start in starts for path in paths)


@lru_cache(maxsize=1024)
def fixed_start(glob: str) -> str:
    """The folder or file that holds whatever the glob matches."""
    return re.sub(r"/?[^/]*[*?{\[!].*", "", glob) or "."


def wider(glob: str) -> list[str]:
    """The glob itself, and those for whole folders that match all that it does. The last is `**`."""
    return [glob, *map(below, upwards(fixed_start(glob)))]


def file_name(prefix: str, *parts: str) -> str:
    """A rule file's name. The prefix keeps it from being `agents.md`, which a client may take for its own."""
    name = "-".join([prefix, *re.findall(r"[a-z0-9]+", " ".join(parts).lower())])
    return name if name != prefix and len(name) <= _MAX_NAME else distinct(name[:_MAX_NAME].rstrip("-"), *parts)


def copy_name(path: str) -> str:
    return file_name("from", re.sub(r"(?:\.instructions)?\.mdc?$", "", path))


def distinct(name: str, *parts: str) -> str:
    return f"{name}-{zlib.crc32(ascii(parts).encode()):08x}"
