"""stnl reads file names as UTF-8, whatever the locale, so that its output is the same on every machine."""

import os
import sys

_NATIVE_IS_UTF8 = sys.getfilesystemencoding() == "utf-8"


def to_system(root: str, path: str) -> str:
    """The location to open, for a path of the listing."""
    native = path if _NATIVE_IS_UTF8 else os.fsdecode(path.encode("utf-8", "surrogateescape"))
    return root + os.sep + native.replace("/", os.sep)


def from_system(root: str, location: str) -> str:
    """The path that the listing has for a location."""
    return as_utf8(os.path.relpath(location, root)).replace(os.sep, "/")


def as_utf8(name: str) -> str:
    return name if _NATIVE_IS_UTF8 else os.fsencode(name).decode("utf-8", "surrogateescape")
