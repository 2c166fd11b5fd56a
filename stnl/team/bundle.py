"""Reads a reference bundle through its manifest. Findings name files by their path inside the bundle."""

import os

from stnl.digest import digest_of
from stnl.result import Blocked, error
from stnl.shipped import REFERENCE

MANIFEST = "MANIFEST.md"
CATALOG = "catalog.toml"
MAX_CHARACTERS = 100_000


def read_bundle(folder: str) -> dict[str, str]:
    """The text of the manifest and of every file that it lists, by path."""
    sources = {MANIFEST: _read(folder, MANIFEST)}
    for entry in _entries(sources[MANIFEST]):
        for path in _markdown_in(folder, entry) if entry.endswith("/") else [entry]:
            sources[path] = _read(folder, path)
    return sources


def compiled_catalog(folder: str, sources: dict[str, str]) -> str:
    """Where a wheel keeps this bundle's catalog, checked and filled in."""
    return os.path.join(folder, f"{digest_of(list(sources), sources.get(CATALOG))}.json")


def missing(path: str) -> Blocked:
    return Blocked(
        "BLOCKED_REFERENCE_BUNDLE_MISSING",
        error(
            "bundle-missing",
            path,
            f"The reference bundle needs {path}, which is absent or not listed in {MANIFEST}.",
            f"Restore {path} and its line in {MANIFEST}. `stnl init --reference DIR` copies the files that your own "
            "bundle lacks; if you have none, reinstall stnl.",
        ),
    )


def invalid(path: str, message: str, remedy: str, line: int | None = None) -> Blocked:
    return Blocked("BLOCKED_REFERENCE_BUNDLE_INVALID", error("bundle-invalid", path, message, remedy, line))


def _entries(manifest: str) -> list[str]:
    """The path in code font that opens each list item."""
    items = (line.split("`") for line in manifest.splitlines())
    return [parts[1] for parts in items if len(parts) > 2 and parts[0].strip() in ("-", "*", "+")]


def _markdown_in(folder: str, entry: str) -> list[str]:
    try:
        names = os.listdir(_locate(folder, entry))
    except (FileNotFoundError, NotADirectoryError):
        raise missing(entry) from None
    except OSError as failure:
        raise _unreadable(entry, failure) from None
    return [entry + name for name in sorted(names) if name.endswith(".md") and not name.startswith(".")]


def _locate(folder: str, path: str) -> str:
    location = os.path.join(folder, path)
    # Some installers link the shipped files in from a cache, so only a user's copy is confined to its folder.
    if folder != REFERENCE:
        inside = os.path.join(os.path.realpath(folder), "")
        if "\0" in path or not os.path.realpath(location).startswith(inside):
            raise invalid(path, f"{path} leads out of the reference bundle.", "Keep the file itself in the bundle.")
    return location


def _read(folder: str, path: str) -> str:
    try:
        with open(_locate(folder, path), encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        raise missing(path) from None
    except UnicodeDecodeError:
        raise invalid(path, f"{path} in the reference bundle is not UTF-8.", f"Save {path} as UTF-8.") from None
    except OSError as failure:
        raise _unreadable(path, failure) from None
    if len(text) > MAX_CHARACTERS:
        raise invalid(path, f"{path} is longer than {MAX_CHARACTERS:,} characters.", f"Shorten {path}.")
    return text


def _unreadable(path: str, failure: OSError) -> Blocked:
    return invalid(path, f"Cannot read {path} in the reference bundle: {failure.strerror}.", f"Make {path} readable.")
