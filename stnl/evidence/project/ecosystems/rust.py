"""Cargo packages and workspaces."""

from collections.abc import Iterator

from stnl.evidence.project.detection import ScannedPart, find_inline_tests, parts_for
from stnl.evidence.project.file_index import FileIndex, strings, table
from stnl.repo.paths import parent, within


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    parts = parts_for(files, "rust")
    has_program = False
    for part in parts:
        cargo = files.toml(part.manifest)
        part.name = "".join(strings(table(cargo, "package").get("name")))
        part.needs = [name for name, spec in table(cargo, "dependencies").items() if not table(spec).get("optional")]
        part.standalone = "bin" in cargo or bool(files.has(part.folder, "src/main.rs", "src/bin"))
        part.stack = ["Rust"]
        has_program |= part.standalone
        outer = files.above(parent(part.folder), "Cargo.toml") if part.folder != "." else ""
        if "workspace" in cargo or not outer:
            workspace = table(cargo, "workspace")
            # A bare command takes only the root package, or the default members.
            is_partial = "default-members" in workspace or ("package" in cargo and "workspace" in cargo)
            members = sum(within(each.folder, part.folder) for each in parts) - 1 if "workspace" in cargo else 0
            scope = " --workspace" * (is_partial and members > 0)
            part.implied = [f"cargo {command}{scope}" for command in ("test", "clippy", "build")]
            part.implied += ["cargo fmt --all" if scope else "cargo fmt", *["cargo test -p <crate>"] * (members > 1)]
    is_service = any(part.uses("persistence") for part in parts) and not any(part.uses("terminal") for part in parts)
    for part in parts:
        if has_program and (part.standalone or is_service or part.is_deployed()) and not part.uses("terminal"):
            part.add_surface_for("server", part.uses("server"))
        if part.standalone or files.has(part.folder, "index.html"):
            part.add_surface_for("web_ui", part.uses("web"))
        part.detect_pages()
        part.detect_storage()
    find_inline_tests(parts)
    yield from parts
