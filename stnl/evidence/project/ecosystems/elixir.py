"""Mix projects."""

import re
from collections.abc import Iterator

from stnl.evidence.project.detection import ScannedPart, parts_for
from stnl.evidence.project.file_index import FileIndex


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    for part in parts_for(files, "elixir"):
        part.needs = re.findall(r"\{:(\w+),(?![^}]{0,200}(?:only|optional):)", files.text(part.manifest))
        part.stack = ["Elixir"]
        if any(path.endswith(("/endpoint.ex", "/router.ex")) for path in part.code.sources):
            part.add_surface_for("server", part.uses("server"))
        part.detect_pages()
        part.detect_storage()
        part.implied = ["mix test", "mix compile", "mix format"]
        yield part
