"""The .stnl-cache folder. Nothing in it is trusted: it may be stale, damaged or gone at any time."""

import contextlib
import json
import os
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

from stnl import shipped
from stnl.digest import digest, digest_of
from stnl.repo.reading import read_bytes
from stnl.result import Blocked, error

CACHE_FOLDER = ".stnl-cache"

Value = TypeVar("Value")


class Cache:
    def __init__(self, root: str) -> None:
        self.folder = os.path.join(root, CACHE_FOLDER)

    def path(self, name: str) -> str:
        return f"{self.folder}{os.sep}{name}"

    def prepare(self) -> None:
        """Make the folder, and have it ignore itself."""
        if os.path.islink(self.folder) or os.path.isfile(self.folder):
            message = f"{CACHE_FOLDER} is not a real folder, and stnl writes its cache nowhere else."
            raise Blocked("BLOCKED_IO", error("io", CACHE_FOLDER, message, f"Remove {CACHE_FOLDER}."))
        os.makedirs(self.folder, exist_ok=True)
        self.write(".gitignore", read_bytes(shipped.CACHE_GITIGNORE))
        # Prettier reads no nested .gitignore. It skips a file that lacks the pragma, unless it parses it as JSON.
        self.write(".prettierrc", b'{ "requirePragma": true, "parser": "markdown" }\n')

    def read(self, name: str) -> bytes | None:
        try:
            return read_bytes(self.path(name))
        except OSError:
            return None

    def write(self, name: str, data: bytes) -> None:
        # Unlinking first means that a link in the cache is replaced, never written through.
        if os.path.lexists(path := self.path(name)):
            if data == self.read(name):
                return
            with contextlib.suppress(FileNotFoundError):
                os.unlink(path)
        with open(path, "wb") as file:
            file.write(data)

    def store(self, name: str, value: object) -> None:
        self.prepare()
        self.write(name, json.dumps(value, separators=(",", ":")).encode())

    def recall(self, name: str, key: object = None) -> Any:
        """What `keep` stored under this name and key, or None if that is absent, damaged or from other code."""
        seal, _, payload = (self.read(f"{name}.memo") or b"").partition(b"\n")
        return json.loads(payload) if seal == _seal(key, payload) else None

    def keep(self, name: str, value: object, key: object = None) -> None:
        payload = json.dumps(value, separators=(",", ":")).encode()
        self.write(f"{name}.memo", _seal(key, payload) + b"\n" + payload)

    def remember(self, name: str, key: object, compute: Callable[[], Value]) -> Value:
        """For the few values that shape the graph, and so are needed before any task runs."""
        value: Value | None = self.recall(name, key)
        if value is None:
            value = compute()
            self.prepare()
            self.keep(name, value, key)
        return value


def _seal(key: object, payload: bytes) -> bytes:
    return digest_of(code_version(), key, digest(payload)).encode()


@cache
def code_version() -> str:
    """Changes whenever stnl's own files do, also between two commits with one version number."""
    try:
        return digest(read_bytes(shipped.INSTALLED_HASHES))
    except FileNotFoundError:  # A checkout.
        return digest_of(sorted(_stamps(shipped.PACKAGE)))


def _stamps(folder: str) -> Iterator[tuple[str, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.is_dir():
                yield entry.name, entry.stat().st_size, entry.stat().st_mtime_ns
            elif not entry.name.startswith("_"):
                yield from _stamps(entry.path)
