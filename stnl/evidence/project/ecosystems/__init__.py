"""The ecosystems of ../ecosystems.toml. Each has a word list of its name, and most a module with `scan(files)`.

In the list, `server`, `web` and `persistence` hold dependencies for `part.uses`. `X_entries` and `X_code` hold the
files to open and the text to find for `part.find_in_code("X")`.
"""

from collections.abc import Iterator
from importlib import import_module

from stnl.evidence.project.detection import ScannedPart
from stnl.evidence.project.file_index import ECOSYSTEMS, FileIndex
from stnl.text.wordlists import load


def scan_ecosystems(files: FileIndex) -> Iterator[ScannedPart]:
    for name, ecosystem in load(ECOSYSTEMS).items():
        if "manifests" in ecosystem and not files.manifests(name):
            continue
        if "module" in ecosystem:
            yield from import_module(f"{__name__}.{ecosystem['module']}").scan(files)
        else:
            yield from import_module(f"{__name__}.plain").scan(files, name)
