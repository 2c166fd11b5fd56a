"""Go modules."""

import re
from collections.abc import Iterator

from stnl.evidence.project.detection import ScannedPart, parts_for
from stnl.evidence.project.file_index import FileIndex
from stnl.repo.paths import basename, parent, relative


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    for part in parts_for(files, "go"):
        text = files.text(part.manifest)
        direct = (line for line in text.split("\n") if "// indirect" not in line)
        part.needs = [found[1] for line in direct if (found := re.match(r"\s*+(?:require )?(\S+) v\d", line))]
        part.name = "".join(re.findall(r"(?m)^module (\S+)", text)[:1])
        part.stack = ["Go"]
        part.standalone = _has_program(part)
        if part.standalone:
            _detect_server(part)
        part.detect_pages()
        part.detect_storage()
        part.implied = ["go test ./...", "go vet ./...", "go build ./..."]
        if files.above(part.folder, ".golangci.yml", ".golangci.yaml", ".golangci.toml"):
            part.implied.insert(1, "golangci-lint run")
        yield part


def _has_program(part: ScannedPart) -> bool:
    """A library may keep a generator under `internal/`, which is no program of the product."""
    inner = [relative(path, part.folder) for path in part.code.sources]
    if any(path.startswith("cmd/") or (basename(path) == "main.go" and "internal/" not in path) for path in inner):
        return True
    at_top = [path for path in part.code.sources if parent(path) == part.folder]
    return any("\npackage main\n" in "\n" + part.files.source(path) for path in at_top[:2])


def _detect_server(part: ScannedPart) -> None:
    """A terminal program may listen just for a login, so it must also be deployed or have a database or web app."""
    if part.uses("terminal") and not (part.is_deployed() or part.uses("persistence") or _has_web_app(part)):
        return
    part.add_surface_for("server", part.uses("server"))
    part.add_surface_in_code("server")


def _has_web_app(part: ScannedPart) -> bool:
    folders = (parent(path) for path in part.files.under(part.folder) if path.endswith("/index.html"))
    return any(part.files.has(each, "package.json") and part.files.zone(each) == "product" for each in folders)
