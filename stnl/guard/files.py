"""What the guard learns from the disk when it is asked. Paths start at the root, and are real."""

import os
import re

from stnl.guard.policy import PATH, Policy
from stnl.repo.paths import relative, upwards
from stnl.repo.reading import read_bytes
from stnl.text.markers import FILE_MARKER

_OPENING = 2048
WHOLE = 1 << 20
# In a comment at the top, which may open a Markdown header; or as a key of such a header.
_MARKED = rf"(?:---\n)?(?:#|//) {FILE_MARKER}\n|---\n(?:(?!---).*\n)*?managed_artifact: true\n"


def locate(root: str, path: str, follow: bool = True) -> str | None:
    """Where an absolute path leads, or None if that is outside. Without `follow`, a link stands for itself."""
    folder, name = os.path.split(path)
    real = os.path.realpath(path) if follow else os.path.normpath(os.path.join(os.path.realpath(folder), name))
    if not os.path.normcase(real + os.sep).startswith(os.path.normcase(os.path.join(root, ""))):
        return None
    found = os.path.relpath(real, root).replace(os.sep, "/")
    # A client may keep a work tree of this repository inside it.
    is_checkout = (each for each in upwards(found) if os.path.isfile(os.path.join(root, each, ".git")))
    return relative(found, next((each for each in is_checkout if os.path.isfile(os.path.join(root, each, PATH))), "."))


def opening(root: str, path: str, size: int = _OPENING) -> str:
    """The start of a regular file, with LF line ends."""
    location = os.path.join(root, path)
    if not (os.path.isfile(location) and os.access(location, os.R_OK)):
        return ""
    return read_bytes(location, limit=size).decode(errors="replace").removeprefix("\ufeff").replace("\r\n", "\n")


def is_marked(root: str, path: str) -> bool:
    text = opening(root, path)
    return "anaged" in text and bool(re.match(_MARKED, text))


def is_own(policy: Policy, root: str, path: str) -> bool:
    """Whether it is stnl's config, a file that stnl writes, or a client's settings with an entry of stnl's."""
    if path in policy["settings"]:
        return "stnl" in opening(root, path, WHOLE)
    return any(each in policy["own"] for each in upwards(path)) or is_marked(root, path)


def holds_own(policy: Policy, root: str, folder: str) -> bool:
    """Every client keeps its files a few levels down in a hidden folder."""
    if not folder.startswith(".") or folder == ".":
        return False
    for place, folders, names in os.walk(os.path.join(root, folder)):
        below = os.path.relpath(place, root).replace(os.sep, "/")
        if below.count("/") >= 2:
            folders.clear()
        if any(is_own(policy, root, f"{below}/{name}") for name in names):
            return True
    return False
