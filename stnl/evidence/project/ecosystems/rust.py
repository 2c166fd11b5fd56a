"""Cargo packages and workspaces."""

from collections.abc import Iterator

from stnl.evidence.project.detection import Draft, drafts_for
from stnl.evidence.project.file_index import Survey, strings, table
from stnl.repo.paths import parent

_MAX_FILES_READ = 30


def scan(survey: Survey) -> Iterator[Draft]:
    drafts = drafts_for(survey, "rust", survey.named("Cargo.toml"))
    has_program = False
    for draft in drafts:
        cargo = survey.toml(draft.manifest)
        draft.name = "".join(strings(table(cargo, "package").get("name")))
        draft.needs = [name for name, spec in table(cargo, "dependencies").items() if not table(spec).get("optional")]
        draft.standalone = "bin" in cargo or bool(survey.has(draft.folder, "src/main.rs", "src/bin"))
        draft.stack = ["Rust"]
        has_program |= draft.standalone
        outer = survey.above(parent(draft.folder), "Cargo.toml") if draft.folder != "." else ""
        if "workspace" in cargo or not outer:
            scope = " --workspace" if "package" in cargo and "members" in table(cargo, "workspace") else ""
            draft.implied = [f"cargo {command}{scope}" for command in ("test", "clippy", "build")] + ["cargo fmt"]
    for draft in drafts:
        if has_program and (draft.standalone or draft.is_deployed()) and not draft.uses("terminal"):
            draft.show_dependency("server", draft.uses("server"))
        if draft.standalone or survey.has(draft.folder, "index.html"):
            draft.show_dependency("web_ui", draft.uses("web"))
        draft.show_pages()
        draft.show_storage()
    if not any(draft.code.tests for draft in drafts):
        _find_inline_tests(drafts)
    yield from drafts


def _find_inline_tests(drafts: list[Draft]) -> None:
    sources = [(draft, path) for draft in drafts for path in draft.code.sources]
    for draft, path in sources[:: len(sources) // _MAX_FILES_READ + 1]:
        if any(clue in draft.survey.text(path) for clue in draft.listed("tests.code")):
            draft.code.tests.append(path)
            return
