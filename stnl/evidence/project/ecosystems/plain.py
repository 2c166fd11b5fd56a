"""The ecosystems that a word list describes in full. Any word of a manifest is taken for a dependency.

`program` holds the words, and `program_files` the files, that tell an app from a library that builds on a framework.
`implies` pairs commands with a file at or above the manifest. The first file that is there decides, or else `*`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from stnl.evidence.project.detection import ScannedPart, find_inline_tests, parts_for
from stnl.evidence.project.file_index import FileIndex
from stnl.repo.paths import parent


def scan(files: FileIndex, ecosystem: str) -> Iterator[ScannedPart]:
    manifests = defaultdict(list)
    for path in files.manifests(ecosystem):
        manifests[parent(path)].append(path)
    parts = [part for part in parts_for(files, ecosystem) if part.code.sources or part.code.tests]
    find_inline_tests(parts)
    for part in parts:
        more = filter(None, (files.has(part.folder, name) for name in part.listed("dependency_files")))
        text = "\n".join(map(files.source, [*manifests[part.folder], *more]))
        part.needs = re.findall(r"\w[\w.-]*(?:::\w+)*", re.sub(r"(?m)(?:^|\s)(?:#|--|;|%|//).*", "", text))
        part.stack = part.listed("stack")[:]
        part.standalone = bool(part.uses("program") or files.has(part.folder, *part.listed("program_files")))
        if part.standalone or part.is_deployed():
            part.add_surface_for("server", part.uses("server"))
            part.add_surface_for("web_ui", part.uses("web"), _browser_folders(part))
        part.detect_pages()
        part.detect_storage()
        part.implied = _implied(part)
        yield part


def _browser_folders(part: ScannedPart) -> list[str]:
    """Of a project that is a server too, the client is where its own kind of source lies."""
    return sorted({parent(path) for path in part.sources_ending("web_sources") if "server" in part.surfaces})


def _implied(part: ScannedPart) -> list[str]:
    marks = (entry.partition(": ")[0] for entry in part.listed("implies"))
    return part.implies(next(([mark] for mark in marks if part.files.above(part.folder, mark)), ["*"]))
