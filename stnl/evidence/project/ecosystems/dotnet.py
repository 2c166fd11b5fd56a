""".NET projects and solutions."""

import re
from collections.abc import Iterator
from shlex import quote

from stnl.evidence.project.detection import ScannedPart, parts_for
from stnl.evidence.project.file_index import FileIndex
from stnl.repo.paths import basename, parent


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    projects, solutions = files.ending(".csproj", ".fsproj", ".vbproj"), files.ending(".sln", ".slnx")
    for part in parts_for(files, "dotnet"):
        text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", files.text(part.manifest))
        included = re.findall(r'(?:Sdk|Reference\s+Include)="([^"]+)"', text) + re.findall("AWSProjectType", text)
        part.needs = [basename(name.replace("\\", "/")).removesuffix(".csproj") for name in included]
        part.name = basename(part.manifest).rpartition(".")[0]
        part.stack = [".NET"]
        is_program, is_published = "Exe</OutputType>" in text, "<IsPackable>true" in text
        part.standalone = is_program or is_published
        part.mobile = "<UseMaui>true" in text and is_program
        if part.uses("tests"):
            part.code.tests += part.code.sources
        if part.uses("tests") or (part.uses("tooling") and not is_published):
            part.code.sources = []
        if part.code.sources:
            _detect_surfaces(part)
        here = [path for path in solutions if parent(path) == part.folder]
        if here or not solutions:
            # With several projects or solutions in its folder, dotnet must be told which one.
            is_ambiguous = len(here) + sum(parent(path) == part.folder for path in projects) > 1
            target = f" {quote(basename(min(here, key=len)))}" if here and is_ambiguous else ""
            verbs = ("test", "build") if here or part.code.tests else ("build",)
            part.implied = [f"dotnet {verb}{target}" for verb in verbs]
        yield part


def _detect_surfaces(part: ScannedPart) -> None:
    part.add_surface_for("server", part.uses("server"))
    if "server" not in part.surfaces:
        part.add_surface_for("web_ui", part.uses("web"))
    part.detect_pages()
    part.detect_storage()
